/* The console's I/O ports, and the pace of the VDP behind them. */
#include "models/common/util.h"
#include "models/sega/console_bus.h"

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

/* Port $3F: the low four bits make pins inputs, and the high four are their levels as outputs. */
enum { PIN_A_TR = 1, PIN_A_TH = 2, PIN_B_TR = 4, PIN_B_TH = 8, PIN_CONTROL_PORT = 0x3F };
/* Ports $DC and $DD as one word. */
enum { PADS_BUTTONS = 0x0FFF, PADS_FIXED_BIT = 0x2000 };
enum { TALL_HEIGHT = 224 };

static int cycle_in_line(const console_bus_t *bus)
{
    return bus->core.cpu.cycle - bus->console->line_start;
}

static __attribute__((noinline)) void start_due_lines(console_bus_t *bus)
{
    console_t *console = bus->console;
    int due = cycle_in_line(bus) / VDP_CYCLES_PER_LINE;
    vdp_start_lines(&console->vdp, bus->picture, due);
    console->line_start += due * VDP_CYCLES_PER_LINE;
    z80_set_irq(&bus->core, vdp_irq(&console->vdp));
}

void bus_catch_up(console_bus_t *bus)
{
    if (cycle_in_line(bus) >= VDP_CYCLES_PER_LINE)
        start_due_lines(bus);
}

int32_t bus_quiet_until(const console_bus_t *bus)
{
    static const int HEIGHTS[] = {VDP_HEIGHT, TALL_HEIGHT, VDP_MAX_HEIGHT};
    const vdp_t *vdp = &bus->console->vdp;
    int line = vdp->line == vdp_lines_per_frame(vdp) - 1 ? -1 : vdp->line;
    int lines = VDP_LINES_PAL;
    /* The counter only ever falls by one or is reloaded. */
    if (vdp->regs[REG_MODE0] & MODE0_LINE_IRQ)
        lines = 1 + MIN(vdp->line_counter, vdp->regs[REG_LINE_COUNTER]);
    for (size_t i = 0; i < COUNT_OF(HEIGHTS); i++)
        if (line <= HEIGHTS[i])
            lines = MIN(lines, HEIGHTS[i] + 1 - line);
    return bus->console->line_start + lines * VDP_CYCLES_PER_LINE;
}

static bool quirk(console_bus_t *bus, quirk_t which)
{
    return has_quirk(&bus->console->vdp.quirks, which);
}

static uint8_t last_fetched(const console_bus_t *bus)
{
    return console_peek(bus->console, (uint16_t)(bus->core.cpu.pc - 1));
}

static uint8_t read_undriven(console_bus_t *bus)
{
    uint8_t last = last_fetched(bus);
    return last != UNDRIVEN && quirk(bus, QUIRK_OPEN_BUS) ? last : UNDRIVEN;
}

/* Nobody can predict this byte on the machine that has the switch; R stands in for the noise. */
uint8_t bus_acknowledge(z80_core_t *core)
{
    return quirk(bus_of(core), QUIRK_INTERRUPT_BUS_BYTE) ? z80_r(&core->cpu) : UNDRIVEN;
}

/* An input pin with nothing on it is high. */
static unsigned high_pins(uint8_t pin_control)
{
    return (pin_control | pin_control >> 4) & 15U;
}

static unsigned pad_lines(const console_t *console)
{
    static const unsigned LINE_OF_PIN[4] = {BUTTON_2, 0x4000, BUTTON_2 << SECOND_PAD_SHIFT, 0x8000};
    unsigned lines = ~(console->buttons & PADS_BUTTONS);
    for (int pin = 0; pin < 4; pin++)
        if (!(console->pin_control >> pin & 1))
            lines = console->pin_control >> (pin + 4) & 1 ? lines | LINE_OF_PIN[pin]
                                                          : lines & ~LINE_OF_PIN[pin];
    return lines;
}

static uint8_t read_pads(console_bus_t *bus, uint8_t port)
{
    bus->console->pads_read = true;
    if (bus->console->memory_control & PADS_OFF && quirk(bus, QUIRK_MEMORY_CONTROL))
        return read_undriven(bus);
    unsigned lines = pad_lines(bus->console);
    if (port & 1)
        lines = (quirk(bus, QUIRK_PAD_PORT_BIT5) ? lines & ~(unsigned)PADS_FIXED_BIT : lines) >> 8;
    bool is_mirror = (port & 0xFE) != 0xC0 && (port & 0xFE) != 0xDC;
    if (is_mirror && (uint8_t)lines != UNDRIVEN && !quirk(bus, QUIRK_PAD_PORT_MIRRORS))
        return UNDRIVEN;
    return (uint8_t)lines;
}

static uint8_t read_status(console_bus_t *bus)
{
    vdp_t *vdp = &bus->console->vdp;
    uint8_t status = vdp_read_status(vdp, cycle_in_line(bus));
    z80_set_irq(&bus->core, vdp_irq(vdp));
    bus->console->flags_read |= status & (STATUS_COLLISION | STATUS_OVERFLOW);
    return status;
}

static uint8_t read_vdp(console_bus_t *bus, uint8_t port)
{
    vdp_t *vdp = &bus->console->vdp;
    bus->core.disturbed = true;
    bus_catch_up(bus);
    switch (port & PORT_LINES) {
    case PORT_V_COUNTER:
        return vdp_v_counter(vdp);
    case PORT_H_COUNTER:
        return vdp->h_counter;
    case PORT_VDP_DATA:
        return vdp_read_data(vdp);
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
        quirk(bus, QUIRK_MEMORY_CONTROL);
    if (changed & (CARTRIDGE_OFF | RAM_OFF))
        bus_map_all(bus);
}

static void write_pin_control(console_bus_t *bus, uint8_t port, uint8_t value)
{
    console_t *console = bus->console;
    if (value == console->pin_control ||
        (port != PIN_CONTROL_PORT && !quirk(bus, QUIRK_PIN_CONTROL_MIRRORS)))
        return;
    if (high_pins(value) & ~high_pins(console->pin_control) & (PIN_A_TH | PIN_B_TH))
        vdp_latch_h_counter(&console->vdp, cycle_in_line(bus));
    console->pin_control = value;
}

static void write_control(console_bus_t *bus, uint8_t value)
{
    vdp_t *vdp = &bus->console->vdp;
    bool may_set_register = vdp->second_byte_next && value >> 6 == CODE_REGISTER;
    vdp_write_control(vdp, value);
    if (may_set_register) {
        z80_set_irq(&bus->core, vdp_irq(vdp));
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
        vdp_write_data(&console->vdp, value, cycle_in_line(bus));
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
}
