/* Private to the console: its Z80 wired to the rest of it, for the length of one call. */
#ifndef MODELS_SEGA_CONSOLE_BUS_H
#define MODELS_SEGA_CONSOLE_BUS_H

#include "models/sega/console.h"

/* Port $3E. A set bit disables. */
enum { PADS_OFF = 0x04, RAM_OFF = 0x10, CARTRIDGE_OFF = 0x40 };
enum { UNDRIVEN = 0xFF };

/* The last read of the V counter. */
typedef struct {
    int32_t cycle;
    uint16_t instruction;
    int misses; /* how often a loop has turned out to do more than wait */
} last_poll_t;

typedef struct {
    z80_core_t core; /* first, so that a hook's argument is the bus */
    console_t *console;
    vdp_frame_t *picture;
    console_probe_t probe;
    last_poll_t last_poll;
    const uint8_t *rom[Z80_PAGES]; /* plain ROM, even where a probe hides it from the Z80 */
    console_trace_t *trace; /* with one, every page stays null, so that the hooks see everything */
} console_bus_t;

static inline console_bus_t *bus_of(z80_core_t *core)
{
    return (console_bus_t *)core;
}

static inline bool bus_has(console_bus_t *bus, quirk_t quirk)
{
    return has_quirk(&bus->console->vdp.quirks, quirk);
}

static inline int bus_cycle_in_line(const console_bus_t *bus)
{
    return bus->core.cpu.cycle - bus->console->line_start;
}

static inline void bus_update_irq(console_bus_t *bus)
{
    z80_set_irq(&bus->core, vdp_irq_at(&bus->console->vdp, bus_cycle_in_line(bus)));
}

static inline bool bus_ram_answers(const console_bus_t *bus, uint16_t address)
{
    return address >= CONSOLE_RAM_ADDRESS && !(bus->console->memory_control & RAM_OFF);
}

/* console.c */
void bus_add_to_trace(console_bus_t *bus, access_kind_t kind, uint16_t address, uint8_t value);

static inline void bus_trace(console_bus_t *bus, access_kind_t kind, uint16_t address,
                             uint8_t value)
{
    if (bus->trace)
        bus_add_to_trace(bus, kind, address, value);
}

/* console_memory.c */
void bus_map_all(console_bus_t *bus);
uint8_t bus_fetch(z80_core_t *core, uint16_t address);
uint8_t bus_read(z80_core_t *core, uint16_t address);
void bus_write(z80_core_t *core, uint16_t address, uint8_t value);
uint8_t bus_read_anything(console_bus_t *bus, uint16_t address);
void bus_write_anything(console_bus_t *bus, uint16_t address, uint8_t value);
void bus_raise_sign(console_bus_t *bus, sign_t sign);
bool console_is_unwritten(const console_t *console, console_place_t place);

/* Most of what reaches the hooks: a written byte of work RAM, in a page that is watched or has
   others unwritten. */
static inline bool bus_is_plain_ram(const console_bus_t *bus, uint16_t address)
{
    return bus_ram_answers(bus, address) && address < SEGA_MAPPER_ADDRESS &&
           cell_set_has(&bus->console->written, address % CONSOLE_RAM_SIZE);
}

static inline void bus_store(console_bus_t *bus, uint32_t cell, uint8_t value)
{
    bus->core.disturbed |= bus->console->cells[cell] ^ value;
    bus->console->cells[cell] = value;
}

static inline uint8_t bus_read_unwatched(console_bus_t *bus, uint16_t address)
{
    return bus_is_plain_ram(bus, address) ? bus->console->cells[address % CONSOLE_RAM_SIZE]
                                          : bus_read_anything(bus, address);
}

static inline void bus_write_unwatched(console_bus_t *bus, uint16_t address, uint8_t value)
{
    if (bus_is_plain_ram(bus, address))
        bus_store(bus, address % CONSOLE_RAM_SIZE, value);
    else
        bus_write_anything(bus, address, value);
}

/* cheats.c. The last two come before the access. */
bool cheats_watch_page(const cheats_t *cheats, uint32_t first_cell);
void cheats_read(console_bus_t *bus, uint16_t address);
void cheats_write(console_bus_t *bus, uint16_t address, uint8_t value);

/* console_pads.c. Setting the pins returns whether a TH pin rose. */
uint8_t pads_read(console_bus_t *bus, uint8_t port);
bool pads_set_pins(console_t *console, uint8_t pin_control, int32_t cycle);
void pads_end_frame(console_t *console, int32_t frame_cycles);

/* console_polling.c. As the V counter is read: if the program only waits for it to change, moves
   the clock on to a later round of that loop. */
void bus_skip_polling(console_bus_t *bus);

/* console_ports.c */
uint8_t bus_in(z80_core_t *core, uint16_t port);
void bus_out(z80_core_t *core, uint16_t port, uint8_t value);
uint8_t bus_acknowledge(z80_core_t *core);
/* The VDP lags behind the Z80 until something could tell. This starts the lines that are due. */
void bus_catch_up(console_bus_t *bus);
/* A cycle before which the VDP cannot raise an interrupt, unless a register is written. */
int32_t bus_quiet_until(const console_bus_t *bus);

#endif
