/* The console's memory map. A page goes to the Z80's fast side when there is nothing to record
   about it; a byte of RAM gets there once it has been written. */
#include "models/sega/watch_internal.h"

enum {
    PAGES_PER_SLOT = CARTRIDGE_BANK_SIZE / Z80_PAGE_SIZE,
    LAST_PAGE = Z80_PAGES - 1,
    LAST_ADDRESS = 0xFFFF,
};

static console_place_t place_in(region_t region, uint16_t address, uint32_t offset)
{
    return (console_place_t){address, (uint8_t)region, (uint8_t)(offset / CARTRIDGE_BANK_SIZE),
                             offset};
}

/* The switch was consulted when the bit was written. */
static bool cartridge_is_off(const console_t *console)
{
    return console->memory_control & CARTRIDGE_OFF &&
           console->vdp.quirks.enabled & QUIRK_BIT(QUIRK_MEMORY_CONTROL);
}

bool console_has_memory_off(const console_t *console)
{
    return console->memory_control & RAM_OFF || cartridge_is_off(console);
}

static inline console_place_t locate(const console_t *console, uint16_t address)
{
    if (address >= CONSOLE_RAM_ADDRESS) {
        if (!(console->memory_control & RAM_OFF))
            return place_in(REGION_RAM, address, address % CONSOLE_RAM_SIZE);
    } else if (!cartridge_is_off(console)) {
        cartridge_place_t place = mapper_locate(&console->cartridge, &console->mapper, address);
        if (place.is_ram)
            return place_in(REGION_CARTRIDGE_RAM, address, place.offset);
        if (place.offset < console->cartridge.size)
            return place_in(REGION_ROM, address, place.offset);
    }
    return place_in(REGION_NOTHING, address, 0);
}

console_place_t console_locate(const console_t *console, uint16_t address)
{
    return locate(console, address);
}

static bool is_cell(console_place_t place)
{
    return place.region == REGION_RAM || place.region == REGION_CARTRIDGE_RAM;
}

static uint32_t cell_of(console_place_t place)
{
    return place.region == REGION_RAM ? place.offset : CONSOLE_CARTRIDGE_CELLS + place.offset;
}

static uint8_t value_at(const console_t *console, console_place_t place)
{
    if (is_cell(place))
        return console->cells[cell_of(place)];
    return place.region == REGION_ROM ? console->cartridge.rom[place.offset] : UNDRIVEN;
}

uint8_t console_peek(const console_t *console, uint16_t address)
{
    return value_at(console, locate(console, address));
}

bool console_is_unwritten(const console_t *console, console_place_t place)
{
    return is_cell(place) && !cell_set_has(&console->written, cell_of(place));
}

static void map_rom_page(console_bus_t *bus, int page, const uint8_t *bytes)
{
    bus->rom[page] = bytes;
    bus->core.code[page] = bus->probe.executed ? NULL : bytes;
    bus->core.readable[page] = bus->probe.read_blocks ? NULL : bytes;
}

static void map_page(console_bus_t *bus, int page)
{
    console_t *console = bus->console;
    z80_core_t *core = &bus->core;
    console_place_t place = locate(console, (uint16_t)(page * Z80_PAGE_SIZE));
    core->origin[page] = is_cell(place) ? CARTRIDGE_MAX_SIZE + cell_of(place) : place.offset;
    bus->rom[page] = core->code[page] = core->readable[page] = core->writable[page] = NULL;
    const uint64_t bit = (uint64_t)1 << (page & LAST_PAGE);
    core->mixed_pages &= ~bit;
    if (bus->trace || (place.region == REGION_RAM && stack_is_near(console, place.address)))
        return;
    if (place.region == REGION_ROM && place.offset + Z80_PAGE_SIZE <= console->cartridge.size) {
        map_rom_page(bus, page, console->cartridge.rom + place.offset);
    } else if (!is_cell(place) || cheats_watch_page(&console->cheats, cell_of(place))) {
        return;
    } else if (console->written_in_page[cell_of(place) / Z80_PAGE_SIZE] < Z80_PAGE_SIZE) {
        core->mixed_pages |= place.region == REGION_RAM && page != LAST_PAGE ? bit : 0;
    } else {
        core->readable[page] = console->cells + cell_of(place);
        /* The last page holds the Sega mapper, and the edge that a runaway program falls off. */
        if (page != LAST_PAGE)
            core->writable[page] = console->cells + cell_of(place);
        if (!(console->watch.on && place.region == REGION_RAM))
            core->code[page] = core->writable[page];
    }
}

/* Games change banks many times a frame, and a slot is nearly always one stretch of ROM. */
static void map_slot(console_bus_t *bus, int slot)
{
    z80_core_t *core = &bus->core;
    int first = slot * PAGES_PER_SLOT, last = first + PAGES_PER_SLOT - 1;
    map_page(bus, first);
    map_page(bus, last);
    bool is_one_stretch =
        bus->rom[first] && bus->rom[last] &&
        core->origin[last] - core->origin[first] == CARTRIDGE_BANK_SIZE - Z80_PAGE_SIZE;
    for (int page = first + 1; page < last; page++) {
        if (is_one_stretch) {
            core->origin[page] = core->origin[page - 1] + Z80_PAGE_SIZE;
            map_rom_page(bus, page, bus->rom[page - 1] + Z80_PAGE_SIZE);
            core->writable[page] = NULL;
        } else {
            map_page(bus, page);
        }
    }
}

