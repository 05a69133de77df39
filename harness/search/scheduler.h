/* Discoveries, and how many of their expansions have been tried. Most turns go to the newest, so
   that a long approach is made a step after another. The rest go to the oldest, so that none waits
   for ever, and to those that got far, which are never given up. */
#ifndef HARNESS_SEARCH_SCHEDULER_H
#define HARNESS_SEARCH_SCHEDULER_H

#include "harness/core/target.h"

enum { MOST_DISCOVERIES = 256 };

typedef struct {
    uint8_t *bytes; /* the input, encoded */
    size_t size;
    uint16_t *new_features;
    size_t new_features_count, reach, next_step;
    bool used_up; /* each expansion has been tried */
} lead_t;

/* Starts as zeros. */
typedef struct {
    lead_t items[MOST_DISCOVERIES];
    size_t count;
} scheduler_t;

/* `reach` counts all the input's features. Does nothing without news, or for a kind without
   expansions. When full, it forgets the lead of least reach. */
void scheduler_add(scheduler_t *scheduler, const target_t *target, const void *input,
                   feature_list_t new_features, size_t reach);
/* Makes a expansion in `input`; or gives false, and may have spoilt it. */
bool scheduler_next(scheduler_t *scheduler, const target_t *target, rng_t *rng, void *input);

#endif
