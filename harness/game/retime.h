/* Moves a play's presses, for a build that keeps other time than the one that it was made on. */
#ifndef HARNESS_GAME_RETIME_H
#define HARNESS_GAME_RETIME_H

#include "harness/game/game.h"

/* In frames. The end of the play moves with its last press. */
typedef struct {
    int shift;   /* for every press; may be negative */
    int spacing; /* more between one press and the next */
    int hold;    /* more for each press; the spacing grows by as much */
    int repeats; /* of all the presses, each time after a pause */
} retiming_t;

void retime(play_t *play, retiming_t retiming);

/* Frames to add to a play that is re-timed, in case the game has become slower. */
enum { SPARE_FRAMES = 300 };

/* As in reach_kind_t, for a machine that offers no cues. */
offer_t retime_attempt(const kept_case_t *kept, size_t step, void *input);
offer_t retime_shift(const target_t *target, size_t step, void *input);
void retime_borrow(const kept_case_t *kept, void *input);

#endif
