/* What the machines display, and what their memory holds, as pictures for people. */
#ifndef HARNESS_TARGETS_SCROLL_PICTURES_H
#define HARNESS_TARGETS_SCROLL_PICTURES_H

#include "harness/core/target.h"
#include "harness/targets/scroll/witness.h"

picture_t picture_of_screen(const screen_t *screen);
/* Runs a play for a viewer. A machine that has faulted shows black. */
void show_play(rig_t *rig, const play_t *play, viewer_t *viewer);
/* The memory around what a machine displays now, a line of the strip to a line of the picture, with
   the visible window outlined. `damage` is the patch of cells to outline, relative to the
   witness's: x and width count cells. */
picture_t picture_of_strip(const rig_t *rig, const witness_t *witness, rect_t damage);

enum { COLOUR_WINDOW = 0xFFFFFF, COLOUR_DAMAGE = 0xFF2020 };

#endif
