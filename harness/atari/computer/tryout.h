/* Tries each key and button from one moment, and sees which the program answers: those that send
   one of its comparisons another way. So it makes no difference whether it compares scan codes or
   letters, or looks in a table that its interrupt handler fills. */
#ifndef HARNESS_ATARI_COMPUTER_TRYOUT_H
#define HARNESS_ATARI_COMPUTER_TRYOUT_H

#include "harness/atari/computer/password.h"

enum { MOST_ANSWERS = 12, TRYOUT_PRESS_FRAMES = 8, MOST_STEERS = 4 };

typedef enum {
    STEERED_BY_JOYSTICK,
    STEERED_BY_CURSOR_KEYS,
    STEERED_BY_JOYPAD,
    STEERED_BY_MOUSE,
    STEERED_BY_PORT_0,
    STEERED_BY_OTHER_KEYS,
    NOT_STEERED,
} steering_t;

typedef enum {
    SCREEN_UNSTEERED,
    SCREEN_MENU,    /* however it is steered, it ends as one of a few pictures */
    SCREEN_POINTER, /* the mouse moves something small, as it does in a menu and in a game */
    SCREEN_PLAY,
} screen_kind_t;

typedef struct {
    screen_kind_t kind;
    steering_t steering; /* the first whose directions lead to different pictures */
    int steer_count;
    controls_t steers[MOST_STEERS]; /* those of its directions that do something */
    int answer_count;
    controls_t answers[MOST_ANSWERS]; /* that do not end the program, the most telling first */
    password_t password;

    bool listens;          /* it asks for a key, or compares what is pressed */
    bool responds;         /* some control ends it, or has an effect of its own that shows */
    bool is_typing;        /* most keys show something of their own */
    bool quits_at_any_key; /* or at the space bar or Return */
} tryout_t;

/* How far a device's four directions are shifted among the controls. */
int steering_shift(steering_t steering);
/* Leaves the machine as it stands. Unless null, `known` marks edges that tell nothing. */
tryout_t tryout_make(computer_machine_t *machine, const uint8_t *known);

#endif
