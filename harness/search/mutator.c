#include "harness/search/mutator.h"

#include "harness/base/memory.h"
#include "harness/core/input.h"
#include "models/common/util.h"

enum {
    EXPLORED_OPENING_INPUTS = 8, /* the probes; the explorer does better than the rest */
    /* Of the work. A campaign that shares out seconds would not repeat. */
    EXPLORING_SHARE = 6,
    LEADS_SHARE = 3,
    OTHERS_SHARE = 1,
    FIRST_ADOPTING = 1000 * WORK_OF_A_RUN, /* after that, half of the exploring at most */
    MOST_WORK_AT_ONCE = 32 * WORK_OF_A_RUN,
};

mutator_t mutator_new(worker_t *worker)
{
    const shared_state_t *shared = worker->shared;
    /* A job that is started again, and a campaign that is resumed, must not repeat themselves. */
    rng_t rng = rng_stream(~shared->seed, shared->first_run);
    rng = rng_stream(rng_next(&rng), worker->job->starts * SHARED_STATE_MAX_JOBS + worker->index);
    if (target_visits_size(worker->target))
        worker_open_explorer(worker, rng_next(&rng));
    return (mutator_t){
        .worker = worker,
        .is_resumed = worker->visits && worker->visits->highest[0],
        .input = input_new(worker->target),
        .scheduler = {.target = worker->target, .rng = rng, .donor = input_new(worker->target)}};
}

static bool take_opening(mutator_t *mutator)
{
    shared_state_t *shared = mutator->worker->shared;
    uint64_t count = shared->start_count +
                     (mutator->worker->explorer ? EXPLORED_OPENING_INPUTS : OPENING_INPUTS);
    uint64_t position = shared->next_opening < count ? shared->next_opening++ : count;
    if (position < count)
        worker_plain_input(mutator->worker, position, mutator->input);
    return position < count;
}

/* Reads the next input that this job has not made itself. Gives who made it; or null. */
static const shared_input_t *read_shared(const worker_t *worker, size_t *next, void *input)
{
    const shared_state_t *shared = worker->shared;
    while (*next < shared->shared_count) {
        const shared_input_t *offered = &shared->shared[(*next)++];
        if (offered->job == worker->index && worker->job->starts == 1)
            continue;
        size_t size;
        uint8_t *bytes = corpus_read(shared->folder, offered->hash, &size);
        if (!bytes)
            continue;
        input_decode(worker->target, bytes, size, input);
        free(bytes);
        return offered;
    }
    return NULL;
}

static bool take_shared(mutator_t *mutator)
{
    shared_state_t *shared = mutator->worker->shared;
    if (read_shared(mutator->worker, &mutator->next_shared, mutator->input))
        return true;
    if (!shared->corpus_measured)
        shared->corpus_measured = true;
    return false;
}

/* This is how jobs share their states, and how a resumed campaign gets back to its depth. */
static uint64_t adopt_shared(mutator_t *mutator)
{
    const worker_t *worker = mutator->worker;
    void *input = mutator->scheduler.donor;
    const shared_input_t *offered = 2 * mutator->adopted <= mutator->explored + FIRST_ADOPTING
                                        ? read_shared(worker, &mutator->next_adopted, input)
                                        : NULL;
    if (!offered)
        return 0;
    const uint64_t work = worker->target->kind->input->explorer->adopt(
        worker->explorer, input, mutator->is_resumed || offered->job != SHARED_STATE_MAX_JOBS);
    mutator->adopted += work;
    return work;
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

/* The fuzzer's choice of parent gives the explorer presses to try from its states. */
static bool take_lead(mutator_t *mutator, reader_t parent)
{
    worker_t *worker = mutator->worker;
    const explorer_kind_t *kind = worker->target->kind->input->explorer;
    if (!worker->explorer)
        return false;
    worker->target->kind->input->decode(worker->target, &parent, mutator->input);
    const uint64_t due = worker->work_compared * EXPLORING_SHARE / (LEADS_SHARE + OTHERS_SHARE);
    const uint64_t end = MIN(due, mutator->explored + MOST_WORK_AT_ONCE);
    while (mutator->explored < end && !worker_is_done(worker)) {
        const uint64_t adopted = adopt_shared(mutator);
        mutator->explored +=
            adopted ? adopted : kind->explore(worker->explorer, WORK_OF_A_RUN, mutator->input);
    }
    return mutator->compared_leads * OTHERS_SHARE <= mutator->compared_others * LEADS_SHARE &&
           kind->take(worker->explorer, mutator->input);
}

static void choose_input(mutator_t *mutator, reader_t parent, reader_t donor)
{
    *(mutator->made_a_lead ? &mutator->compared_leads : &mutator->compared_others) +=
        mutator->worker->work_compared - mutator->compared_leads - mutator->compared_others;
    mutator->made_a_lead = false;
    if (take_opening(mutator))
        return;
    mutator->made_a_lead = take_lead(mutator, parent);
    if (!mutator->made_a_lead && !take_shared(mutator))
        scheduler_next(&mutator->scheduler, parent, donor, mutator->input);
}

size_t mutator_next(mutator_t *mutator, reader_t parent, reader_t donor, uint8_t *bytes)
{
    note_discovery(mutator);
    choose_input(mutator, parent, donor);
    size_t size = input_encode(mutator->worker->target, mutator->input, bytes);
    if (size == 0)
        bytes[size++] = 0;
    return size;
}
