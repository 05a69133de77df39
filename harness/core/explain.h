/* Naming the causes of a difference by flipping switches. */
#ifndef HARNESS_CORE_EXPLAIN_H
#define HARNESS_CORE_EXPLAIN_H

#include "harness/core/target.h"

static inline switches_t switch_bit(size_t row)
{
    return (switches_t)1 << row;
}

static inline bool is_one_switch(switches_t switches)
{
    return (switches & (switches - 1)) == 0;
}

/* Finds the smallest set that makes side A reproduce all of side B. Adds a verdict for each
   cause in it, and an unexplained one for whatever no set reproduces. */
void explain_exactly(target_t *target, const void *input, const difference_t *difference,
                     verdicts_t *verdicts);

/* For target->is_game. `parts` starts as those read by the run that found the difference. */
void explain_game(target_t *target, const void *input, const difference_t *difference,
                  parts_t *parts, verdicts_t *verdicts);
/* Compares side A with one of target->twins, and explains what differs. */
void explain_twin(target_t *target, const void *input, const twin_t *twin, verdicts_t *verdicts);
/* Takes out the verdicts that no longer show once another's fault is repaired. */
void drop_repaired(target_t *target, const void *input, verdicts_t *verdicts);
/* Whether each of the verdict's causes is still needed, and together they do the same harm. */
bool game_still_shows(target_t *target, const void *input, verdict_t *verdict);

#endif
