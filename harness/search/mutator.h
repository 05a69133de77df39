/* The one source of inputs for both guided fuzzers. They choose the parents and judge the result;
   the target's kind does the editing, on the decoded input. */
#ifndef HARNESS_SEARCH_MUTATOR_H
#define HARNESS_SEARCH_MUTATOR_H

#include "harness/search/scheduler.h"
#include "harness/search/worker.h"

enum { RECENT_SIZE = 8 };

typedef struct {
    worker_t *worker;
    rng_t rng;
    void *input, *donor;
    size_t next_shared;
    void *recent[RECENT_SIZE]; /* a ring of the inputs that last reached something new */
    uint64_t recent_count, discoveries;
    scheduler_t scheduler;
} mutator_t;

mutator_t mutator_new(worker_t *worker);
/* Writes the next input to try, never an empty one, and gives its size. It is a mutant of the
   parent, or a mutant or expansion of a recent discovery, except that the campaign's opening inputs
   come first, then whatever the corpus and other jobs hold, and now and then a new one. The donor's
   bytes may be null. `bytes` has room for the kind's max_encoded_size, and may be the parent's. */
size_t mutator_next(mutator_t *mutator, reader_t parent, reader_t donor, uint8_t *bytes);

#endif
