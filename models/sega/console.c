/* Powering the console on, and running it by the frame or by the instruction. */
#include "models/sega/console.h"

#include "models/common/util.h"
#include "models/sega/watch_internal.h"

#include <string.h>

enum { BIOS_SP = 0xDFF0, CONVERTER_HL = 0xE001, PINS_ALL_INPUTS = 0xFF };

static const uint8_t BIOS_REGISTERS[VDP_REGISTERS] = {0x36, 0xA0, 0xFF, 0xFF, 0xFF, 0xFF,
                                                      0xFB, 0x00, 0x00, 0x00, 0xFF};
const uint8_t console_clean_registers[VDP_REGISTERS] = {[REG_LINE_COUNTER] = 0xFF};

/* Its last instruction is an RST 0 at address 5, with SP at $E001. */
static void push_converter_return(uint8_t *ram)
{
    ram[0] = 0x00;
    ram[CONSOLE_RAM_SIZE - 1] = 0x06;
}

void console_set_converter_bytes(console_contents_t *contents)
{
    push_converter_return(contents->ram);
}

void console_clean_contents(console_contents_t *contents)
{
    memset(contents, 0, sizeof *contents);
    memcpy(contents->registers, console_clean_registers, VDP_REGISTERS);
    contents->sp = CONSOLE_CLEAN_SP;
    console_set_converter_bytes(contents);
}

static void fill_memories(console_t *console, const console_contents_t *contents)
{
    vdp_t *vdp = &console->vdp;
    if (has_quirk(&vdp->quirks, QUIRK_RAM))
        console->cells[0] = MEMORY_CONTROL_RUNNING;
    else if (contents)
        memcpy(console->cells, contents->ram, CONSOLE_RAM_SIZE);
    else
        push_converter_return(console->cells);
    if (!has_quirk(&vdp->quirks, QUIRK_VRAM) && contents) {
        memcpy(vdp->vram, contents->vram, VDP_VRAM_SIZE);
        for (int i = 0; i < VDP_CRAM_SIZE; i++)
            vdp->cram[i] = contents->cram[i] & 0x3F;
    }
    if (contents)
        memcpy(console->cells + CONSOLE_CARTRIDGE_CELLS, contents->cartridge_ram,
               CARTRIDGE_RAM_SIZE);
}

static void fill_registers(console_t *console, const console_contents_t *contents)
{
    z80_t *cpu = &console->cpu;
    vdp_t *vdp = &console->vdp;
    cpu->boot_unset = Z80_BOOT_SP | Z80_BOOT_R;
    if (has_quirk(&vdp->quirks, QUIRK_BOOT_REGISTERS)) {
        memcpy(vdp->regs, BIOS_REGISTERS, VDP_REGISTERS);
        cpu->sp = BIOS_SP;
        cpu->interrupt_mode = 1;
    } else {
        memcpy(vdp->regs, contents ? contents->registers : console_clean_registers, VDP_REGISTERS);
        vdp->regs[REG_MODE1] &= (uint8_t)~MODE1_MODE5; /* a Genesis starts in Mode 4 */
        cpu->sp = contents ? contents->sp : CONSOLE_CLEAN_SP;
        z80_set_pair(cpu, Z80_HL, CONVERTER_HL);
    }
    if (!has_quirk(&vdp->quirks, QUIRK_REFRESH_SEED) && contents)
        z80_set_r(cpu, contents->r);
}

void console_power_on(console_t *console, cartridge_t cartridge, quirk_set_t quirks, bool pal,
                      const console_contents_t *contents)
{
    memset(console, 0, sizeof *console);
    vdp_reset(&console->vdp, quirks, pal);
    console->cartridge = cartridge;
    console->mapper = mapper_reset(&cartridge);
    console->memory_control = MEMORY_CONTROL_RUNNING;
    console->pin_control = PINS_ALL_INPUTS;
    fill_memories(console, contents);
    fill_registers(console, contents);
}

void console_change_standard(console_t *console)
{
    vdp_t *vdp = &console->vdp;
    vdp->pal = !vdp->pal;
    vdp->line = (uint16_t)(vdp_lines_per_frame(vdp) - 1);
}

void console_hold_buttons(console_t *console, buttons_t buttons)
{
    if (buttons & ~console->buttons & BUTTON_PAUSE)
        console->cpu.nmi_pending = true;
    console->buttons = buttons;
}

static void note_restart(z80_core_t *core)
{
    bus_raise_sign(bus_of(core), SIGN_RESTART);
}

static void note_branch(z80_core_t *core, uint32_t from, uint32_t to)
{
    const console_probe_t *probe = &bus_of(core)->probe;
    probe->branched(probe->context, from, to);
}

static void connect(console_bus_t *bus, console_t *console, vdp_frame_t *picture,
                    const console_probe_t *probe, console_trace_t *trace)
{
    *bus = (console_bus_t){.console = console, .picture = picture, .trace = trace};
    if (probe)
        bus->probe = *probe;
    z80_core_t *core = &bus->core;
    core->cpu = console->cpu;
    core->irq = vdp_irq_at(&console->vdp, bus_cycle_in_line(bus));
    core->ram = console->cells;
    core->plain_ram = console->written.bits;
    core->ram_mask = CONSOLE_RAM_SIZE - 1;
    core->edges = bus->probe.edges;
    core->edge_mask = bus->probe.edge_mask;
    core->hooks = (z80_hooks_t){
        bus_fetch, bus_read,        bus_write,    bus_in,
        bus_out,   bus_acknowledge, note_restart, bus->probe.branched ? note_branch : NULL};
    core->watcher = console->watch.on ? &console_watcher : NULL;
    if (!trace || core->edges)
        bus_map_all(bus);
}

