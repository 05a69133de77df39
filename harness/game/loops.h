/* The stretches of a play that end on the picture that they began with: a wait, a lost life, or a
   whole game before the one that matters. */
#ifndef HARNESS_GAME_LOOPS_H
#define HARNESS_GAME_LOOPS_H

#include "harness/game/game.h"

/* Finds the loop of this rank on side A, the longest being 0, that is over by `last_frame`. It
   holds the frames from `start` up to `end`. False if there are no more. */
bool play_find_loop(game_t *game, const play_t *play, int last_frame, size_t rank, int *start,
                    int *end);

#endif
