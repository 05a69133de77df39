/* Reads WLA-DX's symbol files, in which a bank may have any size:

       [labels]                     02:8010 name
       [definitions]                0000c000 name
       [sections]                   ROM-offset bank:offset address size name
       [ramsections]                bank:offset address size name
       [source files v2]            object:file CRC32 path
       [rom checksum]               CRC32
       [addr-to-line mapping v2]    ROM-offset bank:offset address object:file:line

   Before version 10, the file has no object, and a line is "bank:address file:line". */
#include <ctype.h>
#include <string.h>
#include <strings.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/sega/formats/symbols_reader.h"
#include "models/common/util.h"

enum { BANKS = 256, MAX_NUMBERS = 7, MAX_SECTIONS = 1 << 16 };

typedef enum {
    PART_UNHEADED,
    PART_LABELS,
    PART_DEFINITIONS,
    PART_SECTIONS,
    PART_RAM_SECTIONS,
    PART_FILES,
    PART_OLD_FILES,
    PART_CHECKSUM,
    PART_LINES,
    PART_OLD_LINES,
    PART_OTHER,
} wla_part_t;

static const struct {
    const char *heading;
    int numbers; /* with which each of its lines starts */
} parts[PART_OTHER] = {
    {"", 2},
    {"[labels]", 2},
    {"[definitions]", 1},
    {"[sections]", 5},
    {"[ramsections]", 4},
    {"[source files v2]", 3},
    {"[source files]", 2},
    {"[rom checksum]", 1},
    {"[addr-to-line mapping v2]", 7},
    {"[addr-to-line mapping]", 4},
};

typedef struct {
    uint32_t start, end; /* in the ROM */
} wla_section_t;

typedef struct {
    symbols_t *symbols;
    const rom_file_t *rom;
    symbols_t labels; /* by banked value, until the banks are known */
    json_t *sizes;    /* by name */
    json_t *files;    /* the table's index for each "object:file" */
    struct {
        bool is_placed, has_ram;
        uint32_t start, slot;            /* in the ROM, and as the Z80 sees it */
        uint32_t lowest_ram, ram_end;    /* of its variables in cartridge RAM */
        bool has_label[CARTRIDGE_SLOTS]; /* by the slot */
    } banks[BANKS];
    wla_section_t *sections;
    size_t section_count;
    bool lines_are_garbled, is_of_other_rom;
} wla_reader_t;

/* Hexadecimal numbers with blanks or colons between them. Gives what follows; or null. */
static const char *read_numbers(const char *line, int count, uint32_t *numbers)
{
    for (int i = 0; i < count; i++) {
        const size_t digits = strspn(line, "0123456789abcdefABCDEF");
        if (digits == 0 || digits > 8 || (line[digits] && !strchr(": \t\r\n", line[digits])))
            return NULL;
        numbers[i] = (uint32_t)strtoul(line, NULL, 16);
        line += digits + (line[digits] == ':');
        line += strspn(line, " \t");
    }
    return line;
}

static bool is_label(const char *line, uint32_t *numbers)
{
    const char *name = read_numbers(line, 2, numbers);
    return name && line[strcspn(line, ": \t")] == ':' && numbers[0] <= UINT16_MAX &&
           numbers[1] <= UINT16_MAX && isgraph((unsigned char)*name);
}

bool wla_claims(const lines_t *lines)
{
    uint32_t numbers[2];
    for (const char *line = lines->next; *(line += strspn(line, " \t\r\n"));
         line += strcspn(line, "\r\n"))
        if (strncasecmp(line, parts[PART_LABELS].heading, strlen(parts[PART_LABELS].heading)) ==
                0 ||
            is_label(line, numbers))
            return true;
    return false;
}

/* The high byte of a four-digit bank is .BASE. */
static uint32_t banked_value(uint32_t bank, uint32_t address)
{
    return (bank % BANKS) << BANK_SHIFT | (uint16_t)address;
}

static void add_label(wla_reader_t *reader, uint32_t value, const char *text, name_rank_t rank)
{
    char *name = text_new("%.*s", (int)strcspn(text, " \t"), text);
    if (!text_starts_with(name, "RAM_USAGE_SLOT_"))
        source_map_add_name(&reader->labels, value, name, rank);
    if ((uint16_t)value < CONSOLE_RAM_ADDRESS)
        reader->banks[value >> BANK_SHIFT].has_label[(uint16_t)value / CARTRIDGE_BANK_SIZE] = true;
    free(name);
}

