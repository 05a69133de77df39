/* A 68000 with 16 MiB of RAM and nothing else. */
#ifndef TESTS_M68K_FLAT_M68K_H
#define TESTS_M68K_FLAT_M68K_H

#include <string.h>

#include "models/m68k/m68k.h"

static uint8_t flat_ram[M68K_ADDRESS_MASK + 1];

static uint16_t flat_read(void *context, uint32_t address, unsigned access)
{
    (void)context;
    return (uint16_t)(access & M68K_ACCESS_BYTE ? flat_ram[address]
                                                : flat_ram[address] << 8 | flat_ram[address + 1]);
}

static void flat_write(void *context, uint32_t address, uint16_t value, unsigned access)
{
    (void)context;
    if (!(access & M68K_ACCESS_BYTE))
        flat_ram[address++] = (uint8_t)(value >> 8);
    flat_ram[address] = (uint8_t)value;
}

/* Without `fast`, every access goes through the two functions. */
static m68k_t flat_m68k(bool fast)
{
    static uint8_t pages[M68K_PAGES];
    if (!pages[0])
        memset(pages, 1, M68K_PAGES - 1);
    return (m68k_t){.slack_at = -1,
                    .bus = {.ram = flat_ram,
                            .pages = pages,
                            .ram_size = fast ? sizeof flat_ram : 0,
                            .fast_read = fast,
                            .fast_write = fast,
                            .read = flat_read,
                            .write = flat_write}};
}

#endif
