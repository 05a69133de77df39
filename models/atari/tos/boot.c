/* The machine as TOS leaves it for the first program. */
#include "models/atari/tos/internal.h"

enum { VBL_SLOTS = 8, COOKIE_SLOTS = 8, TIMER_C_DATA = 192, DRIVE_C = 2 };

void tos_power_on(computer_t *st)
{
    const uint32_t start[] = {0x602E0000 | (st->setup.is_ste ? 0x162 : 0x104),
                              tos_rom(st) + ROM_START};
    for (uint32_t i = 0; i < sizeof start; i++)
        st_memory_write(&st->memory, i, (uint8_t)(start[i / LONG] >> (24 - 8 * (i % LONG))));
    const st_range_t unwritten[] = {{COOKIE_JAR + 0x100, KEY_IOREC},
                                    {ENVIRONMENT + 0x40, DISK_BUFFER & ~7},
                                    {TOS_FREE_RAM, st->memory.size - SCREEN_ROOM}};
    for (size_t i = 0; i < COUNT_OF(unwritten) && st->setup.tracks_unwritten; i++)
        st_memory_forget(&st->memory, unwritten[i]);
    m68k_registers_t *reg = &st->cpu.reg;
    reg->supervisor = true;
    reg->mask = 7;
    reg->r[M68K_SP] = SUPERVISOR_STACK;
    reg->pc = tos_routine(st, ROUTINE_BOOT) + WORD;
    reg->ir = reg->irc = M68K_ILLEGAL_OPCODE;
}

static void set_vectors(computer_t *st)
{
    static const struct {
        uint32_t address;
        tos_routine_t routine;
    } handlers[] = {
        {LONG * M68K_ZERO_DIVIDE, ROUTINE_RTE},
        {LONG * M68K_LINE_A, ROUTINE_LINE_A},
        {0x68, ROUTINE_HBL},
        {0x70, ROUTINE_VBL},
        {0x84, ROUTINE_GEMDOS},
        {0x88, ROUTINE_GEM},
        {0xB4, ROUTINE_BIOS},
        {0xB8, ROUTINE_XBIOS},
        {0x114, ROUTINE_TIMER_C},
        {0x118, ROUTINE_ACIA},
        {ETV_TIMER, ROUTINE_RTS},
        {ETV_CRITIC, ROUTINE_RTS},
        {ETV_TERM, ROUTINE_RTS},
        {BELL_HOOK, ROUTINE_RTS},
        {KCL_HOOK, ROUTINE_RTS},
    };
    for (uint32_t address = 8; address < ETV_TIMER; address += LONG)
        tos_poke(st, address, LONG, tos_rom(st) + ROM_UNHANDLED + address);
    for (uint32_t i = 0; i < COUNT_OF(handlers); i++)
        tos_poke(st, handlers[i].address, LONG, tos_routine(st, handlers[i].routine));
    static const uint32_t lacking[][2] = {{HDV_INIT, 6}, {DUMP_VEC, 5}, {XCONSTAT, 32}};
    for (uint32_t i = 0; i < COUNT_OF(lacking); i++)
        for (uint32_t j = 0; j < lacking[i][1]; j++)
            tos_poke(st, lacking[i][0] + LONG * j, LONG, tos_rom(st) + ROM_LACKING);
}

static void set_variables(computer_t *st)
{
    uint32_t screen = st->memory.size - SCREEN_ROOM;
    bool is_folder = !st->drive->floppy.bytes;
    st->tos.files.drive = is_folder ? DRIVE_C : 0;
    st->memory_banks = (const uint8_t[]){5, 8, 9, 10}[st->setup.megabytes - 1];
    const uint32_t variables[][3] = {
        {MEMVALID, LONG, 0x752019F3},
        {MEMCNTRL, BYTE, st->memory_banks},
        {PHYSTOP, LONG, st->memory.size},
        {MEMBOT, LONG, TOS_FREE_RAM},
        {MEMTOP, LONG, screen},
        {MEMVAL2, LONG, 0x237698AA},
        {TIMR_MS, WORD, 20},
        {BOOTDEV, WORD, st->tos.files.drive},
        {PALMODE, WORD, 1},
        {V_BAS_AD, LONG, screen},
        {VBLSEM, WORD, 1},
        {NVBLS, WORD, VBL_SLOTS},
        {VBLQUEUE, LONG, VBL_LIST},
        {CONTERM, BYTE, 7},
        {SAVPTR, LONG, SAVE_AREA},
        {NFLOPS, WORD, 1},
        {DRVBITS, LONG, is_folder ? 7 : 3},
        {DSKBUFP, LONG, DISK_BUFFER},
        {SYSBASE, LONG, tos_rom(st)},
        {END_OS, LONG, TOS_FREE_RAM},
        {P_COOKIES, LONG, COOKIE_JAR},
    };
    for (uint32_t i = 0; i < COUNT_OF(variables); i++)
        tos_poke(st, variables[i][0], (int)variables[i][1], variables[i][2]);
}

