/* The process that stands between twinbeam and a core. It forks for each job, so that every job
   finds the core as new, and reports how the fork ended. */
#ifndef HARNESS_SEGA_EMULATORS_CORE_HOST_H
#define HARNESS_SEGA_EMULATORS_CORE_HOST_H

#include "harness/base/problem.h"

#define CORE_HOST_COMMAND "core-host"

/* Standard output is the file that holds the core_job_t. Standard input is a socket: a byte on it
   starts the job, and the answer is an int from waitpid(). Returns when the socket closes. */
bool core_host_serve(const char *core, char *const *options, size_t option_count,
                     problem_t *problem);

#endif
