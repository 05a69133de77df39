#include "harness/search/worker.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/core/examine.h"
#include "harness/core/input.h"
#include "harness/search/clock.h"
#include "harness/store/examples.h"
#include "harness/store/visits_file.h"

enum {
    /* Every run has it: a fuzzer gives up on a target that shows it nothing at all. */
    FEATURE_RAN = FEATURE_COUNT - 1,
    VERDICT_FEATURES = FEATURE_RAN - TARGET_FEATURE_COUNT,
    SCAN_BLOCK = 128,
    MAX_ATTEMPTS = 2,
    GATE_SHRINK_DIVISOR = 2, /* a gate must be quick, and `minimize` can finish the work */
};

bool worker_is_done(const worker_t *worker)
{
    const shared_state_t *shared = worker->shared;
    return shared->stopping || worker->job->retiring || shared->next_run >= shared->end_run ||
           problem_is_set(&worker->target->failure) || clock_milliseconds() >= shared->deadline;
}

static bool take_run(worker_t *worker)
{
    shared_state_t *shared = worker->shared;
    job_t *job = worker->job;
    if (worker_is_done(worker))
        return false;
    uint64_t run = shared->next_run;
    do
        job->run = run < shared->end_run ? run : NO_RUN;
    while (run < shared->end_run &&
           !atomic_compare_exchange_weak(&shared->next_run, &run, run + 1));
    /* Another job may have taken the last run meanwhile, and then there is nothing to retry. */
    job->attempts = run < shared->end_run;
    return job->attempts > 0;
}

void worker_plain_input(const worker_t *worker, uint64_t position, void *input)
{
    shared_state_t *shared = worker->shared;
    if (position < shared->start_count) {
        const size_t *start = shared_state_start(shared, position);
        input_decode(worker->target, (const uint8_t *)(start + 1), *start, input);
    } else {
        uint64_t index = shared->first_index + position - shared->start_count;
        input_generate(worker->target, shared->seed, index, input);
    }
}

static bool block_is_empty(const uint8_t *block)
{
    uint64_t words[SCAN_BLOCK / 8], any = 0;
    memcpy(words, block, sizeof words);
    for (size_t i = 0; i < SCAN_BLOCK / 8; i++)
        any |= words[i];
    return any == 0;
}

/* Turns the map into a list, and leaves it clear for the next run. */
static void list_features(worker_t *worker)
{
    size_t count = 0;
    for (size_t first = 0; first < FEATURE_COUNT; first += SCAN_BLOCK) {
        uint8_t *block = worker->feature_map + first;
        if (block_is_empty(block))
            continue;
        for (size_t i = 0; i < SCAN_BLOCK; i++) {
            worker->feature_items[count] = (uint16_t)(first + i);
            count += block[i] != 0;
        }
        memset(block, 0, SCAN_BLOCK);
    }
    worker->features = (feature_list_t){worker->feature_items, count};
}

static void examine_input(worker_t *worker)
{
    target_t *target = worker->target;
    job_t *job = worker->job;
    job->explored += target->counts.explored;
    target->counts = (frame_counts_t){0};
    const explorer_kind_t *explorer = worker->explorer ? target->kind->input->explorer : NULL;
    worker->work_compared -= explorer ? explorer->work_compared(target) : 0;
    job->consulted |= examine(target, worker->input, worker->feature_map, &worker->verdicts);
    if (explorer) {
        worker->work_compared += explorer->work_compared(target);
        explorer->learn(worker->explorer, worker->input, worker->feature_map);
    }
    job->drawn_twice += target->counts.drawn_twice;
    job->drawn_once += target->counts.drawn_once;
    job->reused += target->counts.reused;
    worker->seen_at = clock_milliseconds();

    for (size_t i = 0; i < worker->verdicts.count; i++) {
        const verdict_t *verdict = &worker->verdicts.items[i];
        uint64_t hash = hash_more(verdict->severity, verdict->id, strlen(verdict->id));
        if (verdict->site[0])
            hash = hash_more(hash, verdict->site, strlen(verdict->site));
        worker->feature_map[TARGET_FEATURE_COUNT + hash % VERDICT_FEATURES] = 1;
    }
    worker->feature_map[FEATURE_RAN] = 1;
    list_features(worker);
}

/* A message about the input in hand, which the supervisor sees only once it is posted. */
static message_t *begin_message(worker_t *worker, message_type_t type)
{
    job_t *job = worker->job;
    while (job->posted - job->collected == POST_SIZE)
        clock_nap(1);
    message_t *message = shared_state_message(worker->shared, worker->index, job->posted);
    message->type = type;
    message->run = job->run;
    message->milliseconds = worker->seen_at;
    message->sizes[0] = input_encode(worker->target, worker->input,
                                     shared_state_message_part(worker->shared, message, 0));
    return message;
}