/* From the numbers ROM-offset, bank, offset and address. */
static void place_bank(wla_reader_t *reader, const uint32_t *numbers)
{
    if (numbers[3] >= CONSOLE_RAM_ADDRESS || numbers[2] > MIN(numbers[0], numbers[3]) ||
        numbers[0] >= CARTRIDGE_MAX_SIZE || reader->banks[numbers[1] % BANKS].is_placed)
        return;
    reader->banks[numbers[1] % BANKS].is_placed = true;
    reader->banks[numbers[1] % BANKS].start = numbers[0] - numbers[2];
    reader->banks[numbers[1] % BANKS].slot = numbers[3] - numbers[2];
}

static void add_section(wla_reader_t *reader, const uint32_t *numbers)
{
    if (numbers[0] >= CARTRIDGE_MAX_SIZE || numbers[4] > CARTRIDGE_MAX_SIZE || numbers[4] == 0 ||
        reader->section_count == MAX_SECTIONS)
        return;
    place_bank(reader, numbers);
    reader->sections[reader->section_count++] =
        (wla_section_t){numbers[0], numbers[0] + numbers[4]};
}

static void add_ram_section(wla_reader_t *reader, const uint32_t *numbers)
{
    const uint32_t address = numbers[2], end = address + (uint16_t)numbers[3];
    if (address >= CONSOLE_RAM_ADDRESS && end < CONSOLE_RAM_ADDRESS + CONSOLE_RAM_SIZE)
        source_map_add_end(reader->symbols, symbols_place_value(end));
    if (address < CARTRIDGE_RAM_ADDRESS || address >= CONSOLE_RAM_ADDRESS)
        return;
    const uint32_t bank = numbers[0] % BANKS;
    reader->banks[bank].lowest_ram =
        reader->banks[bank].has_ram ? MIN(reader->banks[bank].lowest_ram, address) : address;
    reader->banks[bank].ram_end = MAX(reader->banks[bank].ram_end, end);
    reader->banks[bank].has_ram = true;
}

static void add_file(wla_reader_t *reader, uint32_t object, const uint32_t *numbers,
                     const char *path)
{
    char key[24];
    text_format(key, sizeof key, "%x:%x", object, numbers[0]);
    const uint32_t index = source_map_file(reader->symbols, path);
    reader->symbols->files[index].has_crc32 = true;
    reader->symbols->files[index].crc32 = numbers[1];
    json_object_set_new(reader->files, key, json_integer(index));
}

/* `numbers` are the file and the line. */
static void add_line(wla_reader_t *reader, symbols_t *table, uint32_t address, uint32_t object,
                     const uint32_t *numbers)
{
    char key[24];
    text_format(key, sizeof key, "%x:%x", object, numbers[0]);
    const json_t *index = json_object_get(reader->files, key);
    if (index && numbers[1] > 0 && numbers[1] <= INT32_MAX && address <= MAX_BANKED_VALUE)
        source_map_add_line(table, address, (uint32_t)json_integer_value(index), (int)numbers[1]);
    else
        reader->lines_are_garbled = true;
}

static void read_entry(wla_reader_t *reader, wla_part_t part, const uint32_t *numbers,
                       const char *rest)
{
    static const char size_prefix[] = "_sizeof_";
    if (part == PART_DEFINITIONS && text_starts_with(rest, size_prefix)) {
        json_object_set_new_nocheck(reader->sizes, rest + strlen(size_prefix),
                                    json_integer(numbers[0]));
    } else if (part == PART_DEFINITIONS) {
        if (numbers[0] >= CONSOLE_RAM_ADDRESS && numbers[0] <= UINT16_MAX)
            add_label(reader, numbers[0], rest, NAME_CONSTANT);
    } else if (part == PART_SECTIONS) {
        add_section(reader, numbers);
    } else if (part == PART_RAM_SECTIONS) {
        add_ram_section(reader, numbers);
    } else if (part == PART_FILES || part == PART_OLD_FILES) {
        add_file(reader, part == PART_FILES ? numbers[0] : 0, numbers + (part == PART_FILES), rest);
    } else if (part == PART_CHECKSUM) {
        reader->is_of_other_rom =
            reader->rom && !reader->rom->copier_header && reader->rom->crc32 != numbers[0];
    } else if (part == PART_OLD_LINES) {
        add_line(reader, &reader->labels, banked_value(numbers[0], numbers[1]), 0, numbers + 2);
    } else if (part == PART_LINES && numbers[3] < CONSOLE_RAM_ADDRESS) {
        place_bank(reader, numbers);
        add_line(reader, reader->symbols, numbers[0], numbers[4], numbers + 5);
    }
}

