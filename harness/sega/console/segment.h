/* A segment of frames that has been run, and a cache of them.

   A segment is found by the snapshot that it starts from and the buttons held, and lists all else
   that it depended on. So one run serves both sides until a switch or a differing byte is really
   consulted, serves every input that begins alike, and serves again if two runs fall back in step.
 */
#ifndef HARNESS_SEGA_CONSOLE_SEGMENT_H
#define HARNESS_SEGA_CONSOLE_SEGMENT_H

#include "harness/sega/console/snapshot.h"

enum { SEGMENT_FRAMES = 32, SEGMENT_WAYS = 8, SEGMENT_SETS = 256 };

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
    frame_record_t frames[SEGMENT_FRAMES];
    uint16_t *edges;
    size_t edge_count;
    snapshot_t end;
} segment_t;

/* Starts as zeros. */
typedef struct {
    segment_t *sets[SEGMENT_SETS][SEGMENT_WAYS];
    uint64_t clock;
} segment_cache_t;

/* A segment from either of these lasts until SEGMENT_WAYS - 1 more have been found or added. */
const segment_t *segment_find(segment_cache_t *cache, uint64_t key, const setup_t *setup,
                              uint8_t r);
void segment_add(segment_cache_t *cache, segment_t *segment);
void segment_cache_free(segment_cache_t *cache);
/* R at the end of the segment, given R at its start. */
uint8_t segment_last_r(const segment_t *segment, uint8_t r);

#endif