static void fill_cookie_jar(computer_t *st)
{
    uint32_t machine = st->setup.is_ste ? 0x10000 : 0;
    const uint32_t values[] = {0, machine, machine, st->setup.is_ste ? 3 : 1, COOKIE_SLOTS};
    static const char tags[] = "_CPU_VDO_MCH_SND";
    for (uint32_t i = 0; tags[i]; i++)
        tos_poke(st, COOKIE_JAR + i / LONG * 8 + i % LONG, BYTE, (uint8_t)tags[i]);
    for (uint32_t i = 0; i < COUNT_OF(values); i++)
        tos_poke(st, COOKIE_JAR + 8 * i + LONG, LONG, values[i]);
}

static void start_devices(computer_t *st)
{
    static const uint16_t colours[ST_COLOURS] = {0xFFF, 0xF00, 0x0F0, 0xFF0, 0x00F, 0xF0F,
                                                 0x0FF, 0x555, 0x333, 0xF33, 0x3F3, 0xFF3,
                                                 0x33F, 0xF3F, 0x3FF, 0x000};
    static const uint32_t bytes[][2] = {
        {MFP_BASE + MFP_VECTOR, 0x48},
        {MFP_BASE + MFP_DATA + 2 * MFP_TIMER_C, TIMER_C_DATA},
        {MFP_BASE + MFP_DATA + 2 * MFP_TIMER_D, 2},
        {MFP_BASE + MFP_CONTROL_CD, 0x51},
        {MFP_BASE + MFP_ENABLE + 2, 1 << MFP_CHANNEL_TIMER_C | 1 << MFP_CHANNEL_ACIA},
        {MFP_BASE + MFP_MASK + 2, 1 << MFP_CHANNEL_TIMER_C | 1 << MFP_CHANNEL_ACIA},
        {ACIA_KEYBOARD_CONTROL, 0x96},
        {YM_SELECT, 7},
        {YM_WRITE, 0xFF},
        {YM_SELECT, YM_PORT_A},
        {YM_WRITE, 0x25}, /* the first side of drive A, as a boot sector finds it */
    };
    tos_set_screen_base(st, tos_peek(st, V_BAS_AD, LONG));
    shifter_begin_frame(&st->video.shifter);
    for (uint32_t i = 0; i < ST_COLOURS; i++)
        tos_poke(st, TWINBEAM_PALETTE + WORD * i, WORD, colours[i]);
    for (uint32_t i = 0; i < COUNT_OF(bytes); i++)
        tos_poke(st, bytes[i][0], BYTE, bytes[i][1]);
    st->video.vbl_pending = false;
}

void tos_boot(computer_t *st)
{
    set_vectors(st);
    set_variables(st);
    fill_cookie_jar(st);
    start_devices(st);
    tos_start_keyboard(st);
    tos_start_line_a(st);
    tos_set_resolution(st, ST_LOW_RESOLUTION);
    st->tos.blitter_mode = st->setup.is_ste ? 3 : 0;
    m68k_set_sr(&st->cpu, 0x2300);
    if (!st->drive->boots) {
        tos_next_program(st);
        return;
    }
    tos_transfer_sectors(st, false, DISK_BUFFER, 0, 1);
    st->cpu.reg.r[M68K_A0] = DISK_BUFFER;
    tos_call(st, DISK_BUFFER, ROUTINE_NEXT_PROGRAM);
}
