/* Two machines that have both died agree on every frame, which says nothing about the game. */
#ifndef HARNESS_SEGA_CONSOLE_DEAD_H
#define HARNESS_SEGA_CONSOLE_DEAD_H

#include "harness/sega/console/rom.h"

/* How the program has died on both machines of a run that was played to its end, as
   difference_t's doubt; or null. One that shows a still picture and idles is alive. */
const char *dead_on_both(const game_run_t *game_run);

#endif
