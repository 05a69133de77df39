/* From a command line to an invocation. */
#ifndef HARNESS_CLI_ARGUMENTS_H
#define HARNESS_CLI_ARGUMENTS_H

#include "harness/cli/command.h"

enum { MAX_OPTIONS = 96 };

/* A command's own options, then the settings of every kind if it takes those; no name twice. */
typedef struct {
    const option_t *items[MAX_OPTIONS];
    size_t own_count, count;
} option_list_t;

/* Of every command that takes settings. */
extern const option_t settings_file_options[];

option_list_t options_of(const command_t *command);
/* Its short form, or 0. */
int option_letter(const option_t *option);
/* "-o, --output FILE". The caller frees it. */
char *option_usage(const option_t *option);

typedef enum { ARGUMENTS_READ, ARGUMENTS_HELP, ARGUMENTS_WRONG } arguments_result_t;

/* argv[0] is the command's name. The caller frees the invocation's two JSON objects and its
 * case_path. */
arguments_result_t read_arguments(const command_t *command, int argc, char **argv,
                                  invocation_t *invocation, problem_t *problem);

#endif
