/* The window in which a game is played. */
#ifndef WINDOW_WINDOW_H
#define WINDOW_WINDOW_H

#include "harness/game/recorder.h"

/* Lets the player go on with the recording until they end it. Fails only without a display. */
bool window_play(recorder_t *recorder, const game_t *game, const char *title, problem_t *problem);

#endif
