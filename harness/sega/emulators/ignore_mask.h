/* Where our model is no judge of somebody else's: what it only approximates, what it does not draw,
   and what nobody knows of the machine. There a core is taken to agree. */
#ifndef HARNESS_SEGA_EMULATORS_IGNORE_MASK_H
#define HARNESS_SEGA_EMULATORS_IGNORE_MASK_H

#include "harness/sega/scene/recording.h"

/* Lines count through all frames. */
typedef struct {
    int lines_per_frame;
    int end; /* the first line from which nothing counts */
    bool hides_gap, hides_border_collisions;
    bool allows_overflow; /* the flag may rise where ours does not */
    bool disturbed[SCENE_MAX_FRAMES * VDP_LINES_PAL + 2]; /* a write lands as it is being made */
    bool polled[SCENE_MAX_FRAMES * VDP_LINES_PAL]; /* a status read races the collision flag */
} ignore_mask_t;

/* `doubts` are the switches that the scene consults and that are unknown on the machine. */
void ignore_mask_assess(ignore_mask_t *mask, const script_t *script, sega_machine_t machine,
                        quirk_set_t doubts);
/* Copies into `theirs` whatever of `ours` does not count. Both must own their pixels. */
void ignore_mask_apply(const ignore_mask_t *mask, const script_t *script, const recording_t *ours,
                       recording_t *theirs);

#endif
