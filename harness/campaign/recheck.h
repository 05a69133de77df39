/* After a change to the target: which findings are fixed, remain, have split or have returned. */
#ifndef HARNESS_CAMPAIGN_RECHECK_H
#define HARNESS_CAMPAIGN_RECHECK_H

#include "harness/campaign/keeper.h"

/* Replays every example of every finding on the keeper's target, and brings the folder up to date:
   what no longer shows moves to fixed/, what shows again moves back, and what its cases show
   instead is added. Appends one {id, severity, outcome, now} a finding, where `now` lists the ids
   that it has become. */
bool recheck(keeper_t *keeper, json_t *outcomes, problem_t *problem);
void recheck_print(FILE *stream, const json_t *outcomes);

#endif
