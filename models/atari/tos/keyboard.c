/* Bytes from the keyboard processor become keys in a queue, or packets for the program's vectors.
 */
#include <string.h>

#include "models/atari/tos/internal.h"

enum {
    STATUS_VECTOR = KBDVECS + 12,
    MOUSE_VECTOR = KBDVECS + 16,
    CLOCK_VECTOR = KBDVECS + 20,
    JOYSTICK_VECTOR = KBDVECS + 24,
    VECTOR_COUNT = 9,
    QUEUE_SIZE = KEY_IOREC + 4,
    QUEUE_HEAD = KEY_IOREC + 6,
    QUEUE_TAIL = KEY_IOREC + 8,

    KEYS = 128,
    SHIFTS = 3,
    CONTROL = 4,
    ALTERNATE = 8,
    CAPS_LOCK = 16,
    CAPS_LOCK_KEY = 0x3A,
    CONTERM_REPEATS = 2,
    CONTERM_GIVES_SHIFTS = 8,
};

/* Three tables: plain, shifted, and with Caps Lock. */
uint8_t tos_key_table_byte(uint32_t offset)
{
    static const char main_keys[2][CAPS_LOCK_KEY + 1] = {
        "\0\0331234567890-=\b\tqwertyuiop[]\r\0asdfghjkl;'`\0\\zxcvbnm,./\0\0\0 ",
        "\0\033!@#$%^&*()_+\b\tQWERTYUIOP{}\r\0ASDFGHJKL:\"~\0|ZXCVBNM<>?\0\0\0 ",
    };
    static const char keypad[] = "()/*7894561230.\r"; /* from $63 */
    uint32_t key = offset % KEYS, table = offset / KEYS;
    if (key >= CAPS_LOCK_KEY)
        return key - 0x63 < sizeof keypad ? (uint8_t)keypad[key - 0x63]
               : key == 0x4A              ? '-'
               : key == 0x4E              ? '+'
               : key == 0x53              ? 0x7F
                                          : 0;
    bool is_letter = main_keys[0][key] >= 'a' && main_keys[0][key] <= 'z';
    return (uint8_t)main_keys[table == 1 || (table == 2 && is_letter)][key];
}

int64_t tos_bioskeys(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    for (uint32_t i = 0; i < 3; i++)
        tos_poke(st, KEYTBL + LONG * i, LONG, tos_rom(st) + ROM_KEY_TABLES + KEYS * i);
    return 0;
}

int64_t tos_keytbl(computer_t *st, const int32_t *arguments)
{
    for (uint32_t i = 0; i < 3; i++)
        if (arguments[i] >= 0)
            tos_poke(st, KEYTBL + LONG * i, LONG, (uint32_t)arguments[i]);
    return KEYTBL;
}

void tos_start_keyboard(computer_t *st)
{
    for (uint32_t i = 0; i < VECTOR_COUNT; i++)
        tos_poke(st, KBDVECS + LONG * i, LONG,
                 tos_routine(st, i == VECTOR_COUNT - 1 ? ROUTINE_IKBD_BYTE : ROUTINE_RTS));
    tos_poke(st, MOUSE_VECTOR, LONG, tos_routine(st, ROUTINE_MOUSE));
    tos_poke(st, KEY_IOREC, LONG, KEY_BUFFER);
    tos_poke(st, QUEUE_SIZE, WORD, 256);
    tos_poke(st, MOUSE_X, WORD, TWINBEAM_WIDTH / 2 - 1);
    tos_poke(st, MOUSE_Y, WORD, TWINBEAM_HEIGHT / 2 - 1);
    tos_bioskeys(st, NULL);
    st->tos.keyboard.delay = 15;
    st->tos.keyboard.rate = 2;
}

static uint32_t after(computer_t *st, uint32_t index_address)
{
    uint32_t index = tos_peek(st, index_address, WORD) + LONG;
    return index < tos_peek(st, QUEUE_SIZE, WORD) ? index : 0;
}

static void queue_key(computer_t *st, uint32_t key)
{
    uint32_t shifts = tos_peek(st, KBSHIFT, BYTE);
    uint32_t table = shifts & SHIFTS ? 1 : shifts & CAPS_LOCK ? 2 : 0;
    uint32_t letter = tos_peek(st, tos_peek(st, KEYTBL + LONG * table, LONG) + key, BYTE);
    letter &= shifts & ALTERNATE ? 0 : shifts & CONTROL ? 0x1F : 0xFF;
    shifts = tos_peek(st, CONTERM, BYTE) & CONTERM_GIVES_SHIFTS ? shifts : 0;
    uint32_t tail = after(st, QUEUE_TAIL);
    if (tail == tos_peek(st, QUEUE_HEAD, WORD))
        return;
    tos_poke(st, tos_peek(st, KEY_IOREC, LONG) + tail, LONG, shifts << 24 | key << 16 | letter);
    tos_poke(st, QUEUE_TAIL, WORD, tail);
}

int64_t tos_key_waiting(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    st->evidence.asked_for_key = true;
    uint32_t head = tos_peek(st, QUEUE_HEAD, WORD);
    return head == tos_peek(st, QUEUE_TAIL, WORD) ? 0 : -1;
}

int64_t tos_read_key(computer_t *st, const int32_t *arguments)
{
    if (!tos_key_waiting(st, arguments))
        return tos_wait(st);
    uint32_t head = after(st, QUEUE_HEAD);
    tos_poke(st, QUEUE_HEAD, WORD, head);
    return tos_peek(st, tos_peek(st, KEY_IOREC, LONG) + head, LONG);
}

