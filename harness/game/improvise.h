/* A restless player. Each of these edits the presses, and leaves the play to be tidied. */
#ifndef HARNESS_GAME_IMPROVISE_H
#define HARNESS_GAME_IMPROVISE_H

#include "harness/game/play.h"

void improvise_one_press(play_t *play, rng_t *rng, int frame);
/* Taps buttons over and over: whatever they are good for, it gets done. */
void improvise_hammer(play_t *play, rng_t *rng, int first, int last, controls_t controls);
/* Replaces the presses that begin in these frames. */
void improvise(play_t *play, rng_t *rng, int first, int last, bool silent);

#endif
