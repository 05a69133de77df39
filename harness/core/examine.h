/* From an input to its verdicts. */
#ifndef HARNESS_CORE_EXAMINE_H
#define HARNESS_CORE_EXAMINE_H

#include "harness/core/target.h"

/* Compares the sides and explains any difference. The verdicts depend on the input alone. An
   unexplained one has a rough id, from its trigger or symptom, until it is shrunk or settled.
   `features` is as in trial_t. Gives the switches that the run consulted. */
switches_t examine(target_t *target, const void *input, uint8_t *features, verdicts_t *verdicts);

/* Whether another input shows the same thing, which is cheaper to ask than examining it. If so,
   moves the verdict's frame and line to where it does. */
bool still_shows(target_t *target, const void *input, verdict_t *verdict);

/* The verdict with the same causes and severity, or if unexplained the same symptom; or null. */
const verdict_t *same_verdict(const verdicts_t *verdicts, const verdict_t *verdict);

/* Gives an unexplained verdict the id of its provisional group, taking the input as shrunk. */
void settle_id(const target_t *target, const void *input, verdict_t *verdict);

/* The trial that shows a verdict by itself. It points to `parts`, which it fills in. */
trial_t trial_for(const verdict_t *verdict, parts_t *parts);

/* Initialises and tells the whole story of a verdict that this input shows. */
void tell_story(target_t *target, const void *input, const verdict_t *verdict, story_t *story);

#endif
