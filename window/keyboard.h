/* The keyboard and mouse, for a machine that has its own. Each key is the machine's key of that
   name, so the window's commands lie on keys that no such machine has. */
#ifndef WINDOW_KEYBOARD_H
#define WINDOW_KEYBOARD_H

#include <SDL.h>

#include "harness/game/play.h"

#define KEYBOARD_HELP                                                                              \
    "The keys and the mouse are the machine's own. The arrows and right Ctrl are the joystick; "   \
    "F11 "                                                                                         \
    "makes them the cursor keys, and then the joypad. Page Up goes back three seconds, Page Down " \
    "hurries, End stops the clock, and F12 saves and ends."

/* It starts as zeros. */
typedef struct {
    int arrows;  /* how often F11 was pressed */
    int owed[2]; /* motion of the mouse that is still to be played, across and down */
} keyboard_t;

bool format_has_keyboard(const play_format_t *format);
/* 0 if the machine has none in its place. */
controls_t keyboard_control(const keyboard_t *keyboard, const play_format_t *format, int key);
/* What the mouse holds in the next frame. */
controls_t keyboard_mouse(keyboard_t *keyboard, const play_format_t *format, Uint32 buttons);

#endif
