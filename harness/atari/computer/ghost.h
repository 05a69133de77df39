/* Decides by experiment whether suspicious scenery is the ghost of a folding buffer.

   The play is run again while each write to the suspect's memory is watched. A ghost lies over
   scenery that had been drawn for its place. It was either drawn before for another place that
   shares the memory, or is the end of one drawing that began at the opposite edge of the screen.
   And when the player lets go it stays, which a sprite or an animated tile does not. */
#ifndef HARNESS_ATARI_COMPUTER_GHOST_H
#define HARNESS_ATARI_COMPUTER_GHOST_H

#include "harness/atari/computer/cell_log.h"

/* Frames count from 1, and world positions from where the scene began. */
typedef struct {
    int frame;   /* that shows it */
    rect_t area; /* on the screen */
    int camera_x, camera_y;
    bool is_overhang;       /* it is no other place's scenery, but part of something drawn there */
    int source_x, source_y; /* in the world, of what its top left shows */
    bool right_was_seen;    /* on another visit or in another buffer, and not only in memory */
    uint32_t address;       /* of one of its cells */
    st_writer_t damage;
    st_writer_t fill; /* of the right scenery; its frame is 0 if that was too long before */
} ghost_t;

/* The cells of a ghost, and what they held before the damage. */
typedef struct {
    int count;
    struct {
        uint32_t address;
        planar_t wrong, right;
    } cells[TWINBEAM_HEIGHT * (SCREEN_GROUPS + 1)];
} mending_t;

/* Looks into the suspects of one frame. The player is at its start. Only with a `mending` to fill
   in is the whole area sought. */
bool ghost_find(player_t player, int frame, ghost_t *ghost, mending_t *mending);
/* Takes the ghost out of a frame. */
void ghost_mend(const mending_t *mending, st_frame_t *frame);

#endif
