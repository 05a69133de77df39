/* What the readers of symbol files share. */
#ifndef HARNESS_SEGA_FORMATS_SYMBOLS_READER_H
#define HARNESS_SEGA_FORMATS_SYMBOLS_READER_H

#include "harness/base/lines.h"
#include "harness/sega/formats/symbols.h"

/* The addresses of a symbols_t. ROM offsets come first. */
enum {
    SYMBOLS_RAM = 0x1000000,           /* plus the offset */
    SYMBOLS_CARTRIDGE_RAM = 0x2000000, /* plus the Z80's address */
    SYMBOLS_NOWHERE = 0x3000000,
};

/* Readers first put a bank above the Z80's address, as SDCC and z88dk do. */
enum { BANK_SHIFT = 16, MAX_BANKED_VALUE = 0xFFFFFF };

/* Up to eight hexadecimal digits, which `ending` must follow. */
bool symbols_read_hex(const char *text, const char *ending, uint32_t *value);
/* The address of a banked value, where banks are the mapper's own. */
uint32_t symbols_place_value(uint32_t value);

/* Whether the lines, from the next on, are WLA-DX's. Each reader adds to the table. */
bool wla_claims(const lines_t *lines);
bool wla_read(const char *origin, lines_t *lines, const rom_file_t *rom, symbols_t *symbols,
              problem_t *problem);
/* The others leave banked values as the addresses. */
void linker_maps_read(lines_t *lines, symbols_t *symbols);
void symbols_end_at_unlisted_functions(symbols_t *symbols, const rom_file_t *rom);

#endif