static void post_coverage(worker_t *worker)
{
    bool novel_here = false;
    worker->new_features = (feature_list_t){worker->new_features_items, 0};
    for (size_t i = 0; i < worker->features.count; i++) {
        uint16_t feature = worker->features.items[i];
        if (worker->reached[feature])
            continue;
        worker->reached[feature] = novel_here = true;
        if (!worker->shared->reached[feature])
            worker->new_features_items[worker->new_features.count++] = feature;
    }
    worker->discoveries += novel_here;
    if (worker->new_features.count == 0)
        return;
    message_t *message = begin_message(worker, MESSAGE_COVERAGE);
    message->sizes[1] = worker->features.count * sizeof *worker->features.items;
    memcpy(shared_state_message_part(worker->shared, message, 1), worker->features.items,
           message->sizes[1]);
    worker->job->posted++;
}

/* Passes over a verdict only if an earlier run of its window has one, so the first is always
   taken. A later one that gets in before it is wasted work, which the supervisor drops. */
static bool take_as_sample(claim_t *claim, const char *key, uint64_t run)
{
    uint64_t sampled = claim->sampled;
    bool same_window = sampled > 0 && sample_same_window(key, sampled - 1, run);
    if (same_window && sampled - 1 < run)
        return false;
    if (same_window || sampled <= run)
        claim->sampled = run + 1;
    return true;
}

static void post_sample(worker_t *worker, const verdict_t *verdict, const sample_key_t *key,
                        bool is_small)
{
    example_t example = is_small ? example_as_it_is(worker->target, worker->input, verdict)
                                 : example_by_shrinking(worker->target, worker->input, verdict);
    message_t *message = begin_message(worker, MESSAGE_SAMPLE);
    message->key = *key;
    message->verdicts[0] = example.original_verdict;
    message->verdicts[1] = example.verdict;
    message->sizes[1] = input_encode(worker->target, example.input,
                                     shared_state_message_part(worker->shared, message, 1));
    if (!problem_is_set(&worker->target->failure))
        worker->job->posted++;
    example_free(&example);
}

static void end_run(worker_t *worker)
{
    worker->job->attempts = 0;
    worker->job->shows_harm = false;
    atomic_store_explicit(&worker->job->advanced, true, memory_order_relaxed);
    worker->job->run = NO_RUN;
}

void worker_settle(worker_t *worker)
{
    if (!worker->unsettled || problem_is_set(&worker->target->failure))
        return;
    worker->unsettled = false;
    worker->job->shrinking = worker->verdicts.count > 0;
    post_coverage(worker);
    claim_t *claims[MAX_VERDICTS];
    const size_t count = worker->verdicts.count;
    const bool is_start =
        worker->job->run - worker->shared->first_run < worker->shared->start_count;
    for (size_t i = 0; i < count; i++) {
        const sample_key_t key = sample_key(&worker->verdicts.items[i]);
        claims[i] = shared_state_claim(worker->shared, key.text);
        if (claims[i] && take_as_sample(claims[i], key.text, worker->job->run))
            post_sample(worker, &worker->verdicts.items[i], &key,
                        is_start && claims[i]->has_small_case);
    }
    /* Last, so that a run that has to be done again counts once. */
    for (size_t i = 0; i < count; i++)
        if (claims[i])
            claims[i]->count++;
    if (worker->verdicts.doubt)
        shared_state_doubt(worker->shared, worker->verdicts.doubt);
    end_run(worker);
    worker->job->shrinking = false;
}

feature_list_t worker_examine(worker_t *worker, const uint8_t *bytes, size_t size, bool fresh)
{
    worker_settle(worker);
    if (fresh) {
        memcpy(shared_state_job_input(worker->shared, worker->index), bytes, size);
        worker->job->input_size = size;
        worker->unsettled = take_run(worker);
        if (!worker->unsettled)
            return (feature_list_t){0};
    }
    input_decode(worker->target, bytes, size, worker->input);
    examine_input(worker);
    return worker->features;
}

static void run_in_hand(worker_t *worker)
{
    examine_input(worker);
    worker->unsettled = true;
    worker_settle(worker);
}

void worker_run_random(worker_t *worker)
{
    while (take_run(worker)) {
        worker_plain_input(worker, worker->job->run - worker->shared->first_run, worker->input);
        run_in_hand(worker);
    }
}

