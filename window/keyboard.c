#include "window/keyboard.h"

#include "models/common/util.h"

enum { SLOW_MOUSE = 2, FAST_MOUSE = 8 }; /* pixels a frame */

static controls_t control_named(const play_format_t *format, const char *prefix, const char *name)
{
    const control_t *control = format->controls;
    while (control->name && !(text_starts_with(control->name, prefix) &&
                              strcmp(control->name + strlen(prefix), name) == 0))
        control++;
    return control->value;
}

bool format_has_keyboard(const play_format_t *format)
{
    return control_named(format, "", "return") != 0;
}

controls_t keyboard_control(const keyboard_t *keyboard, const play_format_t *format, int key)
{
    static const char *const arrows[] = {"", "cursor-", "pad-"};
    static const char *const renamed[][2] = {
        {"-", "minus"},
        {"=", "equals"},
        {"[", "left-bracket"},
        {"]", "right-bracket"},
        {";", "semicolon"},
        {"'", "quote"},
        {"`", "backquote"},
        {"\\", "backslash"},
        {"#", "hash"},
        {",", "comma"},
        {".", "period"},
        {"/", "slash"},
        {"capslock", "caps-lock"},
        {"left-ctrl", "control"},
        {"left-alt", "alternate"},
        {"keypad-enter", "enter"},
        {"keypad--", "keypad-minus"},
        {"keypad-+", "keypad-plus"},
        {"keypad-/", "keypad-slash"},
        {"keypad-*", "keypad-star"},
        {"keypad-.", "keypad-period"},
        {"printscreen", "help"},
        {"scrolllock", "undo"},
    };
    const char *device = arrows[(size_t)keyboard->arrows % COUNT_OF(arrows)];
    if (key == SDL_SCANCODE_RCTRL)
        return device == arrows[2] ? control_named(format, device, "a") : CONTROL_FIRE;
    char name[32];
    text_format(name, sizeof name, "%s", SDL_GetScancodeName((SDL_Scancode)key));
    for (char *letter = name; *letter; letter++)
        *letter = (char)(*letter == ' ' ? '-' : SDL_tolower(*letter));
    for (size_t i = 0; i < COUNT_OF(renamed); i++)
        if (strcmp(name, renamed[i][0]) == 0)
            return control_named(format, "", renamed[i][1]);
    const bool is_arrow = key >= SDL_SCANCODE_RIGHT && key <= SDL_SCANCODE_UP;
    return control_named(format, is_arrow ? device : "", name);
}

controls_t keyboard_mouse(keyboard_t *keyboard, const play_format_t *format, Uint32 buttons)
{
    static const char *const ways[2][2] = {{"left", "right"}, {"up", "down"}};
    const bool is_fast = MAX(abs(keyboard->owed[0]), abs(keyboard->owed[1])) >= FAST_MOUSE;
    const int step = is_fast ? FAST_MOUSE : SLOW_MOUSE;
    controls_t held = is_fast ? control_named(format, "mouse-", "fast") : 0;
    for (int axis = 0; axis < 2; axis++) {
        int *owed = &keyboard->owed[axis];
        if (abs(*owed) < step)
            continue;
        held |= control_named(format, "mouse-", ways[axis][*owed > 0]);
        *owed -= *owed > 0 ? step : -step;
    }
    return held | (buttons & SDL_BUTTON_LMASK ? control_named(format, "", "left-button") : 0) |
           (buttons & SDL_BUTTON_RMASK ? control_named(format, "", "right-button") : 0);
}
