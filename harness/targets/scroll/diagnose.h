/* Runs a play, and names the cause of each thing that goes wrong in it. */
#ifndef HARNESS_TARGETS_SCROLL_DIAGNOSE_H
#define HARNESS_TARGETS_SCROLL_DIAGNOSE_H

#include "harness/targets/scroll/causes.h"

typedef struct {
    int count;
    sign_t signs[MAX_VERDICTS]; /* one for each cause and site, in the order of the causes */
    int frames_compared;
} diagnosis_t;

/* What diagnoses need, and keep from one to the next. */
typedef struct clinic clinic_t;

clinic_t *clinic_new(rig_t *rig);
void clinic_free(clinic_t *clinic);
/* `features` is as in trial_t. */
void diagnose(clinic_t *clinic, const play_t *play, uint8_t *features, diagnosis_t *diagnosis);
/* The sign of a cause at a site or, for an empty site, its first; or null. */
const sign_t *diagnosis_find(const diagnosis_t *diagnosis, scroll_cause_t cause, const char *site);

#endif
