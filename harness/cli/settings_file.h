/* The file beside a program that holds its settings: game.twinbeam for game.sms. A line is an
   option without its dashes.

       # Start near the end.
       set level=7
       frames = 1800
       pal
*/
#ifndef HARNESS_CLI_SETTINGS_FILE_H
#define HARNESS_CLI_SETTINGS_FILE_H

#include "harness/core/target.h"

#define SETTINGS_FILE_ENDING ".twinbeam"

typedef struct {
    char *path;     /* null if there is no such file */
    json_t *values; /* by key, as the command line gives them */
    json_t *lines;  /* by key: the numbers of the lines that hold it */
} settings_file_t;

/* It is no failure to find none. Call settings_file_free() whatever these two give. */
bool settings_file_load_beside(const char *program, settings_file_t *file, problem_t *problem);
bool settings_file_parse(const char *path, const char *program, const uint8_t *bytes, size_t size,
                         settings_file_t *file, problem_t *problem);
/* Adds the file's settings to those of the command line, which win. The file forgets those. */
void settings_file_apply(settings_file_t *file, json_t *settings);
/* If the problem is with an option that came from the file, makes it name the file instead. */
void settings_file_own_problem(const settings_file_t *file, problem_t *problem);
void settings_file_free(settings_file_t *file);

#endif
