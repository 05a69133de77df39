/* Every command, in the order of --help. */
#include "harness/cli/command.h"

extern const command_t replay_command;

extern const command_t minimize_command;

extern const command_t run_command;

const command_t *const commands[] = {
    &replay_command,

    &minimize_command,

    &run_command,

    NULL,
};
