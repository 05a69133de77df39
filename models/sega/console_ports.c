/* The console's I/O ports, and the pace of the VDP behind them. */
#include "models/common/util.h"
#include "models/sega/watch_internal.h"

/* Only these three address lines are decoded. */
enum {
    PORT_LINES = 0xC1,
    PORT_MEMORY_CONTROL = 0x00,
    PORT_PIN_CONTROL = 0x01,
    PORT_V_COUNTER = 0x40,
    PORT_H_COUNTER = 0x41,
    PORT_VDP_DATA = 0x80,
    PORT_VDP_CONTROL = 0x81,
    PORT_PADS = 0xC0,
    PORT_MORE_PADS = 0xC1,
};

enum { PIN_CONTROL_PORT = 0x3F, TALL_HEIGHT = 224 };

static __attribute__((noinline)) void start_lines(console_bus_t *bus, int count)
{
    vdp_start_lines(&bus->console->vdp, bus->picture, count);
    bus->console->line_start += count * VDP_CYCLES_PER_LINE;
    bus_update_irq(bus);
}

void bus_catch_up(console_bus_t *bus)
{
    if (bus_cycle_in_line(bus) >= VDP_CYCLES_PER_LINE)
        start_lines(bus, bus_cycle_in_line(bus) / VDP_CYCLES_PER_LINE);
}

int32_t bus_quiet_until(const console_bus_t *bus)
{
    static const int HEIGHTS[] = {VDP_HEIGHT, TALL_HEIGHT, VDP_MAX_HEIGHT};
    const vdp_t *vdp = &bus->console->vdp;
    if (vdp->line_counted && bus_cycle_in_line(bus) <= 0)
        return bus->console->line_start + 1;
    int line = vdp->line == vdp_lines_per_frame(vdp) - 1 ? -1 : vdp->line;
    int lines = VDP_LINES_PAL;
    /* The counter only ever falls by one or is reloaded. */
    if (vdp->regs[REG_MODE0] & MODE0_LINE_IRQ)
        lines = 1 + MIN(vdp->line_counter, vdp->regs[REG_LINE_COUNTER]);
    /* Below the picture it is reloaded on every line, and counts again from line 0. */
    if (line > VDP_HEIGHT && vdp_keeps_usual_height(vdp))
        return bus->console->line_start + (vdp_lines_per_frame(vdp) - line) * VDP_CYCLES_PER_LINE;
    for (size_t i = 0; i < COUNT_OF(HEIGHTS); i++)
        if (line <= HEIGHTS[i])
            lines = MIN(lines, HEIGHTS[i] + 1 - line);
    return bus->console->line_start + lines * VDP_CYCLES_PER_LINE;
}

static uint8_t last_fetched(const console_bus_t *bus)
{
    return console_peek(bus->console, (uint16_t)(bus->core.cpu.pc - 1));
}

static uint8_t read_undriven(console_bus_t *bus)
{
    uint8_t last = last_fetched(bus);
    return last != UNDRIVEN && bus_has(bus, QUIRK_OPEN_BUS) ? last : UNDRIVEN;
}

/* Nobody can predict this byte on the machine that has the switch; R stands in for the noise. */
uint8_t bus_acknowledge(z80_core_t *core)
{
    console_bus_t *bus = bus_of(core);
    if (bus->console->vdp.regs[REG_MODE1] & MODE1_MODE5) {
        bus_catch_up(bus);
        vdp_acknowledge(&bus->console->vdp);
        bus_update_irq(bus);
    }
    bool is_noise = core->cpu.interrupt_mode != 1 && bus_has(bus, QUIRK_INTERRUPT_BUS_BYTE);
    return is_noise ? z80_r(&core->cpu) : UNDRIVEN;
}

static uint8_t read_pads(console_bus_t *bus, uint8_t port)
{
    bus->console->pads_read = true;
    if (bus->console->memory_control & PADS_OFF && bus_has(bus, QUIRK_MEMORY_CONTROL))
        return read_undriven(bus);
    return pads_read(bus, port);
}

static void report_use(console_bus_t *bus, port_use_kind_t use, uint8_t value)
{
    const console_watch_t *watch = &bus->console->watch;
    if (watch->level > 0 || watch->levels[0].spoilt)
        interrupts_use_port(bus, use, value);
    if (use == USE_CONTROL && watch->on && bus->console->vdp.second_byte_next)
        calls_note_command(bus);
}

static uint8_t read_status(console_bus_t *bus)
{
    report_use(bus, USE_STATUS, 0);
    int cycle = bus_cycle_in_line(bus);
    if (cycle == VDP_CYCLES_PER_LINE - 1 && bus_has(bus, QUIRK_COUNTER_TIMING)) {
        start_lines(bus, 1);
        cycle = 0;
    }
    uint8_t status = vdp_read_status(&bus->console->vdp, cycle);
    bus_update_irq(bus);
    bus->console->flags_read |= status & (STATUS_COLLISION | STATUS_OVERFLOW);
    return status;
}

