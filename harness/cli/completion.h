/* Bash completion, from the tables of commands and settings. */
#ifndef HARNESS_CLI_COMPLETION_H
#define HARNESS_CLI_COMPLETION_H

#include "harness/cli/command.h"

void print_bash_completion(void);

#endif
