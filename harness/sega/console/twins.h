/* What a ROM is checked against when no pair is named. Side A is a Master System 2, and side B a
   Genesis. */
#ifndef HARNESS_SEGA_CONSOLE_TWINS_H
#define HARNESS_SEGA_CONSOLE_TWINS_H

#include "harness/sega/console/rom.h"

/* For a target whose pair has been read. Decides what is checked, and lists target->twins. */
void twins_open(target_t *target, rom_t *rom);

#endif
