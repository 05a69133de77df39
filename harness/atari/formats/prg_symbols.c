#include "harness/atari/formats/prg_symbols.h"

#include <string.h>

#include "harness/atari/formats/prg.h"
#include "harness/base/bytes.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/source/elf.h"
#include "models/common/util.h"

enum { ELF_HEADER_SIZE = 52 };

static void keep_code(prg_symbols_t *symbols, const uint8_t *code, size_t size)
{
    symbols->code = memcpy(allocate(size + 1, 1), code, size);
    symbols->code_size = size;
}

/* Its ELF header lies inside the text, and counts from the start of the file. */
static bool read_mintelf(source_map_t *map, const prg_t *prg, const uint8_t *bytes, size_t size)
{
    if (prg->format != PRG_ELF || prg->elf_header + ELF_HEADER_SIZE > size)
        return false;
    uint8_t *elf = memcpy(allocate(size, 1), bytes, size);
    memcpy(elf, bytes + prg->elf_header, ELF_HEADER_SIZE);
    const bool read = elf_read("", elf, size, map, &(problem_t){0});
    free(elf);
    return read;
}

static void add_symbol(void *map, const prg_symbol_t *symbol)
{
    /* GNU's linker also lists each object file. */
    if (symbol->name[0] != '.' && !text_ends_with(symbol->name, ".o") && !source_map_is_full(map))
        source_map_add_name(map, symbol->offset, symbol->name, NAME_LABEL);
}

static bool read_program(prg_symbols_t *symbols, const uint8_t *bytes, size_t size,
                         const char *origin, problem_t *problem)
{
    prg_t prg;
    if (!prg_parse(&prg, bytes, size, origin, problem))
        return false;
    source_map_t *map = &symbols->map;
    keep_code(symbols, bytes + PRG_HEADER_SIZE, MIN(prg.text_size, size - PRG_HEADER_SIZE));
    map->has_bare_names = prg.format == PRG_ELF;
    if (!read_mintelf(map, &prg, bytes, size)) {
        prg_each_symbol(&prg, add_symbol, map);
        map->is_from_c = source_map_find(map, "_main", strlen("_main"));
    }
    source_map_add_end(map, prg_memory_size(&prg));
    return true;
}

bool prg_symbols_parse(prg_symbols_t *symbols, const uint8_t *bytes, size_t size,
                       const char *origin, problem_t *problem)
{
    *symbols = (prg_symbols_t){.map = {.folder = path_folder(origin), .has_bare_names = true}};
    if (elf_has_signature(bytes, size)) {
        if (!elf_read(origin, bytes, size, &symbols->map, problem))
            return false;
        const elf_code_t code = elf_first_code(bytes, size);
        keep_code(symbols, bytes + code.offset, code.size);
        symbols->base = code.address;
    } else if (read_be16(&(reader_t){bytes, size, 0}) != PRG_MAGIC) {
        return problem_set(problem, "%s: name an ELF file, or an Atari program with symbols",
                           origin);
    } else if (!read_program(symbols, bytes, size, origin, problem)) {
        return false;
    }
    source_map_finish(&symbols->map);
    return true;
}

void prg_symbols_free(prg_symbols_t *symbols)
{
    source_map_free(&symbols->map);
    free(symbols->code);
    *symbols = (prg_symbols_t){0};
}

size_t prg_symbols_count_unlike(const prg_symbols_t *symbols, const uint8_t *text, size_t size,
                                uint32_t address)
{
    const size_t shared = MIN(size, symbols->code_size);
    size_t unlike = (symbols->code_size - shared) / 2;
    for (size_t at = 0; at + 2 <= shared; at += 2) {
        const uint32_t own = read_be32(&(reader_t){symbols->code, shared, at});
        const uint32_t other = read_be32(&(reader_t){text, shared, at});
        if (other - own == address - symbols->base)
            at += 2;
        else
            unlike += own >> 16 != other >> 16;
    }
    return unlike;
}
