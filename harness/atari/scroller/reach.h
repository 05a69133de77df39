/* Whether a kept case still gets to its fault: the machine lives that long, it is handed the same
   sprites and edits, and the pixels that were wrong are still compared. */
#ifndef HARNESS_ATARI_SCROLLER_REACH_H
#define HARNESS_ATARI_SCROLLER_REACH_H

#include "harness/core/reach.h"

extern const reach_kind_t scroll_reach;

#endif
