/* The last word on a play: the faults that need no twin, and what is no finding after all. */
#ifndef HARNESS_SEGA_CONSOLE_CONCLUDE_H
#define HARNESS_SEGA_CONSOLE_CONCLUDE_H

#include "harness/sega/console/rom.h"

#define CAUSE_HEADER "header"
#define CAUSE_FREEZE "freeze"
#define CAUSE_WILD_JUMP "wild-jump"

/* As in target_kind_t. */
void rom_conclude(target_t *target, const void *input, verdicts_t *verdicts);
/* For a play on which a core's pictures show no bug: the doubt, if the game dies in it. A core does
   not show its processor, so our console is asked, with the same RAM. */
const char *rom_doubt_on_core(rom_t *rom, const play_t *play);

#endif
