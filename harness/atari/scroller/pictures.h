/* What the machines display, and what their memory holds, as pictures for people. */
#ifndef HARNESS_ATARI_SCROLLER_PICTURES_H
#define HARNESS_ATARI_SCROLLER_PICTURES_H

#include "harness/atari/scroller/wrong_cell.h"
#include "harness/core/target.h"

picture_t picture_of_screen(const screen_t *screen);
/* Whether each picture has the STe above the STf. It does beside a base, and beside the reference
   if the machines are declared to differ. */
bool pictures_are_stacked(const bench_t *bench);
/* Runs a play for a viewer. A machine that has faulted shows black, and one that the engine is not
   for shows what the other should. */
void show_play(scroll_runner_t *runner, const scroll_play_t *play, viewer_t *viewer);
/* The memory around what a machine displays now, a line of the strip to a line of the picture.
   Marked are the visible window; `damage`, a patch of cells whose corner counts from the wrong
   cell, with x and width in cells; and `culprit`, in screen pixels. */
picture_t picture_of_strip(const scroll_runner_t *runner, const wrong_cell_t *wrong_cell,
                           rect_t damage, rect_t culprit);
/* Marks a patch of cells, given as above, whose wrong cell is at `cell`. */
void picture_mark_damage(picture_t *picture, point_t cell, rect_t damage);

#endif
