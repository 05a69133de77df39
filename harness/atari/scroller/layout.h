/* How an engine lays its picture out in memory, found by running it. */
#ifndef HARNESS_ATARI_SCROLLER_LAYOUT_H
#define HARNESS_ATARI_SCROLLER_LAYOUT_H

#include "harness/atari/scroller/evidence.h"

/* After how many lines the STe's addresses repeat, found by scrolling down; 0 if they do not. */
int measure_ring(scroll_runner_t *runner, scroll_play_t *scratch);
/* The value for runner->stf_copies_strip. */
bool measure_copying(scroll_runner_t *runner, scroll_play_t *scratch);
/* Finds the lines that the engine draws at one address and has the shifter fetch from another,
   among those that lead a frame. It puts a sprite on each, and looks for that in RAM. */
void find_misfetched(scroll_evidence_t *evidence, scroll_runner_t *runner,
                     const scroll_play_t *play, scroll_play_t *scratch);

#endif
