#include "harness/atari/computer/controls.h"

#include "models/common/util.h"

enum { SLOW_MOUSE = 2, FAST_MOUSE = 8 /* pixels a frame */ };

/* clang-format off */
#define BIT(number) ((controls_t)1 << (number))
#define BUTTON(name, bit) {name, BIT(bit), 0, 0}
#define DIRECTIONS(prefix, shift) \
    {prefix "up", BIT(shift), BIT((shift) + 1), 0}, \
    {prefix "down", BIT((shift) + 1), BIT(shift), 0}, \
    {prefix "left", BIT((shift) + 2), BIT((shift) + 3), 0}, \
    {prefix "right", BIT((shift) + 3), BIT((shift) + 2), 0}
#define KEY_FIELD ((controls_t)0x7F << ST_KEY_SHIFT)
#define KEY(name, code) {name, (controls_t)(code) << ST_KEY_SHIFT, 0, KEY_FIELD}

static const control_t controls[] = {
    DIRECTIONS("", 0), {"fire", CONTROL_FIRE, 0, 0}, {"space", CONTROL_FIRE_2, 0, 0},
    DIRECTIONS("cursor-", ST_CURSOR_SHIFT),
    DIRECTIONS("pad-", ST_JOYPAD_SHIFT),
    BUTTON("pad-a", ST_JOYPAD_SHIFT + 4), BUTTON("pad-b", ST_JOYPAD_SHIFT + 5),
    BUTTON("pad-c", ST_JOYPAD_SHIFT + 6), BUTTON("pad-option", ST_JOYPAD_SHIFT + 7),
    BUTTON("pad-pause", ST_JOYPAD_SHIFT + 8),
    BUTTON("left-shift", ST_MODIFIER_SHIFT), BUTTON("right-shift", ST_MODIFIER_SHIFT + 1),
    BUTTON("control", ST_MODIFIER_SHIFT + 2), BUTTON("alternate", ST_MODIFIER_SHIFT + 3),
    BUTTON("left-button", ST_BUTTON_SHIFT), BUTTON("right-button", ST_BUTTON_SHIFT + 1),
    DIRECTIONS("mouse-", ST_MOUSE_SHIFT), BUTTON("mouse-fast", ST_MOUSE_SHIFT + 4),
    DIRECTIONS("port0-", ST_PORT_0_SHIFT), BUTTON("port0-fire", ST_PORT_0_SHIFT + 4),
    KEY("escape", 0x01), KEY("1", 0x02), KEY("2", 0x03), KEY("3", 0x04), KEY("4", 0x05),
    KEY("5", 0x06), KEY("6", 0x07), KEY("7", 0x08), KEY("8", 0x09), KEY("9", 0x0A), KEY("0", 0x0B),
    KEY("minus", 0x0C), KEY("equals", 0x0D), KEY("backspace", 0x0E), KEY("tab", 0x0F),
    KEY("q", 0x10), KEY("w", 0x11), KEY("e", 0x12), KEY("r", 0x13), KEY("t", 0x14), KEY("y", 0x15),
    KEY("u", 0x16), KEY("i", 0x17), KEY("o", 0x18), KEY("p", 0x19), KEY("left-bracket", 0x1A),
    KEY("right-bracket", 0x1B), KEY("return", 0x1C), KEY("a", 0x1E), KEY("s", 0x1F), KEY("d", 0x20),
    KEY("f", 0x21), KEY("g", 0x22), KEY("h", 0x23), KEY("j", 0x24), KEY("k", 0x25), KEY("l", 0x26),
    KEY("semicolon", 0x27), KEY("quote", 0x28), KEY("backquote", 0x29), KEY("hash", 0x2B),
    KEY("z", 0x2C), KEY("x", 0x2D), KEY("c", 0x2E), KEY("v", 0x2F), KEY("b", 0x30), KEY("n", 0x31),
    KEY("m", 0x32), KEY("comma", 0x33), KEY("period", 0x34), KEY("slash", 0x35),
    KEY("caps-lock", 0x3A), KEY("f1", 0x3B), KEY("f2", 0x3C), KEY("f3", 0x3D), KEY("f4", 0x3E),
    KEY("f5", 0x3F), KEY("f6", 0x40), KEY("f7", 0x41), KEY("f8", 0x42), KEY("f9", 0x43),
    KEY("f10", 0x44), KEY("home", 0x47), KEY("keypad-minus", 0x4A), KEY("keypad-plus", 0x4E),
    KEY("insert", 0x52), KEY("delete", 0x53), KEY("backslash", 0x60), KEY("undo", 0x61),
    KEY("help", 0x62), KEY("keypad-open", 0x63), KEY("keypad-close", 0x64),
    KEY("keypad-slash", 0x65), KEY("keypad-star", 0x66), KEY("keypad-7", 0x67),
    KEY("keypad-8", 0x68), KEY("keypad-9", 0x69), KEY("keypad-4", 0x6A), KEY("keypad-5", 0x6B),
    KEY("keypad-6", 0x6C), KEY("keypad-1", 0x6D), KEY("keypad-2", 0x6E), KEY("keypad-3", 0x6F),
    KEY("keypad-0", 0x70), KEY("keypad-period", 0x71), KEY("enter", 0x72),
    {0},
};
/* clang-format on */

