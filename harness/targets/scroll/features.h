/* What guides the search through plays. */
#ifndef HARNESS_TARGETS_SCROLL_FEATURES_H
#define HARNESS_TARGETS_SCROLL_FEATURES_H

#include "harness/targets/scroll/rig.h"

/* The situations in the rig's current frame: how the camera moves, and what is near an edge. */
void add_frame_features(uint8_t *features, const rig_t *rig);
/* The basic blocks of a compiled engine that the run reached, and roughly how often. */
void add_code_features(uint8_t *features, const rig_t *rig);

#endif
