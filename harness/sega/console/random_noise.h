/* Tells a game that has broken from one that has only drawn other random numbers from R. */
#ifndef HARNESS_SEGA_CONSOLE_RANDOM_NOISE_H
#define HARNESS_SEGA_CONSOLE_RANDOM_NOISE_H

#include "harness/sega/console/rom.h"

/* For a run that has been played. */
bool differs_only_by_random_noise(const game_run_t *game_run, const trial_t *trial,
                                  frame_counts_t *counts);

#endif