int64_t tos_kbshift(computer_t *st, const int32_t *arguments)
{
    uint32_t old = tos_peek(st, KBSHIFT, BYTE);
    if (arguments[0] >= 0)
        tos_poke(st, KBSHIFT, BYTE, (uint32_t)arguments[0]);
    return old;
}

int64_t tos_kbrate(computer_t *st, const int32_t *arguments)
{
    tos_keyboard_t *keyboard = &st->tos.keyboard;
    int old = keyboard->delay << 8 | keyboard->rate;
    keyboard->delay = arguments[0] < 0 ? keyboard->delay : (uint8_t)arguments[0];
    keyboard->rate = arguments[1] < 0 ? keyboard->rate : (uint8_t)arguments[1];
    return old;
}

void tos_repeat_key(computer_t *st)
{
    tos_keyboard_t *keyboard = &st->tos.keyboard;
    if (!keyboard->repeating || !(tos_peek(st, CONTERM, BYTE) & CONTERM_REPEATS) ||
        --keyboard->repeat_in)
        return;
    keyboard->repeat_in = keyboard->rate;
    queue_key(st, keyboard->repeating);
}

static void take_key(computer_t *st, uint8_t code)
{
    static const uint8_t modifiers[] = {0x36, 0x2A, 0x1D, 0x38}; /* by their bits in KBSHIFT */
    tos_keyboard_t *keyboard = &st->tos.keyboard;
    bool is_down = !(code & IKBD_RELEASED);
    const uint8_t *modifier = memchr(modifiers, code & ~IKBD_RELEASED, sizeof modifiers);
    uint32_t shifts = tos_peek(st, KBSHIFT, BYTE);
    if (modifier) {
        uint32_t bit = 1u << (modifier - modifiers);
        tos_poke(st, KBSHIFT, BYTE, is_down ? shifts | bit : shifts & ~bit);
    } else if (code == CAPS_LOCK_KEY) {
        tos_poke(st, KBSHIFT, BYTE, shifts ^ CAPS_LOCK);
    } else {
        keyboard->repeating = is_down ? code : 0;
        keyboard->repeat_in = keyboard->delay;
        if (is_down)
            queue_key(st, code);
    }
}

static void deliver_packet(computer_t *st)
{
    uint8_t header = st->tos.keyboard.header;
    uint32_t packet = IKBD_PACKET + 1, vector = MOUSE_VECTOR;
    if (header >= IKBD_JOYSTICKS) {
        bool has_both = header == IKBD_JOYSTICKS;
        tos_poke(st, JOYSTICK_PACKET, BYTE, header);
        for (uint32_t i = 0; i <= has_both; i++)
            tos_poke(st, JOYSTICK_PACKET + 1 + (has_both ? i : header & 1u), BYTE,
                     tos_peek(st, packet + i, BYTE));
        packet = JOYSTICK_PACKET + has_both;
        vector = JOYSTICK_VECTOR;
    } else if (header == IKBD_STATUS || header == IKBD_CLOCK) {
        vector = header == IKBD_CLOCK ? CLOCK_VECTOR : STATUS_VECTOR;
    } else if (header != IKBD_POSITION) {
        packet = IKBD_PACKET;
    }
    st->cpu.reg.r[M68K_A0] = packet;
    m68k_push(&st->cpu, LONG, packet);
    tos_call(st, tos_peek(st, vector, LONG), ROUTINE_PACKET_END);
}

void tos_packet_end(computer_t *st)
{
    m68k_pop(&st->cpu, LONG);
    m68k_rts(&st->cpu);
}

void tos_ikbd_byte(computer_t *st)
{
    static const uint8_t sizes[] = {7, 5, 2, 2, 2, 2, 6, 2, 1, 1}; /* after each header */
    tos_keyboard_t *keyboard = &st->tos.keyboard;
    if (tos_peek(st, ACIA_KEYBOARD_CONTROL, BYTE) & ACIA_RECEIVED) {
        uint8_t byte = (uint8_t)tos_peek(st, ACIA_KEYBOARD_DATA, BYTE);
        if (keyboard->packet_left) {
            tos_poke(st, IKBD_PACKET + ++keyboard->packet_size, BYTE, byte);
            if (--keyboard->packet_left == 0) {
                deliver_packet(st);
                return;
            }
        } else if (byte >= IKBD_STATUS) {
            keyboard->header = byte;
            keyboard->packet_size = 0;
            keyboard->packet_left = sizes[byte - IKBD_STATUS];
            tos_poke(st, IKBD_PACKET, BYTE, byte);
        } else {
            take_key(st, byte);
        }
    }
    m68k_rts(&st->cpu);
}

static void move_pointer(computer_t *st, uint32_t variable, uint32_t distance, uint32_t extent)
{
    int position = (int16_t)tos_peek(st, variable, WORD) + (int8_t)tos_peek(st, distance, BYTE);
    int last = (int)tos_peek(st, extent, WORD) - 1;
    tos_poke(st, variable, WORD, (uint32_t)CLAMP(position, 0, last));
}

void tos_mouse(computer_t *st)
{
    uint32_t packet = st->cpu.reg.r[M68K_A0];
    uint32_t header = tos_peek(st, packet, BYTE);
    if ((header & ~3u) == IKBD_MOVEMENT) {
        tos_poke(st, MOUSE_BUTTONS, WORD, (header >> 1 & 1) | (header & 1) << 1);
        move_pointer(st, MOUSE_X, packet + 1, SCREEN_WIDTH);
        move_pointer(st, MOUSE_Y, packet + 2, SCREEN_HEIGHT);
    }
    m68k_rts(&st->cpu);
}
