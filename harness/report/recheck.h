/* Replays every case of every finding on its target as that is now. */
#ifndef HARNESS_REPORT_RECHECK_H
#define HARNESS_REPORT_RECHECK_H

#include "harness/report/triage.h"

/* Fills in each entry's recheck. A finding remains if all its cases show it, and is fixed if none
   shows it or anything in its place. Otherwise it has split. Changes no file. */
bool recheck_all(triage_t *triage, problem_t *problem);

const char *outcome_name(outcome_t outcome);
/* The caller frees it. */
char *recheck_sentence(const recheck_t *recheck);
/* {outcome, cases, showing, instead, sentence}; null if it is untried. */
json_t *recheck_to_json(const recheck_t *recheck);

#endif
