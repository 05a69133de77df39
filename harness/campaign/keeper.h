/* The one process that may change a campaign's folder. */
#ifndef HARNESS_CAMPAIGN_KEEPER_H
#define HARNESS_CAMPAIGN_KEEPER_H

#include "harness/campaign/corpus.h"
#include "harness/campaign/examples.h"
#include "harness/campaign/store.h"

enum { KEEPER_MAX_FINDINGS = 2000 };

typedef struct {
    store_t store;
    corpus_t *corpus;
    target_t *target; /* borrowed */
    char *work;       /* a folder for what need not outlive the process */
    int lock;
    const verdict_t *reserved; /* ids that only a verdict with the same site may have */
    size_t reserved_count;
} keeper_t;

/* Makes the folder if need be, and refuses one that is in use. Call keeper_close()
   whatever this gives. */
bool keeper_open(keeper_t *keeper, const char *folder, target_t *target, problem_t *problem);
void keeper_close(keeper_t *keeper);

/* Whether a folder holds the findings of this target, in some build, with these settings. */
bool store_fits_target(const store_t *store, const target_t *target, problem_t *problem);
bool store_has_same_build(const store_t *store, const target_t *target);
/* Records the target as it is now. */
void keeper_adopt_target(keeper_t *keeper);
/* Removes all inputs and figures, and sets the findings aside in STORE_PREVIOUS. */
void keeper_clear(keeper_t *keeper);

/* Gives a verdict the id of its fault's finding or, for a further fault, one that is free. */
void keeper_name(const keeper_t *keeper, verdict_t *verdict);
/* Keeps the example, which has been named, if it is among its finding's best. It is then safely on
 * disk. */
bool keeper_offer(keeper_t *keeper, const example_t *example, problem_t *problem);
/* Makes these, which share one id, their finding's only examples. */
bool keeper_replace(keeper_t *keeper, examples_t *examples, problem_t *problem);
/* Asks the target how far the corpus gets. */
bool keeper_survey(keeper_t *keeper, problem_t *problem);

#endif
