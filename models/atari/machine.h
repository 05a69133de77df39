/* An ST as a scroll engine sees it: RAM, a shifter whose writes can be timed to a line, and
   perhaps a blitter. */
#ifndef MODELS_ATARI_MACHINE_H
#define MODELS_ATARI_MACHINE_H

#include "models/atari/blitter.h"
#include "models/atari/shifter.h"

enum {
    ST_MAX_WRITES = 8192,
    ST_MAX_BLITTER_ACCESSES = 20000000, /* in a frame; the chip would need ten seconds */
};

typedef enum {
    REFUSED_NOTHING,
    REFUSED_WRITE,      /* to no register, out of low resolution or internal sync, for no line */
    REFUSED_TOO_MANY,   /* timed writes */
    REFUSED_NO_BLITTER, /* on a real machine, a bus error */
    REFUSED_BLIT_PAST_RAM,
    REFUSED_ENDLESS_BLIT,
} refusal_t;

typedef struct {
    int when; /* TWINBEAM_VBL, or a line */
    uint32_t address;
    uint8_t value;
} st_write_t;

typedef struct {
    twinbeam_st_t st; /* first, so that the engine's calls find the rest */
    shifter_t shifter;
    bool has_blitter; /* false after st_machine_start() */
    blitter_t blitter;
    uint32_t blitter_accesses; /* in this frame */
    /* The first access that could not be honoured. It was not made. */
    refusal_t refused;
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
