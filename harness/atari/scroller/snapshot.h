/* One frame of one machine, whole, for showing it somewhere else. */
#ifndef HARNESS_ATARI_SCROLLER_SNAPSHOT_H
#define HARNESS_ATARI_SCROLLER_SNAPSHOT_H

#include "harness/atari/scroller/scroll.h"

/* machine.lines says what the shifter fetches on each line. */
typedef struct {
    uint8_t ram[ST_RAM_SIZE];
    st_machine_t machine;
    screen_t seen, expected;
} scroll_snapshot_t;

/* `side` is SIDE_STE or SIDE_STF. Null if the engine faults first; else the caller frees it. */
scroll_snapshot_t *scroll_snapshot(target_t *target, const scroll_play_t *play, int side,
                                   int frame);

#endif
