#include "harness/atari/formats/prg.h"

#include <string.h>

#include "harness/base/bytes.h"
#include "models/common/util.h"

enum {
    ADDRESS_SPACE = 1 << 24,
    FLAG_FAST_LOAD = 1,
    RELOCATION_SKIP = 254,

    DRI_ENTRY_SIZE = 14,
    DRI_NAME_SIZE = 8,
    DRI_LONG_NAME = 0x0048, /* GST: the next entry holds the rest of the name */
    DRI_SECTIONS = 0x0F00,
    DRI_BSS = 0x0100,
    DRI_TEXT = 0x0200,
    DRI_DATA = 0x0400,

    /* GNU's linker marks the header, and opens the text with an a.out header of its own. */
    GNU_MARK = 0x4D694E54,
    GNU_SYMBOLS_SIZE_AT = 52,
    GNU_FORMAT_AT = 80,
    GNU_ENTRY_SIZE = 12,
    GNU_EXTERNAL = 1,
    GNU_TEXT = 4,
    GNU_DATA = 6,
    GNU_BSS = 8,

    /* The mintelf linker's mark is "ELF" and the offset of an ELF header. */
    ELF_MARK = 0x454C46,
    ELF_SECTIONS_AT = 32,
    ELF_SECTION_SIZE_AT = 46,
    ELF_SYMBOL_TABLE = 2,
    ELF_ENTRY_SIZE = 16,
    ELF_FUNCTION = 2, /* the last type that is a place */
    ELF_FIRST_SPECIAL_SECTION = 0xFF00,
};

static void read_name(const prg_t *prg, uint32_t name, prg_symbol_t *symbol)
{
    if (name < prg->strings_size)
        read_bytes(&(reader_t){prg->strings, prg->strings_size, name}, symbol->name,
                   PRG_NAME_SIZE - 1);
}

/* Each reads one entry, and says whether it is a place in the program. */
static bool read_elf_symbol(const prg_t *prg, reader_t *table, prg_symbol_t *symbol)
{
    read_name(prg, read_be32(table), symbol);
    symbol->offset = read_be32(table);
    read_be32(table);
    unsigned type = read_be16(table) >> 8 & 15, section = read_be16(table);
    return type <= ELF_FUNCTION && section && section < ELF_FIRST_SPECIAL_SECTION;
}

static bool read_gnu_symbol(const prg_t *prg, reader_t *table, prg_symbol_t *symbol)
{
    read_name(prg, read_be32(table), symbol);
    unsigned type = read_be32(table) >> 24 & ~(unsigned)GNU_EXTERNAL;
    symbol->offset = read_be32(table);
    return type == GNU_TEXT || type == GNU_DATA || type == GNU_BSS;
}

static unsigned read_dri_entry(reader_t *table, prg_symbol_t *symbol)
{
    size_t room = DRI_NAME_SIZE;
    read_bytes(table, symbol->name, room);
    unsigned type = read_be16(table);
    symbol->offset = read_be32(table);
    if (type & DRI_LONG_NAME) {
        read_bytes(table, symbol->name + room, DRI_ENTRY_SIZE);
        room += DRI_ENTRY_SIZE;
    }
    symbol->clipped = strlen(symbol->name) == room;
    return type & DRI_SECTIONS;
}

static bool read_dri_symbol(const prg_t *prg, reader_t *table, prg_symbol_t *symbol)
{
    unsigned section = read_dri_entry(table, symbol);
    if (prg->by_section && section != DRI_TEXT)
        symbol->offset += prg->text_size + (section == DRI_BSS ? prg->data_size : 0);
    return section == DRI_TEXT || section == DRI_DATA || section == DRI_BSS;
}

static reader_t symbol_table(const prg_t *prg)
{
    return (reader_t){.bytes = prg->symbols, .size = prg->symbols_size};
}

static bool next_symbol(const prg_t *prg, reader_t *table, prg_symbol_t *symbol)
{
    static bool (*const readers[])(const prg_t *, reader_t *, prg_symbol_t *) = {
        [PRG_DRI] = read_dri_symbol, [PRG_AOUT] = read_gnu_symbol, [PRG_ELF] = read_elf_symbol};
    while (!reader_at_end(table)) {
        *symbol = (prg_symbol_t){0};
        if (readers[prg->format](prg, table, symbol) && symbol->name[0] &&
            symbol->offset <= prg_memory_size(prg))
            return true;
    }
    return false;
}

/* Assemblers disagree and the file does not say, but no data can lie inside the text. */
static bool counts_by_section(const prg_t *prg)
{
    for (reader_t table = symbol_table(prg); !reader_at_end(&table);) {
        prg_symbol_t symbol = {0};
        unsigned section = read_dri_entry(&table, &symbol);
        if ((section == DRI_DATA || section == DRI_BSS) && symbol.offset < prg->text_size)
            return true;
    }
    return false;
}

static void split_gnu_table(prg_t *prg, reader_t file)
{
    file.position = GNU_SYMBOLS_SIZE_AT;
    uint32_t entries_size = read_be32(&file);
    if (entries_size > prg->symbols_size)
        entries_size = 0;
    prg->format = PRG_AOUT;
    prg->strings = prg->symbols + entries_size;
    prg->strings_size = prg->symbols_size - entries_size;
    prg->symbols_size = entries_size - entries_size % GNU_ENTRY_SIZE;
}

static bool has_gnu_table(uint32_t mark, reader_t file)
{
    file.position = GNU_FORMAT_AT;
    return mark == GNU_MARK && file.size > GNU_FORMAT_AT && read_be32(&file) == 0;
}

typedef struct {
    uint32_t type, link;
    reader_t contents;
} elf_section_t;

