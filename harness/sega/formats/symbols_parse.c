/* Reads symbol files. Each format is known by the shape of its lines:

       00:0885 name                      WLA-DX, under [labels] or no heading; also 0000:0885
       0000c000 name                     WLA-DX under [definitions]; an SDCC .map
       DEF _name 0x1234                  SDCC .noi
       _name = $06C8 ; addr, public      z88dk .map
       name EQU 0C000H                   pasmo; SjASMPlus adds a colon and writes 0x0000C000

   SDCC and z88dk put the bank above the address's sixteen bits. */
#include "harness/sega/formats/symbols.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "harness/base/lines.h"
#include "harness/base/memory.h"

enum { MAX_WORDS = 5, MAX_BANKED_VALUE = 0xFFFFFF };

typedef enum { SECTION_NONE, SECTION_LABELS, SECTION_DEFINITIONS, SECTION_OTHER } section_t;

typedef struct {
    symbols_t *symbols;
    size_t capacity;
    section_t section;
} symbol_parser_t;

static void add(symbol_parser_t *parser, const char *name, uint32_t value, bool is_constant)
{
    symbols_t *symbols = parser->symbols;
    if (value > MAX_BANKED_VALUE || (name && (!name[0] || strlen(name) > SYMBOL_MAX_NAME)))
        return;
    if (symbols->count == parser->capacity) {
        parser->capacity = 2 * parser->capacity + 64;
        symbols->items = reallocate(symbols->items, parser->capacity, sizeof *symbols->items);
    }
    char *copy = name ? text_new("%s", name) : NULL;
    if (copy)
        text_make_safe(copy);
    symbols->items[symbols->count++] =
        (symbol_t){copy, (uint16_t)value, (uint8_t)(value >> 16), is_constant};
}

/* Up to eight hexadecimal digits, which `ending` must follow. */
static bool read_hex(const char *text, const char *ending, uint32_t *value)
{
    size_t digits = strspn(text, "0123456789abcdefABCDEF");
    if (digits == 0 || digits > 8 || strcasecmp(text + digits, ending) != 0)
        return false;
    *value = (uint32_t)strtoul(text, NULL, 16);
    return true;
}

/* $1F, 0x1F or 1FH. */
static bool read_marked_hex(const char *text, uint32_t *value)
{
    if (text[0] == '$')
        return read_hex(text + 1, "", value);
    return strncasecmp(text, "0x", 2) == 0 ? read_hex(text + 2, "", value)
                                           : read_hex(text, "h", value);
}

/* SDCC's linker also lists the lengths of areas, bank numbers, ports and line numbers. */
static void add_from_sdcc(symbol_parser_t *parser, char *name, uint32_t value)
{
    char *dollar = strchr(name, '$');
    if (text_starts_with(name, "s__")) {
        if (value >= CONSOLE_RAM_ADDRESS)
            add(parser, NULL, value, false);
    } else if (dollar) {
        /* With --debug, Ffile$name$... is a static function or variable. */
        if (name[0] == 'F' && !text_starts_with(dollar, "$__")) {
            dollar[0] = '_';
            dollar[strcspn(dollar, "$")] = '\0';
            add(parser, dollar, value, true);
        }
    } else if (!text_starts_with(name, "l__") && !text_starts_with(name, "b_") && name[0] != '.' &&
               !(value <= 0xFF && strcasestr(name, "port"))) {
        add(parser, name, value, false);
    }
}

/* z88dk's compilers name their jump targets i_12 and l_main_00101. */
static bool is_compiler_label(const char *name)
{
    const char *last = strrchr(name, '_');
    return (text_starts_with(name, "i_") || text_starts_with(name, "l_")) &&
           isdigit((unsigned char)last[1]);
}

static bool read_label(symbol_parser_t *parser, char *const *words)
{
    char *colon = strchr(words[0], ':');
    uint32_t bank, address;
    if (!colon)
        return false;
    *colon = '\0';
    bool sound = read_hex(words[0], "", &bank) && read_hex(colon + 1, "", &address) &&
                 bank <= 0xFFFF && address <= 0xFFFF && words[1][0];
    *colon = ':';
    /* The high byte of a four-digit bank is WLA-DX's .BASE. */
    if (sound)
        add(parser, words[1], (bank & 0xFF) << 16 | address, false);
    return sound;
}

