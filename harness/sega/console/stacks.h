/* Adds to a story the call stacks of its cause and its symptom and, if asked, their traces. */
#ifndef HARNESS_SEGA_CONSOLE_STACKS_H
#define HARNESS_SEGA_CONSOLE_STACKS_H

#include "harness/sega/console/rom.h"

enum { CYCLE_OF_FRAME_END = INT32_MAX, MOST_EXECUTIONS = 2 };

/* One execution of an instruction: the last that begins by that cycle of that frame. */
typedef struct {
    story_role_t role;
    console_place_t instruction;
    int frame;
    int32_t cycle;
    const console_place_t
        *destination; /* if not null, it must branch there, and the first counts */
} execution_t;

/* The last cycle of one of the video chip's lines. */
int32_t cycle_of_line_end(const game_run_t *run, int side, int line);
/* Leaves out those whose role the story has a stack for already. */
void tell_stacks(const game_run_t *run, int side, const execution_t *executions, size_t count,
                 story_t *story);

#endif
