/* The plays that take a gate past a game's first seconds: those that it finds by exploring, and a
   few of a campaign's that are kept with the known findings. */
#ifndef HARNESS_GATE_DEEP_PLAYS_H
#define HARNESS_GATE_DEEP_PLAYS_H

#include "harness/core/target.h"

enum { MOST_KEPT_PLAYS = 3 };

/* Replaces the target's kept plays with the deepest of a campaign's folder. */
bool deep_plays_keep(target_t *target, const char *campaign_folder, const char *known_folder,
                     problem_t *problem);
/* Writes the kept plays end to end, and gives how many. */
size_t deep_plays_load(target_t *target, const char *known_folder, void *inputs,
                       problem_t *problem);

/* How many of a gate's runs may be plays that it finds by exploring. */
size_t deep_plays_most(const target_t *target, uint64_t runs);
/* Explores on from the `count` inputs, and writes up to `most` more after them. Gives how many. */
size_t deep_plays_find(target_t *target, uint64_t seed, void *inputs, size_t count, size_t most);

#endif
