/* Finding a ROM's symbol file, and looking symbols up. */
#include "harness/sega/formats/symbols.h"

#include <string.h>
#include <strings.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/sega/formats/symbols_reader.h"
#include "harness/source/elf.h"
#include "models/common/util.h"

/* Files leave out static names and the stack, so the nearest symbol can be too far to be meant. */
enum { FURTHEST_IN_RAM = 0x800 };

bool symbols_read_hex(const char *text, const char *ending, uint32_t *value)
{
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (digits == 0 || digits > 8 || strcasecmp(text + digits, ending) != 0)
        return false;
    *value = (uint32_t)strtoul(text, NULL, 16);
    return true;
}

uint32_t symbols_place_value(uint32_t value)
{
    const uint32_t bank = value >> BANK_SHIFT, address = (uint16_t)value;
    if (value > MAX_BANKED_VALUE)
        return SYMBOLS_NOWHERE;
    if (address >= CONSOLE_RAM_ADDRESS)
        return SYMBOLS_RAM + address % CONSOLE_RAM_SIZE;
    return bank ? bank * CARTRIDGE_BANK_SIZE + address % CARTRIDGE_BANK_SIZE : address;
}

static bool is_in_slot_2_without_bank(uint32_t value)
{
    return value >= CARTRIDGE_RAM_ADDRESS && value < CONSOLE_RAM_ADDRESS;
}

/* Turns banked values into addresses. A file without banks cannot say whether $8000 is ROM or RAM,
   so such a name is given to both. */
static void place_values(symbols_t *symbols)
{
    const size_t name_count = symbols->name_count;
    uint32_t banks = 0;
    for (size_t i = 0; i < name_count; i++)
        if (symbols->names[i].text && symbols_place_value(symbols->names[i].address) < SYMBOLS_RAM)
            banks = MAX(banks, symbols->names[i].address >> BANK_SHIFT);
    for (size_t i = 0; i < symbols->line_count; i++) {
        const uint32_t value = symbols->lines[i].address;
        symbols->lines[i].address = banks && is_in_slot_2_without_bank(value)
                                        ? SYMBOLS_CARTRIDGE_RAM + value
                                        : symbols_place_value(value);
    }
    for (size_t i = 0; i < name_count; i++) {
        const source_name_t name = symbols->names[i];
        symbols->names[i].address = symbols_place_value(name.address);
        if (is_in_slot_2_without_bank(name.address) && banks)
            symbols->names[i].address = SYMBOLS_CARTRIDGE_RAM + name.address;
        else if (is_in_slot_2_without_bank(name.address))
            source_map_add_name(symbols, SYMBOLS_CARTRIDGE_RAM + name.address, name.text,
                                name.rank);
    }
    for (uint32_t bank = 2; banks && bank <= banks + 1; bank++)
        source_map_add_end(symbols, bank * CARTRIDGE_BANK_SIZE);
}

bool symbols_parse(const char *origin, const uint8_t *bytes, size_t size, const rom_file_t *rom,
                   symbols_t *symbols, problem_t *problem)
{
    *symbols = (symbols_t){.folder = path_folder(origin)};
    if (elf_has_signature(bytes, size)) {
        elf_read(origin, bytes, size, symbols, problem);
        place_values(symbols);
    } else {
        lines_t lines = lines_open(bytes, size);
        if (wla_claims(&lines)) {
            wla_read(origin, &lines, rom, symbols, problem);
        } else {
            linker_maps_read(&lines, symbols);
            place_values(symbols);
        }
        lines_close(&lines);
    }
    if (source_map_is_full(symbols))
        problem_set(problem, "%s: holds more than %d symbols or lines; move it away", origin,
                    SOURCE_MAP_MAX_ENTRIES);
    if (problem_is_set(problem)) {
        symbols_free(symbols);
        return false;
    }
    source_map_add_end(symbols, SYMBOLS_RAM);
    source_map_add_end(symbols, SYMBOLS_CARTRIDGE_RAM);
    source_map_finish(symbols);
    return true;
}

static bool load_file(const char *path, const rom_file_t *rom, symbols_t *symbols,
                      problem_t *problem)
{
    size_t size;
    uint8_t *bytes = pinned_read(path, SYMBOLS_MAX_FILE_SIZE, &size, problem);
    symbols_free(symbols);
    bool parsed = bytes && symbols_parse(path, bytes, size, rom, symbols, problem);
    free(bytes);
    return parsed;
}

