/* Recognises arrays among the bytes that a game reads before writing them. */
#ifndef HARNESS_SEGA_CONSOLE_ARRAYS_H
#define HARNESS_SEGA_CONSOLE_ARRAYS_H

#include "harness/sega/console/console_machine.h"

typedef struct {
    uint16_t first, count;
} cell_range_t;

/* The bytes, or the records, that one loop reads along with this cell; or the cell alone. */
cell_range_t array_around(const cartridge_t *cartridge, const cell_reads_t *reads, uint32_t cell);

#endif
