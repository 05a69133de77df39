#include "harness/search/mutator.h"

#include "harness/base/memory.h"
#include "harness/core/input.h"

mutator_t mutator_new(worker_t *worker)
{
    const shared_state_t *shared = worker->shared;
    /* A job that is started again, and a campaign that is resumed, must not repeat themselves. */
    rng_t rng = rng_stream(~shared->seed, shared->first_run);
    rng = rng_stream(rng_next(&rng), worker->job->starts * SHARED_STATE_MAX_JOBS + worker->index);
    return (mutator_t){
        .worker = worker,
        .input = input_new(worker->target),
        .scheduler = {.target = worker->target, .rng = rng, .donor = input_new(worker->target)}};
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
    scheduler_add(&mutator->scheduler, mutator->input, worker->new_features,
                  worker->features.count);
}

size_t mutator_next(mutator_t *mutator, reader_t parent, reader_t donor, uint8_t *bytes)
{
    note_discovery(mutator);
    if (!take_opening(mutator) && !take_shared(mutator))
        scheduler_next(&mutator->scheduler, parent, donor, mutator->input);
    size_t size = input_encode(mutator->worker->target, mutator->input, bytes);
    if (size == 0)
        bytes[size++] = 0;
    return size;
}
