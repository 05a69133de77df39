/* Searches for the least that a bundled scroller's design needs in order to show no divergence. */
#ifndef HARNESS_ATARI_SCROLLER_MARGINS_H
#define HARNESS_ATARI_SCROLLER_MARGINS_H

#include "harness/atari/scroller/scroll.h"

/* A design is clean if it agrees with the reference on the first `runs` plays of `seed`. */
typedef struct {
    target_t *target;
    uint64_t seed, runs;
} margin_search_t;

/* The narrowest strip that is clean with a guard, all else as in the target. False if none fits. */
bool find_smallest_margins(const margin_search_t *search, int guard, design_t *found);
/* The guard that hides least and is clean with the target's margins. False if none is. */
bool find_mildest_guard(const margin_search_t *search, int *guard);

#endif
