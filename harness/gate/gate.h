/* Holds a target to its known findings: replays them, then searches for a fixed budget. */
#ifndef HARNESS_GATE_GATE_H
#define HARNESS_GATE_GATE_H

#include "harness/campaign/campaign.h"
#include "harness/gate/check.h"
#include "harness/gate/marked_cases.h"

typedef struct {
    const char *known_folder;
    known_t known;
    marked_cases_t cases;
    size_t known_count, foreign_count; /* this program's faults; other programs' cases */
    campaign_t campaign;
    check_t *checks; /* the most pressing first */
    size_t check_count, failure_count, unreached_count;
    json_t *cured; /* by id, the commands that keep the bugs of the run before that are gone */
} gate_t;

/* The plan gives the folder, the seed, the jobs, the plays to start with and the runs to make.
   Fails only when the gate has no checks to show. Call gate_close() whatever this gives. */
bool gate_run(gate_t *gate, plan_t plan, target_t *target, const char *known_folder,
              problem_t *problem);
void gate_close(gate_t *gate);

#endif
