/* What guides the search through plays. */
#ifndef HARNESS_ATARI_SCROLLER_FEATURES_H
#define HARNESS_ATARI_SCROLLER_FEATURES_H

#include "harness/atari/scroller/scroll_runner.h"

/* The situations in the runner's current frame: how the camera moves, and what is near an edge. */
void add_frame_features(uint8_t *features, const scroll_runner_t *runner);
/* The basic blocks of a compiled engine that the run reached, and roughly how often. */
void add_code_features(uint8_t *features, const scroll_runner_t *runner);

#endif
