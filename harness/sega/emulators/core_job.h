/* One run of a libretro core, as it lies in the memory that twinbeam shares with the core's
   process. The core could overwrite any of it, so the reader trusts no count or string. */
#ifndef HARNESS_SEGA_EMULATORS_CORE_JOB_H
#define HARNESS_SEGA_EMULATORS_CORE_JOB_H

#include "harness/base/problem.h"
#include "harness/sega/emulators/core_picture.h"
#include "models/sega/console.h"

enum {
    CORE_MAX_FRAMES = 1 << 17,
    CORE_MAX_PICTURES = 256,
    CORE_MAX_SCREENSHOTS = 64,
    CORE_CUE_FRAMES = 300, /* how long the cue may take */
};

typedef enum { CORE_FINISHED, CORE_CRASHED, CORE_HUNG } core_ending_t;

typedef struct {
    int frames;
    /* If the value is not 0, frames are counted from the one after RAM first holds it. */
    uint16_t cue_cell;
    uint8_t cue_value;
    int first_picture, picture_count; /* the frames to keep whole */
    bool measures;                    /* the last frame is the test card: learn the geometry */
    bool hides_left_column;           /* in every picture and its hash */
    bool hashes_frames;               /* as the core sends them, as well as the pictures */
    bool takes_screenshots;           /* of the frames to keep */
} core_plan_t;

typedef struct {
    problem_t problem;   /* the core cannot be used at all */
    char name[64];       /* as the core gives it, with its version */
    char complaint[300]; /* the gravest thing that it logged or showed, and of those the last */
    char picture_options[300]; /* its options whose names speak of cropping or filters */
    bool loaded, cued, finished, measured;
    int frames_done, last_width;
    core_geometry_t geometry;
    uint8_t ram[CONSOLE_RAM_SIZE]; /* after the last frame */
} core_outcome_t;

typedef struct {
    core_plan_t plan;
    core_geometry_t geometry;
    int timeout_ms; /* of processor time, for one frame */
    uint32_t rom_size;
    uint8_t rom[CARTRIDGE_MAX_SIZE];
    uint8_t first_ram[CONSOLE_RAM_SIZE];
    buttons_t buttons[CORE_MAX_FRAMES];

    core_outcome_t outcome;
    uint64_t hashes[CORE_MAX_FRAMES], frame_hashes[CORE_MAX_FRAMES];
    core_picture_t pictures[CORE_MAX_PICTURES];
    core_screenshot_t screenshots[CORE_MAX_SCREENSHOTS];
} core_job_t;

#endif
