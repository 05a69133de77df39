/* Chooses what a guided search tries next: an expansion of a discovery, a mutant of a recent one or
   of the fuzzer's choice, or now and then a new input. Most expansions are of the newest discovery.
 */
#ifndef HARNESS_SEARCH_SCHEDULER_H
#define HARNESS_SEARCH_SCHEDULER_H

#include "harness/core/target.h"

enum {
    OPENING_INPUTS = 64, /* generated ones, among them the format's fixed probes */
    MOST_DISCOVERIES = 256,
};

/* An input that reached something new. */
typedef struct {
    uint8_t *bytes; /* encoded */
    size_t size;
    uint16_t *new_features; /* those that no other job had reached */
    size_t new_count, reach, next_step;
    bool used_up; /* each expansion has been tried, or there are none */
} discovery_t;

/* The owner sets the first three. */
typedef struct {
    const target_t *target;
    rng_t rng;
    void *donor; /* room for an input */
    discovery_t items[MOST_DISCOVERIES];
    size_t count;
} scheduler_t;

/* `reach` counts all the input's features. When full, it forgets an older discovery. */
void scheduler_add(scheduler_t *scheduler, const void *input, feature_list_t new_features,
                   size_t reach);
/* The parent and the donor are the fuzzer's choice. The donor's bytes may be null. */
void scheduler_next(scheduler_t *scheduler, reader_t parent, reader_t donor, void *input);

#endif
