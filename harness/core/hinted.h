/* Findings of a target whose variables are set or held. A player may never get to such a state, so
   each finding says so, and is tried again without. */
#ifndef HARNESS_CORE_HINTED_H
#define HARNESS_CORE_HINTED_H

#include "harness/core/target.h"

/* A new array of the settings that change the program's run, such as "set level=7". */
json_t *target_hints(const target_t *target);
bool target_is_hinted(const target_t *target);
bool target_has_hints_of(const target_t *target, const json_t *spec);
/* The same target, opened again without those settings; or null. */
target_t *target_without_hints(const target_t *target, problem_t *problem);
/* Whether the input shows that fault, no less severely. */
bool input_shows(target_t *target, const void *input, const verdict_t *verdict);
/* Adds nothing for a target without hints. */
void tell_of_hints(const target_t *target, const void *input, const verdict_t *verdict,
                   story_t *story);

#endif
