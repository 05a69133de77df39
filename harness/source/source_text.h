/* Finds the author's source files, which toolchains name loosely, and reads lines of them. */
#ifndef HARNESS_SOURCE_SOURCE_TEXT_H
#define HARNESS_SOURCE_SOURCE_TEXT_H

#include "harness/source/source_map.h"

typedef struct {
    char file[128]; /* without its folder, and safe to print, as is the text */
    char text[160]; /* empty unless the file is at hand, and is what was built as far as we know */
    bool is_in_project; /* and not in some library's own folder */
} source_text_t;

source_text_t source_text_of(const source_map_t *map, const source_line_t *line);

#endif
