/* Picks the scenes that are worth a core's time. */
#ifndef HARNESS_SEGA_EMULATORS_SCENE_CHOICE_H
#define HARNESS_SEGA_EMULATORS_SCENE_CHOICE_H

#include "harness/sega/pair.h"
#include "harness/sega/scene/input.h"

/* Input `index` of a campaign against a core that plays the pair's first machine. */
void scene_choose(const target_t *target, const sega_pair_t *pair, rng_t *rng, uint64_t index,
                  scene_t *scene);
/* Likewise against two builds of a core, which need no model to judge them. */
void scene_choose_for_builds(const target_t *target, const sega_pair_t *pair, rng_t *rng,
                             uint64_t index, scene_t *scene);

#endif
