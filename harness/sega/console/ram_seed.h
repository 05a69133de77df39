/* Tells a byte of unwritten RAM that only seeds random numbers from one that is a fault. */
#ifndef HARNESS_SEGA_CONSOLE_RAM_SEED_H
#define HARNESS_SEGA_CONSOLE_RAM_SEED_H

#include "harness/sega/console/rom.h"

/* For a run that has been played. It can say so only of a trial that flips a few cells. */
bool differs_only_by_a_ram_seed(const game_run_t *run, const trial_t *trial);

#endif
