#include "harness/triage/blocks.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"

enum { MAX_PICTURE_SIZE = 8 << 20 };

/* In JSON a '<' can only be inside a string, where its escape means the same. */
static int write_without_tags(const char *text, size_t size, void *page)
{
    for (const char *tag; (tag = memchr(text, '<', size)); text = tag + 1) {
        fwrite(text, 1, (size_t)(tag - text), page);
        fputs("\\u003c", page);
        size -= (size_t)(tag + 1 - text);
    }
    fwrite(text, 1, size, page);
    return 0;
}

void blocks_add_json(blocks_t *blocks, const char *id, const json_t *value)
{
    fprintf(blocks->page, "<script type=\"application/json\" id=\"%s\">", id);
    json_dump_callback(value, write_without_tags, blocks->page, JSON_COMPACT);
    fputs("</script>\n", blocks->page);
}

static void write_base64(FILE *page, const uint8_t *bytes, size_t size)
{
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    for (size_t i = 0; i < size; i += 3) {
        uint32_t group = 0;
        for (size_t j = i; j < i + 3; j++)
            group = group << 8 | (j < size ? bytes[j] : 0);
        for (size_t j = 0; j < 4; j++)
            putc_unlocked(i + j <= size ? digits[group >> (18 - 6 * j) & 63] : '=', page);
    }
}

json_t *blocks_add_picture(blocks_t *blocks, const char *path)
{
    size_t size;
    uint8_t *bytes = file_read(path, MAX_PICTURE_SIZE, &size, &(problem_t){0});
    if (!bytes)
        return NULL;
    json_t *id = json_sprintf("picture-%s", hash_text(hash_bytes(bytes, size)).digits);
    if (!json_object_get(blocks->pictures, json_string_value(id))) {
        json_object_set_new(blocks->pictures, json_string_value(id), json_true());
        fprintf(blocks->page, "<script type=\"text/plain\" id=\"%s\">", json_string_value(id));
        write_base64(blocks->page, bytes, size);
        fputs("</script>\n", blocks->page);
    }
    free(bytes);
    return id;
}
