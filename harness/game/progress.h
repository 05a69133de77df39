/* How far a play gets, as features: the branches taken, the cells read before they were written,
   and counters. Levels, menus and codes are mostly tables walked by the same code, so branches miss
   them; what shows is a small counter in RAM that climbs higher than before. */
#ifndef HARNESS_GAME_PROGRESS_H
#define HARNESS_GAME_PROGRESS_H

#include "harness/game/player.h"

enum {
    READ_FEATURES = 1 << 14,
    COUNTER_FEATURES = 1 << 13,
    FIRST_READ_FEATURE = EDGE_COUNT,
    FIRST_COUNTER_FEATURE = FIRST_READ_FEATURE + READ_FEATURES,
    /* The explorer sets these: data that is read, and depth. */
    BLOCK_FEATURES = 6144,
    DEPTH_FEATURES = 1024,
    FIRST_BLOCK_FEATURE = FIRST_COUNTER_FEATURE + COUNTER_FEATURES,
    FIRST_DEPTH_FEATURE = FIRST_BLOCK_FEATURE + BLOCK_FEATURES,
    PROGRESS_FEATURES = FIRST_DEPTH_FEATURE + DEPTH_FEATURES,
    RECENT_COUNTERS = 4,
};
_Static_assert((int)PROGRESS_FEATURES <= (int)TARGET_FEATURE_COUNT, "the features fit");

/* Of one run. Starts as zeros. */
typedef struct {
    uint8_t last[WATCHED_RAM_SIZE];    /* as the last segment ended */
    uint8_t highest[WATCHED_RAM_SIZE]; /* of the values that lasted from one end to the next */
    uint16_t recent[RECENT_COUNTERS];  /* the cells that climbed last, the latest first */
    int recent_count;
    controls_t last_held;
} progress_t;

/* Takes the run's next segment and sets its features. */
void progress_note(progress_t *progress, const segment_t *segment, uint8_t *features);

#endif
