/* Finds the cheapest value of a user's guard or margin at which the engine is clean, by building
   and playing it with each value in turn. */
#ifndef HARNESS_ATARI_SCROLLER_VARY_H
#define HARNESS_ATARI_SCROLLER_VARY_H

#include "harness/atari/scroller/scroll.h"

typedef struct {
    target_t *target; /* as the user gave it */
    const char *name; /* a macro or, for a guard, one of the guard settings */
    bool is_guard;    /* the largest value costs least; else the smallest */
    int low, high, step;
    uint64_t seed, runs; /* a clean value passes the first `runs` plays of `seed` */
} variation_t;

typedef struct {
    bool has_safe;
    int safe;
    /* The last value that failed, which is one step from the safe one. The target is null if the
       cheapest value is safe. */
    int failing;
    target_t *target;
    scroll_play_t *play; /* shrunk */
    verdict_t verdict;
} boundary_t;

bool is_guard_setting(const char *name);
/* Call boundary_free() whatever this gives. */
bool find_boundary(const variation_t *variation, boundary_t *boundary, problem_t *problem);
void boundary_free(boundary_t *boundary);

#endif
