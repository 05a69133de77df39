/* Every kind of target, in the order in which they are asked to claim a name. */
#include "harness/core/target.h"

const target_kind_t *const target_kinds[] = {
    NULL,
};