static bool read_parts(wla_reader_t *reader, const char *origin, lines_t *lines, problem_t *problem)
{
    wla_part_t part = PART_UNHEADED;
    for (char *line; !source_map_is_full(reader->symbols) && (line = lines_next(lines));) {
        char *end = line + strcspn(line, ";");
        while (end > line && isblank((unsigned char)end[-1]))
            end--;
        *end = '\0';
        uint32_t numbers[MAX_NUMBERS] = {0};
        const char *rest =
            part < PART_OTHER ? read_numbers(line, parts[part].numbers, numbers) : "";
        if (line[0] == '[') {
            for (part = 0; part < PART_OTHER && strcasecmp(line, parts[part].heading) != 0;)
                part++;
        } else if (part <= PART_LABELS && is_label(line, numbers)) {
            add_label(reader, banked_value(numbers[0], numbers[1]), rest, NAME_LABEL);
        } else if (part == PART_LABELS && line[0]) {
            return problem_set(problem,
                               "%s: line %zu is not a label like '00:0885 name'; build the file "
                               "again, or move it away",
                               origin, lines->number);
        } else if (rest) {
            read_entry(reader, part, numbers, rest);
        }
    }
    return true;
}

/* Where a bank starts if nothing says so, from the layouts in common use: all banks of 16 KiB, or
   a first one of 32 KiB. Negative if the file cannot tell. */
static int64_t likely_start(const wla_reader_t *reader, uint32_t bank)
{
    for (uint32_t other = 1; other < BANKS; other++) {
        const int64_t extra =
            (int64_t)reader->banks[other].start - (int64_t)other * CARTRIDGE_BANK_SIZE;
        /* With banks of $7FF0 and $10 bytes, the rest lie where they would anyway. */
        if (reader->banks[other].is_placed && (other > 1 || extra % CARTRIDGE_BANK_SIZE == 0))
            return extra == 0 || extra == CARTRIDGE_BANK_SIZE
                       ? (int64_t)bank * CARTRIDGE_BANK_SIZE + extra
                       : -1;
    }
    if (!reader->banks[1].has_label[2] || reader->banks[1].has_label[1])
        return (int64_t)bank * CARTRIDGE_BANK_SIZE;
    return reader->banks[0].has_label[1] ? (int64_t)(bank + 1) * CARTRIDGE_BANK_SIZE : -1;
}

static uint32_t place_label(const wla_reader_t *reader, const int64_t *starts, bool has_banks,
                            uint32_t value)
{
    const uint32_t bank = value >> BANK_SHIFT, address = (uint16_t)value;
    if (address >= CONSOLE_RAM_ADDRESS)
        return symbols_place_value(address);
    if ((address >= reader->banks[bank].lowest_ram && address < reader->banks[bank].ram_end &&
         !(reader->banks[bank].is_placed && reader->banks[bank].slot == CARTRIDGE_RAM_ADDRESS)) ||
        (bank == 0 && has_banks && address >= CARTRIDGE_RAM_ADDRESS))
        return SYMBOLS_CARTRIDGE_RAM + address;
    if (bank == 0)
        return address;
    const uint32_t in_slot = address - reader->banks[bank].slot;
    if (reader->banks[bank].is_placed)
        return reader->banks[bank].start +
               (in_slot < CARTRIDGE_BANK_SIZE ? in_slot : address % CARTRIDGE_BANK_SIZE);
    return starts[bank] < 0 ? SYMBOLS_NOWHERE
                            : (uint32_t)starts[bank] + address % CARTRIDGE_BANK_SIZE;
}

static void place_labels(wla_reader_t *reader)
{
    int64_t starts[BANKS] = {0};
    bool has_banks = false;
    for (uint32_t bank = 1; bank < BANKS; bank++) {
        starts[bank] = likely_start(reader, bank);
        has_banks |= memchr(reader->banks[bank].has_label, true, CARTRIDGE_SLOTS) != NULL;
    }
    for (size_t i = 0; i < reader->labels.name_count; i++) {
        const source_name_t *label = &reader->labels.names[i];
        const uint32_t address = place_label(reader, starts, has_banks, label->address);
        const json_t *size = label->text ? json_object_get(reader->sizes, label->text) : NULL;
        source_map_add_name(reader->symbols, address, label->text, label->rank);
        if (!has_banks && address >= CARTRIDGE_RAM_ADDRESS && address < CONSOLE_RAM_ADDRESS)
            source_map_add_name(reader->symbols, SYMBOLS_CARTRIDGE_RAM + address, label->text,
                                label->rank); /* it cannot say whether that is ROM or RAM */
        if (address >= SYMBOLS_RAM && json_integer_value(size) > 0)
            source_map_add_end(reader->symbols, address + (uint16_t)json_integer_value(size));
    }
    for (size_t i = 0; i < reader->labels.line_count && !reader->lines_are_garbled; i++) {
        const source_line_t *line = &reader->labels.lines[i];
        if (line->number > 0)
            source_map_add_line(reader->symbols,
                                place_label(reader, starts, has_banks, line->address), line->file,
                                line->number);
    }
    for (uint32_t bank = 2; has_banks && bank < BANKS; bank++)
        source_map_add_end(reader->symbols, bank * CARTRIDGE_BANK_SIZE);
}

