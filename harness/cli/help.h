/* --help, from the tables of commands and settings. */
#ifndef HARNESS_CLI_HELP_H
#define HARNESS_CLI_HELP_H

#include "harness/cli/command.h"

/* The kinds that have settings, from the most general; null after the last. */
const target_kind_t *help_kind(size_t place);
void print_overview(void);
void print_command_help(const command_t *command);

#endif
