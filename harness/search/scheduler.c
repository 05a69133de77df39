#include "harness/search/scheduler.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/input.h"

enum { OLDEST_ONE_IN = 4, FARTHEST_ONE_IN = 3, RIVALS = 16 };

static void forget_one(scheduler_t *scheduler)
{
    lead_t *least = scheduler->items;
    for (lead_t *lead = least; lead < scheduler->items + scheduler->count; lead++)
        if (lead->reach < least->reach)
            least = lead;
    free(least->bytes);
    free(least->new_features);
    memmove(least, least + 1,
            (size_t)(scheduler->items + --scheduler->count - least) * sizeof *least);
}

void scheduler_add(scheduler_t *scheduler, const target_t *target, const void *input,
                   feature_list_t new_features, size_t reach)
{
    if (!target->kind->expand || new_features.count == 0)
        return;
    if (scheduler->count == MOST_DISCOVERIES)
        forget_one(scheduler);
    lead_t lead = {.bytes = allocate(target->kind->max_encoded_size, 1),
                   .new_features = allocate(new_features.count, sizeof *new_features.items),
                   .new_features_count = new_features.count,
                   .reach = reach};
    lead.size = input_encode(target, input, lead.bytes);
    lead.bytes = reallocate(lead.bytes, lead.size + 1, 1);
    memcpy(lead.new_features, new_features.items, new_features.count * sizeof *new_features.items);
    scheduler->items[scheduler->count++] = lead;
}

static lead_t *open_lead(scheduler_t *scheduler, bool oldest)
{
    for (size_t i = 0; i < scheduler->count; i++) {
        lead_t *lead = &scheduler->items[oldest ? i : scheduler->count - 1 - i];
        if (!lead->used_up)
            return lead;
    }
    return NULL;
}

static lead_t *far_lead(scheduler_t *scheduler, rng_t *rng)
{
    lead_t *best = NULL;
    for (int i = 0; i < RIVALS; i++) {
        lead_t *lead = &scheduler->items[rng_below(rng, (uint32_t)scheduler->count)];
        if (!best || lead->reach > best->reach)
            best = lead;
    }
    return best;
}

/* Expansions are partly random, so after the last the first is worth another try. */
static bool follow(lead_t *lead, const target_t *target, rng_t *rng, void *input)
{
    input_decode(target, lead->bytes, lead->size, input);
    const feature_list_t new_features = {lead->new_features, lead->new_features_count};
    if (target->kind->expand(target, rng, new_features, lead->next_step++, input))
        return true;
    lead->next_step = 0;
    lead->used_up = true;
    return false;
}

bool scheduler_next(scheduler_t *scheduler, const target_t *target, rng_t *rng, void *input)
{
    if (scheduler->count == 0)
        return false;
    lead_t *lead = rng_one_in(rng, FARTHEST_ONE_IN)
                       ? far_lead(scheduler, rng)
                       : open_lead(scheduler, rng_one_in(rng, OLDEST_ONE_IN));
    return lead && follow(lead, target, rng, input);
}