static int32_t cycles_per_frame(const console_t *console)
{
    return vdp_lines_per_frame(&console->vdp) * VDP_CYCLES_PER_LINE;
}

static void settle(console_bus_t *bus)
{
    const z80_t *cpu = &bus->core.cpu;
    bus_catch_up(bus);
    bus_update_irq(bus);
    if (cpu->halted && !cpu->iff1) {
        bus->core.instruction = (uint16_t)(cpu->pc - 1);
        bus_raise_sign(bus, SIGN_DEAD_HALT);
    }
}

/* Returns whether the frame has ended. */
static bool disconnect(console_bus_t *bus)
{
    console_t *console = bus->console;
    int32_t frame_cycles = cycles_per_frame(console);
    console->cpu = bus->core.cpu;
    if (console->cpu.cycle < frame_cycles)
        return false;
    if (console->watch.on) { /* a plain jump into NOPs is seen nowhere else */
        bus->core.instruction = console->cpu.pc;
        if (!console->cpu.halted)
            watch_for_padding(bus, console->cpu.pc);
    }
    console->cpu.cycle -= frame_cycles;
    console->line_start -= frame_cycles;
    pads_end_frame(console, frame_cycles);
    console->frame++;
    return true;
}

void console_run_frame(console_t *console, vdp_frame_t *picture, const console_probe_t *probe)
{
    console_bus_t bus;
    int32_t end = cycles_per_frame(console);
    connect(&bus, console, picture, probe, NULL);
    while (bus.core.cpu.cycle < end) {
        int32_t quiet_until = bus_quiet_until(&bus);
        z80_run(&bus.core, MIN(quiet_until, end));
        settle(&bus);
    }
    disconnect(&bus);
}

void console_observe_frame(console_t *console, console_observer_t *observe, void *context)
{
    console_bus_t bus;
    z80_core_t *core = &bus.core;
    const int32_t end = cycles_per_frame(console);
    connect(&bus, console, NULL, NULL, NULL);
    while (core->cpu.cycle < end) {
        const uint16_t address = core->cpu.pc;
        z80_step_t kind = Z80_RAN_HALTED;
        if (core->cpu.halted && !core->cpu.nmi_pending && !(core->irq && core->cpu.iff1)) {
            const int32_t quiet_until = bus_quiet_until(&bus);
            z80_run(core, MIN(quiet_until, end));
        } else {
            kind = z80_step(core);
        }
        settle(&bus);
        observe(context, &core->cpu, address, kind);
    }
    disconnect(&bus);
}

void bus_add_to_trace(console_bus_t *bus, access_kind_t kind, uint16_t address, uint8_t value)
{
    const console_t *console = bus->console;
    console_trace_t *trace = bus->trace;
    console_access_t *access = &trace->accesses[trace->access_count++];
    *access = (console_access_t){.kind = (uint8_t)kind, .value = value};
    if (kind == ACCESS_IN || kind == ACCESS_OUT)
        access->place = (console_place_t){.address = address & 0xFF, .region = REGION_NOTHING};
    else
        access->place = console_locate(console, address);
    access->unwritten = kind == ACCESS_READ && console_is_unwritten(console, access->place);
}

static uint8_t traced_fetch(z80_core_t *core, uint16_t address)
{
    console_trace_t *trace = bus_of(core)->trace;
    return trace->bytes[trace->byte_count++] = bus_fetch(core, address);
}

static uint8_t traced_read(z80_core_t *core, uint16_t address)
{
    uint8_t value = bus_read(core, address);
    bus_add_to_trace(bus_of(core), ACCESS_READ, address, value);
    return value;
}

static void traced_write(z80_core_t *core, uint16_t address, uint8_t value)
{
    bus_add_to_trace(bus_of(core), ACCESS_WRITE, address, value);
    bus_write(core, address, value);
}

static uint8_t traced_in(z80_core_t *core, uint16_t port)
{
    uint8_t value = bus_in(core, port);
    bus_add_to_trace(bus_of(core), ACCESS_IN, port, value);
    return value;
}

static void traced_out(z80_core_t *core, uint16_t port, uint8_t value)
{
    bus_add_to_trace(bus_of(core), ACCESS_OUT, port, value);
    bus_out(core, port, value);
}

bool console_step(console_t *console, vdp_frame_t *picture, const console_probe_t *probe,
                  console_trace_t *trace)
{
    console_bus_t bus;
    z80_core_t *core = &bus.core;
    connect(&bus, console, picture, probe, trace);
    core->hooks = (z80_hooks_t){traced_fetch, traced_read,     traced_write, traced_in,
                                traced_out,   bus_acknowledge, note_restart, NULL};
    *trace = (console_trace_t){.place = console_locate(console, console->cpu.pc),
                               .line = console->vdp.line};
    trace->kind = z80_step(core);
    settle(&bus);
    return disconnect(&bus);
}
