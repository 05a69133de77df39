/* Runs a play, and names the cause of each thing that goes wrong in it. */
#ifndef HARNESS_ATARI_SCROLLER_DIAGNOSE_H
#define HARNESS_ATARI_SCROLLER_DIAGNOSE_H

#include "harness/atari/scroller/causes.h"

typedef struct {
    int count;
    scroll_sign_t signs[MAX_VERDICTS]; /* one for each cause and site, in the order of the causes */
    int frames_compared;
    bool base_faulted; /* so from there on, a machine had nothing to be compared with */
} diagnosis_t;

/* What diagnoses need, and keep from one to the next. */
typedef struct diagnoser diagnoser_t;

diagnoser_t *diagnoser_new(scroll_runner_t *runner);
void diagnoser_free(diagnoser_t *diagnoser);
/* `features` is as in trial_t. */
void diagnose(diagnoser_t *diagnoser, const scroll_play_t *play, uint8_t *features,
              diagnosis_t *diagnosis);
/* The sign of a cause at a site or, for an empty site, its first; or null. */
const scroll_sign_t *diagnosis_find(const diagnosis_t *diagnosis, scroll_cause_t cause,
                                    const char *site);

#endif
