#include "models/sega/console_bus.h"

#include <string.h>

/* A write by code so few bytes past a read is taken to follow from it, as in `level++`. */
enum { LONGEST_UPDATE = 32 };

void cheats_add(cheats_t *cheats, uint32_t cell, int size, uint32_t value, bool held)
{
    cheat_t *cheat = &cheats->items[cheats->count++];
    *cheat = (cheat_t){.cell = (uint16_t)cell, .size = (uint8_t)size, .held = held};
    for (int i = 0; i < size; i++)
        cheat->bytes[i] = (uint8_t)(value >> 8 * i);
}

bool cheats_watch_page(const cheats_t *cheats, uint32_t first_cell)
{
    for (const cheat_t *cheat = cheats->items; cheat < cheats->items + cheats->count; cheat++)
        if (cheat->cell < first_cell + Z80_PAGE_SIZE && first_cell < cheat->cell + cheat->size)
            return true;
    return false;
}

/* LDI, LDD, LDIR or LDDR. */
static bool is_block_move(const console_t *console, uint16_t instruction)
{
    return console_peek(console, instruction) == 0xED &&
           (console_peek(console, (uint16_t)(instruction + 1)) & 0xE7) == 0xA0;
}

/* The cheat that the current instruction's access concerns, or null. */
static cheat_t *cheat_at(console_bus_t *bus, uint16_t address)
{
    console_t *console = bus->console;
    cheats_t *cheats = &console->cheats;
    const unsigned cell = address % CONSOLE_RAM_SIZE;
    if (!bus_ram_answers(bus, address))
        return NULL;
    for (cheat_t *cheat = cheats->items; cheat < cheats->items + cheats->count; cheat++)
        if (cell - cheat->cell < cheat->size)
            return is_block_move(console, bus->core.instruction) ? NULL : cheat;
    return NULL;
}

void cheats_read(console_bus_t *bus, uint16_t address)
{
    console_t *console = bus->console;
    cheat_t *cheat = cheat_at(bus, address);
    if (!cheat)
        return;
    if (!cheat->held)
        cheat->reader = bus->core.instruction;
    /* A read of what was never written is a fault that a cheat must not hide. */
    for (uint32_t i = 0, cell = cheat->cell; i < cheat->size; i++, cell++)
        if (cell_set_has(&console->written, cell)) {
            bus->core.disturbed |= console->cells[cell] ^ cheat->bytes[i];
            console->cells[cell] = cheat->bytes[i];
        }
}

void cheats_write(console_bus_t *bus, uint16_t address, uint8_t value)
{
    cheats_t *cheats = &bus->console->cheats;
    cheat_t *cheat = cheat_at(bus, address);
    if (!cheat || !cheat->reader ||
        (uint16_t)(bus->core.instruction - cheat->reader) > LONGEST_UPDATE ||
        value == cheat->bytes[address % CONSOLE_RAM_SIZE - cheat->cell])
        return;
    *cheat = cheats->items[--cheats->count];
    memset(&cheats->items[cheats->count], 0, sizeof *cheat);
    bus->core.disturbed = true;
}