const play_format_t st_play_format = {controls, .second_pad = ST_PORT_0_SHIFT};

static uint8_t joystick_of(controls_t pad)
{
    return (uint8_t)((pad & ST_DIRECTIONS) | (pad & CONTROL_FIRE ? ST_FIRE : 0));
}

static void hold_keys(controls_t held, uint8_t keys[ST_HELD_KEYS])
{
    static const uint8_t cursor_keys[] = {0x48, 0x50, 0x4B, 0x4D};
    static const uint8_t modifiers[] = {0x2A, 0x36, 0x1D, 0x38};
    uint8_t all[2 + COUNT_OF(cursor_keys) + COUNT_OF(modifiers)] = {
        (uint8_t)((held & KEY_FIELD) >> ST_KEY_SHIFT), held & CONTROL_FIRE_2 ? ST_SPACE_BAR : 0};
    for (int i = 0; i < 4; i++) {
        all[2 + i] = held & BIT(ST_CURSOR_SHIFT + i) ? cursor_keys[i] : 0;
        all[6 + i] = held & BIT(ST_MODIFIER_SHIFT + i) ? modifiers[i] : 0;
    }
    for (size_t i = 0, count = 0; i < COUNT_OF(all) && count < ST_HELD_KEYS; i++)
        if (all[i])
            keys[count++] = all[i];
}

st_input_t st_input_of(controls_t held)
{
    static const uint16_t pad_buttons[] = {ST_FIRE, ST_PAD_B, ST_PAD_C, ST_PAD_OPTION,
                                           ST_PAD_PAUSE};
    const controls_t mouse = held >> ST_MOUSE_SHIFT;
    const int speed = mouse & BIT(4) ? FAST_MOUSE : SLOW_MOUSE;
    st_input_t input = {
        .joysticks = {joystick_of(held >> ST_PORT_0_SHIFT), joystick_of(held)},
        .mouse_x = (int8_t)(speed * (!!(mouse & CONTROL_RIGHT) - !!(mouse & CONTROL_LEFT))),
        .mouse_y = (int8_t)(speed * (!!(mouse & CONTROL_DOWN) - !!(mouse & CONTROL_UP))),
        .buttons = (held & BIT(ST_BUTTON_SHIFT) ? ST_LEFT_BUTTON : 0) |
                   (held & BIT(ST_BUTTON_SHIFT + 1) ? ST_RIGHT_BUTTON : 0),
        .joypad = held >> ST_JOYPAD_SHIFT & ST_DIRECTIONS};
    for (size_t i = 0; i < COUNT_OF(pad_buttons); i++)
        input.joypad |= held & BIT(ST_JOYPAD_SHIFT + 4 + i) ? pad_buttons[i] : 0;
    hold_keys(held, input.keys);
    return input;
}

bool st_control_is_key(controls_t control)
{
    return control & (KEY_FIELD | CONTROL_FIRE_2 | 15 << ST_CURSOR_SHIFT | 15 << ST_MODIFIER_SHIFT);
}
