/* Tries each key and button from one moment, and sees which the program answers: those that send
   one of its comparisons another way. So it makes no difference whether it compares scan codes or
   letters, or looks in a table that its interrupt handler fills. */
#ifndef HARNESS_ATARI_COMPUTER_TRYOUT_H
#define HARNESS_ATARI_COMPUTER_TRYOUT_H

#include "harness/atari/computer/computer_machine.h"

enum { MOST_ANSWERS = 12, TRYOUT_PRESS_FRAMES = 8 };

typedef enum {
    STEERED_BY_JOYSTICK,
    STEERED_BY_CURSOR_KEYS,
    STEERED_BY_JOYPAD,
    STEERED_BY_MOUSE,
    STEERED_BY_PORT_0,
    STEERED_BY_OTHER_KEYS,
    NOT_STEERED,
} steering_t;

typedef struct {
    steering_t steering;   /* the first whose directions lead to different pictures */
    bool quits_at_any_key; /* or at the space bar or Return */
    int answer_count;
    controls_t answers[MOST_ANSWERS]; /* that do not end the program, the most telling first */
} tryout_t;

/* How far a device's four directions are shifted among the controls. */
int steering_shift(steering_t steering);
/* Leaves the machine as it stands. Unless null, `known` marks edges that tell nothing. */
tryout_t tryout_make(computer_machine_t *machine, const uint8_t *known);

#endif
