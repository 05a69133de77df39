/* Tells a game that has broken from one that has only drawn other random numbers from R. */
#ifndef HARNESS_TARGETS_ROM_CHANCE_H
#define HARNESS_TARGETS_ROM_CHANCE_H

#include "harness/targets/rom/game.h"

/* For a match that has been played. */
bool differs_only_by_chance(const match_t *match, const trial_t *trial, frame_counts_t *counts);
/* Gives the second side the first side's value for every byte that depends on R. */
void graft_random_state(const match_t *match, runner_t runners[2]);

#endif
