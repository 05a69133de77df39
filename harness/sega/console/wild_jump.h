/* Finds the jump by which a program left its code. What it then runs differs from play to play, and
   the jump does not, so the jump is the fault's site. */
#ifndef HARNESS_SEGA_CONSOLE_WILD_JUMP_H
#define HARNESS_SEGA_CONSOLE_WILD_JUMP_H

#include "models/sega/console.h"

enum {
    WILD_SIGNS = 1 << SIGN_RAN_UNWRITTEN | 1 << SIGN_RAN_NOTHING | 1 << SIGN_RAN_PADDING |
                 1 << SIGN_RAN_DATA | 1 << SIGN_BROKEN_RETURN,
};

typedef enum { JUMP_RUNS_ON, JUMP_DIRECT, JUMP_POINTER, JUMP_RETURN, JUMP_INTERRUPT } jump_kind_t;

typedef struct {
    jump_kind_t kind;
    console_place_t from, to;
    int frame;
    bool stack_overflowed;        /* shortly before, or right out of RAM */
    console_place_t stack_holder; /* if so */
} jump_t;

typedef struct {
    bool found;
    sign_t sign; /* SIGN_COUNT if only the instructions themselves give it away */
    jump_t jump;
} wild_jump_t;

/* Steps through one frame for each of the buttons, unless it finds one first. */
wild_jump_t wild_jump_find(console_t *console, const buttons_t *buttons, int frames);

#endif
