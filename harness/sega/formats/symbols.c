/* Looking symbols up. symbols_parse.c reads them. */
#include "harness/sega/formats/symbols.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "models/common/util.h"

/* Files leave out static names and the stack, so the nearest symbol can be too far to be meant. */
enum { FURTHEST_IN_RAM = 0x800, FURTHEST_IN_ROM = 0x2000 };

static bool load_if_present(const char *path, symbols_t *symbols, problem_t *problem)
{
    if (!pinned_exists(path))
        return true;
    size_t size;
    uint8_t *bytes = pinned_read(path, SYMBOLS_MAX_FILE_SIZE, &size, problem);
    bool parsed = bytes && symbols_parse(path, bytes, size, symbols, problem);
    free(bytes);
    return parsed;
}

bool symbols_load_beside(const char *rom_path, symbols_t *symbols, problem_t *problem)
{
    static const char *const ENDINGS[] = {".sym", ".SYM", ".noi", ".NOI", ".map", ".MAP"};
    const char *dot = strrchr(rom_path, '.');
    int whole = (int)strlen(rom_path);
    int stems[2] = {dot && !strchr(dot, '/') ? (int)(dot - rom_path) : whole, whole};
    bool sound = true;
    *symbols = (symbols_t){0};
    for (size_t i = 0; i < 2 * COUNT_OF(ENDINGS) && sound && symbols->count == 0; i++) {
        char *path = text_new("%.*s%s", stems[i % 2], rom_path, ENDINGS[i / 2]);
        sound = load_if_present(path, symbols, problem);
        free(path);
    }
    return sound;
}

void symbols_free(symbols_t *symbols)
{
    for (size_t i = 0; i < symbols->count; i++)
        free(symbols->items[i].name);
    free(symbols->items);
    *symbols = (symbols_t){0};
}

static console_place_t place_of(const symbols_t *symbols, const symbol_t *symbol)
{
    console_place_t place = {symbol->address, REGION_ROM, 0, symbol->address};
    if (symbol->address >= CONSOLE_RAM_ADDRESS) {
        place.region = REGION_RAM;
        place.offset = symbol->address % CONSOLE_RAM_SIZE;
    } else if (symbol->bank > 0) {
        place.offset = (uint32_t)((symbol->bank + symbols->bank_shift) * CARTRIDGE_BANK_SIZE +
                                  symbol->address % CARTRIDGE_BANK_SIZE);
    } else if (symbols->banked && symbol->address >= CARTRIDGE_RAM_ADDRESS) {
        place.region = REGION_CARTRIDGE_RAM;
        place.offset -= CARTRIDGE_RAM_ADDRESS;
    }
    place.bank = (uint8_t)(place.offset / CARTRIDGE_BANK_SIZE);
    return place;
}

/* How far past the symbol the place lies; negative if it cannot belong to it. */
static int64_t distance(const symbols_t *symbols, const symbol_t *symbol, console_place_t place)
{
    /* A file without banks cannot say whether $8000 is ROM or RAM. */
    if (place.region == REGION_CARTRIDGE_RAM)
        return symbol->bank == 0 && symbol->address >= CARTRIDGE_RAM_ADDRESS
                   ? place.address - symbol->address
                   : -1;
    console_place_t own = place_of(symbols, symbol);
    bool other_bank = symbols->banked && own.offset / CARTRIDGE_BANK_SIZE > 0 &&
                      own.offset / CARTRIDGE_BANK_SIZE != place.offset / CARTRIDGE_BANK_SIZE;
    return own.region != place.region || other_bank ? -1 : (int64_t)place.offset - own.offset;
}

/* Among symbols at one address: a label, then a constant, then the start of an area. */
static int rank(const symbol_t *symbol)
{
    return !symbol->name ? 0 : symbol->is_constant ? 1 : 2;
}

bool symbols_name(const symbols_t *symbols, console_place_t place, char text[SYMBOL_TEXT_SIZE])
{
    const symbol_t *best = NULL;
    int64_t nearest = place.region == REGION_ROM ? FURTHEST_IN_ROM : FURTHEST_IN_RAM;
    for (size_t i = 0; i < symbols->count; i++) {
        const symbol_t *symbol = &symbols->items[i];
        int64_t away = distance(symbols, symbol, place);
        if (away >= 0 &&
            (away < nearest || (away == nearest && best && rank(symbol) > rank(best)))) {
            best = symbol;
            nearest = away;
        }
    }
    text[0] = '\0';
    if (!best || !best->name)
        return false;
    text_append(text, SYMBOL_TEXT_SIZE, "%s", best->name);
    if (nearest > 0)
        text_append(text, SYMBOL_TEXT_SIZE, "+%d", (int)nearest);
    return true;
}

bool symbols_find(const symbols_t *symbols, const char *text, console_place_t *place)
{
    const char *plus = strrchr(text, '+');
    size_t length = strlen(text);
    int64_t offset = 0;
    if (plus && text_to_number(plus + 1, &offset))
        length = (size_t)(plus - text);
    for (size_t i = 0; i < symbols->count; i++) {
        const symbol_t *symbol = &symbols->items[i];
        if (!symbol->name || strlen(symbol->name) != length ||
            memcmp(symbol->name, text, length) != 0)
            continue;
        *place = place_of(symbols, symbol);
        int64_t room = place->region == REGION_RAM ? CONSOLE_RAM_SIZE - (int64_t)place->offset
                                                   : CARTRIDGE_WINDOW - place->address;
        if (offset < 0 || offset >= room)
            return false;
        place->address = (uint16_t)(place->address + offset);
        place->offset += (uint32_t)offset;
        place->bank = (uint8_t)(place->offset / CARTRIDGE_BANK_SIZE);
        return true;
    }
    return false;
}
