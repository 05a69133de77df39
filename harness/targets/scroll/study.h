/* Names the cause of each wrong cell that one machine displayed in a play. */
#ifndef HARNESS_TARGETS_SCROLL_STUDY_H
#define HARNESS_TARGETS_SCROLL_STUDY_H

#include "harness/targets/scroll/causes.h"
#include "harness/targets/scroll/evidence.h"

/* What one witness shows. */
typedef struct {
    const witness_t *witness; /* it, or the same cell in an altered run; null if it shows nothing */
    scroll_cause_t cause;
    int origin;
    bool is_proven; /* else it merely fits a cause that another witness has proven */
} reading_t;

typedef struct study study_t;

study_t *study_new(rig_t *rig);
void study_free(study_t *study);
/* Gives a reading for each witness. They last until the next call. */
const reading_t *study_evidence(study_t *study, const play_t *play, evidence_t *evidence);
/* Puts a reading that is not proven to the test, and may change its cause. False if it fails. */
bool study_confirm(study_t *study, int index);
/* Whether a witness's cell is right in a run without sprites. */
bool study_needs_sprites(study_t *study, int index);

#endif
