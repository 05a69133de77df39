/* Private to the console: how its bus reports to the watch. Only for a console whose watch is on.
 */
#ifndef MODELS_SEGA_WATCH_INTERNAL_H
#define MODELS_SEGA_WATCH_INTERNAL_H

#include "models/sega/console_bus.h"

/* watch.c */
extern const z80_watcher_t console_watcher;
void watch_note_hazard(console_bus_t *bus, hazard_t hazard);
void watch_fetch_from_ram(console_bus_t *bus, uint16_t address);
void watch_for_padding(console_bus_t *bus, uint16_t address);

/* watch_stack.c. A read is given the byte that RAM holds, and gives the one that the Z80 gets. A
   write is reported before it is made. A push is made here. */
uint8_t stack_read(console_bus_t *bus, uint16_t address, uint8_t value);
void stack_write(console_bus_t *bus, uint16_t address, uint8_t value);
void stack_push(console_bus_t *bus, uint16_t value, z80_stack_use_t use);
uint16_t stack_pop(console_bus_t *bus, uint16_t address, z80_stack_use_t use);
void stack_move(console_bus_t *bus, uint16_t from, z80_sp_move_t move);
bool stack_has_pushed(const console_t *console, uint16_t address);

static inline bool stack_is_near(const console_t *console, uint16_t address)
{
    return console->watch.stack.pages >> address % CONSOLE_RAM_SIZE / Z80_PAGE_SIZE & 1;
}

/* watch_interrupts.c. A use of a video port is reported before it is made. */
typedef enum { USE_STATUS, USE_CONTROL, USE_DATA_READ, USE_DATA_WRITE } port_use_kind_t;
void interrupts_enter(console_bus_t *bus, bool is_pause);
/* SP has risen. Handlers whose return addresses it has passed are over. */
void interrupts_leave(console_bus_t *bus, bool returns);
void interrupts_use_port(console_bus_t *bus, port_use_kind_t use, uint8_t value);

#endif