/* The listing that wlalink -i writes beside a source has "line bank slot address offset bytes". */
static void read_listing(wla_reader_t *reader, uint32_t file)
{
    const char *source = reader->symbols->files[file].path, *dot = strrchr(source, '.');
    char *name = text_new("%.*s.lst", (int)(dot ? (size_t)(dot - source) : strlen(source)), source);
    char *path = path_join(reader->symbols->folder, name);
    size_t size = 0;
    uint8_t *bytes = pinned_exists(path)
                         ? pinned_read(path, SYMBOLS_MAX_FILE_SIZE, &size, &(problem_t){0})
                         : NULL;
    lines_t lines = lines_open(bytes, size);
    const size_t first = reader->symbols->line_count;
    for (char *line; !source_map_is_full(reader->symbols) && (line = lines_next(&lines));) {
        uint32_t numbers[6];
        if (!read_numbers(line, COUNT_OF(numbers), numbers) || numbers[1] >= BANKS ||
            numbers[4] > UINT16_MAX || (numbers[1] > 0 && !reader->banks[numbers[1]].is_placed))
            continue;
        const uint32_t offset = reader->banks[numbers[1]].start + numbers[4];
        const bool is_in_rom = !reader->rom || (offset < reader->rom->size &&
                                                reader->rom->image[offset] == numbers[5]);
        /* A listing from an earlier build would have other bytes. So may the ROM's header. */
        if (!is_in_rom && offset % CARTRIDGE_BANK_SIZE < CARTRIDGE_BANK_SIZE - 0x20) {
            reader->symbols->line_count = first;
            break;
        }
        source_map_add_line(reader->symbols, offset, file, (int)strtol(line, NULL, 10));
    }
    lines_close(&lines);
    free(bytes);
    free(path);
    free(name);
}

static bool has_line_outside_sections(const wla_reader_t *reader)
{
    const symbols_t *symbols = reader->symbols;
    if (reader->section_count == 0 || !source_map_has_lines(symbols))
        return false;
    bool *in_section = allocate(2 * (size_t)CARTRIDGE_MAX_SIZE, sizeof *in_section), has = false;
    for (size_t i = 0; i < reader->section_count; i++)
        for (uint32_t at = reader->sections[i].start;
             at < reader->sections[i].end && !in_section[at]; at++)
            in_section[at] = true;
    for (size_t i = 0; i < symbols->line_count; i++) {
        const source_line_t *line = &symbols->lines[i];
        has |=
            line->number > 0 && (line->address >= CARTRIDGE_MAX_SIZE || !in_section[line->address]);
    }
    free(in_section);
    return has;
}

/* From version 10.2 to at least 10.7, wlalink fills the mapping with the wrong numbers. */
static void check_lines(wla_reader_t *reader)
{
    symbols_t *symbols = reader->symbols;
    reader->lines_are_garbled |= has_line_outside_sections(reader);
    if (reader->lines_are_garbled)
        symbols->line_count = 0;
    if (!source_map_has_lines(symbols))
        for (uint32_t file = 0; file < symbols->file_count; file++)
            read_listing(reader, file);
}

bool wla_read(const char *origin, lines_t *lines, const rom_file_t *rom, symbols_t *symbols,
              problem_t *problem)
{
    wla_reader_t *reader = allocate(1, sizeof *reader);
    reader->symbols = symbols;
    reader->rom = rom;
    reader->sizes = json_object();
    reader->files = json_object();
    reader->sections = allocate(MAX_SECTIONS, sizeof *reader->sections);
    symbols->advice =
        "For source lines, assemble with `wla-z80 -i` and link with `wlalink -S -A -i`.";
    const bool sound = read_parts(reader, origin, lines, problem);
    if (sound && reader->is_of_other_rom) {
        symbols->line_count = 0;
        symbols->advice = "The symbol file is for another build of the ROM, so it is not used. "
                          "Link again, or vouch for it with `--symbols`.";
    } else if (sound) {
        check_lines(reader);
        place_labels(reader);
        for (size_t i = 0; i < reader->section_count; i++) {
            source_map_add_end(symbols, reader->sections[i].start);
            source_map_add_end(symbols, reader->sections[i].end);
        }
    }
    source_map_free(&reader->labels);
    json_decref(reader->sizes);
    json_decref(reader->files);
    free(reader->sections);
    free(reader);
    return sound;
}
