/* A stretch of frames that has been run, and a cache of them.

   A stretch is found by the snapshot that it starts from and the buttons held, and lists all else
   that it depended on. So one run serves both sides until a switch or a differing byte is really
   consulted, serves every input that begins alike, and serves again if two runs fall back in step.
 */
#ifndef HARNESS_TARGETS_ROM_STRETCH_H
#define HARNESS_TARGETS_ROM_STRETCH_H

#include "harness/targets/rom/snapshot.h"

enum { STRETCH_FRAMES = 32, STRETCH_WAYS = 8, STRETCH_SETS = 256 };

/* All that is judged of one frame. */
typedef struct {
    uint64_t picture, sound;
    quirk_set_t events, consulted;
    uint8_t mode_changes[2];
    uint8_t signs, flags_read, video_uses, boot_used;
    uint8_t r; /* as the frame ended, if it touched R */
    bool touched_r;
    bool alive;   /* it read the pads, or wrote to the video or sound chip */
    bool redrawn; /* not part of the result: some line had to be drawn */
} frame_record_t;

/* A read of a cell that was never written. */
typedef struct {
    uint16_t cell;
    uint8_t value;
    console_place_t reader;
} cell_read_t;

typedef struct {
    uint64_t key, last_used;

    quirks_t quirks;
    cell_read_t *reads;
    size_t read_count;
    uint8_t video_uses;
    uint64_t video_hash;
    bool touched_r;
    uint8_t first_r, last_r;

    buttons_t buttons; /* all that were held at any time */
    frame_record_t frames[STRETCH_FRAMES];
    uint16_t *edges;
    size_t edge_count;
    snapshot_t end;
} stretch_t;

/* Starts as zeros. */
typedef struct {
    stretch_t *sets[STRETCH_SETS][STRETCH_WAYS];
    uint64_t clock;
} stretch_cache_t;

/* A stretch from either of these lasts until STRETCH_WAYS - 1 more have been found or added. */
const stretch_t *stretch_find(stretch_cache_t *cache, uint64_t key, const setup_t *setup,
                              uint8_t r);
void stretch_add(stretch_cache_t *cache, stretch_t *stretch);
void stretch_cache_free(stretch_cache_t *cache);
/* R at the end of the stretch, given R at its start. */
uint8_t stretch_last_r(const stretch_t *stretch, uint8_t r);

#endif
