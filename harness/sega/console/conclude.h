/* The last word on a play: the faults that need no twin, and what is no finding after all. */
#ifndef HARNESS_SEGA_CONSOLE_CONCLUDE_H
#define HARNESS_SEGA_CONSOLE_CONCLUDE_H

#include "harness/core/target.h"

#define CAUSE_HEADER "header"
#define CAUSE_FREEZE "freeze"
#define CAUSE_WILD_JUMP "wild-jump"

/* As in target_kind_t. */
void rom_conclude(target_t *target, const void *input, verdicts_t *verdicts);

#endif
