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
/* A frame may have several unset locals. Makes the hazard a read that does the harm alone, if there
   is one. */
void hazard_narrow_to_read(rom_t *rom, const play_t *play, const verdict_t *verdict,
                           hazard_t *hazard);

#endif
