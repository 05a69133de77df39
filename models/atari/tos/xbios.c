/* TRAP #14. */
#include <string.h>

#include "models/atari/tos/files.h"

enum { MFP_VECTORS = 0x100, GIACCESS_WRITES = 0x80, MOUSE_VECTOR = KBDVECS + 16 };

static void send_bytes(computer_t *st, const uint8_t *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++)
        tos_poke(st, ACIA_KEYBOARD_DATA, BYTE, bytes[i]);
}

static int64_t ikbdws(computer_t *st, const int32_t *arguments)
{
    for (uint32_t i = 0; i <= (uint8_t)arguments[0]; i++)
        tos_poke(st, ACIA_KEYBOARD_DATA, BYTE, tos_peek(st, (uint32_t)arguments[1] + i, BYTE));
    return 0;
}

static int64_t initmous(computer_t *st, const int32_t *arguments)
{
    enum { OFF, RELATIVE, ABSOLUTE };
    uint8_t p[12] = {0};
    int mode = arguments[0];
    for (uint32_t i = 0; mode != OFF && i < (mode == ABSOLUTE ? sizeof p : 4); i++)
        p[i] = (uint8_t)tos_peek(st, (uint32_t)arguments[1] + i, BYTE);
    if (mode == ABSOLUTE)
        send_bytes(
            st,
            (uint8_t[]){9, p[4], p[5], p[6], p[7], 12, p[2], p[3], 14, 0, p[8], p[9], p[10], p[11]},
            14);
    else
        send_bytes(st, (uint8_t[]){mode == OFF ? 0x12 : mode == RELATIVE ? 8 : 10}, 1);
    if (mode != OFF)
        send_bytes(st, (uint8_t[]){p[0] ? 15 : 16, 7, p[1]}, 3);
    tos_poke(st, MOUSE_VECTOR, LONG,
             mode == OFF ? tos_routine(st, ROUTINE_RTS) : (uint32_t)arguments[2]);
    return -1;
}

static int64_t physbase(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    return st->video.shifter.base;
}

static int64_t logbase(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    return tos_peek(st, V_BAS_AD, LONG);
}

static int64_t getrez(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    return st->video.resolution;
}

/* The count of frames at the call waits on the stack. */
static int64_t vsync(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    m68k_push(&st->cpu, LONG, tos_peek(st, FRCLOCK, LONG));
    m68k_set_sr(&st->cpu, 0x2300);
    m68k_jump(&st->cpu, tos_routine(st, ROUTINE_VSYNC));
    return TOS_NO_RETURN;
}

void tos_vsync(computer_t *st)
{
    if (tos_peek(st, st->cpu.reg.r[M68K_SP], LONG) == tos_peek(st, FRCLOCK, LONG)) {
        tos_wait(st);
        return;
    }
    st->cpu.reg.r[0] = m68k_pop(&st->cpu, LONG);
    m68k_rte(&st->cpu);
}

static int64_t setscreen(computer_t *st, const int32_t *arguments)
{
    if (arguments[0] > 0)
        tos_poke(st, V_BAS_AD, LONG, (uint32_t)arguments[0]);
    if (arguments[1] > 0)
        tos_set_screen_base(st, (uint32_t)arguments[1]);
    if (arguments[2] < 0)
        return 0;
    tos_set_resolution(st, arguments[2] & 3);
    return vsync(st, arguments);
}

static int64_t setpalette(computer_t *st, const int32_t *arguments)
{
    tos_poke(st, COLORPTR, LONG, (uint32_t)arguments[0]);
    return 0;
}

static int64_t setcolor(computer_t *st, const int32_t *arguments)
{
    uint32_t colour = TWINBEAM_PALETTE + WORD * (arguments[0] & 15),
             old = tos_peek(st, colour, WORD);
    if (arguments[1] >= 0)
        tos_poke(st, colour, WORD, (uint32_t)arguments[1]);
    return old;
}

