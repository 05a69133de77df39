/* --help, from the tables of commands and settings. */
#ifndef HARNESS_CLI_HELP_H
#define HARNESS_CLI_HELP_H

#include "harness/cli/command.h"

void print_overview(void);
void print_command_help(const command_t *command);

#endif
