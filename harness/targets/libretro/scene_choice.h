/* Picks the scenes that are worth a core's time. */
#ifndef HARNESS_TARGETS_LIBRETRO_SCENE_CHOICE_H
#define HARNESS_TARGETS_LIBRETRO_SCENE_CHOICE_H

#include "harness/targets/scene/input.h"
#include "harness/targets/sega/pair.h"

/* Input `index` of a campaign against a core that plays the pair's first machine. */
void scene_choose(const target_t *target, const sega_pair_t *pair, rng_t *rng, uint64_t index,
                  scene_t *scene);
/* Likewise against two builds of a core, which need no model to judge them. */
void scene_choose_for_builds(const target_t *target, const sega_pair_t *pair, rng_t *rng,
                             uint64_t index, scene_t *scene);

#endif
