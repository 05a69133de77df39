/* A libretro core as side B, against our model of the machine that it plays as side A. */
#ifndef HARNESS_TARGETS_LIBRETRO_CORE_SIDE_H
#define HARNESS_TARGETS_LIBRETRO_CORE_SIDE_H

#include "harness/targets/cartridge/scene_cartridge.h"
#include "harness/targets/libretro/core_process.h"
#include "harness/targets/sega/pair.h"

/* clang-format off */
#define CORE_OPTIONS \
    {"core", OPTION_FILE, "FILE", "a libretro core to compare with our model"}, \
    {"core-option", OPTION_TEXTS, "KEY=VALUE", "set one of the core's own options"}, \
    {"machine", OPTION_TEXT, "NAME", "what the core plays: sms1, sms2 or pbc, with any +SWITCH or +no-SWITCH (default sms2)"}, \
    {"core-timeout", OPTION_NUMBER, "MS", "processor time for one frame after which the core has hung (default 1000)"}
/* clang-format on */

#define SCENE_CORE_KIND "sms-core"
#define ROM_CORE_KIND "rom-core"

typedef struct {
    core_process_t process;
    sega_pair_t pair; /* the machine, twice */
} core_side_t;

/* The switches on which a core is not judged: those unknown on the machine, and those that we do
   not draw, read, control or time exactly. */
quirk_set_t core_blind_spots(machine_t machine);
machine_t core_machine_of(const target_t *target);

/* Reads CORE_OPTIONS and "pal", and has the core show a test card. Fills in the target's sides and
   switches. Stop the process whatever this gives. */
bool core_side_open(core_side_t *side, target_t *target, fields_t *settings, problem_t *problem);
/* Plays a filled cartridge until its readings are whole, and keeps the scene's pictures. */
bool core_side_play(core_side_t *side, const scene_cartridge_t *cartridge, problem_t *problem);

/* If the last run crashed or hung, names that in `named`, which may be null, and gives true. */
bool core_side_failed(const core_side_t *side, verdicts_t *named);
/* Says how the core failed, or which switches it has or lacks. */
void core_side_tell(const core_side_t *side, const target_t *target, const verdict_t *verdict,
                    story_t *story);

#endif
