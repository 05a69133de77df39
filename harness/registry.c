/* Every kind of target, in the order in which they are asked to claim a name. */
#include "harness/core/target.h"

extern const target_kind_t hatari_kind;
extern const target_kind_t sms_kind, self_check_kind;

extern const target_kind_t scroll_kind;
extern const target_kind_t scene_core_kind, rom_core_kind;
extern const target_kind_t scene_builds_kind, rom_builds_kind;

extern const target_kind_t rom_kind;

const target_kind_t *const target_kinds[] = {
    &scene_builds_kind, /* these two first: with --core they take the name of the next */
    &scene_core_kind,

    &sms_kind,

    &self_check_kind,

    &scroll_kind,

    &hatari_kind,
    &rom_builds_kind,
    &rom_core_kind,
    &rom_kind, /* last: it takes any file */
    NULL,
};