static void map_slots(console_bus_t *bus, unsigned slots)
{
    for (int slot = 0; slots >> slot; slot++)
        if (slots >> slot & 1)
            map_slot(bus, slot);
}

void bus_map_all(console_bus_t *bus)
{
    map_slots(bus, (1U << Z80_PAGES / PAGES_PER_SLOT) - 1);
}

void bus_raise_sign(console_bus_t *bus, sign_t sign)
{
    console_t *console = bus->console;
    if (!(console->signs & 1U << sign))
        console->sign_places[sign] = locate(console, bus->core.instruction);
    console->signs |= 1U << sign;
}

static void note_unwritten_read(console_bus_t *bus, uint32_t cell)
{
    const console_probe_t *probe = &bus->probe;
    if (!probe->unwritten_reads || cell_set_has(probe->unwritten_reads, cell))
        return;
    cell_set_add(probe->unwritten_reads, cell);
    if (probe->first_readers)
        probe->first_readers[cell] = locate(bus->console, bus->core.instruction);
}

static inline uint8_t read_place(console_bus_t *bus, console_place_t place)
{
    if (console_is_unwritten(bus->console, place))
        note_unwritten_read(bus, cell_of(place));
    return value_at(bus->console, place);
}

uint8_t bus_read_anything(console_bus_t *bus, uint16_t address)
{
    const int page = address / Z80_PAGE_SIZE;
    if (bus->rom[page] && bus->probe.read_blocks) {
        bus->probe.read_blocks[(bus->core.origin[page] + address % Z80_PAGE_SIZE) / 16] = 1;
        return bus->rom[page][address % Z80_PAGE_SIZE];
    }
    console_place_t place = locate(bus->console, address);
    if (place.region == REGION_ROM && bus->probe.read_blocks)
        bus->probe.read_blocks[place.offset / 16] = 1;
    if (place.region == REGION_NOTHING) {
        bus->console->empty_reads++;
        bus->core.disturbed = true;
    }
    return read_place(bus, place);
}

uint8_t bus_read(z80_core_t *core, uint16_t address)
{
    console_bus_t *bus = bus_of(core);
    if (bus->console->cheats.count)
        cheats_read(bus, address);
    uint8_t value = bus_read_unwatched(bus, address);
    bool watched = stack_is_near(bus->console, address) && bus_ram_answers(bus, address);
    return watched ? stack_read(bus, address, value) : value;
}

uint8_t bus_fetch(z80_core_t *core, uint16_t address)
{
    console_bus_t *bus = bus_of(core);
    int page = address / Z80_PAGE_SIZE;
    if (bus->rom[page] && bus->probe.executed) {
        /* Plain ROM comes here only to be marked. */
        bus->probe.executed[core->origin[page] + address % Z80_PAGE_SIZE] = 1;
        return bus->rom[page][address % Z80_PAGE_SIZE];
    }
    console_place_t place = locate(bus->console, address);
    if (place.region == REGION_ROM && bus->probe.executed)
        bus->probe.executed[place.offset] = 1;
    if (place.region == REGION_NOTHING)
        bus_raise_sign(bus, SIGN_RAN_NOTHING);
    if (console_is_unwritten(bus->console, place))
        bus_raise_sign(bus, SIGN_RAN_UNWRITTEN);
    else if (place.region == REGION_RAM && bus->console->watch.on)
        watch_fetch_from_ram(bus, address);
    if (address == LAST_ADDRESS)
        bus_raise_sign(bus, SIGN_RESTART);
    return read_place(bus, place);
}

static void write_cell(console_bus_t *bus, uint32_t cell, uint8_t value)
{
    console_t *console = bus->console;
    bus_store(bus, cell, value);
    if (cell_set_has(&console->written, cell))
        return;
    cell_set_add(&console->written, cell);
    if (++console->written_in_page[cell / Z80_PAGE_SIZE] == Z80_PAGE_SIZE)
        bus_map_all(bus);
}

static void write_cartridge(console_bus_t *bus, uint16_t address, uint8_t value, bool to_rom)
{
    console_t *console = bus->console;
    if (cartridge_is_off(console))
        return;
    unsigned slots = mapper_write(&console->cartridge, &console->mapper, address, value);
    if (slots) {
        bus->core.disturbed = true;
        map_slots(bus, slots);
    } else if (to_rom) {
        unsigned kind = mapper_foreign_kind(&console->cartridge, &console->mapper, address, value);
        console->foreign_mappers |= (uint8_t)kind;
        if (kind)
            bus_raise_sign(bus, SIGN_FOREIGN_MAPPER);
    }
}

void bus_write_anything(console_bus_t *bus, uint16_t address, uint8_t value)
{
    console_place_t place = locate(bus->console, address);
    if (is_cell(place))
        write_cell(bus, cell_of(place), value);
    if (address < CARTRIDGE_WINDOW || address >= SEGA_MAPPER_ADDRESS)
        write_cartridge(bus, address, value, place.region == REGION_ROM);
}

void bus_write(z80_core_t *core, uint16_t address, uint8_t value)
{
    console_bus_t *bus = bus_of(core);
    if (bus->console->cheats.count)
        cheats_write(bus, address, value);
    if (stack_is_near(bus->console, address) && bus_ram_answers(bus, address))
        stack_write(bus, address, value);
    bus_write_unwatched(bus, address, value);
}
