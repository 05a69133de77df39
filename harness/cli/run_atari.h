/* The half of `twinbeam run` that is for Atari programs and floppies. */
#ifndef HARNESS_CLI_RUN_ATARI_H
#define HARNESS_CLI_RUN_ATARI_H

#include "harness/cli/command.h"

enum { RUN_DEFAULT_FRAMES = 600, RUN_MAX_FRAMES = 10000000 };

/* By the file's ending, or by --machine. */
bool run_is_for_atari(invocation_t *invocation);
status_t run_atari(invocation_t *invocation);

#endif
