/* Finds the moments at which a play consulted one of the watch's switches. */
#ifndef HARNESS_SEGA_CONSOLE_HAZARDS_H
#define HARNESS_SEGA_CONSOLE_HAZARDS_H

#include "harness/sega/console/rom.h"

/* Adds those of side A. */
void hazards_find(rom_t *rom, const play_t *play, quirk_t quirk, hazards_t *hazards);
/* The first of the last row of frames that has one at the verdict's site, before its harm shows;
   false if there is none. */
bool hazard_behind(rom_t *rom, const play_t *play, const verdict_t *verdict, quirk_t quirk,
                   hazard_t *hazard);
/* The same, but it looks for the site of a verdict that has none, and for the one read of an unset
   local that does the harm alone. */
bool hazard_to_tell(rom_t *rom, const play_t *play, const verdict_t *verdict, quirk_t quirk,
                    hazard_t *hazard);

#endif
