/* Names the cause of each wrong cell that one machine displayed in a play. */
#ifndef HARNESS_ATARI_SCROLLER_STUDY_H
#define HARNESS_ATARI_SCROLLER_STUDY_H

#include "harness/atari/scroller/causes.h"
#include "harness/atari/scroller/evidence.h"

/* What one wrong cell shows. */
typedef struct {
    const wrong_cell_t
        *wrong_cell; /* it, or the same cell in an altered run; null if it shows nothing */
    scroll_cause_t cause;
    int origin;
    bool is_proven; /* else it merely fits a cause that another wrong cell has proven */
} reading_t;

typedef struct study study_t;

study_t *study_new(scroll_runner_t *runner);
void study_free(study_t *study);
/* Gives a reading for each wrong cell. They last until the next call. */
const reading_t *study_evidence(study_t *study, const scroll_play_t *play,
                                scroll_evidence_t *evidence);
/* Puts a reading that is not proven to the test, and may change its cause. False if it fails. */
bool study_confirm(study_t *study, int index);
/* Whether a wrong cell is right in a run without sprites. */
bool study_needs_sprites(study_t *study, int index);

#endif
