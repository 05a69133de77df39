/* One command-line option. Its value lands in a JSON object, under its name. */
#ifndef HARNESS_BASE_OPTION_H
#define HARNESS_BASE_OPTION_H

#include <stdbool.h>

typedef enum {
    OPTION_FLAG,   /* true */
    OPTION_NUMBER, /* an integer */
    OPTION_TEXT,   /* a string */
    OPTION_FILE,   /* a string; as a target's setting, made absolute and sent to other hosts */
    OPTION_OUTPUT, /* a string: a file to write, which must be none of the command's inputs */
    OPTION_TEXTS,  /* an array of strings: the option may be repeated */
    OPTION_FILES,  /* likewise, of files */
} option_type_t;

/* The setting that names a symbol file. It goes with one build, and is no part of the comparison.
 */
#define OPTION_NAME_SYMBOLS "symbols"

/* A table of these ends with a null name. */
typedef struct {
    const char *name; /* without the dashes */
    option_type_t type;
    const char *placeholder; /* "DIR"; null for a flag */
    const char *help;
} option_t;

static inline bool option_is_list(const option_t *option)
{
    return option->type == OPTION_TEXTS || option->type == OPTION_FILES;
}

static inline bool option_names_input(const option_t *option)
{
    return option->type == OPTION_FILE || option->type == OPTION_FILES;
}

#endif
