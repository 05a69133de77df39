/* Follows a difference from its cause, an instruction at a time. */
#ifndef HARNESS_SEGA_CONSOLE_TRACE_H
#define HARNESS_SEGA_CONSOLE_TRACE_H

#include "harness/sega/console/rom.h"

typedef enum {
    MOMENT_NONE,
    MOMENT_READ,      /* a cell never written holds different values */
    MOMENT_IN,        /* a port gives different values */
    MOMENT_R,         /* so does the register R */
    MOMENT_BRANCH,    /* control flow parts; the values are where each side goes */
    MOMENT_INTERRUPT, /* one side takes an interrupt; its value is 1 */
    MOMENT_OUT,       /* a port is given different values */
    MOMENT_REGISTER,  /* a video register is written; both values are the same */
} moment_kind_t;

typedef struct {
    moment_kind_t kind;
    int frame, line;
    int32_t cycle; /* of the frame, at which its instruction began */
    console_place_t instruction;
    console_place_t subject; /* the cell; or in `address`, the port or the register */
    unsigned values[2];
} moment_t;

typedef struct {
    moment_t source;  /* the last differing value read before the parting */
    moment_t parting; /* where control flow or output first differs */
} trace_t;

trace_t trace_follow(const game_run_t *game_run, int last_frame);
/* The write, up to `last_frame`, that made these bits of a register other than `harmless`. */
moment_t trace_register_write(const game_run_t *game_run, int last_frame, int number, unsigned bits,
                              unsigned harmless);

#endif
