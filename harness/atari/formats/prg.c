#include "harness/atari/formats/prg.h"

#include <string.h>

#include "harness/base/bytes.h"

enum {
    ADDRESS_SPACE = 1 << 24,
    FLAG_FAST_LOAD = 1,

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
};

/* Each reads one entry, and says whether it is a place in the program. */
static bool read_gnu_symbol(const prg_t *prg, reader_t *table, prg_symbol_t *symbol)
{
    uint32_t name = read_be32(table);
    unsigned type = read_be32(table) >> 24 & ~(unsigned)GNU_EXTERNAL;
    symbol->offset = read_be32(table);
    if (name >= prg->strings_size)
        return false;
    reader_t strings = {prg->strings, prg->strings_size, name};
    read_bytes(&strings, symbol->name, PRG_NAME_SIZE - 1);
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
    while (!reader_at_end(table)) {
        *symbol = (prg_symbol_t){0};
        if ((prg->strings ? read_gnu_symbol : read_dri_symbol)(prg, table, symbol) &&
            symbol->name[0] && symbol->offset <= prg_memory_size(prg))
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
    prg->strings = prg->symbols + entries_size;
    prg->strings_size = prg->symbols_size - entries_size;
    prg->symbols_size = entries_size - entries_size % GNU_ENTRY_SIZE;
}

static bool has_gnu_table(uint32_t mark, reader_t file)
{
    file.position = GNU_FORMAT_AT;
    return mark == GNU_MARK && file.size > GNU_FORMAT_AT && read_be32(&file) == 0;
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
    if (PRG_HEADER_SIZE + loaded + prg->symbols_size > size)
        return problem_set(problem, "%s: shorter than its header says; copy or link it again",
                           origin);
    if (prg->text_size == 0 || loaded + prg->bss_size > ADDRESS_SPACE)
        return problem_set(problem, "%s: its header gives impossible sizes; link it again", origin);

    prg->symbols = bytes + PRG_HEADER_SIZE + loaded;
    if (has_gnu_table(mark, file))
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
