/* A segment of frames that has been run, and a cache of them.

   A segment is found by its machine's identity, the snapshot that it starts from and the controls
   held, and lists all else that it depended on. So one run serves both sides until a switch or a
   differing byte is really consulted, serves every input that begins alike, and serves again if two
   runs fall back in step.
 */
#ifndef HARNESS_GAME_SEGMENT_H
#define HARNESS_GAME_SEGMENT_H

#include "harness/game/machine.h"

enum { SEGMENT_FRAMES = 32, SEGMENT_WAYS = 8, SEGMENT_SETS = 384 };

typedef struct {
    uint64_t key, last_used;

    switches_t switches, consulted;
    cell_read_t *reads;
    size_t read_count;
    bool used_video, touched_counter;
    uint64_t video_hash;
    uint8_t first_counter;

    controls_t held; /* at any time */
    frame_record_t frames[SEGMENT_FRAMES];
    uint16_t *edges;
    size_t edge_count;
    snapshot_t end;
    void (*discard)(void *state); /* of that, if the machine has snapshots */
} segment_t;

/* Starts as zeros. */
typedef struct {
    segment_t *sets[SEGMENT_SETS][SEGMENT_WAYS];
    uint64_t clock, added;
} segment_cache_t;

/* A segment from either of these lasts until SEGMENT_WAYS - 1 more have been found or added. */
const segment_t *segment_find(segment_cache_t *cache, uint64_t key, const setup_t *setup,
                              uint8_t counter);
void segment_add(segment_cache_t *cache, segment_t *segment);
void segment_cache_free(segment_cache_t *cache);

#endif
