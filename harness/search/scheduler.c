#include "harness/search/scheduler.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

enum {
    MUTANT_ONE_IN = 3, /* expansions are short, so they get less than the rest of the time */
    AFRESH_ONE_IN = 8,
    OLDEST_ONE_IN = 4,
    RECENT = 8,
};

static size_t worth(const discovery_t *discovery)
{
    return discovery->new_count ? discovery->reach : 0;
}

static void forget_one(scheduler_t *scheduler)
{
    discovery_t *least = scheduler->items, *end = scheduler->items + --scheduler->count;
    for (discovery_t *it = least; it <= end - RECENT; it++)
        least = worth(it) < worth(least) ? it : least;
    free(least->bytes);
    free(least->new_features);
    memmove(least, least + 1, (size_t)(end - least) * sizeof *least);
}

void scheduler_add(scheduler_t *scheduler, const void *input, feature_list_t new_features,
                   size_t reach)
{
    if (scheduler->count == MOST_DISCOVERIES)
        forget_one(scheduler);
    discovery_t made = {.bytes = allocate(scheduler->target->kind->input->max_encoded_size, 1),
                        .new_features = allocate(new_features.count, sizeof *new_features.items),
                        .new_count = new_features.count,
                        .reach = reach,
                        .used_up = new_features.count == 0};
    made.size = input_encode(scheduler->target, input, made.bytes);
    made.bytes = reallocate(made.bytes, made.size + 1, 1);
    memcpy(made.new_features, new_features.items, made.new_count * sizeof *new_features.items);
    scheduler->items[scheduler->count++] = made;
}

static discovery_t *pick_unfinished(scheduler_t *scheduler)
{
    const bool oldest = rng_one_in(&scheduler->rng, OLDEST_ONE_IN);
    for (size_t i = 0; i < scheduler->count; i++) {
        discovery_t *discovery = &scheduler->items[oldest ? i : scheduler->count - 1 - i];
        if (!discovery->used_up)
            return discovery;
    }
    return NULL;
}

static bool expand(scheduler_t *scheduler, void *input)
{
    const target_t *target = scheduler->target;
    for (discovery_t *from; (from = pick_unfinished(scheduler)); from->used_up = true) {
        input_decode(target, from->bytes, from->size, input);
        const feature_list_t new_features = {from->new_features, from->new_count};
        if (target->kind->input->expand(target, &scheduler->rng, new_features, from->next_step++,
                                        input))
            return true;
    }
    return false;
}

/* The fuzzers share their time over the whole corpus, but the next step of a long approach starts
   from the last one. */
static reader_t pick_recent(scheduler_t *scheduler)
{
    size_t age = 0;
    while (age + 1 < MIN(scheduler->count, RECENT) && !rng_one_in(&scheduler->rng, 3))
        age++;
    const discovery_t *discovery = &scheduler->items[scheduler->count - 1 - age];
    return (reader_t){.bytes = discovery->bytes, .size = discovery->size};
}

void scheduler_next(scheduler_t *scheduler, reader_t parent, reader_t donor, void *input)
{
    const target_t *target = scheduler->target;
    const input_format_t *format = target->kind->input;
    rng_t *rng = &scheduler->rng;
    if (format->expand && !rng_one_in(rng, MUTANT_ONE_IN) && scheduler->count &&
        expand(scheduler, input))
        return;
    if (rng_one_in(rng, AFRESH_ONE_IN)) {
        format->generate(target, rng, OPENING_INPUTS + rng_below(rng, UINT32_MAX), input);
        return;
    }
    if (scheduler->count && !rng_one_in(rng, 2))
        parent = pick_recent(scheduler);
    format->decode(target, &parent, input);
    if (donor.bytes)
        format->decode(target, &donor, scheduler->donor);
    format->mutate(target, rng, donor.bytes ? scheduler->donor : NULL, input);
}
