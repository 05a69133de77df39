/* The memory map, for the accesses that do not go straight to a fast page. */
#include "models/atari/computer_bus.h"

#include <string.h>

enum {
    READ_ONLY_RAM = 8, /* these bytes show the start of the ROM */
    CARTRIDGE = 0xFA0000,
    CARTRIDGE_END = 0xFC0000,
    IO = 0xFF8000,
    HINT_CODE_SPAN = 32, /* bytes from a read to the write that was worked out from it */
};

static st_access_t describe(const computer_t *st, uint32_t address, int size, uint16_t value,
                            st_agent_t agent)
{
    bool by_tos = agent == ST_BY_CPU && tos_holds(st, st->cpu.instruction);
    return (st_access_t){.address = address,
                         .value = value,
                         .size = (uint8_t)size,
                         .agent = by_tos ? ST_BY_TOS : agent,
                         .site = agent == ST_BY_BLITTER ? st->blit_site : computer_site(st)};
}

static uint16_t peek(const computer_t *st, uint32_t address, int size)
{
    const uint8_t *bytes = st->memory.ram + address;
    return size == 1 ? bytes[0] : (uint16_t)(bytes[0] << 8 | bytes[1]);
}

uint16_t computer_read_ram(computer_t *st, uint32_t address, int size, st_agent_t agent)
{
    if (address >= st->memory.size)
        return size == 1 ? (uint8_t)st->cpu.reg.irc : st->cpu.reg.irc; /* the bus's last word */
    uint16_t value = peek(st, address, size);
    bool is_junk = st->hooks.unwritten && (st_memory_is_unwritten(&st->memory, address) ||
                                           st_memory_is_unwritten(&st->memory, address + size - 1));
    bool is_watched = st_range_overlaps(st->hooks.reads, address, size);
    if (is_junk || is_watched) {
        st_access_t access = describe(st, address, size, value, agent);
        if (is_junk)
            st->hooks.unwritten(st->hooks.context, &access);
        if (is_watched)
            st->hooks.read(st->hooks.context, &access);
    }
    return value;
}

void computer_write_ram(computer_t *st, uint32_t address, int size, uint16_t value,
                        st_agent_t agent)
{
    if (address >= st->memory.size || address < READ_ONLY_RAM)
        return;
    if (st_range_overlaps(st->hooks.writes, address, size)) {
        st_access_t access = describe(st, address, size, value, agent);
        st->hooks.write(st->hooks.context, &access);
    }
    if (size == 2)
        st->has_effects |= st_memory_write(&st->memory, address++, (uint8_t)(value >> 8));
    st->has_effects |= st_memory_write(&st->memory, address, (uint8_t)value);
}

void computer_fetch_line(computer_t *st, st_line_t *line)
{
    uint32_t start = MIN(line->shifter.address, st->memory.size);
    uint32_t size = MIN(st->memory.size - start, st->video.fetch_size);
    if (start + ST_LINE_BYTES <= st->memory.size) {
        memcpy(line->bytes, st->memory.ram + start, ST_LINE_BYTES);
    } else {
        memset(line->bytes, 0, ST_LINE_BYTES);
        memcpy(line->bytes, st->memory.ram + start, size);
    }
    const uint8_t *pages = st->memory.pages;
    if (!st->hooks.unwritten ||
        pages[start / M68K_PAGE_SIZE] & pages[(start + size) / M68K_PAGE_SIZE] & ST_PAGE_FAST_READ)
        return;
    for (uint32_t address = start; address < start + size; address++)
        if (st_memory_is_unwritten(&st->memory, address)) {
            st_access_t access = describe(st, address, 1, peek(st, address, 1), ST_BY_SHIFTER);
            st->hooks.unwritten(st->hooks.context, &access);
            return;
        }
}

static void follow_hints(computer_t *st, uint32_t address, int size, bool writes)
{
    const uint32_t pc = st->cpu.instruction;
    for (st_hint_t *hint = st->hints; hint < st->hints + st->hint_count; hint++) {
        if (hint->is_released || hint->programs != st->tos.programs_started ||
            !st_range_overlaps(hint->range, address, (uint32_t)size) || tos_holds(st, pc))
            continue;
        if (writes) {
            hint->is_released = !hint->is_held && pc - hint->reader <= HINT_CODE_SPAN;
            continue;
        }
        hint->reader = pc;
        for (uint32_t at = hint->range.start; at < hint->range.end; at++)
            st->has_effects |= st_memory_write(
                &st->memory, at, (uint8_t)(hint->value >> 8 * (hint->range.end - 1 - at)));
    }
}

