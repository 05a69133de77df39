/* The instructions around one moment of a run, with what each did on each side. */
#ifndef HARNESS_SEGA_CONSOLE_INSTRUCTION_TRACE_H
#define HARNESS_SEGA_CONSOLE_INSTRUCTION_TRACE_H

#include "harness/sega/console/rom.h"

/* Rows as story.h describes them. The moment is the step of `side` that begins at that cycle. */
json_t *instruction_trace_around(const game_run_t *run, int side, int frame, int32_t cycle);

#endif