static __attribute__((noinline)) void note_fast_access(console_bus_t *bus, access_kind_t kind,
                                                       uint8_t port)
{
    console_t *console = bus->console;
    uint8_t spacing = console->vdp.too_fast;
    console->vdp.too_fast = 0;
    fast_accesses_t *list = bus->probe.fast_accesses;
    if (!list)
        return;
    console_place_t place = console_locate(console, bus->core.instruction);
    fast_access_t *entry = list->entries, *end = entry + list->count;
    while (entry < end &&
           (entry->instruction.region != place.region || entry->instruction.offset != place.offset))
        entry++;
    if (entry == list->entries + MOST_FAST_ACCESSES)
        return;
    if (entry == end) {
        *entry = (fast_access_t){.instruction = place,
                                 .frame = console->frame,
                                 .line = console->vdp.line,
                                 .kind = (uint8_t)kind,
                                 .port = port,
                                 .spacing = spacing};
        list->count++;
    }
    entry->spacing = MIN(entry->spacing, spacing);
    entry->times++;
}

static uint8_t read_data(console_bus_t *bus, uint8_t port)
{
    report_use(bus, USE_DATA_READ, 0);
    uint8_t value = vdp_read_data(&bus->console->vdp, bus_cycle_in_line(bus));
    if (bus->console->vdp.too_fast)
        note_fast_access(bus, ACCESS_IN, port);
    return value;
}

static uint8_t read_vdp(console_bus_t *bus, uint8_t port)
{
    vdp_t *vdp = &bus->console->vdp;
    bus->core.disturbed = true;
    bus_catch_up(bus);
    switch (port & PORT_LINES) {
    case PORT_V_COUNTER:
        bus_skip_polling(bus);
        return vdp_v_counter(vdp);
    case PORT_H_COUNTER:
        return vdp->h_counter;
    case PORT_VDP_DATA:
        return read_data(bus, port);
    default:
        return read_status(bus);
    }
}

uint8_t bus_in(z80_core_t *core, uint16_t port)
{
    console_bus_t *bus = bus_of(core);
    if ((port & PORT_LINES) >= PORT_PADS)
        return read_pads(bus, (uint8_t)port);
    if ((port & PORT_LINES) >= PORT_V_COUNTER)
        return read_vdp(bus, (uint8_t)port);
    bus->console->read_port_0 |= (uint8_t)port == 0;
    return read_undriven(bus);
}

static void write_memory_control(console_bus_t *bus, uint8_t value)
{
    uint8_t changed = bus->console->memory_control ^ value;
    bus->console->memory_control = value;
    if (value & CARTRIDGE_OFF)
        bus_has(bus, QUIRK_MEMORY_CONTROL);
    if (changed & (CARTRIDGE_OFF | RAM_OFF))
        bus_map_all(bus);
}

static void write_pin_control(console_bus_t *bus, uint8_t port, uint8_t value)
{
    console_t *console = bus->console;
    if (value == console->pin_control ||
        (port != PIN_CONTROL_PORT && !bus_has(bus, QUIRK_PIN_CONTROL_MIRRORS)))
        return;
    if (pads_set_pins(console, value, bus->core.cpu.cycle))
        vdp_latch_h_counter(&console->vdp, bus_cycle_in_line(bus));
}

static void write_control(console_bus_t *bus, uint8_t value)
{
    vdp_t *vdp = &bus->console->vdp;
    report_use(bus, USE_CONTROL, value);
    bool may_set_register = vdp->second_byte_next && value >> 6 == CODE_REGISTER;
    vdp_write_control(vdp, value, bus_cycle_in_line(bus));
    if (may_set_register) {
        bus_update_irq(bus);
        z80_end_run_by(&bus->core, bus_quiet_until(bus));
    }
}

/* One step of FNV-1a. The 1 keeps a run of zeros from vanishing. */
static uint64_t digest(uint64_t earlier, unsigned value)
{
    return (earlier ^ (value + 1)) * 0x100000001B3U;
}

void bus_out(z80_core_t *core, uint16_t port, uint8_t value)
{
    console_bus_t *bus = bus_of(core);
    console_t *console = bus->console;
    core->disturbed = true;
    bus_catch_up(bus);
    switch (port & PORT_LINES) {
    case PORT_VDP_DATA:
        console->video_digest = digest(console->video_digest, value);
        report_use(bus, USE_DATA_WRITE, value);
        vdp_write_data(&console->vdp, value, bus_cycle_in_line(bus));
        break;
    case PORT_VDP_CONTROL:
        console->video_digest = digest(console->video_digest, 0x100U | value);
        write_control(bus, value);
        break;
    case PORT_V_COUNTER:
    case PORT_H_COUNTER:
        console->sound_digest = digest(console->sound_digest, value);
        break;
    case PORT_MEMORY_CONTROL:
        write_memory_control(bus, value);
        break;
    case PORT_PIN_CONTROL:
        write_pin_control(bus, (uint8_t)port, value);
        break;
    default:
        break;
    }
    if (console->vdp.too_fast)
        note_fast_access(bus, ACCESS_OUT, (uint8_t)port);
}
