/* Working out a ROM's mapper, and whether it is a whole Master System program at all. */
#ifndef HARNESS_SEGA_FORMATS_ROM_IDENTIFY_H
#define HARNESS_SEGA_FORMATS_ROM_IDENTIFY_H

#include "harness/sega/formats/rom_file.h"

/* Sets rom->cartridge.mapper, or says why the ROM would run wrongly. `name` is the file's own, or
   that of the member of a zip. */
bool rom_identify(const char *origin, const char *name, rom_file_t *rom, problem_t *problem);
/* Whether it turns the display on within 20 seconds, left alone on a Master System. */
bool rom_shows_anything(const rom_file_t *rom, bool pal);

#endif
