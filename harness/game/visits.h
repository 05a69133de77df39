/* How a game lays out its visits_t. */
#ifndef HARNESS_GAME_VISITS_H
#define HARNESS_GAME_VISITS_H

#include "harness/core/explorer.h"
#include "harness/game/machine.h"

/* The figures. The author's progress variables follow. */
enum { VISIT_LONGEST_PLAY, FIRST_VISIT_PROGRESS };

/* The marks are a frame_job_t's `executed`, and then its `read`. */
static inline size_t program_blocks(const machine_t *machine)
{
    return machine->program_size / PROGRAM_BLOCK + 1;
}

static inline size_t visits_read_offset(const machine_t *machine)
{
    return machine->program_size + 1024;
}

static inline size_t visits_size_for(const machine_t *machine)
{
    return sizeof(visits_t) + visits_read_offset(machine) + program_blocks(machine);
}

/* Other jobs share the memory. */
static inline void visits_raise(visits_t *visits, int figure, uint32_t value)
{
    uint32_t old = visits->highest[figure];
    while (old < value && !__atomic_compare_exchange_n(&visits->highest[figure], &old, value, true,
                                                       __ATOMIC_RELAXED, __ATOMIC_RELAXED))
        continue;
}

#endif