static elf_section_t read_section(reader_t file, uint64_t at)
{
    uint32_t fields[7];
    file.position = MIN(at, file.size);
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = read_be32(&file);
    size_t start = MIN(fields[4], file.size);
    return (elf_section_t){
        fields[1], fields[6], {file.bytes + start, MIN(fields[5], file.size - start), 0}};
}

/* The ELF header's offsets count from the start of the file. */
static void find_elf_table(prg_t *prg, reader_t file, size_t header)
{
    prg->format = PRG_ELF;
    prg->elf_header = header;
    prg->symbols_size = 0;
    file.position = MIN(header + ELF_SECTIONS_AT, file.size);
    uint64_t sections = read_be32(&file);
    file.position = MIN(header + ELF_SECTION_SIZE_AT, file.size);
    uint64_t step = read_be16(&file);
    for (unsigned i = 0, count = read_be16(&file); i < count; i++) {
        elf_section_t table = read_section(file, sections + i * step);
        if (table.type != ELF_SYMBOL_TABLE)
            continue;
        reader_t strings = read_section(file, sections + table.link * step).contents;
        prg->symbols = table.contents.bytes;
        prg->symbols_size = table.contents.size - table.contents.size % ELF_ENTRY_SIZE;
        prg->strings = strings.bytes;
        prg->strings_size = strings.size;
        return;
    }
}

/* A file may end where its table would begin, but not inside it. */
static bool has_sound_relocations(const prg_t *prg, reader_t file)
{
    file.position = MIN(
        (uint64_t)PRG_HEADER_SIZE + prg->text_size + prg->data_size + prg->symbols_size, file.size);
    uint64_t place = read_be32(&file);
    for (unsigned step = place ? 2 : 0; step; place += step == 1 ? RELOCATION_SKIP : step) {
        if (reader_at_end(&file) || (step != 1 && (place & 1 || place + 4 > prg_memory_size(prg))))
            return false;
        step = read_u8(&file);
    }
    return true;
}

bool prg_parse(prg_t *prg, const uint8_t *bytes, size_t size, const char *origin,
               problem_t *problem)
{
    *prg = (prg_t){0};
    reader_t file = {.bytes = bytes, .size = size};
    if (size < PRG_HEADER_SIZE || read_be16(&file) != PRG_MAGIC)
        return problem_set(problem,
                           "%s: not an Atari program, whose header starts with $601A; name the "
                           "linked .prg or .tos file",
                           origin);
    prg->text_size = read_be32(&file);
    prg->data_size = read_be32(&file);
    prg->bss_size = read_be32(&file);
    prg->symbols_size = read_be32(&file);
    uint32_t mark = read_be32(&file);
    prg->fast_load = read_be32(&file) & FLAG_FAST_LOAD;

    uint64_t loaded = (uint64_t)prg->text_size + prg->data_size;
    /* Some packers give the size of the whole file as that of the text, and TOS does not mind. */
    bool counts_header = loaded == size && prg->symbols_size == 0;
    if (PRG_HEADER_SIZE + loaded + prg->symbols_size > size && !counts_header)
        return problem_set(problem, "%s: shorter than its header says; copy or link it again",
                           origin);
    if (prg->text_size == 0 || loaded + prg->bss_size > ADDRESS_SPACE)
        return problem_set(problem, "%s: its header gives impossible sizes; link it again", origin);

    if (read_be16(&file) == 0 && !has_sound_relocations(prg, file))
        return problem_set(problem, "%s: its relocation table is damaged; copy or link it again",
                           origin);

    prg->symbols = bytes + MIN(PRG_HEADER_SIZE + loaded, size);
    if (mark >> 8 == ELF_MARK)
        find_elf_table(prg, file, mark & 0xFF);
    else if (has_gnu_table(mark, file))
        split_gnu_table(prg, file);
    else
        prg->by_section = counts_by_section(prg);
    return true;
}

uint32_t prg_memory_size(const prg_t *prg)
{
    return prg->text_size + prg->data_size + prg->bss_size;
}

typedef enum { MATCH_NONE, MATCH_CLIPPED, MATCH_UNDERSCORE, MATCH_EXACT } match_t;

static match_t match_name(const prg_symbol_t *symbol, const char *name)
{
    const char *bare = symbol->name + (symbol->name[0] == '_' && name[0] != '_');
    if (strcmp(bare, name) == 0)
        return bare == symbol->name ? MATCH_EXACT : MATCH_UNDERSCORE;
    return symbol->clipped && strncmp(bare, name, strlen(bare)) == 0 ? MATCH_CLIPPED : MATCH_NONE;
}

bool prg_find_symbol(const prg_t *prg, const char *name, uint32_t *offset)
{
    match_t best = MATCH_NONE;
    prg_symbol_t symbol;
    for (reader_t table = symbol_table(prg); next_symbol(prg, &table, &symbol);) {
        match_t match = match_name(&symbol, name);
        if (match > best) {
            best = match;
            *offset = symbol.offset;
        }
    }
    return best != MATCH_NONE;
}

bool prg_symbol_before(const prg_t *prg, uint32_t offset, prg_symbol_t *symbol)
{
    bool found = false;
    prg_symbol_t each;
    for (reader_t table = symbol_table(prg); next_symbol(prg, &table, &each);)
        if (each.offset <= offset && (!found || each.offset > symbol->offset)) {
            *symbol = each;
            found = true;
        }
    return found;
}

void prg_each_symbol(const prg_t *prg, void (*take)(void *context, const prg_symbol_t *symbol),
                     void *context)
{
    prg_symbol_t symbol;
    for (reader_t table = symbol_table(prg); next_symbol(prg, &table, &symbol);)
        take(context, &symbol);
}
