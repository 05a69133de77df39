/* What the explorer presses after it has returned to a state. It favours no direction. */
#ifndef HARNESS_GAME_MOVES_H
#define HARNESS_GAME_MOVES_H

#include "harness/game/play.h"

/* Replaces the play with one of so many frames in some one manner, which may carry on from what is
   held, or be a stretch of the donor. That may be null. */
void moves_make(play_t *play, rng_t *rng, int frames, controls_t held, const play_t *donor);

#endif
