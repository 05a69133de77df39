#include "models/atari/ikbd.h"

#include <string.h>

#include "models/common/util.h"

enum {
    BYTE_CYCLES = 10240,
    REPLY_CYCLES = 26000,
    RESET_CYCLES = 531000,
    RESET_DONE = 0xF1,

    ACIA_RESET = 3,
    ACIA_SEND_BITS = 0x60,
    ACIA_SEND_INTERRUPTS = 0x20,
    ACIA_OVERRUN = 0x20,
    ACIA_INTERRUPT = 0x80, /* enables it in the control byte, and shows it in the status */

    REPORT_PRESS = 1, /* in the button mode */
    REPORT_RELEASE = 2,
    BUTTONS_AS_KEYS = 4,
    LEFT_BUTTON_KEY = 0x74,
};

typedef enum {
    SET_BUTTON_MODE = 0x07,
    RELATIVE_MOUSE,
    ABSOLUTE_MOUSE,
    MOUSE_AS_KEYS,
    SET_THRESHOLD,
    SET_SCALE,
    ASK_POSITION,
    SET_POSITION,
    Y_UPWARD,
    Y_DOWNWARD,
    RESUME,
    MOUSE_OFF,
    PAUSE,
    REPORT_JOYSTICKS,
    JOYSTICKS_WHEN_ASKED,
    ASK_JOYSTICKS,
    MONITOR_JOYSTICKS,
    MONITOR_FIRE,
    JOYSTICK_AS_KEYS,
    JOYSTICKS_OFF,
    SET_CLOCK,
    ASK_CLOCK,
    LOAD_MEMORY = 0x20,
    READ_MEMORY,
    EXECUTE,
    RESET = 0x80,
} ikbd_command_t;

static const uint8_t argument_counts[256] = {
    [SET_BUTTON_MODE] = 1, [ABSOLUTE_MOUSE] = 4, [SET_THRESHOLD] = 2, [SET_SCALE] = 2,
    [SET_POSITION] = 5,    [SET_CLOCK] = 6,      [RESET] = 1,
};

static const ikbd_modes_t first_modes = {.mouse = IKBD_MOUSE_RELATIVE};

void ikbd_reset(ikbd_t *ikbd)
{
    *ikbd = (ikbd_t){.modes = first_modes, .due_at = INT64_MAX};
}

/* A packet that does not fit is lost whole. */
static void send(ikbd_t *ikbd, int64_t arrival, const uint8_t *packet, size_t size)
{
    if ((uint8_t)(ikbd->tail - ikbd->head) + size >= sizeof ikbd->queue)
        return;
    if (ikbd->due_at == INT64_MAX && !ikbd->modes.paused)
        ikbd->due_at = arrival;
    for (size_t i = 0; i < size; i++)
        ikbd->queue[ikbd->tail++] = packet[i];
}
#define SEND(ikbd, arrival, ...)                                                                   \
    send(ikbd, arrival, (uint8_t[]){__VA_ARGS__}, sizeof((uint8_t[]){__VA_ARGS__}))

void ikbd_catch_up(ikbd_t *ikbd, int64_t now)
{
    while (ikbd->due_at <= now) {
        uint8_t byte = ikbd->queue[ikbd->head++];
        ikbd->overrun = ikbd->received;
        ikbd->data = ikbd->received ? ikbd->data : byte;
        ikbd->received = true;
        ikbd->due_at = ikbd->head == ikbd->tail ? INT64_MAX : ikbd->due_at + BYTE_CYCLES;
    }
}

static void report_position(ikbd_t *ikbd, int64_t arrival)
{
    const uint16_t *at = ikbd->modes.position;
    SEND(ikbd, arrival, IKBD_POSITION, ikbd->modes.button_changes, (uint8_t)(at[0] >> 8),
         (uint8_t)at[0], (uint8_t)(at[1] >> 8), (uint8_t)at[1]);
    ikbd->modes.button_changes = 0;
}

static void move_position(ikbd_modes_t *modes, int axis, int distance)
{
    int position = modes->position[axis] + distance / MAX(modes->scale[axis], 1);
    modes->position[axis] = (uint16_t)CLAMP(position, 0, modes->limit[axis]);
}

