/* Tells the faults that show on every console, and those of the frame rate and the header. */
#ifndef HARNESS_SEGA_CONSOLE_FAULT_STORY_H
#define HARNESS_SEGA_CONSOLE_FAULT_STORY_H

#include "harness/sega/console/ending.h"

/* For a verdict that rom_conclude() has named. */
void tell_named_fault(rom_t *rom, const play_t *play, const verdict_t *verdict, story_t *story);
/* For a verdict with one of the watch's switches among its causes. */
void tell_hazard(rom_t *rom, const play_t *play, const verdict_t *verdict, quirk_t quirk,
                 story_t *story);
/* `where` starts the sentence: "At 60 Hz". */
void tell_ending(const rom_t *rom, const play_ending_t *ending, const char *where, story_t *story);
void tell_ending_stack(const solo_t *solo, const play_ending_t *ending, story_role_t role,
                       story_t *story);

#endif
