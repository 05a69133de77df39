/* Holds a target to its known findings: replays them, then searches for a fixed budget. */
#ifndef HARNESS_CAMPAIGN_GATE_H
#define HARNESS_CAMPAIGN_GATE_H

#include "harness/campaign/campaign.h"
#include "harness/campaign/known.h"

typedef enum {
    /* These fail the gate. */
    CHECK_NEW,
    CHECK_RETURNED,
    CHECK_VANISHED,

    CHECK_ACCEPTED,
    CHECK_FIXED,
    CHECK_DUPLICATE,
    CHECK_NOTE,
} check_outcome_t;

/* By outcome. */
extern const char *const check_outcome_names[];

/* What became of one finding, known or not. */
typedef struct {
    const verdict_t *verdict;
    check_outcome_t outcome;
    const char *case_path;
    const finding_t *found; /* by the search; or null */
    const char *reason;     /* of its mark; or null */
    char *command;          /* that settles a failure; otherwise null */
} check_t;

typedef struct {
    const char *known_folder;
    known_t known;
    campaign_t campaign;
    check_t *checks; /* failures first */
    size_t check_count, failure_count;
    json_t *cured; /* by id, the commands that keep the bugs of the run before that are gone */
} gate_t;

/* The plan gives the folder, the seed, the jobs and the runs to make. Fails only when the gate
   cannot tell. Call gate_close() whatever this gives. */
bool gate_run(gate_t *gate, plan_t plan, target_t *target, const char *known_folder,
              problem_t *problem);
void gate_close(gate_t *gate);
/* One sentence on why a check came out as it did. */
const char *check_sentence(const check_t *check);
/* The details of a failure, as an array of lines: what it is, and what to type. */
json_t *check_lines(const check_t *check);

#endif
