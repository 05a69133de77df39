/* Names and source lines for the addresses of one program, on any machine.

   An address is any number that the machine's reader chooses, such as an offset in a ROM. A name or
   a line holds from its address up to the next one, or up to an end that was added.

       source_map_t map = {0};
       source_map_add_name(&map, 0x100, "main", NAME_LABEL);
       source_map_add_line(&map, 0x100, source_map_file(&map, "game.c"), 12);
       source_map_add_end(&map, 0x180);
       source_map_finish(&map);
       const source_line_t *line = source_map_line(&map, 0x104); */
#ifndef HARNESS_SOURCE_SOURCE_MAP_H
#define HARNESS_SOURCE_SOURCE_MAP_H

#include "harness/base/problem.h"

enum {
    SOURCE_MAP_MAX_ENTRIES = 2000000, /* of names or of lines, with ends; readers refuse more */
    SOURCE_FURTHEST_IN_CODE = 0x2000, /* from a name; files leave many out */
    SOURCE_MAX_NAME = 127,            /* a longer one only ends the name before it */
};

/* Of several at one address, the highest counts, and then the first. */
typedef enum { NAME_END, NAME_CONSTANT, NAME_LABEL } name_rank_t;

typedef struct {
    uint32_t address, order;
    char *text; /* safe to print; null for an end */
    name_rank_t rank;
} source_name_t;

typedef struct {
    uint32_t address, file;
    int number; /* from 1; 0 for an end. Of several at one address, the highest counts. */
} source_line_t;

typedef struct {
    char *path; /* as the toolchain wrote it */
    bool has_crc32;
    uint32_t crc32;
} source_file_t;

/* All zero is the empty map. */
typedef struct {
    source_name_t *names;
    source_line_t *lines;
    source_file_t *files;
    size_t name_count, line_count, file_count;
    json_t *file_numbers; /* by path, until it is finished */
    char *folder;         /* where to start looking for the files; or null */
    bool is_from_c;       /* so its names in code are functions, not labels within them */
    bool has_bare_names;  /* its C compiler puts no underscore before them */
    const char *advice;   /* a static sentence on how to get lines, should there be none */
} source_map_t;

/* These two also end the line before them. */
void source_map_add_name(source_map_t *map, uint32_t address, const char *text, name_rank_t rank);
void source_map_add_end(source_map_t *map, uint32_t address);
/* The file's index; it is added if need be. */
uint32_t source_map_file(source_map_t *map, const char *path);
/* A number of 0 ends the line before it, and leaves names alone. */
void source_map_add_line(source_map_t *map, uint32_t address, uint32_t file, int number);
bool source_map_is_full(const source_map_t *map);
/* Sorts it, which must come between adding and looking up. Add no file afterwards. */
void source_map_finish(source_map_t *map);
void source_map_free(source_map_t *map);

bool source_map_has_names(const source_map_t *map);
bool source_map_has_lines(const source_map_t *map);
/* Each of these gives null if there is none. */
const source_name_t *source_map_name(const source_map_t *map, uint32_t address);
const source_line_t *source_map_line(const source_map_t *map, uint32_t address);
/* The first that was added with this text. */
const source_name_t *source_map_find(const source_map_t *map, const char *text, size_t length);

#endif