static int64_t transfer(computer_t *st, const int32_t *arguments, bool writes)
{
    if (!tos_has_floppy(st, writes ? "Flopwr" : "Floprd"))
        return 0;
    for (uint32_t i = 0, offset; i < (uint16_t)arguments[6]; i++) {
        if (arguments[2] ||
            !st_drive_find_sector(st->drive, (uint32_t)arguments[4], (uint32_t)arguments[5],
                                  (uint32_t)arguments[3] + i, &offset))
            return TOS_NO_SECTOR;
        tos_transfer_sectors(st, writes, (uint32_t)arguments[0] + i * ST_SECTOR_SIZE, offset, 1);
    }
    st->fdc.track = st->fdc.head_track = (uint8_t)arguments[4];
    return 0;
}

static int64_t floprd(computer_t *st, const int32_t *arguments)
{
    return transfer(st, arguments, false);
}

static int64_t flopwr(computer_t *st, const int32_t *arguments)
{
    return transfer(st, arguments, true);
}

static void set_channel_bit(computer_t *st, unsigned pair, int32_t channel, bool set)
{
    uint32_t address = MFP_BASE + pair + (channel & 8 ? 0 : 2), bit = 1u << (channel & 7);
    tos_poke(st, address, BYTE, (tos_peek(st, address, BYTE) & ~bit) | (set ? bit : 0));
}

static int64_t jdisint(computer_t *st, const int32_t *arguments)
{
    for (unsigned pair = MFP_ENABLE; pair <= MFP_MASK; pair += 4)
        set_channel_bit(st, pair, arguments[0], false);
    return 0;
}

static int64_t jenabint(computer_t *st, const int32_t *arguments)
{
    set_channel_bit(st, MFP_ENABLE, arguments[0], true);
    set_channel_bit(st, MFP_MASK, arguments[0], true);
    return 0;
}

static int64_t mfpint(computer_t *st, const int32_t *arguments)
{
    jdisint(st, arguments);
    tos_poke(st, MFP_VECTORS + LONG * (arguments[0] & 15), LONG, (uint32_t)arguments[1]);
    return jenabint(st, arguments);
}

static int64_t xbtimer(computer_t *st, const int32_t *arguments)
{
    mfp_timer_name_t timer = arguments[0] & 3;
    int32_t channel = mfp_timer_channel(timer);
    uint32_t control = MFP_BASE + MFP_CONTROL_A + 2 * MIN(timer, MFP_TIMER_C);
    uint32_t kept = tos_peek(st, control, BYTE) & (const uint8_t[]){0, 0, 0x0F, 0xF0}[timer];
    jdisint(st, &channel);
    tos_poke(st, control, BYTE, kept);
    tos_poke(st, MFP_BASE + MFP_DATA + 2 * timer, BYTE, (uint32_t)arguments[2]);
    tos_poke(st, control, BYTE, kept | (uint32_t)arguments[1]);
    return arguments[3] < 0 ? 0 : mfpint(st, (int32_t[]){channel, arguments[3]});
}

static int64_t iorec(computer_t *st, const int32_t *arguments)
{
    (void)st;
    return arguments[0] == 1 ? KEY_IOREC : SERIAL_IOREC;
}

static int64_t random_number(computer_t *st, const int32_t *arguments)
{
    (void)arguments;
    st->tos.random = st->tos.random * 3141592621u + 1;
    return st->tos.random >> 8;
}

static int64_t gettime(computer_t *st, const int32_t *arguments)
{
    return TOS_DATE << 16 | tos_tgettime(st, arguments);
}

static int64_t giaccess(computer_t *st, const int32_t *arguments)
{
    tos_poke(st, YM_SELECT, BYTE, arguments[1] & 15);
    if (arguments[1] & GIACCESS_WRITES)
        tos_poke(st, YM_WRITE, BYTE, (uint32_t)arguments[0]);
    return tos_peek(st, YM_SELECT, BYTE);
}

static int64_t offgibit(computer_t *st, const int32_t *arguments)
{
    return giaccess(
        st, (int32_t[]){st->ym.registers[YM_PORT_A] & arguments[0], GIACCESS_WRITES | YM_PORT_A});
}

static int64_t ongibit(computer_t *st, const int32_t *arguments)
{
    return giaccess(
        st, (int32_t[]){st->ym.registers[YM_PORT_A] | arguments[0], GIACCESS_WRITES | YM_PORT_A});
}

