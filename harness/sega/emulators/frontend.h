/* The libretro frontend, which runs only in a process that may crash. */
#ifndef HARNESS_SEGA_EMULATORS_FRONTEND_H
#define HARNESS_SEGA_EMULATORS_FRONTEND_H

#include "harness/sega/emulators/core_job.h"

typedef struct {
    const char *core;     /* its path */
    const char *folder;   /* for the ROM, and for whatever the core saves */
    char *const *options; /* "key=value" */
    size_t option_count;
} frontend_setup_t;

/* Loads the core and does the job, once in the life of a process. A frame that takes too long
   ends the process with SIGPROF or SIGALRM. */
void frontend_run(const frontend_setup_t *setup, core_job_t *job);

#endif
