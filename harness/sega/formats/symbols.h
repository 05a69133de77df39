/* Names and source lines for a ROM, from the files of WLA-DX (.sym), SDCC (.noi, .map, .cdb), z88dk
   (.map), pasmo or SjASMPlus (.sym), and from an ELF file. */
#ifndef HARNESS_SEGA_FORMATS_SYMBOLS_H
#define HARNESS_SEGA_FORMATS_SYMBOLS_H

#include "harness/base/option.h"
#include "harness/sega/formats/rom_file.h"
#include "harness/source/source_map.h"
#include "models/sega/console.h"

enum { SYMBOLS_MAX_FILE_SIZE = 64 << 20, SYMBOL_TEXT_SIZE = SOURCE_MAX_NAME + 9 };

/* clang-format off */
#define ROM_SYMBOLS_OPTION \
    {OPTION_NAME_SYMBOLS, OPTION_FILE, "FILE", "the symbol file, if it is not beside the ROM or program"}
/* clang-format on */

/* Its addresses are those of symbols_address(). All zero is the empty table. */
typedef source_map_t symbols_t;

/* Reads the file `given`. If that is null, then for game.sms or game.zip it reads the first of
   game.sym, game.sms.sym, game.noi, ... that holds symbols, and it is no failure to find none. */
bool symbols_load(const char *rom_path, const rom_file_t *rom, const char *given,
                  symbols_t *symbols, problem_t *problem);
/* The format is told from the contents, and text of any other kind gives an empty table. So does a
   file that says that it was made for another ROM than `rom`, which may be null. */
bool symbols_parse(const char *origin, const uint8_t *bytes, size_t size, const rom_file_t *rom,
                   symbols_t *symbols, problem_t *problem);
void symbols_free(symbols_t *symbols);

/* Work RAM and ROM go by the place's region and offset, cartridge RAM by its address. */
uint32_t symbols_address(console_place_t place);
/* Writes "name" or "name+12", safe to print; or "" and gives false if no symbol is near. */
bool symbols_name(const symbols_t *symbols, console_place_t place, char text[SYMBOL_TEXT_SIZE]);
/* The reverse. */
bool symbols_find(const symbols_t *symbols, const char *text, console_place_t *place);

#endif
