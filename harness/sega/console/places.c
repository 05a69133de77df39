#include "harness/sega/console/places.h"

#include "harness/base/fields.h"
#include "harness/source/source_text.h"

uint32_t cell_of_place(console_place_t place)
{
    return place.offset + (place.region == REGION_RAM ? 0 : CONSOLE_CARTRIDGE_CELLS);
}

console_place_t place_of_cell(uint32_t cell)
{
    if (cell < CONSOLE_CARTRIDGE_CELLS)
        return (console_place_t){(uint16_t)(CONSOLE_RAM_ADDRESS + cell), REGION_RAM, 0, cell};
    uint32_t offset = cell - CONSOLE_CARTRIDGE_CELLS;
    return (console_place_t){(uint16_t)(CARTRIDGE_RAM_ADDRESS + offset % CARTRIDGE_BANK_SIZE),
                             REGION_CARTRIDGE_RAM, (uint8_t)(offset / CARTRIDGE_BANK_SIZE), offset};
}

uint32_t place_pack(console_place_t place)
{
    return place.address | (uint32_t)place.region << 16 | (uint32_t)place.bank << 24;
}

console_place_t place_unpack(uint32_t packed, uint32_t offset)
{
    return (console_place_t){(uint16_t)packed, (uint8_t)(packed >> 16), (uint8_t)(packed >> 24),
                             offset};
}

place_text_t place_text(const symbols_t *symbols, console_place_t place)
{
    place_text_t name;
    if (place.region == REGION_ROM)
        text_format(name.text, sizeof name.text, "%02X:%04X", place.bank, place.address);
    else if (place.region == REGION_CARTRIDGE_RAM)
        text_format(name.text, sizeof name.text, "$%04X of cartridge RAM bank %d", place.address,
                    place.bank);
    else
        text_format(name.text, sizeof name.text, "$%04X", place.address);
    char symbol[SYMBOL_TEXT_SIZE];
    const bool is_named = symbols_name(symbols, place, symbol);
    const source_line_t *line = source_map_line(symbols, symbols_address(place));
    if (line) {
        const source_text_t source = source_text_of(symbols, line);
        text_append(name.text, sizeof name.text, " (%s%s%s:%d)", symbol, is_named ? ", " : "",
                    source.file, line->number);
    } else if (is_named) {
        text_append(name.text, sizeof name.text, " (%s)", symbol);
    }
    return name;
}

json_t *place_json(const symbols_t *symbols, console_place_t place)
{
    char symbol[SYMBOL_TEXT_SIZE];
    return json_pack("{s:i, s:o, s:o*}", "bank", place.bank, "address",
                     json_of_hex(place.address, 4), "symbol",
                     symbols_name(symbols, place, symbol) ? text_json(symbol) : NULL);
}
