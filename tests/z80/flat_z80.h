/* A Z80 on 64 KiB of plain RAM, whose ports give a chosen answer and keep a log. */
#ifndef TESTS_Z80_FLAT_Z80_H
#define TESTS_Z80_FLAT_Z80_H

#include "models/z80/z80.h"

enum { FLAT_MEMORY_SIZE = 0x10000 };

typedef struct {
    int count;
    uint16_t port;
    uint8_t value;
    bool was_write;
} port_log_t;

typedef struct {
    z80_core_t core;
    uint8_t port_answer, bus_byte;
    port_log_t ports;
    uint8_t memory[FLAT_MEMORY_SIZE];
} flat_z80_t;

static inline uint8_t log_port(port_log_t *log, uint16_t port, uint8_t value, bool was_write)
{
    *log = (port_log_t){log->count + 1, port, value, was_write};
    return value;
}

static inline uint8_t flat_in(z80_core_t *core, uint16_t port)
{
    flat_z80_t *flat = (flat_z80_t *)core;
    core->disturbed = true;
    return log_port(&flat->ports, port, flat->port_answer, false);
}

static inline void flat_out(z80_core_t *core, uint16_t port, uint8_t value)
{
    core->disturbed = true;
    log_port(&((flat_z80_t *)core)->ports, port, value, true);
}

static inline uint8_t flat_acknowledge(z80_core_t *core)
{
    return ((flat_z80_t *)core)->bus_byte;
}

static inline void flat_jumped_to_zero(z80_core_t *core)
{
    (void)core;
}

static inline void flat_connect(flat_z80_t *flat)
{
    z80_core_t *core = &flat->core;
    for (int page = 0; page < Z80_PAGES; page++)
        core->code[page] = core->readable[page] = core->writable[page] =
            flat->memory + page * Z80_PAGE_SIZE;
    core->hooks = (z80_hooks_t){.in = flat_in,
                                .out = flat_out,
                                .acknowledge = flat_acknowledge,
                                .jumped_to_zero = flat_jumped_to_zero};
}

#endif
