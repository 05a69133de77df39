/* Replays the known findings on a gate's build, each case with its own settings. */
#ifndef HARNESS_GATE_MARKED_CASES_H
#define HARNESS_GATE_MARKED_CASES_H

#include "harness/core/proof.h"
#include "harness/marks/known.h"

typedef struct {
    bool is_foreign; /* it belongs to another program, and the rest is empty */
    proof_t proof;
    problem_t obstacle;    /* why it could not be replayed as it should, if it could not */
    const prover_t *local; /* reads the gate's own verdicts; null if the case does not fit there */
    const prover_t *own;
    prover_t provers[2];
} marked_case_t;

typedef struct {
    marked_case_t *items; /* one for each known finding */
    size_t count;
    target_t **targets; /* opened for other settings than the gate's */
    size_t target_count;
    json_t *target_indices; /* by their specs, as text */
} marked_cases_t;

/* Call marked_cases_close() whatever this gives. */
bool marked_cases_prove(marked_cases_t *cases, const known_t *known, target_t *target,
                        problem_t *problem);
void marked_cases_close(marked_cases_t *cases);
/* The play that showed its fault, or else its case, as an input of the gate's target. */
void marked_case_input(const marked_case_t *item, const target_t *target, void *input);

#endif
