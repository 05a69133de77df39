/* Cells and instructions, named for people. */
#ifndef HARNESS_SEGA_CONSOLE_PLACES_H
#define HARNESS_SEGA_CONSOLE_PLACES_H

#include "harness/sega/formats/symbols.h"

typedef struct {
    char text[SYMBOL_TEXT_SIZE + 192];
} place_text_t;

/* For a place in RAM or cartridge RAM. */
uint32_t cell_of_place(console_place_t place);
console_place_t place_of_cell(uint32_t cell);

/* All of a place but its offset, as the word that machine-neutral code keeps for it; and back. */
uint32_t place_pack(console_place_t place);
console_place_t place_unpack(uint32_t packed, uint32_t offset);

/* "02:81A3 (_main+12, game.c:40)" in ROM, "$C1D7 (_score)" in RAM. */
place_text_t place_text(const symbols_t *symbols, console_place_t place);
/* {bank, address, symbol} */
json_t *place_json(const symbols_t *symbols, console_place_t place);

#endif
