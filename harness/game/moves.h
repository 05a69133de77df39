/* What the explorer presses after it has returned to a state. It favours no direction. */
#ifndef HARNESS_GAME_MOVES_H
#define HARNESS_GAME_MOVES_H

#include "harness/game/play.h"

/* A style is any number. It fixes a manner of play, such as running left and jumping often, and not
   the presses. This gives one that is often much like it; after 0, a fresh one. */
uint32_t moves_vary_style(rng_t *rng, uint32_t style);
/* Replaces the play with one of so many frames. Some styles borrow from the donor, which may be
   null. */
void moves_make(play_t *play, rng_t *rng, int frames, uint32_t style, const play_t *donor);

#endif
