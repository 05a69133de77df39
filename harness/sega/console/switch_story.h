/* Says exactly what a game did to bring a switch into play: the register, the port, the spacing. */
#ifndef HARNESS_SEGA_CONSOLE_SWITCH_STORY_H
#define HARNESS_SEGA_CONSOLE_SWITCH_STORY_H

#include "harness/sega/console/rom.h"

/* For these it names the instruction too. */
#define SWITCHES_TOLD_BY_INSTRUCTION                                                               \
    (QUIRK_BIT(QUIRK_LOST_WRITES) | QUIRK_BIT(QUIRK_MEMORY_CONTROL) | QUIRK_BIT(QUIRK_GENESIS_PAD))

/* `run` is the verdict's own trial. */
void tell_switches(target_t *target, const game_run_t *run, const verdict_t *verdict,
                   story_t *story);
void tell_memory_control(const game_run_t *run, const verdict_t *verdict, story_t *story);

#endif
