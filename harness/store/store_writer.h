/* The one process that may change a campaign's folder. */
#ifndef HARNESS_STORE_STORE_WRITER_H
#define HARNESS_STORE_STORE_WRITER_H

#include "harness/store/corpus.h"
#include "harness/store/examples.h"
#include "harness/store/store.h"

enum { STORE_WRITER_MAX_FINDINGS = 2000 };

typedef struct {
    store_t store;
    corpus_t *corpus;
    target_t *target; /* borrowed */
    char *work;       /* a folder for what need not outlive the process */
    int lock;
    const verdict_t *reserved; /* ids that only a verdict with the same site may have */
    size_t reserved_count;
} store_writer_t;

/* Makes the folder if need be, and refuses one that is in use. Call store_writer_close()
   whatever this gives. */
bool store_writer_open(store_writer_t *writer, const char *folder, target_t *target,
                       problem_t *problem);
void store_writer_close(store_writer_t *writer);

/* Whether a folder holds the findings of this target, in some build, with these settings. */
bool store_fits_target(const store_t *store, const target_t *target, problem_t *problem);
bool store_has_same_build(const store_t *store, const target_t *target);
/* Records the target as it is now. */
void store_writer_adopt_target(store_writer_t *writer);
/* Removes all inputs and figures, and sets the findings aside in STORE_PREVIOUS. */
void store_writer_clear(store_writer_t *writer);

/* Gives a verdict the id of its fault's finding or, for a further fault, one that is free. */
void store_writer_name(const store_writer_t *writer, verdict_t *verdict);
/* Keeps the example, which has been named, if it is among its finding's best. It is then safely on
 * disk. */
bool store_writer_offer(store_writer_t *writer, const example_t *example, problem_t *problem);
/* Makes these, which share one id, their finding's only examples. */
bool store_writer_replace(store_writer_t *writer, examples_t *examples, problem_t *problem);
/* Asks the target how far the corpus gets. */
bool store_writer_survey(store_writer_t *writer, problem_t *problem);

#endif