static bool load_beside(const char *rom_path, const rom_file_t *rom, symbols_t *symbols,
                        problem_t *problem)
{
    static const char *const endings[] = {".sym", ".SYM", ".noi", ".NOI", ".map",
                                          ".MAP", ".cdb", ".CDB", ".elf", ".ELF"};
    const char *dot = strrchr(rom_path, '.'), *advice = NULL;
    int whole = (int)strlen(rom_path);
    int stems[2] = {dot && !strchr(dot, '/') ? (int)(dot - rom_path) : whole, whole};
    bool sound = true;
    for (size_t i = 0; i < 2 * COUNT_OF(endings) && sound && !source_map_has_names(symbols); i++) {
        char *path = text_new("%.*s%s", stems[i % 2], rom_path, endings[i / 2]);
        sound = !pinned_exists(path) || load_file(path, rom, symbols, problem);
        advice = symbols->advice ? symbols->advice : advice;
        free(path);
    }
    symbols->advice = advice ? advice
                             : "For names and source lines, build with `sdcc --debug`, `zcc -debug "
                               "-m` or `wlalink -S -A -i`, and keep the symbol file beside the ROM "
                               "or name it with `--symbols`.";
    return sound;
}

bool symbols_load(const char *rom_path, const rom_file_t *rom, const char *given,
                  symbols_t *symbols, problem_t *problem)
{
    *symbols = (symbols_t){0};
    /* The user vouches for a given file, whatever was done to the ROM after linking. */
    if (given ? !load_file(given, NULL, symbols, problem)
              : !load_beside(rom_path, rom, symbols, problem))
        return false;
    if (given && !source_map_has_names(symbols))
        return problem_set(
            problem, "%s: holds no symbols; name a .sym, .noi, .map, .cdb or ELF file", given);
    if (rom && symbols->is_from_c && !source_map_has_lines(symbols))
        symbols_end_at_unlisted_functions(symbols, rom);
    return true;
}

void symbols_free(symbols_t *symbols)
{
    source_map_free(symbols);
}

uint32_t symbols_address(console_place_t place)
{
    return place.region == REGION_ROM             ? place.offset
           : place.region == REGION_RAM           ? SYMBOLS_RAM + place.offset
           : place.region == REGION_CARTRIDGE_RAM ? SYMBOLS_CARTRIDGE_RAM + (uint32_t)place.address
                                                  : SYMBOLS_NOWHERE;
}

bool symbols_name(const symbols_t *symbols, console_place_t place, char text[SYMBOL_TEXT_SIZE])
{
    const uint32_t address = symbols_address(place);
    const source_name_t *name = source_map_name(symbols, address);
    text[0] = '\0';
    if (!name || address == SYMBOLS_NOWHERE ||
        address - name->address >=
            (place.region == REGION_ROM ? SOURCE_FURTHEST_IN_CODE : FURTHEST_IN_RAM))
        return false;
    text_append(text, SYMBOL_TEXT_SIZE, "%s", name->text);
    if (address > name->address)
        text_append(text, SYMBOL_TEXT_SIZE, "+%u", address - name->address);
    return true;
}

/* A bank past the second is taken to be in slot 2. */
static bool place_at(uint32_t base, int64_t offset, console_place_t *place)
{
    const region_t region = base < SYMBOLS_RAM             ? REGION_ROM
                            : base < SYMBOLS_CARTRIDGE_RAM ? REGION_RAM
                                                           : REGION_CARTRIDGE_RAM;
    const uint32_t start = region == REGION_ROM   ? 0
                           : region == REGION_RAM ? SYMBOLS_RAM
                                                  : SYMBOLS_CARTRIDGE_RAM + CARTRIDGE_RAM_ADDRESS;
    const uint32_t size = region == REGION_ROM   ? CARTRIDGE_MAX_SIZE
                          : region == REGION_RAM ? CONSOLE_RAM_SIZE
                                                 : CARTRIDGE_BANK_SIZE;
    if (offset < 0 || offset >= size || base - start >= size - offset)
        return false;
    const uint32_t at = base - start + (uint32_t)offset;
    const uint32_t address = region == REGION_RAM ? CONSOLE_RAM_ADDRESS + at
                             : region == REGION_ROM && at < CARTRIDGE_RAM_ADDRESS
                                 ? at
                                 : CARTRIDGE_RAM_ADDRESS + at % CARTRIDGE_BANK_SIZE;
    *place = (console_place_t){(uint16_t)address, (uint8_t)region,
                               (uint8_t)(at / CARTRIDGE_BANK_SIZE), at};
    return true;
}

bool symbols_find(const symbols_t *symbols, const char *text, console_place_t *place)
{
    const char *plus = strrchr(text, '+');
    size_t length = strlen(text);
    int64_t offset = 0;
    if (plus && text_to_number(plus + 1, &offset))
        length = (size_t)(plus - text);
    const source_name_t *name = source_map_find(symbols, text, length);
    return name && place_at(name->address, offset, place);
}
