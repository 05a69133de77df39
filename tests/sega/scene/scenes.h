/* Opens the scene targets for a test. */
#ifndef TESTS_SEGA_SCENE_SCENES_H
#define TESTS_SEGA_SCENE_SCENES_H

#include "harness/base/memory.h"
#include "harness/core/input.h"
#include "harness/sega/scene/input.h"
#include "tests/unit.h"

static inline target_t *open_scenes(const char *kind, const char *settings)
{
    problem_t problem = {0};
    json_t *spec = json_pack("{s:s, s:[s], s:o}", "kind", kind, "names", kind, "settings",
                             json_loads(settings, 0, NULL));
    target_t *target = target_open(spec, NULL, &problem);
    json_decref(spec);
    assert_string_equal(problem.message, "");
    return allocated(target);
}

#endif
