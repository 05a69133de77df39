/* Starts the process of one job, with the settings that its fuzzer needs on anybody's machine. */
#ifndef HARNESS_CAMPAIGN_LAUNCH_H
#define HARNESS_CAMPAIGN_LAUNCH_H

#include "harness/campaign/campaign.h"
#include "harness/search/shared_state.h"

typedef struct {
    fuzzer_t fuzzer; /* not FUZZER_BOTH */
    size_t job;
    int shared;    /* its descriptor */
    char *scratch; /* a folder that is the job's own */
    pid_t process; /* 0 while there is none */
    int log;       /* what the process printed */
} launch_t;

/* Whether the programs are there. */
bool launch_check(fuzzer_t fuzzer, problem_t *problem);
bool launch_start(launch_t *launch, const target_t *target, problem_t *problem);
/* Kills the process if need be, waits for all that it started, and frees what it used. */
void launch_end(launch_t *launch, const job_t *job);
/* Whether the process has exited. If so, says why as well as it can. */
bool launch_has_died(const launch_t *launch, char *cause, size_t size);
/* The memory that the process holds, and the disk that its scratch folder takes, in bytes. */
size_t launch_memory(const launch_t *launch);
size_t launch_disk(const launch_t *launch);

#endif
