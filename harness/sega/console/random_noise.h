/* Tells a game that has broken from one that has only drawn other random numbers from R. */
#ifndef HARNESS_SEGA_CONSOLE_RANDOM_NOISE_H
#define HARNESS_SEGA_CONSOLE_RANDOM_NOISE_H

#include "harness/sega/console/game.h"

/* For a match that has been played. */
bool differs_only_by_random_noise(const game_run_t *game_run, const trial_t *trial,
                                  frame_counts_t *counts);
/* Gives the second side the first side's value for every byte that depends on R. */
void graft_random_state(const game_run_t *game_run, runner_t runners[2]);

#endif
