#include "harness/source/elf.h"

#include <dwarf.h>
#include <elfutils/libdw.h>
#include <gelf.h>
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"

bool elf_has_signature(const uint8_t *bytes, size_t size)
{
    return size >= SELFMAG && memcmp(bytes, ELFMAG, SELFMAG) == 0;
}

static void read_symbols(Elf *elf, Elf_Scn *section, const GElf_Shdr *header, source_map_t *map)
{
    Elf_Data *data = elf_getdata(section, NULL);
    GElf_Sym symbol;
    for (int i = 0; data && gelf_getsym(data, i, &symbol) && !source_map_is_full(map); i++) {
        const int type = GELF_ST_TYPE(symbol.st_info);
        const char *name = elf_strptr(elf, header->sh_link, symbol.st_name);
        if (!name || !*name || name[0] == '.' || type > STT_FUNC || symbol.st_shndx == SHN_UNDEF ||
            symbol.st_shndx >= SHN_LORESERVE || symbol.st_value > UINT32_MAX)
            continue;
        map->is_from_c |= type == STT_FUNC;
        /* A bare label may lie inside a function, whose line then goes on past it. */
        source_map_add_name(map, (uint32_t)symbol.st_value, name,
                            type == STT_NOTYPE ? NAME_CONSTANT : NAME_LABEL);
        if (symbol.st_size > 0)
            source_map_add_end(map, (uint32_t)(symbol.st_value + symbol.st_size));
    }
}

static void read_lines(Dwarf_Die *unit, source_map_t *map)
{
    Dwarf_Lines *lines;
    size_t count;
    Dwarf_Attribute attribute;
    const char *folder = dwarf_formstring(dwarf_attr(unit, DW_AT_comp_dir, &attribute));
    if (dwarf_getsrclines(unit, &lines, &count) != 0)
        return;
    for (size_t i = 0; i < count && !source_map_is_full(map); i++) {
        Dwarf_Line *line = dwarf_onesrcline(lines, i);
        const char *name = dwarf_linesrc(line, NULL, NULL);
        Dwarf_Addr address, next;
        int number;
        bool ends;
        if (dwarf_lineaddr(line, &address) != 0 || dwarf_lineno(line, &number) != 0 ||
            dwarf_lineendsequence(line, &ends) != 0 || address > UINT32_MAX)
            continue;
        /* Of several rows at one address, the last holds the instruction. */
        if (i + 1 < count && dwarf_lineaddr(dwarf_onesrcline(lines, i + 1), &next) == 0 &&
            next == address)
            continue;
        char *path = name && !ends ? path_join(folder ? folder : ".", name) : NULL;
        source_map_add_line(map, (uint32_t)address, path ? source_map_file(map, path) : 0,
                            path ? number : 0);
        free(path);
    }
}

/* Gives whether it has any section. */
static bool read_sections(Elf *elf, source_map_t *map)
{
    bool has_any = false;
    GElf_Shdr header;
    for (Elf_Scn *it = NULL; (it = elf_nextscn(elf, it)) && gelf_getshdr(it, &header);) {
        has_any = true;
        if (header.sh_type == SHT_SYMTAB)
            read_symbols(elf, it, &header, map);
        else if (header.sh_flags & SHF_ALLOC && header.sh_size > 0)
            source_map_add_end(map, (uint32_t)(header.sh_addr + header.sh_size));
    }
    return has_any;
}

bool elf_read(const char *origin, const uint8_t *bytes, size_t size, source_map_t *map,
              problem_t *problem)
{
    char *copy = memcpy(allocate(size + 1, 1), bytes, size); /* libelf may write to it */
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(copy, size);
    GElf_Ehdr header;
    map->advice = "For source lines, compile with -g, and do not strip the ELF file.";
    if (!elf || !gelf_getehdr(elf, &header) || !read_sections(elf, map))
        problem_set(problem, "%s: is cut short or damaged; build it again", origin);
    else if (header.e_type == ET_REL)
        problem_set(problem, "%s: is an object file; name the linked program", origin);
    Dwarf *dwarf = problem_is_set(problem) ? NULL : dwarf_begin_elf(elf, DWARF_C_READ, NULL);
    size_t header_size;
    Dwarf_Die unit;
    for (Dwarf_Off at = 0, next;
         dwarf && dwarf_nextcu(dwarf, at, &next, &header_size, NULL, NULL, NULL) == 0 && next > at;
         at = next)
        if (dwarf_offdie(dwarf, at + header_size, &unit))
            read_lines(&unit, map);
    dwarf_end(dwarf);
    elf_end(elf);
    free(copy);
    if (source_map_is_full(map))
        problem_set(problem, "%s: holds more than %d symbols or lines; strip it", origin,
                    SOURCE_MAP_MAX_ENTRIES);
    return !problem_is_set(problem);
}

elf_code_t elf_first_code(const uint8_t *bytes, size_t size)
{
    char *copy = memcpy(allocate(size + 1, 1), bytes, size);
    elf_version(EV_CURRENT);
    Elf *elf = elf_memory(copy, size);
    elf_code_t code = {0};
    GElf_Shdr header;
    for (Elf_Scn *it = NULL; (it = elf_nextscn(elf, it)) && gelf_getshdr(it, &header);)
        if (header.sh_type == SHT_PROGBITS && header.sh_flags & SHF_EXECINSTR &&
            header.sh_offset <= size && header.sh_size <= size - header.sh_offset &&
            (!code.size || header.sh_addr < code.address))
            code = (elf_code_t){header.sh_offset, header.sh_size, (uint32_t)header.sh_addr};
    elf_end(elf);
    free(copy);
    return code;
}
