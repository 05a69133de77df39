/* Records a play as somebody makes it, on side A's machine, and can go back in it.

       recorder_t *recorder = recorder_open(game, start);
       while (playing && recorder_advance(recorder, held))
           show(&recorder->picture);
       recorder_go_back(recorder, 180);
       recorder_take_play(recorder, play);
       recorder_close(recorder);
*/
#ifndef HARNESS_GAME_RECORDER_H
#define HARNESS_GAME_RECORDER_H

#include "harness/game/game_run.h"

enum { RECORDER_SNAPSHOTS = 64 };

typedef struct {
    int played;
    picture_t picture; /* of the last frame played */
    uint64_t *hashes;  /* of each frame's picture */

    /* The rest is private. */
    play_t *play; /* as long as a play can be */
    game_run_t *run;
    controls_t *controls;
    int presses;
    struct {
        int played;
        snapshot_t snapshot;
    } kept[RECORDER_SNAPSHOTS];
} recorder_t;

/* The machine must have snapshots. Plays `start`, or only a first frame if that is null. */
recorder_t *recorder_open(game_t *game, const play_t *start);
void recorder_close(recorder_t *recorder);
/* Plays one frame; or gives false, if a play could not hold it. */
bool recorder_advance(recorder_t *recorder, controls_t held);
/* Forgets so many frames, but never the first. */
void recorder_go_back(recorder_t *recorder, int frames);
void recorder_take_play(const recorder_t *recorder, play_t *play);

#endif
