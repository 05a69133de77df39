#include "harness/atari/scroller/places.h"

#include <ctype.h>
#include <stdlib.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"

enum { MAX_INLINED = 32, MAX_SOURCE_SIZE = 64 << 20 };

/* The functions around one instruction, innermost first. */
typedef struct {
    char *text;
    int count;
    struct {
        const char *function, *path;
        int line;
    } calls[MAX_INLINED];
} inlined_t;

/* Leaves out what is not the author's: our probe, our header and the system's. */
static inlined_t find_inlined(const plugin_t *plugin, uint32_t offset)
{
    inlined_t found = {.text = offset ? plugin_symbolise(plugin, offset) : NULL};
    char *rest = found.text, *function, *path;
    while (found.count < MAX_INLINED && (function = strsep(&rest, "\n")) &&
           (path = strsep(&rest, "\n"))) {
        char *colon = strrchr(path, ':');
        if (!colon || *function == '?' || text_starts_with(function, "__") ||
            text_starts_with(function, "twinbeam_") || text_starts_with(path, "/usr/include/"))
            continue;
        *colon = '\0';
        function[strcspn(function, ".")] = '\0'; /* draw.constprop.0 is draw */
        found.calls[found.count].function = function;
        found.calls[found.count].path = path;
        found.calls[found.count++].line = (int)strtol(colon + 1, NULL, 10);
    }
    return found;
}

static uint64_t hash_without_blanks(const char *line)
{
    uint64_t hash = 0;
    for (; *line; line++)
        if (!isspace((unsigned char)*line))
            hash = hash_more(hash, line, 1);
    return hash;
}

/* Lines that read alike in one function are told apart by their order. */
static void tag_line(const char *path, int line, source_place_t *place)
{
    size_t size;
    uint8_t *bytes = pinned_read(path, MAX_SOURCE_SIZE, &size, &(problem_t){0});
    if (!bytes)
        return;
    char *text = text_new("%.*s", (int)size, (const char *)bytes), *rest = text;
    uint64_t *hashes = allocate(line, sizeof *hashes);
    int count = 0;
    for (int number = 1; number <= line && rest; number++) {
        const char *each = strsep(&rest, "\n");
        count = *each == '}' ? 0 : count;
        hashes[count++] = hash_without_blanks(each);
    }
    uint64_t tag = 0;
    for (int i = 0; i < count; i++)
        if (hashes[i] == hashes[count - 1])
            tag = hash_more(tag, &hashes[i], sizeof *hashes);
    text_format(place->line_tag, sizeof place->line_tag, "%.4s", hash_text(tag).digits);
    free(hashes);
    free(text);
    free(bytes);
}

source_place_t locate_fault(const plugin_t *plugin, const sandbox_fault_t *fault)
{
    inlined_t first = find_inlined(plugin, fault->first_offset);
    if (first.count == 0) {
        free(first.text);
        first = find_inlined(plugin, fault->block_offset);
    }
    int depth = 0;
    if (fault->last_offset != fault->first_offset && first.count > 0) {
        inlined_t last = find_inlined(plugin, fault->last_offset);
        depth = first.count - 1;
        for (int other = last.count - 1;
             depth > 0 && other > 0 &&
             strcmp(first.calls[depth - 1].function, last.calls[other - 1].function) == 0;
             other--)
            depth--;
        free(last.text);
    }
    source_place_t place = {0};
    if (first.count > 0) {
        text_format(place.function, sizeof place.function, "%s", first.calls[depth].function);
        place.line = first.calls[depth].line;
    }
    if (place.line > 0)
        text_format(place.file, sizeof place.file, "%s", basename(first.calls[depth].path));
    /* A library's source may have changed since it was built. */
    if (place.line > 0 && !plugin->is_prebuilt)
        tag_line(first.calls[depth].path, place.line, &place);
    free(first.text);
    return place;
}
