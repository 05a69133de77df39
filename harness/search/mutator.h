/* The one source of inputs for both guided fuzzers. They offer parents and judge the result. */
#ifndef HARNESS_SEARCH_MUTATOR_H
#define HARNESS_SEARCH_MUTATOR_H

#include "harness/search/scheduler.h"
#include "harness/search/worker.h"

typedef struct {
    worker_t *worker;
    void *input;
    size_t next_shared, next_adopted;
    bool is_resumed; /* the corpus has been compared on this build */
    uint64_t discoveries;
    scheduler_t scheduler;
    /* The work spent on exploring, of which some on adopting, and on comparing the explorer's
     * inputs and all others. */
    uint64_t explored, adopted, compared_leads, compared_others;
    bool made_a_lead;
} mutator_t;

mutator_t mutator_new(worker_t *worker);
/* Writes the next input to try, never an empty one, and gives its size. The campaign's opening
   inputs come first, then whatever the corpus and other jobs hold, and then the scheduler's.
   An explorer has its turn before each, and its inputs come in between.
   `bytes` has room for the format's max_encoded_size, and may be the parent's. */
size_t mutator_next(mutator_t *mutator, reader_t parent, reader_t donor, uint8_t *bytes);

#endif
