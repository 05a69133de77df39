/* Some comparisons are inexact: a frame is not one tick of the game, or a press does not reach both
   sides on the same tick. Their pictures mean something only while the sides keep the same pace. */
#ifndef HARNESS_GAME_PACE_H
#define HARNESS_GAME_PACE_H

#include "harness/game/judge.h"

typedef struct {
    /* Set by the caller; the rest starts as zeros. */
    bool loose_frames, loose_presses;
    int settling; /* frames in which the sides may set up at their own pace */

    episode_t lost;   /* the first difference after those that is down to pace */
    bool never_found; /* the play ended before they fell in step */
    bool *in_step;    /* by frame, from 1; the caller frees them */
} pace_t;

/* Judges a whole run again, without the differences that are down to pace. */
void judge_at_pace(judge_t *judge, const controls_t *controls, pace_t *pace);

#endif
