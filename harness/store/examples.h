/* The few smallest cases of one finding, each with the input that it was shrunk from. */
#ifndef HARNESS_STORE_EXAMPLES_H
#define HARNESS_STORE_EXAMPLES_H

#include "harness/core/target.h"

enum { MAX_EXAMPLES = 3 };

typedef struct {
    void *input, *original;
    verdict_t verdict, original_verdict;
    bool examined; /* the verdict comes from a run, so it knows how to show itself again */
    bool saved;    /* its files are in the finding's folder as they should be */
} example_t;

/* The best first: bugs before notes, then by input_order(). Starts as {0}. */
typedef struct {
    example_t items[MAX_EXAMPLES];
    size_t count;
} examples_t;

/* Both copy an input that shows this verdict. An unexplained one needs shrinking, for its id. */
example_t example_as_it_is(const target_t *target, const void *input, const verdict_t *verdict);
example_t example_by_shrinking(target_t *target, const void *input, const verdict_t *verdict);
/* For one that was read from a file. Fails if it no longer shows its verdict. */
bool example_examine(target_t *target, example_t *example, problem_t *problem);
void example_free(example_t *example);
void examples_free(examples_t *examples);

/* Keeps a copy if it is among the best, and says whether. The order of offers does not matter. */
bool examples_offer(examples_t *examples, const target_t *target, const example_t *example);
/* Offers all that a finding's folder holds. */
bool examples_load(examples_t *examples, target_t *target, const char *folder, problem_t *problem);
/* Makes the folder hold these examples, and the best as its case. The files are made in `draft`,
   on the same disk and as deep in the campaign as the folder, so that the folder is whole at every
   moment. */
bool examples_save(examples_t *examples, target_t *target, const char *folder, const char *draft,
                   problem_t *problem);

#endif
