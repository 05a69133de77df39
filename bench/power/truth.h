/* Ground truth: which planted faults a finding really holds. */
#ifndef BENCH_POWER_TRUTH_H
#define BENCH_POWER_TRUTH_H

#include "bench/power/subject.h"

/* Replays each shrunk case of each bug with no fault, and with each planted fault alone. Removes
   the findings that the sound program has too, and gives each of the others:
     faults    the set of those that bring about one of its cases alone
     misnamed  whether it blames something else for one of them
   A finding with no fault needs several at once. */
bool ground_findings(json_t *findings, family_t family, fault_set_t planted, const char *folder,
                     problem_t *problem);

#endif
