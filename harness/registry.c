/* Every kind of target, in the order in which they are asked to claim a name. */
#include "harness/core/target.h"

extern const target_kind_t scene_builds_kind, scene_core_kind, sms_kind, self_check_kind,
    scroll_kind, st_kind, hatari_kind, rom_builds_kind, rom_core_kind, rom_kind;

const target_kind_t *const target_kinds[] = {
    &scene_builds_kind, /* these two first: with --core they take the name of the next */
    &scene_core_kind,   &sms_kind,        &self_check_kind,
    &scroll_kind,       &st_kind, /* before the next, to which it leaves what it does not take */
    &hatari_kind,       &rom_builds_kind, /* these three last: they take any file */
    &rom_core_kind,     &rom_kind,        NULL,
};
