/* What the search and the survey ask of our console. Both are as in machine_kind_t. */
#ifndef HARNESS_SEGA_CONSOLE_SIGHT_H
#define HARNESS_SEGA_CONSOLE_SIGHT_H

#include "harness/game/machine.h"

void console_look(const machine_t *machine, sight_t *sight);
json_t *console_list_unrun(const machine_t *machine, const uint8_t *executed);

#endif
