/* What the ROM holds, and the ways into and out of its routines. */
#include "models/atari/tos/internal.h"
#include "models/common/rng.h"

enum {
    STF_ROM = 0xFC0000,
    STF_ROM_SIZE = 192 << 10,
    STE_ROM = 0xE00000,
    STE_ROM_SIZE = 256 << 10,
    KEY_TABLES_SIZE = 3 * 128,
    ROUTINE_SPACING = 4,
    FIRST_MFP_VECTOR = 64,
    CALL_CYCLES = 240, /* about the least that TOS takes to find a call and return from it */
    ACCESS_CYCLES = 2,
    MAX_ARGUMENTS = 8,
};

uint32_t tos_rom(const computer_t *st)
{
    return st->setup.is_ste ? STE_ROM : STF_ROM;
}

bool tos_holds(const computer_t *st, uint32_t address)
{
    return (address & M68K_ADDRESS_MASK) - tos_rom(st) <
           (st->setup.is_ste ? STE_ROM_SIZE : STF_ROM_SIZE);
}

uint32_t tos_routine(const computer_t *st, tos_routine_t routine)
{
    return tos_rom(st) + ROM_ROUTINES + ROUTINE_SPACING * routine;
}

static uint8_t header_byte(const computer_t *st, uint32_t offset)
{
    const uint32_t longs[ROM_START / LONG] = {
        0x602E0000 | (st->setup.is_ste ? 0x162 : 0x104),
        tos_rom(st) + ROM_START,
        tos_rom(st),
        TOS_FREE_RAM,
        tos_rom(st) + ROM_START,
        0,
        st->setup.is_ste ? 0x01011990 : 0x04061989,
        0x00070000 | (st->setup.is_ste ? 0x1421 : 0x1286), /* British and 50 Hz; the date again */
        0,
        KBSHIFT,
        CURRENT_BASEPAGE,
    };
    return (uint8_t)(longs[offset / LONG] >> (24 - 8 * (offset % LONG)));
}

static uint8_t rom_byte(computer_t *st, uint32_t address)
{
    uint32_t offset = address - tos_rom(st);
    uint8_t byte;
    if (offset < ROM_START)
        return header_byte(st, offset);
    if (offset - ROM_KEY_TABLES < KEY_TABLES_SIZE)
        return tos_key_table_byte(offset - ROM_KEY_TABLES);
    if (tos_font_byte(st, offset, &byte))
        return byte;
    if (!st->evidence.rom_address)
        st->evidence.rom_address = address;
    rng_t noise = rng_stream(0, offset);
    return (uint8_t)rng_next(&noise);
}

uint16_t tos_read_rom(computer_t *st, uint32_t address, int size)
{
    uint8_t first = rom_byte(st, address);
    return size == BYTE ? first : (uint16_t)(first << 8 | rom_byte(st, address + 1));
}

/* A routine cannot be interrupted, so it must not take long. The next call waits instead. */
static void defer_time(computer_t *st, uint32_t address, int64_t start)
{
    if ((address & M68K_ADDRESS_MASK) >= ST_MAX_RAM)
        return;
    st->cpu.cycle = start;
    st->tos.busy_until = MAX(st->tos.busy_until, start) + ACCESS_CYCLES;
}

uint32_t tos_peek(computer_t *st, uint32_t address, int size)
{
    int64_t cycle = st->cpu.cycle;
    uint32_t value = m68k_read(&st->cpu, address, size);
    defer_time(st, address, cycle);
    return value;
}

void tos_poke(computer_t *st, uint32_t address, int size, uint32_t value)
{
    int64_t cycle = st->cpu.cycle;
    m68k_write(&st->cpu, address, size, value);
    defer_time(st, address, cycle);
}

void tos_call(computer_t *st, uint32_t target, tos_routine_t then)
{
    m68k_call(&st->cpu, target, tos_routine(st, then));
}

int64_t tos_wait(computer_t *st)
{
    st->waiting = true;
    return TOS_NO_RETURN;
}

int64_t tos_give_zero(computer_t *st, const int32_t *arguments)
{
    (void)st, (void)arguments;
    return 0;
}

int64_t tos_give_true(computer_t *st, const int32_t *arguments)
{
    (void)st, (void)arguments;
    return -1;
}

void tos_note_call(computer_t *st)
{
    uint32_t back = tos_peek(st, st->cpu.reg.r[M68K_SP] + WORD, LONG) & M68K_ADDRESS_MASK;
    st->tos.call_pc = back - (st->cpu.fault.vector == M68K_LINE_A ? 0 : WORD);
    st->tos.call_caller = m68k_return_address(&st->cpu, 1);
}

