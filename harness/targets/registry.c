/* Every kind of target, in the order in which they are asked to claim a name. */
#include "harness/core/target.h"

extern const target_kind_t hatari_kind;
extern const target_kind_t sms_kind, self_check_kind;

extern const target_kind_t scroll_kind;
extern const target_kind_t scene_core_kind, rom_core_kind;

extern const target_kind_t rom_kind;

const target_kind_t *const target_kinds[] = {
    &scene_core_kind, /* first: with --core it takes the name of the next */

    &sms_kind,

    &self_check_kind,

    &scroll_kind,

    &hatari_kind,
    &rom_core_kind,
    &rom_kind, /* last: it takes any file */
    NULL,
};
