/* A tiny game behind many kinds of front door. DOOR is the name of a function below. With FAULT
   the game crashes when its hero goes far left, so a crash shows that a search got in. */
#include <stdint.h>

#define ROUTINE __attribute__((noipa, unused)) static

enum { UP = 1, DOWN = 2, LEFT = 4, RIGHT = 8, FIRE = 0x80 };
enum { ESCAPE = 0x01, F7 = 0x41, NO_SUCH_KEY = 0x7f, LINES = 200, LINE_WORDS = 80 };

volatile uint8_t stick, buttons;
volatile int16_t mouse_x = 160, mouse_y = 100;
static uint16_t *screen;

__asm__(".section .text.start; clr.l -(%sp); move.w #32,-(%sp); trap #1; jmp main\n"
        ".text; on_stick: move.b 2(%a0),stick; rts\n"
        "on_mouse: move.l %a0,-(%sp); jsr move_mouse; addq.l #4,%sp; rts");
void on_stick(void);
void on_mouse(void);

#define TRAP(number, call)                                                                         \
    ({                                                                                             \
        register long result __asm__("d0");                                                        \
        __asm__ volatile("move.w #" #call ",-(%%sp); trap #" #number "; addq.l #2,%%sp"            \
                         : "=r"(result)::"d1", "d2", "a0", "a1", "a2", "memory");                  \
        result;                                                                                    \
    })

static int16_t clamp(int value, int high)
{
    return (int16_t)(value < 0 ? 0 : value > high ? high : value);
}

void move_mouse(const int8_t *packet);
void move_mouse(const int8_t *packet)
{
    buttons = packet[0] & 3;
    mouse_x = clamp(mouse_x + packet[1], 319);
    mouse_y = clamp(mouse_y + packet[2], LINES - 1);
}

/* Waits for the next frame, and gives a key's scan code and letter; or 0. */
ROUTINE long next_key(void)
{
    TRAP(14, 37);
    return TRAP(1, 11) ? TRAP(1, 7) : 0;
}

ROUTINE void paint(uint16_t pattern)
{
    for (uint16_t *line = screen; line < screen + LINES * LINE_WORDS; line += LINE_WORDS)
        line[3] = pattern++;
}

ROUTINE void flip_dot(int16_t x, int16_t y)
{
    screen[y * (int16_t)LINE_WORDS + (x >> 4) * 4] ^= (uint16_t)(0x8000 >> (x & 15));
}

ROUTINE long animate(void)
{
    static uint16_t phase;
    paint(phase++);
    return next_key();
}

ROUTINE void secret_word(void)
{
    static const char word[] = "llama";
    for (const char *next = word; *next;) {
        const char letter = (char)animate();
        next = !letter ? next : letter == *next ? next + 1 : word;
    }
}

ROUTINE void locked_title(void)
{
    while (animate() >> 16 != NO_SUCH_KEY)
        continue;
}

ROUTINE void demo(void)
{
    while (animate() >> 16 != ESCAPE)
        continue;
    TRAP(1, 0);
}

ROUTINE int is_code(const char *typed, int length)
{
    static const volatile char code[] = "K9TOP";
    for (int i = 0; length == 5 && i < 5; i++)
        length -= typed[i] != code[i];
    return length == 5;
}

ROUTINE void level_code(void)
{
    char typed[12];
    for (int length = 0;;) {
        const char letter = (char)next_key();
        if (letter == '\r' && is_code(typed, length))
            return;
        if (letter == '\r') {
            length = 0;
        } else if (letter >= '0' && letter <= 'z' && length < 12) {
            typed[length++] = letter >= 'a' ? letter - 32 : letter;
            screen[4 * length] = (uint16_t)letter;
        }
    }
}

/* While the mouse is on, fire comes as its right button. */
static int16_t held(void)
{
    return stick | (buttons & 1 ? FIRE : 0);
}

/* The picture behind it moves. Gives the item that fire chose, or a key. */
ROUTINE long menu(void)
{
    for (int16_t item = 0, before = held();;) {
        flip_dot(100, 50 + 8 * item);
        const long key = animate() >> 16;
        flip_dot(100, 50 + 8 * item);
        const int16_t now = held(), pressed = now & ~before;
        before = now;
        if (key || pressed & FIRE)
            return key ? key << 8 : item;
        item = clamp(item + !!(pressed & DOWN) - !!(pressed & UP), 4);
    }
}

ROUTINE void two_menus(void)
{
    while (menu() != 3)
        continue;
    flip_dot(8, 8);
    while (menu() != F7 << 8)
        continue;
}

ROUTINE void locked_menu(void)
{
    while (menu() != NO_SUCH_KEY << 8)
        continue;
}

ROUTINE void mouse_menu(void)
{
    while (!buttons || mouse_x < 230 || mouse_x > 280 || mouse_y < 30 || mouse_y > 44) {
        const int16_t x = mouse_x, y = mouse_y;
        flip_dot(x, y);
        next_key();
        flip_dot(x, y);
    }
}

/* Ends when the hero is so far left of the middle. */
ROUTINE void play(int16_t reach)
{
    paint(0x1234);
    for (int16_t x = 160, y = 100;;) {
        flip_dot(x, y);
        next_key();
        flip_dot(x, y);
        x = clamp(x + !!(stick & RIGHT) - !!(stick & LEFT), 319);
        y = clamp(y + !!(stick & DOWN) - !!(stick & UP), LINES - 1);
        if (x <= 160 - reach)
            return;
    }
}

ROUTINE void key_after_a_level(void)
{
    play(90);
    paint(0x4321);
    while (next_key() >> 16 != F7)
        continue;
}

int main(void)
{
    void (**vectors)(void) = (void (**)(void))TRAP(14, 34);
    vectors[4] = on_mouse;
    vectors[6] = on_stick;
    screen = (uint16_t *)TRAP(14, 2);
    paint(0);
    DOOR();
    play(FAULT ? 70 : 999);
    __builtin_trap();
}