static _Noreturn void refuse(computer_t *st, uint32_t address, unsigned access)
{
    st->has_effects = true;
    st->evidence.bus_error = address;
    m68k_bus_error(&st->cpu, address, access);
}

static uint16_t cpu_read(void *context, uint32_t address, unsigned access)
{
    computer_t *st = context;
    int size = access & M68K_ACCESS_BYTE ? 1 : 2;
    uint16_t value;
    if (!st->cpu.reg.supervisor && (address < ST_PROTECTED_RAM || address >= IO))
        refuse(st, address, access);
    if (address < st->memory.size && access & (M68K_ACCESS_DISCARDED | M68K_ACCESS_FETCH))
        return peek(st, address, size);
    if (address < ST_MAX_RAM) {
        follow_hints(st, address, size, false);
        return computer_read_ram(st, address, size, ST_BY_CPU);
    }
    if (tos_holds(st, address))
        return access & M68K_ACCESS_FETCH ? M68K_ILLEGAL_OPCODE : tos_read_rom(st, address, size);
    if (address >= CARTRIDGE && address < CARTRIDGE_END)
        return size == 1 ? 0xFF : 0xFFFF;
    if (address < IO || !computer_read_io(st, address, size, &value))
        refuse(st, address, access);
    return value;
}

static void cpu_write(void *context, uint32_t address, uint16_t value, unsigned access)
{
    computer_t *st = context;
    int size = access & M68K_ACCESS_BYTE ? 1 : 2;
    if (!st->cpu.reg.supervisor && (address < ST_PROTECTED_RAM || address >= IO))
        refuse(st, address, access);
    follow_hints(st, address, size, true);
    if (address >= READ_ONLY_RAM && address < ST_MAX_RAM)
        computer_write_ram(st, address, size, value, ST_BY_CPU);
    else if (address < IO || !computer_write_io(st, address, size, value))
        refuse(st, address, access);
}

static void reset_devices(void *context)
{
    computer_t *st = context;
    computer_catch_up(st);
    uint8_t pins = st->mfp.pins;
    mfp_reset(&st->mfp);
    st->mfp.pins = pins;
    st_sound_write(&st->sound, &st->mfp, ST_SOUND_CONTROL, 0, st->cpu.cycle);
    st->ym = (ym_t){0};
    st->has_effects = true;
}

static void tell_comparison(void *context, uint32_t a, uint32_t b, int size)
{
    const st_hooks_t *hooks = &((computer_t *)context)->hooks;
    hooks->compare(hooks->context, a, b, size);
}

m68k_bus_t computer_cpu_bus(computer_t *st)
{
    return (m68k_bus_t){.ram = st->memory.ram,
                        .pages = st->memory.pages,
                        .ram_size = st->memory.size,
                        .fast_read = ST_PAGE_FAST_READ,
                        .fast_write = ST_PAGE_FAST_WRITE,
                        .context = st,
                        .read = cpu_read,
                        .write = cpu_write,
                        .illegal = tos_run,
                        .reset = reset_devices,
                        .compare = st->hooks.compare ? tell_comparison : NULL,
                        .edges = st->hooks.edges};
}

/* The blitter takes no bus errors, and cannot reach its own registers. */
static bool blitter_reaches(uint32_t address)
{
    return address >= IO && (address < TWINBEAM_BLIT_HALFTONE || address >= BLITTER_END);
}

static uint16_t blitter_read(void *context, uint32_t address)
{
    uint16_t value = 0;
    if (address < ST_MAX_RAM)
        return computer_read_ram(context, address, 2, ST_BY_BLITTER);
    if (tos_holds(context, address))
        return tos_read_rom(context, address, 2);
    return blitter_reaches(address) && computer_read_io(context, address, 2, &value) ? value : 0;
}

static void blitter_write(void *context, uint32_t address, uint16_t value)
{
    if (blitter_reaches(address))
        computer_write_io(context, address, 2, value);
    else
        computer_write_ram(context, address, 2, value, ST_BY_BLITTER);
}

blitter_memory_t computer_blitter_bus(computer_t *st)
{
    return (blitter_memory_t){.ram = st->memory.ram,
                              .pages = st->memory.pages,
                              .read = blitter_read,
                              .write = blitter_write,
                              .context = st};
}
