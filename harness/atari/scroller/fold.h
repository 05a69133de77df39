/* The story of a buffer fold: who wrote the cell, when, and a picture of it. */
#ifndef HARNESS_ATARI_SCROLLER_FOLD_H
#define HARNESS_ATARI_SCROLLER_FOLD_H

#include "harness/atari/scroller/scroll.h"

void tell_fold(scroll_runner_t *runner, const scroll_play_t *play, const scroll_sign_t *sign,
               story_t *story);
/* Says which two world positions share the wrong cell's address. */
void tell_alias(const scroll_sign_t *sign, story_t *story);

#endif
