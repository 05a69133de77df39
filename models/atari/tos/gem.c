/* Line-A and TRAP #2: the little of the AES that a game's start-up asks for. */
#include "models/atari/tos/internal.h"

enum { SELECTS_VDI = 0x73, SELECTS_AES = 0xC8, ASKS_FOR_AES = 0xC9 };
enum { LINE_A_INIT, LINE_A_SHOW_MOUSE = 9, LINE_A_MOUSE_SHAPE = 11 };
enum {
    APPL_INIT = 10,
    APPL_EXIT = 19,
    GRAF_HANDLE = 77,
    GRAF_MOUSE,
    GRAF_MKSTATE,
    WIND_UPDATE = 107
};

void tos_line_a(computer_t *st)
{
    static const char *const names[] = {
        "init",       "put pixel",   "get pixel",     "line",        "horizontal line",
        "rectangle",  "polygon",     "block copy",    "text",        "show mouse",
        "hide mouse", "mouse shape", "undraw sprite", "draw sprite", "copy raster",
        "seed fill"};
    m68k_t *cpu = &st->cpu;
    uint32_t frame = cpu->reg.r[M68K_SP], pc = tos_peek(st, frame + WORD, LONG);
    uint32_t call = tos_peek(st, pc, WORD) & 0xFFF;
    tos_note_call(st);
    if (call == LINE_A_INIT) {
        cpu->reg.r[0] = cpu->reg.r[M68K_A0] = LINE_A;
        cpu->reg.r[M68K_A0 + 1] = tos_rom(st) + ROM_FONT_LIST;
        cpu->reg.r[M68K_A0 + 2] = tos_rom(st) + ROM_LINE_A_ROUTINES;
    } else if (call < COUNT_OF(names) && (call < LINE_A_SHOW_MOUSE || call > LINE_A_MOUSE_SHAPE)) {
        computer_lacks(st, "the Line-A call $A%03X (%s)", call, names[call]);
    }
    tos_poke(st, frame + WORD, LONG, pc + WORD);
    m68k_rte(cpu);
}

static const char *aes_library(uint32_t call)
{
    static const char *const names[] = {"other", "appl", "evnt", "menu", "objc", "form", "other",
                                        "graf",  "scrp", "fsel", "wind", "rsrc", "shel"};
    return names[call / 10 < COUNT_OF(names) ? call / 10 : 0];
}

/* The block points to control, global, int_in, int_out, addr_in and addr_out. */
static void call_aes(computer_t *st, uint32_t block)
{
    uint32_t call = tos_peek(st, tos_peek(st, block, LONG), WORD);
    uint32_t answers[5] = {call != APPL_INIT}, count = 1;
    if (call == APPL_INIT) {
        uint32_t global = tos_peek(st, block + LONG, LONG);
        tos_poke(st, global, LONG, 0x01400001); /* its version, and one program at a time */
        tos_poke(st, global + LONG, WORD, 0);
    } else if (call == GRAF_HANDLE) {
        answers[1] = answers[2] = 8;
        answers[3] = 12;
        answers[4] = 11;
        count = 5;
    } else if (call == GRAF_MKSTATE) {
        static const uint32_t variables[] = {MOUSE_X, MOUSE_Y, MOUSE_BUTTONS};
        for (; count <= COUNT_OF(variables); count++)
            answers[count] = tos_peek(st, variables[count - 1], WORD);
        answers[count++] = tos_peek(st, KBSHIFT, BYTE) & 15;
    } else if (call != APPL_EXIT && call != GRAF_MOUSE && call != WIND_UPDATE) {
        computer_lacks(st, "the AES call %u (%s_...)", call, aes_library(call));
        return;
    }
    for (uint32_t i = 0; i < count; i++)
        tos_poke(st, tos_peek(st, block + 3 * LONG, LONG) + WORD * i, WORD, answers[i]);
}

void tos_gem(computer_t *st)
{
    uint32_t *r = st->cpu.reg.r;
    uint16_t selector = (uint16_t)r[0];
    tos_note_call(st);
    if (selector == 0) {
        tos_pterm(st, (int32_t[]){0});
        return;
    }
    if (selector == SELECTS_VDI)
        tos_vdi(st, r[1]);
    else if (selector == SELECTS_AES)
        call_aes(st, r[1]);
    else if (selector == ASKS_FOR_AES)
        r[0] = 0;
    m68k_rte(&st->cpu);
}
