/* Shots packed into one picture, each distinct screen once. Screens lie side by side, so PNG's
   compression finds most of each line in the screen to its left. */
#ifndef HARNESS_REPORT_FRAME_SHEET_H
#define HARNESS_REPORT_FRAME_SHEET_H

#include "harness/report/frame_set.h"

/* Gives one {frame, differing, bounds, a, b, mask} a shot. `differing` counts pixels and `bounds`
   holds them; the last three say where the sheet has each picture. All areas are [x, y, w, h]. */
json_t *frame_sheet_pack(const shot_t *shots, size_t count, picture_t *sheet);

#endif
