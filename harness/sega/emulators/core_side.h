/* A libretro core as side B, against our model of the machine that it plays as side A. */
#ifndef HARNESS_SEGA_EMULATORS_CORE_SIDE_H
#define HARNESS_SEGA_EMULATORS_CORE_SIDE_H

#include "harness/sega/emulators/core_process.h"
#include "harness/sega/export/scene_cartridge.h"
#include "harness/sega/pair.h"

/* clang-format off */
#define CORE_FILE_OPTIONS \
    {"core", OPTION_FILE, "FILE", "a libretro core to compare with our model, or with --base"}, \
    {"core-option", OPTION_TEXTS, "KEY=VALUE", "set one of the core's own options"}
#define CORE_TIMEOUT_OPTION \
    {"core-timeout", OPTION_NUMBER, "MS", "the core has hung if one frame takes this much processor time (default 1000)"}
#define CORE_OPTIONS \
    CORE_FILE_OPTIONS, \
    {"machine", OPTION_TEXT, "NAME", "what the core plays: sms1, sms2 or pbc, with any +SWITCH or +no-SWITCH (default sms2)"}, \
    CORE_TIMEOUT_OPTION
/* clang-format on */

#define SCENE_CORE_KIND "sms-core"
#define ROM_CORE_KIND "rom-core"

typedef struct {
    core_process_t process;
    sega_pair_t pair; /* the machine, twice */
    bool shows_test_card;
} core_side_t;

/* The switches that are unknown on the machine, or disputed. */
quirk_set_t core_unknown_quirks(sega_machine_t machine);
/* The switches on which a core is not judged: the unknown ones, and those that we do
   not draw, read, control or time exactly. */
quirk_set_t core_blind_spots(sega_machine_t machine);
sega_machine_t core_machine_of(const target_t *target);

/* Reads CORE_OPTIONS and "pal", and has the core show a test card. Fills in the target's sides and
   switches. Stop the process whatever this gives. */
bool core_side_open(core_side_t *side, target_t *target, fields_t *settings, problem_t *problem);
/* The same, but takes a core whose picture we cannot measure. A path replaces that of "core". */
bool core_side_start(core_side_t *side, const char *path, target_t *target, fields_t *settings,
                     problem_t *problem);
/* To play a filled cartridge until its readings are whole, and keep the scene's pictures. */
core_request_t core_scene_request(const scene_cartridge_t *cartridge);
bool core_side_play(core_side_t *side, const scene_cartridge_t *cartridge, problem_t *problem);

/* If the last run crashed or hung, names that in `named`, which may be null, and gives true. */
bool core_side_failed(const core_side_t *side, verdicts_t *named);
void core_side_tell_failure(const core_side_t *side, const target_t *target, story_t *story);
/* Says how the core failed, or which switches it has or lacks. */
void core_side_tell(const core_side_t *side, const target_t *target, const verdict_t *verdict,
                    story_t *story);

#endif