/* The fire buttons and the mouse's are the same two wires. */
static void report_mouse(ikbd_t *ikbd, int x, int y, int64_t arrival)
{
    ikbd_modes_t *modes = &ikbd->modes;
    const st_input_t *held = &ikbd->held;
    uint8_t buttons = (held->buttons & 3) | (held->joysticks[1] & ST_FIRE ? ST_RIGHT_BUTTON : 0) |
                      (held->joysticks[0] & ST_FIRE ? ST_LEFT_BUTTON : 0);
    unsigned changed = buttons ^ modes->reported_buttons;
    modes->reported_buttons = buttons;
    for (unsigned i = 0; i < 2; i++) {
        bool is_down = buttons >> i & 1;
        if (!(changed >> i & 1))
            continue;
        modes->button_changes |= (uint8_t)((is_down ? 1 : 2) << 2 * i);
        if (modes->button_mode & BUTTONS_AS_KEYS)
            SEND(ikbd, arrival, (uint8_t)((LEFT_BUTTON_KEY + !i) | (is_down ? 0 : IKBD_RELEASED)));
    }
    y = modes->y_upward ? MIN(-y, INT8_MAX) : y;
    if (modes->mouse == IKBD_MOUSE_RELATIVE) {
        if (x || y || changed)
            SEND(ikbd, arrival, IKBD_MOVEMENT | buttons, (uint8_t)x, (uint8_t)y);
        return;
    }
    move_position(modes, 0, x);
    move_position(modes, 1, y);
    if ((changed & buttons && modes->button_mode & REPORT_PRESS) ||
        (changed & ~buttons && modes->button_mode & REPORT_RELEASE))
        report_position(ikbd, arrival);
}

static void report_joysticks(ikbd_t *ikbd, int64_t arrival)
{
    ikbd_modes_t *modes = &ikbd->modes;
    bool has_mouse = modes->mouse != IKBD_MOUSE_OFF;
    for (int port = has_mouse; port < 2 && !modes->joysticks_silent; port++) {
        uint8_t state = ikbd->held.joysticks[port] & (ST_DIRECTIONS | (has_mouse ? 0 : ST_FIRE));
        if (state != modes->reported_joysticks[port])
            SEND(ikbd, arrival, (uint8_t)(IKBD_JOYSTICK + port), state);
        modes->reported_joysticks[port] = state;
    }
}

/* Those of `keys` that `others` lacks. */
static void report_keys(ikbd_t *ikbd, const uint8_t *keys, const uint8_t *others, uint8_t flag,
                        int64_t arrival)
{
    for (size_t i = 0; i < ST_HELD_KEYS; i++)
        if (keys[i] && keys[i] < LEFT_BUTTON_KEY && !memchr(others, keys[i], ST_HELD_KEYS) &&
            !memchr(keys, keys[i], i))
            SEND(ikbd, arrival, keys[i] | flag);
}

void ikbd_hold(ikbd_t *ikbd, const st_input_t *input, int64_t now)
{
    int64_t arrival = now + BYTE_CYCLES;
    report_keys(ikbd, ikbd->held.keys, input->keys, IKBD_RELEASED, arrival);
    report_keys(ikbd, input->keys, ikbd->held.keys, 0, arrival);
    ikbd->held = *input;
    report_joysticks(ikbd, arrival);
    if (ikbd->modes.mouse != IKBD_MOUSE_OFF)
        report_mouse(ikbd, input->mouse_x, input->mouse_y, arrival);
}

bool ikbd_interrupts(const ikbd_t *ikbd)
{
    return ikbd->received && ikbd->control & ACIA_INTERRUPT;
}

uint8_t ikbd_read_status(const ikbd_t *ikbd)
{
    return (uint8_t)(ACIA_READY_TO_SEND | (ikbd->received ? ACIA_RECEIVED : 0) |
                     (ikbd->overrun ? ACIA_OVERRUN : 0) |
                     (ikbd_interrupts(ikbd) ? ACIA_INTERRUPT : 0));
}

uint8_t ikbd_read_data(ikbd_t *ikbd)
{
    ikbd->received = ikbd->overrun = false;
    return ikbd->data;
}

const char *ikbd_write_control(ikbd_t *ikbd, uint8_t value)
{
    ikbd->control = value;
    if ((value & ACIA_RESET) == ACIA_RESET)
        ikbd_read_data(ikbd);
    else if ((value & ACIA_SEND_BITS) == ACIA_SEND_INTERRUPTS)
        return "the keyboard ACIA's interrupt for sending";
    return NULL;
}

