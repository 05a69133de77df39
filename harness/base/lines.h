/* The lines of a text file, however it was saved: LF, CRLF or CR, a byte-order mark, UTF-16. */
#ifndef HARNESS_BASE_LINES_H
#define HARNESS_BASE_LINES_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char *text, *next;
    size_t number; /* of the last line given, from 1 */
} lines_t;

/* Works on a copy, in which zero bytes, and UTF-16 beyond ASCII, become '?'. */
lines_t lines_open(const uint8_t *bytes, size_t size);
/* Without the blanks at its ends; null after the last. It lasts until lines_close(). */
char *lines_next(lines_t *lines);
void lines_close(lines_t *lines);

#endif
