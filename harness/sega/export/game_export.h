/* Hooks for a kind whose state starts with a rom_t: export and confirm for a game's findings. */
#ifndef HARNESS_SEGA_EXPORT_GAME_EXPORT_H
#define HARNESS_SEGA_EXPORT_GAME_EXPORT_H

#include "harness/sega/console/rom.h"

bool game_confirm(target_t *target, const void *input, const verdict_t *verdict, json_t *rows,
                  problem_t *problem);

/* The two machines that show the verdict by itself; or the two sides, if that is null. */
game_run_t *game_run_for(target_t *target, const void *input, const verdict_t *verdict);

#endif
