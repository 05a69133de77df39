/* One job of a campaign, in a process of its own: it examines inputs, shrinks the samples among
   their verdicts and posts them to the supervisor. The three fuzzers differ only in what they
   feed it. */
#ifndef HARNESS_SEARCH_WORKER_H
#define HARNESS_SEARCH_WORKER_H

#include "harness/core/explorer.h"
#include "harness/search/shared_state.h"

typedef struct {
    shared_state_t *shared;
    size_t index;
    job_t *job;
    target_t *target;
    /* Of a guided search, on a target that can be explored. It learns from each input. */
    void *explorer;
    visits_t *visits;
    uint64_t work_compared; /* as in explorer_kind_t, without shrinking */

    /* The run in hand. */
    void *input;
    bool unsettled;
    uint64_t seen_at;
    verdicts_t verdicts;
    uint8_t feature_map[FEATURE_COUNT];
    uint16_t feature_items[FEATURE_COUNT];
    feature_list_t features;
    bool reached[FEATURE_COUNT]; /* by its own earlier runs */
    uint64_t discoveries;        /* the runs that added to those */
    uint16_t new_features_items[FEATURE_COUNT];
    feature_list_t new_features; /* what the last run reached before any other of the campaign */
} worker_t;

/* Joins the campaign that the environment names, and finishes any run that the job's last process
   died in. Gives null on failure. */
worker_t *worker_open(problem_t *problem);
/* Tells the supervisor that the job ended in good order, or why the target broke. */
void worker_close(worker_t *worker);

/* Does nothing if the target cannot be explored. */
void worker_open_explorer(worker_t *worker, uint64_t seed);

/* Whether the campaign wants no more runs of this worker. */
bool worker_is_done(const worker_t *worker);
/* Input `position` of this sitting under `random`: the starting inputs, then generated ones. */
void worker_plain_input(const worker_t *worker, uint64_t position, void *input);

/* Runs inputs that depend on their run numbers alone, until it is done. */
void worker_run_random(worker_t *worker);
/* For a guided fuzzer. Only a `fresh` input counts as a run and gives findings: fuzzers also run
   inputs of their own, and run some again. The list lasts until the next call. */
feature_list_t worker_examine(worker_t *worker, const uint8_t *bytes, size_t size, bool fresh);
/* Shrinks, counts and posts what the last input showed. This is a step of its own so that a
   fuzzer can keep the edges that shrinking takes out of that input's coverage. */
void worker_settle(worker_t *worker);

#endif