static void read_pair(uint16_t pair[2], const uint8_t *bytes)
{
    pair[0] = (uint16_t)(bytes[0] << 8 | bytes[1]);
    pair[1] = (uint16_t)(bytes[2] << 8 | bytes[3]);
}

static void obey_mouse_command(ikbd_t *ikbd, const uint8_t *arguments, int64_t now)
{
    ikbd_modes_t *modes = &ikbd->modes;
    switch (ikbd->command[0]) {
    case SET_BUTTON_MODE:
        modes->button_mode = arguments[0];
        break;
    case RELATIVE_MOUSE:
    case MOUSE_OFF:
        modes->mouse = ikbd->command[0] == MOUSE_OFF ? IKBD_MOUSE_OFF : IKBD_MOUSE_RELATIVE;
        modes->keeps_mouse = now < ikbd->reset_until;
        break;
    case ABSOLUTE_MOUSE:
        modes->mouse = IKBD_MOUSE_ABSOLUTE;
        read_pair(modes->limit, arguments);
        break;
    case SET_SCALE:
        memcpy(modes->scale, arguments, sizeof modes->scale);
        break;
    case ASK_POSITION:
        if (modes->mouse == IKBD_MOUSE_ABSOLUTE)
            report_position(ikbd, now + REPLY_CYCLES);
        break;
    case SET_POSITION:
        read_pair(modes->position, arguments + 1);
        break;
    case Y_UPWARD:
    case Y_DOWNWARD:
        modes->y_upward = ikbd->command[0] == Y_UPWARD;
        break;
    default:
        break;
    }
}

static void obey(ikbd_t *ikbd, const uint8_t *arguments, int64_t now)
{
    ikbd_modes_t *modes = &ikbd->modes;
    switch (ikbd->command[0]) {
    case PAUSE:
        modes->paused = true;
        ikbd->due_at = INT64_MAX;
        break;
    case REPORT_JOYSTICKS:
        modes->mouse =
            modes->keeps_mouse && now < ikbd->reset_until ? IKBD_MOUSE_RELATIVE : IKBD_MOUSE_OFF;
        modes->joysticks_silent = false;
        memset(modes->reported_joysticks, 0, sizeof modes->reported_joysticks);
        break;
    case JOYSTICKS_WHEN_ASKED:
    case JOYSTICKS_OFF:
        modes->joysticks_silent = true;
        break;
    case ASK_JOYSTICKS:
        SEND(ikbd, now + REPLY_CYCLES, IKBD_JOYSTICKS, ikbd->held.joysticks[0],
             ikbd->held.joysticks[1]);
        break;
    case ASK_CLOCK:
        SEND(ikbd, now + REPLY_CYCLES, IKBD_CLOCK, 0x90, 1, 1, 0x12, 0, 0);
        break;
    case RESET:
        if (arguments[0] != 1)
            break;
        *modes = first_modes;
        ikbd->head = ikbd->tail;
        ikbd->due_at = INT64_MAX;
        ikbd->reset_until = now + RESET_CYCLES;
        SEND(ikbd, ikbd->reset_until, RESET_DONE);
        break;
    default:
        obey_mouse_command(ikbd, arguments, now);
    }
}

static const char *lacking_command(uint8_t command)
{
    if (command == MOUSE_AS_KEYS || command == JOYSTICK_AS_KEYS)
        return "the keyboard processor's cursor-key modes (commands $0A and $19)";
    if (command == MONITOR_JOYSTICKS || command == MONITOR_FIRE)
        return "the keyboard processor's monitoring modes (commands $17 and $18)";
    if (command >= LOAD_MEMORY && command <= EXECUTE)
        return "the keyboard processor's own memory (commands $20 to $22)";
    if (command >= RESET + SET_BUTTON_MODE && command <= RESET + JOYSTICKS_OFF)
        return "the keyboard processor's status inquiries (commands $87 to $9A)";
    return NULL;
}

const char *ikbd_write_data(ikbd_t *ikbd, uint8_t value, int64_t now)
{
    ikbd->command[ikbd->command_size++] = value;
    if (ikbd->command_size <= argument_counts[ikbd->command[0]])
        return NULL;
    ikbd->command_size = 0;
    if (ikbd->modes.paused && ikbd->head != ikbd->tail)
        ikbd->due_at = now + BYTE_CYCLES;
    ikbd->modes.paused = false;
    obey(ikbd, ikbd->command + 1, now);
    return lacking_command(ikbd->command[0]);
}
