/* Private to the console: how its bus reports to the watch. Only for a console whose watch is on.
 */
#ifndef MODELS_SEGA_WATCH_INTERNAL_H
#define MODELS_SEGA_WATCH_INTERNAL_H

#include "models/sega/console_bus.h"

/* A stack's marks on a byte of RAM. */
enum {
    BY_STACK = 1,   /* the stack wrote it last, */
    PUSHED = 2,     /* by a push, */
    RETURN = 4,     /* of a return address */
    DISPLACED = 8,  /* the other user's value is in `displaced` */
    VARIABLE = 16,  /* a variable here has held something other than zero */
    UNSET = 32,     /* room for a local */
    MAY_BE_AF = 64, /* or else AF, saved by a routine that pops it */
    WAS_READ = 128, /* as a variable, before the stack came */
    KEPT_MARKS = DISPLACED | VARIABLE | WAS_READ,
};

enum { LARGE_FRAME = 16 };

/* watch.c */
extern const z80_watcher_t console_watcher;
/* Notes it, and gives whether it acts here as it does on a real console. */
bool watch_meets_hazard(console_bus_t *bus, hazard_t hazard);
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

/* watch_calls.c */
/* The stack and a variable have just come to share this byte. */
void calls_note_overrun(console_t *console, int sp, uint16_t address);
stack_holder_t calls_holder_of(const console_t *console, int sp, uint16_t address);
void calls_note_command(console_bus_t *bus);
/* The routine that has both sent the last command and made this access, by itself or by helpers.
   For code that nothing called, it is that command. */
console_place_t calls_owner_of_transfer(const console_bus_t *bus);

/* watch_interrupts.c. A use of a video port is reported before it is made. */
typedef enum { USE_STATUS, USE_CONTROL, USE_DATA_READ, USE_DATA_WRITE } port_use_kind_t;
void interrupts_enter(console_bus_t *bus, bool is_pause);
/* SP has risen. Handlers whose return addresses it has passed are over. */
void interrupts_leave(console_bus_t *bus, bool returns);
void interrupts_use_port(console_bus_t *bus, port_use_kind_t use, uint8_t value);

#endif
