/* Runs cartridges on a libretro core, in another process. */
#ifndef HARNESS_SEGA_EMULATORS_CORE_PROCESS_H
#define HARNESS_SEGA_EMULATORS_CORE_PROCESS_H

#include <sys/types.h>

#include "harness/base/picture.h"
#include "harness/sega/emulators/core_job.h"

/* Starts as {0}, with the first three filled in. They are borrowed. */
typedef struct {
    const char *path;
    const json_t *options; /* an array of "key=value" */
    int timeout_ms;

    const char *loaded_path; /* what the host loads: the core, or a copy of its pinned build */

    pid_t owner, host; /* a fork of the owner starts a host of its own */
    int socket;
    core_job_t *job;
    core_geometry_t geometry;

    /* Of the last run. Hashes and pictures are the job's. */
    core_outcome_t outcome;
    core_ending_t ending;
    char last_words[400]; /* how it crashed: "Segmentation fault" */
} core_process_t;

typedef struct {
    const uint8_t *rom;
    size_t rom_size;
    const uint8_t *ram;       /* at power-on; null for zeros */
    const buttons_t *buttons; /* for each frame; null for none */
    core_plan_t plan;
} core_request_t;

/* A crash or a hang is an ending. False only if the core cannot be used at all. */
bool core_process_run(core_process_t *core, const core_request_t *request, problem_t *problem);
/* Picture `index` of those that the last run kept. */
const core_picture_t *core_process_picture(core_process_t *core, int index);
/* Likewise, for the caller to free. */
picture_t core_process_screenshot(const core_process_t *core, int index);
void core_process_stop(core_process_t *core);

#endif
