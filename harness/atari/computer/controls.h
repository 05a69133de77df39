/* What a player can hold on an ST, as a play's controls. The first pad is the joystick in port 1,
   and its second button is the space bar. */
#ifndef HARNESS_ATARI_COMPUTER_CONTROLS_H
#define HARNESS_ATARI_COMPUTER_CONTROLS_H

#include "harness/game/play.h"
#include "models/atari/ikbd.h"

/* How far each group of controls is shifted. Directions are in the first pad's order. */
enum {
    ST_CURSOR_SHIFT = 6,
    ST_JOYPAD_SHIFT = 10,   /* the directions, A, B, C, Option and Pause */
    ST_MODIFIER_SHIFT = 19, /* both shift keys, Control and Alternate */
    ST_BUTTON_SHIFT = 23,   /* the mouse's left and right */
    ST_MOUSE_SHIFT = 25,    /* the directions, and one that makes them fast */
    ST_KEY_SHIFT = 32,      /* the scan code of any one other key */
    ST_PORT_0_SHIFT = 40,
};

enum { ST_RETURN_KEY = 0x1C, ST_SPACE_BAR = 0x39 }; /* scan codes */

extern const play_format_t st_play_format;

st_input_t st_input_of(controls_t held);
bool st_control_is_key(controls_t control);

static inline controls_t st_key(unsigned scan_code)
{
    return (controls_t)scan_code << ST_KEY_SHIFT;
}

#endif
