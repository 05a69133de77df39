/* One campaign of the benchmark, and its record. */
#ifndef BENCH_POWER_HUNT_H
#define BENCH_POWER_HUNT_H

#include "bench/power/subject.h"

typedef struct {
    family_t family;
    fault_set_t planted; /* with one fault, the campaign stops when it has a finding for it */
    const char *fuzzer;
    int seed, seconds;
} hunt_t;

/* Runs `twinbeam fuzz` in a folder under `folder`, and gives {fuzzer, seed, planted, runs, seconds,
   findings}, or null. Seconds are those of the processor, for all that the command did. The
   findings are the command's own, as ground_findings() leaves them. */
json_t *hunt_run(const hunt_t *hunt, const char *folder, problem_t *problem);

#endif
