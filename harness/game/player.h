/* Plays a run on one machine, a segment at a time, running only what the cache lacks.

       player_t player = player_start(&cache, &setup);
       while (player.played < player.frames) {
           int length = player_advance(&player, NULL);
           ... player.segment->frames[0] to [length - 1] ...
       }

   A machine without snapshots goes on from where it is, so it serves one player at a time. */
#ifndef HARNESS_GAME_PLAYER_H
#define HARNESS_GAME_PLAYER_H

#include "harness/game/segment.h"

typedef struct {
    segment_cache_t *cache;
    const setup_t *setup;
    const controls_t *controls;
    int frames, played;
    bool afresh;              /* it takes nothing from the cache */
    const segment_t *segment; /* the last one played */
    bool ran;                 /* that was not in the cache */
    uint8_t counter;
} player_t;

player_t player_start(segment_cache_t *cache, const setup_t *setup);
/* Plays the next segment and gives its length. `pictures`, unless null, gets each of its frames. */
int player_advance(player_t *player, picture_t pictures[SEGMENT_FRAMES]);
/* Plays on until `frames` frames are over, and leaves the machine there. */
void player_seek(player_t *player, int frames);
/* Carries on from this snapshot instead, and takes it over. */
void player_resume_from(player_t *player, snapshot_t snapshot);

/* The cells that runs read before writing them, in order of the segment that first does. */
typedef struct {
    size_t count;
    uint32_t *places; /* by cell: 1 more than its place among the items, or 0 */
    cell_read_t items[];
} cell_reads_t;

/* Adds a whole run's to `reads`, or to new ones if that is null. The caller frees them. */
cell_reads_t *player_collect_reads(player_t player, cell_reads_t *reads);
/* The frame that makes one of those reads. The player is at its start. */
int player_frame_of_read(player_t player, const cell_read_t *read);

/* Null if it was not read. */
static inline const cell_read_t *cell_reads_find(const cell_reads_t *reads, uint32_t cell)
{
    return reads->places[cell] ? &reads->items[reads->places[cell] - 1] : NULL;
}

#endif
