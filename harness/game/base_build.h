/* A build against its last: side A runs the new build and side B the base, on machines that are
   otherwise alike, from a clean power-on state. A lasting difference is the bug `changed-picture`.

   A build that loses or gains a frame meets later presses on other ticks, and would play another
   game. So the presses follow it, and timing alone neither fails a build nor excuses a change.
   Where the base itself cannot stand a few lost cycles, the run says nothing. */
#ifndef HARNESS_GAME_BASE_BUILD_H
#define HARNESS_GAME_BASE_BUILD_H

#include "harness/game/game_run.h"

#define CAUSE_CHANGED_PICTURE "changed-picture"
#define CAUSE_GAME_TIMING "game-timing"
/* clang-format off */
#define GAME_BASE_OPTION {"base", OPTION_FILES, "OLD", "compare with this older build, on one machine"}
/* clang-format on */

/* That option's file; or null. */
const char *game_base_path(fields_t *settings);
/* Call it last in a kind's `open`, with the base's program in the game's second machine. The
   functions of game.h then compare and describe builds. */
void game_use_base(target_t *target);

/* What game_compare() and game_describe() do for builds, with a run that has not been played. */
difference_t base_build_compare(game_run_t *run, const trial_t *trial, frame_counts_t *counts);
void base_build_describe(game_run_t *run, const verdict_t *verdict, frame_counts_t *counts,
                         story_t *story);

#endif
