/* What a player holds, the keyboard processor that reports it, and the ACIA that receives that. */
#ifndef MODELS_ATARI_IKBD_H
#define MODELS_ATARI_IKBD_H

#include <stdbool.h>
#include <stdint.h>

enum { ST_UP = 1, ST_DOWN = 2, ST_LEFT = 4, ST_RIGHT = 8, ST_DIRECTIONS = 15, ST_FIRE = 0x80 };
enum { ST_RIGHT_BUTTON = 1, ST_LEFT_BUTTON = 2 };
enum { ST_PAD_B = 0x10, ST_PAD_C = 0x20, ST_PAD_OPTION = 0x40, ST_PAD_PAUSE = 0x100 };
enum { ST_HELD_KEYS = 4 };

/* For one frame. All zero is hands off. It has no padding, so a computer's state can be hashed. */
typedef struct {
    uint8_t keys[ST_HELD_KEYS]; /* scan codes, in any order; 0 is none */
    uint8_t joysticks[2];       /* games use port 1, since the mouse is in port 0 */
    int8_t mouse_x, mouse_y;    /* how far it moves; right and down are positive */
    uint16_t buttons;           /* the mouse's */
    uint16_t joypad;            /* the STe's pad A, where ST_FIRE is button A */
} st_input_t;

enum {
    ACIA_KEYBOARD_CONTROL = 0xFFFC00,
    ACIA_KEYBOARD_DATA = 0xFFFC02,
    ACIA_MIDI_CONTROL = 0xFFFC04,
    ACIA_MIDI_DATA = 0xFFFC06,
    ACIA_RECEIVED = 1,
    ACIA_READY_TO_SEND = 2,

    IKBD_RELEASED = 0x80, /* in a scan code */
    /* The bytes that begin packets. */
    IKBD_STATUS = 0xF6,
    IKBD_POSITION,
    IKBD_MOVEMENT, /* plus the buttons */
    IKBD_CLOCK = 0xFC,
    IKBD_JOYSTICKS,
    IKBD_JOYSTICK, /* plus the port */
};

typedef enum { IKBD_MOUSE_OFF, IKBD_MOUSE_RELATIVE, IKBD_MOUSE_ABSOLUTE } ikbd_mouse_t;

typedef struct {
    ikbd_mouse_t mouse;
    bool joysticks_silent, keeps_mouse, y_upward, paused;
    uint8_t button_mode, scale[2];
    uint16_t position[2], limit[2];
    uint8_t button_changes, reported_buttons, reported_joysticks[2];
} ikbd_modes_t;

typedef struct {
    st_input_t held;
    ikbd_modes_t modes;
    uint8_t command[8], command_size;
    uint8_t queue[256], head, tail;
    int64_t due_at; /* when the next byte has arrived */
    int64_t reset_until;

    uint8_t control, data; /* the ACIA's */
    bool received, overrun;
} ikbd_t;

void ikbd_reset(ikbd_t *ikbd);
void ikbd_hold(ikbd_t *ikbd, const st_input_t *input, int64_t now);
void ikbd_catch_up(ikbd_t *ikbd, int64_t now);

bool ikbd_interrupts(const ikbd_t *ikbd);
uint8_t ikbd_read_status(const ikbd_t *ikbd);
uint8_t ikbd_read_data(ikbd_t *ikbd);
/* These give the name of what that asks for and the model lacks; or null. */
const char *ikbd_write_control(ikbd_t *ikbd, uint8_t value);
const char *ikbd_write_data(ikbd_t *ikbd, uint8_t value, int64_t now);

#endif
