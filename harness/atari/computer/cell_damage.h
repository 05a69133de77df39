/* Reads a cell's log: which write spoilt what the cell shows, what it held before, and to which
   place the wrong pixels belong. It runs nothing. */
#ifndef HARNESS_ATARI_COMPUTER_CELL_DAMAGE_H
#define HARNESS_ATARI_COMPUTER_CELL_DAMAGE_H

#include "harness/atari/computer/cell_log.h"

enum {
    MOST_COLUMNS = 7, /* of a ghost, and of the drawing that leaves it */
    LONGEST_TICK = 8, /* frames */
};

/* What the log says of one cell that is on the screen. */
typedef struct {
    const cell_event_t *damage; /* null if it holds what was first drawn for its place */
    const cell_event_t *fill;   /* null if no other routine is known to have drawn that */
    planar_t right;
    bool had_right;             /* that was drawn or shown for this place, and is no leftover */
    const cell_event_t *source; /* the cell showing another place, to which its pixels belong */
    bool was_filled;            /* with those pixels, as it was with the right ones */
    bool was_repeated;          /* the damage's routine wrote them before as well */
    const cell_event_t *overhang_from; /* a cell at the opposite edge, drawn with the damage */
} cell_finding_t;

cell_finding_t cell_study(const cell_log_t *log, uint32_t address);
/* The first write of a drawing to a cell that is still on the screen as that left it; or null. */
const cell_event_t *cell_spoilt_by(const cell_t *cell, const st_writer_t *drawing);
/* How many cells in a row, from the one after an address, the same drawing wrote. */
int cell_count_drawn(const cell_log_t *log, uint32_t address, int step, int most,
                     const st_writer_t *drawing);

#endif