void tos_dispatch(computer_t *st, const char *layer, const tos_call_t *calls, uint32_t count,
                  int32_t absent)
{
    m68k_t *cpu = &st->cpu;
    tos_note_call(st);
    uint32_t frame = cpu->reg.r[M68K_SP];
    uint32_t at =
        tos_peek(st, frame, WORD) & M68K_SUPERVISOR ? frame + WORD + LONG : cpu->reg.other_sp;
    uint32_t number = tos_peek(st, at, WORD);
    const tos_call_t *call = number < count && calls[number].name ? &calls[number] : NULL;
    if (call && !call->function) {
        computer_lacks(st, "the %s call %s (%u)", layer, call->name, number);
        return;
    }
    int32_t arguments[MAX_ARGUMENTS] = {0};
    at += WORD;
    for (int i = 0; call && call->arguments[i]; i++) {
        bool is_long = call->arguments[i] == 'l';
        arguments[i] = is_long ? (int32_t)tos_peek(st, at, LONG) : (int16_t)tos_peek(st, at, WORD);
        at += is_long ? LONG : WORD;
    }
    cpu->cycle += CALL_CYCLES;
    int64_t result = call ? call->function(st, arguments) : absent ? absent : (int32_t)number;
    if (result == TOS_NO_RETURN)
        return;
    cpu->reg.r[0] = (uint32_t)result;
    m68k_rte(cpu);
}

void tos_crash(computer_t *st, int outcome_kind, unsigned vector)
{
    if (st->outcome.kind != ST_RUNNING)
        return;
    const m68k_t *cpu = &st->cpu;
    computer_stop(st, (st_outcome_kind_t)outcome_kind, (int)vector);
    st->outcome.address = cpu->fault.address & M68K_ADDRESS_MASK;
    if (!tos_holds(st, cpu->fault.instruction))
        st->outcome.site = (st_site_t){cpu->fault.instruction & M68K_ADDRESS_MASK,
                                       m68k_return_address(cpu, outcome_kind == ST_CRASHED)};
}

static void return_from_subroutine(computer_t *st)
{
    m68k_rts(&st->cpu);
}

static void return_from_exception(computer_t *st)
{
    m68k_rte(&st->cpu);
}

/* TOS versions differ over an interrupt that nobody has claimed, so that is no sure crash. */
static void meet_unhandled(computer_t *st, unsigned vector)
{
    if (vector >= FIRST_MFP_VECTOR)
        computer_lacks(st, "a handler in TOS for the MFP's interrupt at $%X", LONG * vector);
    else
        tos_crash(st, ST_CRASHED, vector);
}

static bool is_call(uint32_t offset)
{
    return offset >= ROM_ROUTINES + ROUTINE_SPACING * ROUTINE_GEMDOS &&
           offset <= ROM_ROUTINES + ROUTINE_SPACING * ROUTINE_GEM;
}

bool tos_run(void *context)
{
    static void (*const routines[ROUTINE_COUNT])(computer_t *) = {
        [ROUTINE_BOOT] = tos_boot,
        [ROUTINE_NEXT_PROGRAM] = tos_next_program,
        [ROUTINE_RTS] = return_from_subroutine,
        [ROUTINE_RTE] = return_from_exception,
        [ROUTINE_HBL] = tos_hbl,
        [ROUTINE_VBL] = tos_vbl,
        [ROUTINE_VBL_QUEUE] = tos_vbl_queue,
        [ROUTINE_TIMER_C] = tos_timer_c,
        [ROUTINE_TIMER_C_END] = tos_timer_c_end,
        [ROUTINE_ACIA] = tos_acia,
        [ROUTINE_ACIA_KEYBOARD] = tos_acia_keyboard,
        [ROUTINE_ACIA_END] = tos_acia_end,
        [ROUTINE_IKBD_BYTE] = tos_ikbd_byte,
        [ROUTINE_PACKET_END] = tos_packet_end,
        [ROUTINE_MOUSE] = tos_mouse,
        [ROUTINE_GEMDOS] = tos_gemdos,
        [ROUTINE_BIOS] = tos_bios,
        [ROUTINE_XBIOS] = tos_xbios,
        [ROUTINE_GEM] = tos_gem,
        [ROUTINE_LINE_A] = tos_line_a,
        [ROUTINE_VSYNC] = tos_vsync,
        [ROUTINE_SUPEXEC_END] = tos_supexec_end,
        [ROUTINE_TERMINATE] = tos_terminate,
    };
    computer_t *st = context;
    uint32_t address = st->cpu.instruction & M68K_ADDRESS_MASK;
    if (!tos_holds(st, address))
        return false;
    st->has_effects = true;
    st->cpu.deadline = 0;
    st->cpu.bus.edges = NULL; /* where TOS goes is no branch of the program's */
    uint32_t offset = address - tos_rom(st);
    bool is_entry = offset % ROUTINE_SPACING == 0;
    if (offset == 0 || offset == ROM_START)
        computer_stop(st, ST_RESET, 0);
    else if (is_call(offset) && st->cpu.cycle < st->tos.busy_until)
        st->cpu.cycle += CALL_CYCLES;
    else if (is_entry && offset - ROM_ROUTINES < ROUTINE_SPACING * ROUTINE_COUNT)
        routines[(offset - ROM_ROUTINES) / ROUTINE_SPACING](st);
    else if (is_entry && offset - ROM_UNHANDLED < ROUTINE_SPACING * 256)
        meet_unhandled(st, (offset - ROM_UNHANDLED) / ROUTINE_SPACING);
    else
        computer_lacks(st, "the code at $%06X in a real TOS", address);
    st->cpu.bus.edges = st->hooks.edges;
    return true;
}
