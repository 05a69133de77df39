/* A restless player. Each of these edits the presses, and leaves the input to be tidied. */
#ifndef HARNESS_SEGA_CONSOLE_PLAY_H
#define HARNESS_SEGA_CONSOLE_PLAY_H

#include "harness/sega/console/rom_input.h"

enum { GAITS = 8 };

void play_one_press(rom_input_t *input, rng_t *rng, int frame);
/* Taps buttons over and over: whatever they are good for, it gets done. */
void play_hammer(rom_input_t *input, rng_t *rng, int first, int last, buttons_t buttons);
/* Getting anywhere takes one direction held for long. The gait adds a button, held or tapped. */
void play_walk(rom_input_t *input, rng_t *rng, int first, int last, buttons_t way, size_t gait);
/* Any such walk. */
void play_head_on(rom_input_t *input, rng_t *rng, int first, int last);
/* Replaces the presses that begin in these frames. */
void play_improvise(rom_input_t *input, rng_t *rng, int first, int last, bool silent);
/* Lets go of the pad from this frame on. */
void play_stop(rom_input_t *input, int first);

#endif
