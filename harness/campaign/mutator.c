#include "harness/campaign/mutator.h"

#include "harness/base/memory.h"
#include "harness/core/input.h"

enum {
    OPENING_INPUTS = 64, /* generated ones, among them the kind's fixed probes */
    AFRESH_ONE_IN = 8,
};

mutator_t mutator_new(worker_t *worker)
{
    const board_t *board = worker->board;
    /* A job that is started again, and a campaign that is resumed, must not repeat themselves. */
    rng_t rng = rng_stream(~board->seed, board->first_run);
    rng = rng_stream(rng_next(&rng), worker->job->starts * BOARD_MAX_JOBS + worker->index);
    return (mutator_t){worker, rng, input_new(worker->target), input_new(worker->target), 0};
}

static bool take_opening(mutator_t *mutator)
{
    board_t *board = mutator->worker->board;
    uint64_t count = board->start_count + OPENING_INPUTS;
    uint64_t position = board->next_opening < count ? board->next_opening++ : count;
    if (position < count)
        worker_plain_input(mutator->worker, position, mutator->input);
    return position < count;
}

static bool take_shared(mutator_t *mutator)
{
    const worker_t *worker = mutator->worker;
    board_t *board = worker->board;
    while (mutator->next_shared < board->shared_count) {
        shared_input_t shared = board->shared[mutator->next_shared++];
        if (shared.job == worker->index && worker->job->starts == 1)
            continue;
        size_t size;
        uint8_t *bytes = corpus_read(board->folder, shared.hash, &size);
        if (!bytes)
            continue;
        input_decode(worker->target, bytes, size, mutator->input);
        free(bytes);
        return true;
    }
    if (!board->corpus_measured)
        board->corpus_measured = true;
    return false;
}

static void invent(mutator_t *mutator, reader_t parent, reader_t donor)
{
    const target_t *target = mutator->worker->target;
    const target_kind_t *kind = target->kind;
    if (rng_one_in(&mutator->rng, AFRESH_ONE_IN)) {
        uint64_t index = OPENING_INPUTS + rng_below(&mutator->rng, UINT32_MAX);
        kind->generate(target, &mutator->rng, index, mutator->input);
        return;
    }
    kind->decode(target, &parent, mutator->input);
    if (donor.bytes)
        kind->decode(target, &donor, mutator->donor);
    kind->mutate(target, &mutator->rng, donor.bytes ? mutator->donor : NULL, mutator->input);
}

size_t mutator_next(mutator_t *mutator, reader_t parent, reader_t donor, uint8_t *bytes)
{
    if (!take_opening(mutator) && !take_shared(mutator))
        invent(mutator, parent, donor);
    size_t size = input_encode(mutator->worker->target, mutator->input, bytes);
    if (size == 0)
        bytes[size++] = 0;
    return size;
}
