/* What the player holds on the keyboard and on up to two game pads. */
#ifndef WINDOW_CONTROLS_H
#define WINDOW_CONTROLS_H

#include <SDL.h>

#include "window/keyboard.h"

#define CONTROLS_HELP                                                                              \
    "Arrows or WASD move, Z and X are the buttons, and Enter is Pause. Backspace goes back three " \
    "seconds, Tab hurries, P stops the clock, and Esc saves and ends."

enum { PADS = 2 };

/* It starts as zeros. */
typedef struct {
    SDL_GameController *pads[PADS];
    keyboard_t keyboard;
} devices_t;

/* For one frame. */
typedef struct {
    controls_t held; /* with what was pressed and let go since the last frame */
    int steps_back;
    bool hurries, toggles_clock, quits;
} wishes_t;

/* Takes all of SDL's events. */
wishes_t devices_read(devices_t *devices, const play_format_t *format);

#endif
