/* Works out from what a machine displays of bare scenery how it scrolls: its step, rate and lag,
   its play area, and the colours that it changes. */
#ifndef HARNESS_ATARI_SCROLLER_SCENERY_FIT_H
#define HARNESS_ATARI_SCROLLER_SCENERY_FIT_H

#include "harness/atari/scroller/scroll_runner.h"

typedef enum {
    SCENERY_FITS,
    SCENERY_IS_OWN,   /* it scrolls, and shows the same whatever the level is */
    SCENERY_UNSTEADY, /* much of it shows, in a way that no declaration describes */
    SCENERY_ABSENT,   /* next to no frame shows the level where it should be */
} scenery_fit_t;

/* If it fits, changes `fitted` to describe the machine. */
scenery_fit_t fit_scenery(scroll_runner_t *runner, int side, rules_t *fitted);

#endif
