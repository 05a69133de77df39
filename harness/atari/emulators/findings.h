/* From a play to its verdicts, each replayed first, and from a verdict to its story. */
#ifndef HARNESS_ATARI_EMULATORS_FINDINGS_H
#define HARNESS_ATARI_EMULATORS_FINDINGS_H

#include "harness/atari/emulators/observe.h"

#define CAUSE_RAM "ram"
/* Labels, which end a verdict's symptom and its id. */
#define LABEL_INEXACT "-inexact"
#define LABEL_UNREPEATABLE "-unrepeatable"

/* What a play shows, without replays. The viewer may be null. */
judgement_t findings_observe(target_t *target, const play_t *play, viewer_t *viewer);

/* As in target_kind_t. All that is found is named, so the difference is at most a doubt. */
difference_t findings_compare(target_t *target, const void *input, const trial_t *trial);
void findings_describe(target_t *target, const void *input, const verdict_t *verdict,
                       story_t *story);

#endif
