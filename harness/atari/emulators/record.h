/* Runs a play on both sides, and keeps what is needed to judge it. */
#ifndef HARNESS_ATARI_EMULATORS_RECORD_H
#define HARNESS_ATARI_EMULATORS_RECORD_H

#include "harness/atari/emulators/session.h"

/* A picture may turn up this many ticks early or late on the other side and still agree. */
enum { DRIFT_TICKS = 2 };

typedef struct {
    uint64_t hashes[2];
    uint64_t guarded_hashes[2]; /* without the bands where a hidden sprite could be */
    int vbls[2];                /* since power-on */
    rect_t area;                /* around the pixels that differ outside those bands */
} moment_t;

typedef struct {
    int ticks;    /* of the play, that both sides showed */
    int recorded; /* up to DRIFT_TICKS more */
    ending_t endings[2];
    moment_t moments[STEERING_MAX_TICKS + DRIFT_TICKS + 1]; /* by tick */
} record_t;

/* The viewer may be null. The caller frees the record. */
record_t *record_play(const hatari_setup_t *setup, const steering_t *play, viewer_t *viewer,
                      problem_t *problem);

#endif