static void read_definition(symbol_parser_t *parser, char *const *words)
{
    uint32_t value;
    if (read_hex(words[0], "", &value) && value >= CONSOLE_RAM_ADDRESS && value <= 0xFFFF &&
        !text_starts_with(words[1], "_sizeof_"))
        add(parser, words[1], value, true);
}

static void read_other_formats(symbol_parser_t *parser, char *const *words)
{
    uint32_t value;
    if ((strcasecmp(words[0], "DEF") == 0 && read_marked_hex(words[2], &value)) ||
        (strlen(words[0]) == 8 && !words[3][0] && read_hex(words[0], "", &value))) {
        add_from_sdcc(parser, words[1], value);
    } else if (strcmp(words[1], "=") == 0 && words[2][0] == '$' &&
               read_marked_hex(words[2], &value)) {
        /* Not 0x: that is an SDCC map saying where an area was put. */
        if (!text_starts_with(words[3], "const") && !is_compiler_label(words[0]))
            add(parser, words[0], value, false);
    } else if (strcasecmp(words[1], "EQU") == 0 && read_marked_hex(words[2], &value)) {
        words[0][strcspn(words[0], ":")] = '\0';
        add(parser, words[0], value, true);
    }
}

static section_t section_named(const char *heading)
{
    if (strcasecmp(heading, "[labels]") == 0)
        return SECTION_LABELS;
    return strcasecmp(heading, "[definitions]") == 0 ? SECTION_DEFINITIONS : SECTION_OTHER;
}

/* Gives false for a line that had to be a label and is not. */
static bool read_line(symbol_parser_t *parser, char *line)
{
    if (line[0] == '\0' || line[0] == ';')
        return true;
    if (line[0] == '[') {
        parser->section = section_named(line);
        return true;
    }
    char *words[MAX_WORDS], *rest, *end = line + strlen(line);
    for (int i = 0; i < MAX_WORDS; i++) {
        words[i] = strtok_r(i == 0 ? line : NULL, " \t;", &rest);
        if (!words[i])
            words[i] = end;
    }
    if (parser->section == SECTION_LABELS)
        return read_label(parser, words);
    if (parser->section == SECTION_DEFINITIONS)
        read_definition(parser, words);
    else if (parser->section == SECTION_NONE && !read_label(parser, words))
        read_other_formats(parser, words);
    return true;
}

static void work_out_banks(symbols_t *symbols)
{
    bool long_bank_0 = false, high_bank_1 = false;
    for (size_t i = 0; i < symbols->count; i++) {
        const symbol_t *symbol = &symbols->items[i];
        int slot = symbol->address / CARTRIDGE_BANK_SIZE;
        symbols->banked |= symbol->bank > 0 && slot < CARTRIDGE_SLOTS;
        long_bank_0 |= symbol->bank == 0 && slot == 1;
        high_bank_1 |= symbol->bank == 1 && slot == 2;
    }
    symbols->bank_shift = long_bank_0 && high_bank_1;
}

bool symbols_parse(const char *origin, const uint8_t *bytes, size_t size, symbols_t *symbols,
                   problem_t *problem)
{
    *symbols = (symbols_t){0};
    symbol_parser_t parser = {.symbols = symbols};
    lines_t lines = lines_open(bytes, size);
    bool sound = true;
    for (char *line; sound && (line = lines_next(&lines));) {
        if (!read_line(&parser, line))
            sound = problem_set(problem,
                                "%s: line %zu is not a label like '00:0885 name'; build the file "
                                "again, or move it away",
                                origin, lines.number);
        else if (symbols->count > SYMBOLS_MAX_COUNT)
            sound = problem_set(problem, "%s: holds more than %d symbols; move it away", origin,
                                SYMBOLS_MAX_COUNT);
    }
    lines_close(&lines);
    if (sound)
        work_out_banks(symbols);
    else
        symbols_free(symbols);
    return sound;
}