static int64_t kbdvbase(computer_t *st, const int32_t *arguments)
{
    (void)st, (void)arguments;
    return KBDVECS;
}

/* The routine runs on its caller's stack, and need not keep any register. */
static int64_t supexec(computer_t *st, const int32_t *arguments)
{
    m68k_t *cpu = &st->cpu;
    m68k_rte(cpu);
    st->tos.supexecs[st->tos.supexec_depth++ % TOS_MAX_DEPTH].reg = cpu->reg;
    cpu->reg.other_sp = cpu->reg.supervisor ? cpu->reg.other_sp : cpu->reg.r[M68K_SP];
    cpu->reg.supervisor = true;
    tos_call(st, (uint32_t)arguments[0], ROUTINE_SUPEXEC_END);
    return TOS_NO_RETURN;
}

void tos_supexec_end(computer_t *st)
{
    m68k_registers_t caller = st->tos.supexecs[--st->tos.supexec_depth % TOS_MAX_DEPTH].reg;
    memcpy(caller.r, st->cpu.reg.r, 3 * sizeof *caller.r);
    memcpy(caller.r + M68K_A0, st->cpu.reg.r + M68K_A0, 3 * sizeof *caller.r);
    st->cpu.reg = caller;
    m68k_jump(&st->cpu, m68k_pc(&st->cpu));
}

static int64_t blitmode(computer_t *st, const int32_t *arguments)
{
    uint32_t old = st->tos.blitter_mode;
    if (old && arguments[0] >= 0)
        st->tos.blitter_mode = 2 | (arguments[0] & 1);
    return old;
}

void tos_xbios(computer_t *st)
{
    static const tos_call_t calls[] = {
        [0] = {"Initmous", "wll", initmous},
        [1] = {.name = "Ssbrk"},
        [2] = {"Physbase", "", physbase},
        [3] = {"Logbase", "", logbase},
        [4] = {"Getrez", "", getrez},
        [5] = {"Setscreen", "llw", setscreen},
        [6] = {"Setpalette", "l", setpalette},
        [7] = {"Setcolor", "ww", setcolor},
        [8] = {"Floprd", "llwwwww", floprd},
        [9] = {"Flopwr", "llwwwww", flopwr},
        [10] = {.name = "Flopfmt"},
        [12] = {"Midiws", "", tos_give_zero},
        [13] = {"Mfpint", "wl", mfpint},
        [14] = {"Iorec", "w", iorec},
        [15] = {.name = "Rsconf"},
        [16] = {"Keytbl", "lll", tos_keytbl},
        [17] = {"Random", "", random_number},
        [18] = {.name = "Protobt"},
        [19] = {.name = "Flopver"},
        [20] = {.name = "Scrdmp"},
        [21] = {"Cursconf", "", tos_give_zero},
        [22] = {.name = "Settime"},
        [23] = {"Gettime", "", gettime},
        [24] = {"Bioskeys", "", tos_bioskeys},
        [25] = {"Ikbdws", "wl", ikbdws},
        [26] = {"Jdisint", "w", jdisint},
        [27] = {"Jenabint", "w", jenabint},
        [28] = {"Giaccess", "ww", giaccess},
        [29] = {"Offgibit", "w", offgibit},
        [30] = {"Ongibit", "w", ongibit},
        [31] = {"Xbtimer", "wwwl", xbtimer},
        [32] = {"Dosound", "", tos_give_zero},
        [33] = {"Setprt", "", tos_give_zero},
        [34] = {"Kbdvbase", "", kbdvbase},
        [35] = {"Kbrate", "ww", tos_kbrate},
        [36] = {.name = "Prtblk"},
        [37] = {"Vsync", "", vsync},
        [38] = {"Supexec", "l", supexec},
        [39] = {"Puntaes", "", tos_give_zero},
        [41] = {"Floprate", "", tos_give_zero},
        [64] = {"Blitmode", "w", blitmode},
    };
    tos_dispatch(st, "XBIOS", calls, COUNT_OF(calls), 0);
}
