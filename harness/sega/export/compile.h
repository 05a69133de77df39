/* Turns a script into Z80 code that counts cycles from start to end. */
#ifndef HARNESS_SEGA_EXPORT_COMPILE_H
#define HARNESS_SEGA_EXPORT_COMPILE_H

#include "harness/sega/export/scene_cartridge.h"

/* Writes the cartridge's code and its masks. An access that comes too soon after the one before
   is made as early as it can be; if that is past the end of its line, the script is refused. */
bool compile_script(scene_cartridge_t *cartridge, const script_t *script, problem_t *problem);

#endif
