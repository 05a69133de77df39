/* Snapshots of an ST that share every 4 KiB block in which they are alike, so taking one, keeping
   it and going back to it all cost about as much as has changed.

       st_tracker_t tracker = {.st = st};
       st_snapshot_t *title = st_snapshot_take(&tracker);
       ... run frames ...
       st_snapshot_restore(&tracker, title);
       st_snapshot_free(title);
       st_tracker_close(&tracker);

   A snapshot may be restored into any computer that has been switched on with the same drive. That
   computer keeps its hooks. Snapshots that share blocks belong to one thread. */
#ifndef HARNESS_ATARI_COMPUTER_SNAPSHOT_H
#define HARNESS_ATARI_COMPUTER_SNAPSHOT_H

#include <stddef.h>

#include "harness/atari/computer/scenery.h"
#include "models/atari/computer.h"

typedef struct st_snapshot st_snapshot_t;

/* One for each computer. It knows which snapshot the computer's memory was last like. */
typedef struct {
    computer_t *st;
    st_scenery_t *scenery; /* optional: its snapshots hold this too */
    st_snapshot_t *last;
    size_t bytes_taken; /* all that its snapshots have allocated, freed since or not */
} st_tracker_t;

st_snapshot_t *st_snapshot_take(st_tracker_t *tracker);
void st_snapshot_restore(st_tracker_t *tracker, st_snapshot_t *snapshot);
void st_snapshot_free(st_snapshot_t *snapshot);
void st_tracker_close(st_tracker_t *tracker);

#endif
