/* An ST as a scroll engine sees it: RAM, and a shifter whose writes can be timed to a line. */
#ifndef MODELS_ATARI_MACHINE_H
#define MODELS_ATARI_MACHINE_H

#include "models/atari/shifter.h"

enum { ST_MAX_WRITES = 8192 };

typedef struct {
    int when; /* TWINBEAM_VBL, or a line */
    uint32_t address;
    uint8_t value;
} st_write_t;

typedef struct {
    twinbeam_st_t st; /* first, so that the engine's calls find the rest */
    shifter_t shifter;
    /* The first write that is to no video register, leaves low resolution or internal sync, is for
       no line or is one too many. It was not made. */
    bool refused;
    st_write_t refused_write;

    shifter_line_t lines[TWINBEAM_HEIGHT];
    int write_count;
    st_write_t writes[ST_MAX_WRITES]; /* of this frame, in the order in which they land */
} st_machine_t;

/* Resets the shifter and loads the level's palette. RAM is left as it is. */
void st_machine_start(st_machine_t *machine, int type, uint8_t *ram, const twinbeam_level_t *level,
                      void *state);
/* Has the engine draw a frame, starting it first for frame 1, then fills in `lines`. */
void st_machine_run_frame(st_machine_t *machine, const twinbeam_scroller_t *engine,
                          const twinbeam_frame_t *frame);

#endif
