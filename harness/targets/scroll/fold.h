/* The story of a buffer fold: who wrote the cell, when, and a picture of it. */
#ifndef HARNESS_TARGETS_SCROLL_FOLD_H
#define HARNESS_TARGETS_SCROLL_FOLD_H

#include "harness/targets/scroll/scroll.h"

void tell_fold(rig_t *rig, const play_t *play, const sign_t *sign, story_t *story);
/* Says which two world positions share the witness's address. */
void tell_alias(const sign_t *sign, story_t *story);

#endif
