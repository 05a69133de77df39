#include "harness/base/lines.h"

#include <stdbool.h>
#include <string.h>

#include "harness/base/memory.h"

static bool starts_with(const uint8_t *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

lines_t lines_open(const uint8_t *bytes, size_t size)
{
    char *text = allocate(size + 1, 1), *end = text;
    bool big_endian = starts_with(bytes, size, "\xFE\xFF");
    if (big_endian || starts_with(bytes, size, "\xFF\xFE")) {
        for (size_t i = 2; i + 1 < size; i += 2) {
            unsigned unit = (unsigned)(bytes[i + !big_endian] << 8 | bytes[i + big_endian]);
            *end++ = (char)(unit > 0 && unit < 0x80 ? unit : '?');
        }
    } else {
        for (size_t i = starts_with(bytes, size, "\xEF\xBB\xBF") ? 3 : 0; i < size; i++)
            *end++ = (char)(bytes[i] ? bytes[i] : '?');
    }
    return (lines_t){text, text, 0};
}

char *lines_next(lines_t *lines)
{
    if (!*lines->next)
        return NULL;
    char *line = lines->next + strspn(lines->next, " \t");
    char *end = line + strcspn(line, "\r\n");
    lines->next = end + (end[0] == '\r' && end[1] == '\n' ? 2 : end[0] != '\0');
    lines->number++;
    while (end > line && (end[-1] == ' ' || end[-1] == '\t'))
        end--;
    *end = '\0';
    return line;
}

void lines_close(lines_t *lines)
{
    free(lines->text);
}
