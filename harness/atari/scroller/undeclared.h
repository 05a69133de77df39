/* Finds what an engine is but does not declare, by running it on fixed plays, so that a finding
   that comes of that can give the settings to add. */
#ifndef HARNESS_ATARI_SCROLLER_UNDECLARED_H
#define HARNESS_ATARI_SCROLLER_UNDECLARED_H

#include "harness/atari/scroller/causes.h"
#include "harness/core/story.h"

/* All zero until it is measured. */
typedef struct {
    bool is_measured;
    rules_t rules; /* those that the engine keeps to */
    bool has_own_scenery, has_own_images;
} undeclared_t;

/* Says so if such a design explains the sign. `rules` are the runner's, and are put back. */
void tell_undeclared(undeclared_t *undeclared, scroll_runner_t *runner, rules_t *rules,
                     const scroll_play_t *play, const scroll_sign_t *sign, story_t *story);

#endif
