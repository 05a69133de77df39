/* How far a play gets. Levels, menus and codes are mostly tables walked by the same code, so
   branches miss them; what shows is a small counter in RAM that climbs higher than before. */
#ifndef HARNESS_TARGETS_ROM_PROGRESS_H
#define HARNESS_TARGETS_ROM_PROGRESS_H

#include "harness/targets/rom/runner.h"

enum { COUNTER_FEATURES = 1 << 13, RECENT_COUNTERS = 4 };

/* Of one run. Starts as zeros. */
typedef struct {
    uint8_t last[CONSOLE_RAM_SIZE];    /* as the last stretch ended */
    uint8_t highest[CONSOLE_RAM_SIZE]; /* of the values that lasted from one end to the next */
    uint16_t recent[RECENT_COUNTERS];  /* the cells that climbed last, the latest first */
    int recent_count;
} progress_t;

/* Takes the run's next stretch, and sets some of COUNTER_FEATURES for each counter that has
   climbed. Gives whether one has. */
bool progress_note(progress_t *progress, const stretch_t *stretch, uint8_t *features);

/* Plays a run, and gives the frame that ends the stretch in which it last but `back` did something
   for the first time; or the earliest such frame. */
int progress_milestone(runner_t runner, int back);

#endif
