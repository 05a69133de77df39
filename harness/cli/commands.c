/* Every command, in the order of --help. */
#include <string.h>

#include "harness/cli/command.h"

extern const command_t fuzz_command, worker_command, replay_command, minimize_command,
    export_command, confirm_command, scorecard_command, core_host_command, run_command,
    play_command, quirks_command, margins_command, triage_command, recheck_command, merge_command,
    gate_command, mark_command, manual_command;

const command_t *const commands[] = {
    &fuzz_command,
    &worker_command,
    &replay_command,
    &minimize_command,
    &export_command,
    &confirm_command,
    &scorecard_command,
    &core_host_command,
    &run_command,
    &play_command,
    &quirks_command,
    &margins_command,
    &triage_command,
    &recheck_command,
    &merge_command,
    &gate_command,
    &mark_command,
    &manual_command,
    NULL,
};

const command_t *command_named(const char *name)
{
    const command_t *const *command = commands;
    while (*command && strcmp(name, (*command)->name) != 0)
        command++;
    return *command;
}
