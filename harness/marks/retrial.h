/* Tries one stored finding on the build that is open, and changes no file. */
#ifndef HARNESS_MARKS_RETRIAL_H
#define HARNESS_MARKS_RETRIAL_H

#include "harness/core/proof.h"
#include "harness/store/examples.h"

/* Something else that one of its shrunk cases shows. */
typedef struct {
    const void *input;
    verdict_t verdict;
} offshoot_t;

typedef struct {
    prover_t prover;
    examples_t before;

    proof_result_t result;
    match_level_t match;
    example_t examples[MAX_EXAMPLES]; /* that show it now; unexplained ones may differ in id */
    size_t example_count;
    offshoot_t *offshoots;
    size_t offshoot_count;
} retrial_t;

/* Call retrial_close() whatever this gives. */
bool retrial_open(retrial_t *retrial, const char *folder, target_t *target, problem_t *problem);
/* The rivals are as for prove(). */
void retrial_run(retrial_t *retrial, const prover_t *const *rivals, size_t rival_count);
/* For one that is unreached: another case of its fault may get there. */
void retrial_try_case(retrial_t *retrial, const char *path);
void retrial_close(retrial_t *retrial);

#endif
