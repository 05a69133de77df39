/* Joins the watch to the Z80, and looks out for a program that runs what is no code. */
#include "models/sega/watch_internal.h"

#include <string.h>

/* So many like bytes in a row are no code. A row of NOPs in ROM may be a delay. */
enum { RESTARTS_IN_A_ROW = 4, NOPS_IN_RAM = 32, NOPS_IN_ROM = 256 };
enum { OP_NOP = 0x00, OP_RST_38 = 0xFF, RST_38_ADDRESS = 0x38 };

static void note_hazard(console_bus_t *bus, hazard_t hazard)
{
    const console_t *console = bus->console;
    hazards_t *list = bus->probe.hazards;
    if (!list || list->count == MOST_HAZARDS)
        return;
    for (const hazard_t *it = list->entries; it < list->entries + list->count; it++)
        if (it->quirk == hazard.quirk && it->site.offset == hazard.site.offset &&
            (!list->by_instruction || it->instruction.address == bus->core.instruction) &&
            (!list->by_address || it->address == hazard.address))
            return;
    hazard.instruction = console_locate(console, bus->core.instruction);
    hazard.frame = console->frame;
    hazard.line = (uint16_t)((console->vdp.line + bus_cycle_in_line(bus) / VDP_CYCLES_PER_LINE) %
                             vdp_lines_per_frame(&console->vdp));
    hazard.lowest = (uint16_t)console->watch.stack.lowest;
    list->entries[list->count++] = hazard;
}

bool watch_meets_hazard(console_bus_t *bus, hazard_t hazard)
{
    const console_t *console = bus->console;
    const uint32_t only = console->watch.only_site;
    note_hazard(bus, hazard);
    const bool is_elsewhere =
        only >> WATCH_SITE_BITS == hazard.quirk && only != watch_site(hazard.quirk, hazard.site) &&
        (hazard.quirk != QUIRK_UNSET_LOCAL ||
         only != watch_site(hazard.quirk, console_locate(console, bus->core.instruction)));
    return is_elsewhere || bus_has(bus, hazard.quirk);
}

/* Memory that was never written belongs to no row, so that the answer does not depend on it. */
static bool starts_row(const console_t *console, uint16_t address, uint8_t byte, int length)
{
    for (int i = 0; i < length; i++, address++)
        if (console_peek(console, address) != byte ||
            console_is_unwritten(console, console_locate(console, address)))
            return false;
    return true;
}

static __attribute__((noinline)) void look_for_padding(console_bus_t *bus, uint16_t address)
{
    const uint8_t *page = bus->core.readable[address / Z80_PAGE_SIZE];
    const uint8_t byte = page ? page[address % Z80_PAGE_SIZE] : console_peek(bus->console, address);
    if ((byte == OP_NOP || byte == OP_RST_38) &&
        console_locate(bus->console, address).region == REGION_ROM &&
        starts_row(bus->console, address, byte, byte ? RESTARTS_IN_A_ROW : NOPS_IN_ROM))
        bus_raise_sign(bus, SIGN_RAN_PADDING);
}

/* Nearly every jump is settled by the first few bytes that it leads to. */
void watch_for_padding(console_bus_t *bus, uint16_t address)
{
    const uint8_t *page = bus->core.code[address / Z80_PAGE_SIZE];
    const unsigned offset = address % Z80_PAGE_SIZE;
    uint32_t first = 0;
    if (page && offset + sizeof first <= Z80_PAGE_SIZE)
        memcpy(&first, page + offset, sizeof first);
    if (first == 0 || first == UINT32_MAX)
        look_for_padding(bus, address);
}

void watch_fetch_from_ram(console_bus_t *bus, uint16_t address)
{
    const console_t *console = bus->console;
    const uint8_t byte = console->cells[address % CONSOLE_RAM_SIZE];
    if (address == bus->core.instruction &&
        (stack_has_pushed(console, address) ||
         ((byte == OP_NOP || byte == OP_RST_38) &&
          starts_row(console, address, byte, byte ? RESTARTS_IN_A_ROW : NOPS_IN_RAM))))
        bus_raise_sign(bus, SIGN_RAN_DATA);
}

static void push(z80_core_t *core, uint16_t value, z80_stack_use_t use)
{
    console_bus_t *bus = bus_of(core);
    bus_trace(bus, ACCESS_WRITE, (uint16_t)(core->cpu.sp + 1), (uint8_t)(value >> 8));
    bus_trace(bus, ACCESS_WRITE, core->cpu.sp, (uint8_t)value);
    stack_push(bus, value, use);
    if (use >= Z80_STACK_IRQ)
        interrupts_enter(bus, use == Z80_STACK_NMI);
}

static uint16_t pop(z80_core_t *core, uint16_t address, z80_stack_use_t use)
{
    console_bus_t *bus = bus_of(core);
    const uint16_t value = stack_pop(bus, address, use);
    bus_trace(bus, ACCESS_READ, address, (uint8_t)value);
    bus_trace(bus, ACCESS_READ, (uint16_t)(address + 1), (uint8_t)(value >> 8));
    if (bus->console->watch.level > 0 && use != Z80_STACK_EXCHANGE)
        interrupts_leave(bus, use == Z80_STACK_RETURN);
    return value;
}

static void moved_sp(z80_core_t *core, uint16_t from, z80_sp_move_t move)
{
    stack_move(bus_of(core), from, move);
    interrupts_leave(bus_of(core), false);
}

static void jumped(z80_core_t *core)
{
    watch_for_padding(bus_of(core), core->cpu.pc);
    if (core->cpu.pc == RST_38_ADDRESS)
        watch_for_padding(bus_of(core), core->instruction);
}

const z80_watcher_t console_watcher = {push, pop, moved_sp, jumped};
