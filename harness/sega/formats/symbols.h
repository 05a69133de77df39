/* Names for addresses, from the symbol files of WLA-DX (.sym), SDCC (.noi, .map), z88dk (.map)
   and pasmo or SjASMPlus (.sym). */
#ifndef HARNESS_SEGA_FORMATS_SYMBOLS_H
#define HARNESS_SEGA_FORMATS_SYMBOLS_H

#include "harness/base/problem.h"
#include "models/sega/console.h"

enum {
    SYMBOLS_MAX_FILE_SIZE = 32 << 20,
    SYMBOLS_MAX_COUNT = 500000,
    SYMBOL_MAX_NAME = 127, /* a longer one is left out */
    SYMBOL_TEXT_SIZE = SYMBOL_MAX_NAME + 9,
};

typedef struct {
    char *name; /* null where a linker's area starts, which ends the symbol before it */
    uint16_t address;
    uint8_t bank;
    bool is_constant; /* it may be an address, or only a number like one */
} symbol_t;

/* All zero is the empty table. */
typedef struct {
    symbol_t *items;
    size_t count;
    int bank_shift; /* 1 if "bank 0" is 32 KiB long and "bank 1" is the third 16 KiB */
    bool banked;
} symbols_t;

/* For game.sms or game.zip, reads the first of game.sym, game.sms.sym, game.noi, ... game.map that
   holds symbols. It is no failure to find none. */
bool symbols_load_beside(const char *rom_path, symbols_t *symbols, problem_t *problem);
/* The format is told from the lines. Text of any other kind gives an empty table. */
bool symbols_parse(const char *origin, const uint8_t *bytes, size_t size, symbols_t *symbols,
                   problem_t *problem);
void symbols_free(symbols_t *symbols);

/* Writes "name" or "name+12", safe to print; or "" and gives false if no symbol is near. Work RAM
   and ROM go by the place's region and offset, cartridge RAM by its address. */
bool symbols_name(const symbols_t *symbols, console_place_t place, char text[SYMBOL_TEXT_SIZE]);
/* The reverse. */
bool symbols_find(const symbols_t *symbols, const char *text, console_place_t *place);

#endif
