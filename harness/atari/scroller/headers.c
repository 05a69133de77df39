#include "harness/atari/scroller/headers.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/pinned.h"

enum { MAX_HEADER_SIZE = 64 << 20 };

/* Undoes the escapes of a C string, in place. */
static void unescape(char *text)
{
    char *to = text;
    for (const char *from = text; *from; from++) {
        bool escaped = *from == '\\' && from[1];
        from += escaped;
        if (escaped && strspn(from, "01234567") >= 3) {
            *to++ = (char)((from[0] - '0') << 6 | (from[1] - '0') << 3 | (from[2] - '0'));
            from += 2;
        } else {
            *to++ = *from;
        }
    }
    *to = '\0';
}

/* The line `# 1 "PATH" 1` enters a header; a system's has further flags. */
static const char *entered_header(char *line)
{
    static const char opening[] = "# 1 \"", closing[] = "\" 1";
    if (!text_starts_with(line, opening) || !text_ends_with(line + strlen(opening), closing))
        return NULL;
    line[strlen(line) - strlen(closing)] = '\0';
    char *path = line + strlen(opening);
    unescape(path);
    return text_ends_with(path, "twinbeam/scroller.h") ? NULL : path;
}

uint64_t hash_own_headers(uint64_t hash, char *preprocessed)
{
    for (char *line; (line = strsep(&preprocessed, "\n"));) {
        const char *path = entered_header(line);
        size_t size;
        uint8_t *bytes = path ? pinned_read(path, MAX_HEADER_SIZE, &size, &(problem_t){0}) : NULL;
        if (bytes)
            hash = hash_more(hash, bytes, size);
        free(bytes);
    }
    return hash;
}