/* The kernel or a person may have killed the last process, so its input gets a second chance. */
static void finish_interrupted_run(worker_t *worker)
{
    shared_state_t *shared = worker->shared;
    job_t *job = worker->job;
    if (job->attempts == 0) {
        job->run = NO_RUN;
        return;
    }
    if (job->input_size)
        input_decode(worker->target, shared_state_job_input(shared, worker->index), job->input_size,
                     worker->input);
    else
        worker_plain_input(worker, job->run - shared->first_run, worker->input);
    if (job->attempts++ < MAX_ATTEMPTS) {
        run_in_hand(worker);
        return;
    }
    for (size_t i = 0; i < SHARED_STATE_CLAIMS; i++)
        atomic_compare_exchange_strong(&shared->claims[i].sampled, &(uint64_t){job->run + 1}, 0);
    begin_message(worker, MESSAGE_LOST);
    job->posted++;
    end_run(worker);
}

static shared_state_t *find_shared_state(size_t *index, problem_t *problem)
{
    const char *place = getenv(SHARED_STATE_VARIABLE);
    if (!place) {
        problem_set(problem, "this is one job of a campaign; start it with twinbeam fuzz");
        return NULL;
    }
    char *rest;
    int descriptor = (int)strtol(place, &rest, 10);
    *index = strtoul(rest, NULL, 10);
    shared_state_t *shared = shared_state_attach(descriptor, problem);
    close(descriptor);
    if (shared && kill(shared->supervisor, 0) != 0) {
        problem_set(problem, "the campaign has ended");
        shared_state_detach(shared);
        return NULL;
    }
    return shared;
}

/* The hash is a check on any kind of target that reads a file past the pinning. */
static target_t *open_same_build(const shared_state_t *shared, problem_t *problem)
{
    json_t *spec = json_loads(shared->spec, 0, NULL);
    target_t *target = pinned_import(shared->supervisor, shared->build, problem)
                           ? target_open(spec, NULL, problem)
                           : NULL;
    fields_t fields = {.object = spec, .problem = problem};
    if (target && field_hash(&fields, "hash", 0) != target->hash) {
        problem_set(problem, "%s: was rebuilt during the campaign; run it again to go on",
                    target_name(target, 0));
        target_close(target);
        target = NULL;
    }
    json_decref(spec);
    return target;
}

static bool is_overdue(const void *worker)
{
    return shared_state_is_overdue(((const worker_t *)worker)->shared);
}

static void note_harm(const void *worker)
{
    ((const worker_t *)worker)->job->shows_harm = true;
}

worker_t *worker_open(problem_t *problem)
{
    size_t index;
    shared_state_t *shared = find_shared_state(&index, problem);
    if (!shared)
        return NULL;
    worker_t *worker = allocate(1, sizeof *worker);
    worker->shared = shared;
    worker->index = index;
    worker->job = &shared->jobs[index];
    worker->job->process = getpid();
    worker->job->parent = getppid();
    worker->job->started = true;
    worker->target = open_same_build(shared, problem);
    if (!worker->target) {
        worker->job->failure = *problem;
        worker->job->failed = true;
        worker_close(worker);
        return NULL;
    }
    worker->target->must_hurry = is_overdue;
    worker->target->note_harm = note_harm;
    worker->target->owner = worker;
    if (shared->is_gate && target_visits_size(worker->target)) {
        worker->target->bug_shrink_frames /= GATE_SHRINK_DIVISOR;
        worker->target->note_shrink_frames /= GATE_SHRINK_DIVISOR;
    }
    worker->input = input_new(worker->target);
    worker->job->starts++;
    finish_interrupted_run(worker);
    return worker;
}

void worker_open_explorer(worker_t *worker, uint64_t seed)
{
    const size_t size = target_visits_size(worker->target);
    if (!size)
        return;
    worker->visits = visits_map(worker->shared->folder, size);
    worker->explorer =
        worker->target->kind->input->explorer->open(worker->target, seed, worker->visits);
}

void worker_close(worker_t *worker)
{
    job_t *job = worker->job;
    if (worker->target) {
        worker_settle(worker);
        job->failure = worker->target->failure;
        job->failed = problem_is_set(&job->failure);
    }
    if (worker->explorer) {
        worker->target->kind->input->explorer->close(worker->explorer);
        visits_unmap(worker->visits, target_visits_size(worker->target));
    }
    target_close(worker->target);
    job->ended = true;
    shared_state_detach(worker->shared);
    free(worker->input);
    free(worker);
}
