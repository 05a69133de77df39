/* How an engine lays its picture out in memory, found by running it. */
#ifndef HARNESS_TARGETS_SCROLL_LAYOUT_H
#define HARNESS_TARGETS_SCROLL_LAYOUT_H

#include "harness/targets/scroll/evidence.h"

/* After how many lines the STe's addresses repeat, found by scrolling down; 0 if they do not. */
int measure_ring(rig_t *rig, play_t *scratch);
/* The value for rig->stf_copies_strip. */
bool measure_copying(rig_t *rig, play_t *scratch);
/* Finds the lines that the engine draws at one address and has the shifter fetch from another,
   among those that lead a frame. It puts a sprite on each, and looks for that in RAM. */
void find_misfetched(evidence_t *evidence, rig_t *rig, const play_t *play, play_t *scratch);

#endif
