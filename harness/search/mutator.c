#include "harness/search/mutator.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/input.h"
#include "models/common/util.h"

enum {
    OPENING_INPUTS = 64, /* generated ones, among them the kind's fixed probes */
    AFRESH_ONE_IN = 8,
    SKIP_SCHEDULER_ONE_IN = 4, /* expansions are short, so they get less than that of the time */
};

mutator_t mutator_new(worker_t *worker)
{
    const shared_state_t *shared = worker->shared;
    /* A job that is started again, and a campaign that is resumed, must not repeat themselves. */
    rng_t rng = rng_stream(~shared->seed, shared->first_run);
    rng = rng_stream(rng_next(&rng), worker->job->starts * SHARED_STATE_MAX_JOBS + worker->index);
    mutator_t mutator = {.worker = worker, .rng = rng};
    mutator.input = input_new(worker->target);
    mutator.donor = input_new(worker->target);
    for (size_t i = 0; i < RECENT_SIZE; i++)
        mutator.recent[i] = input_new(worker->target);
    return mutator;
}

static bool take_opening(mutator_t *mutator)
{
    shared_state_t *shared = mutator->worker->shared;
    uint64_t count = shared->start_count + OPENING_INPUTS;
    uint64_t position = shared->next_opening < count ? shared->next_opening++ : count;
    if (position < count)
        worker_plain_input(mutator->worker, position, mutator->input);
    return position < count;
}

static bool take_shared(mutator_t *mutator)
{
    const worker_t *worker = mutator->worker;
    shared_state_t *shared = worker->shared;
    while (mutator->next_shared < shared->shared_count) {
        shared_input_t offered = shared->shared[mutator->next_shared++];
        if (offered.job == worker->index && worker->job->starts == 1)
            continue;
        size_t size;
        uint8_t *bytes = corpus_read(shared->folder, offered.hash, &size);
        if (!bytes)
            continue;
        input_decode(worker->target, bytes, size, mutator->input);
        free(bytes);
        return true;
    }
    if (!shared->corpus_measured)
        shared->corpus_measured = true;
    return false;
}

static void note_discovery(mutator_t *mutator)
{
    const worker_t *worker = mutator->worker;
    if (mutator->discoveries == worker->discoveries)
        return;
    mutator->discoveries = worker->discoveries;
    memcpy(mutator->recent[mutator->recent_count++ % RECENT_SIZE], mutator->input,
           worker->target->kind->input_size);
    scheduler_add(&mutator->scheduler, worker->target, mutator->input, worker->new_features,
                  worker->features.count);
}

/* The fuzzers share their time over the whole corpus, but the next step of a long approach starts
   from the last one. */
static bool take_from_recent(mutator_t *mutator)
{
    if (mutator->recent_count == 0 || rng_one_in(&mutator->rng, 2))
        return false;
    uint64_t age = 0, kept = MIN(mutator->recent_count, RECENT_SIZE);
    while (age + 1 < kept && !rng_one_in(&mutator->rng, 3))
        age++;
    memcpy(mutator->input, mutator->recent[(mutator->recent_count - 1 - age) % RECENT_SIZE],
           mutator->worker->target->kind->input_size);
    return true;
}

static void invent(mutator_t *mutator, reader_t parent, reader_t donor)
{
    const target_t *target = mutator->worker->target;
    const target_kind_t *kind = target->kind;
    if (target->kind->expand && !rng_one_in(&mutator->rng, SKIP_SCHEDULER_ONE_IN) &&
        scheduler_next(&mutator->scheduler, target, &mutator->rng, mutator->input))
        return;
    if (rng_one_in(&mutator->rng, AFRESH_ONE_IN)) {
        uint64_t index = OPENING_INPUTS + rng_below(&mutator->rng, UINT32_MAX);
        kind->generate(target, &mutator->rng, index, mutator->input);
        return;
    }
    if (!take_from_recent(mutator))
        kind->decode(target, &parent, mutator->input);
    if (donor.bytes)
        kind->decode(target, &donor, mutator->donor);
    kind->mutate(target, &mutator->rng, donor.bytes ? mutator->donor : NULL, mutator->input);
}

size_t mutator_next(mutator_t *mutator, reader_t parent, reader_t donor, uint8_t *bytes)
{
    note_discovery(mutator);
    if (!take_opening(mutator) && !take_shared(mutator))
        invent(mutator, parent, donor);
    size_t size = input_encode(mutator->worker->target, mutator->input, bytes);
    if (size == 0)
        bytes[size++] = 0;
    return size;
}
