#include "harness/atari/computer/symbol_files.h"

#include <string.h>
#include <strings.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "models/common/util.h"

enum {
    MAX_SYMBOL_FILE_SIZE = 64 << 20,
    CHANGED_ONE_IN = 8, /* words of a running program's text, which may hold its variables */
};

static bool is_in_file(const prg_symbols_t *symbols, const atari_software_t *software,
                       uint32_t index)
{
    const st_bytes_t file = software->drive.programs[index];
    return symbols->code_size > 0 && prg_symbols_count_unlike(symbols, file.bytes + PRG_HEADER_SIZE,
                                                              file.size - PRG_HEADER_SIZE, 0) == 0;
}

/* A packed program's code is only there. */
static bool is_in_memory(const prg_symbols_t *symbols, const computer_t *st)
{
    const uint32_t text = st->tos.text;
    const size_t unlike =
        prg_symbols_count_unlike(symbols, st->memory.ram + text, st->memory.size - text, text);
    return text && unlike * CHANGED_ONE_IN < symbols->code_size / 2;
}

/* Gives whether it is of any of the programs. With a computer, that may be a packed one. */
static bool adopt(atari_software_t *software, const char *path, const computer_t *st,
                  problem_t *problem)
{
    size_t size;
    uint8_t *bytes = pinned_read(path, MAX_SYMBOL_FILE_SIZE, &size, problem);
    prg_symbols_t symbols = {0};
    uint32_t index = 0, count = software->drive.program_count;
    if (!bytes || !prg_symbols_parse(&symbols, bytes, size, path, problem))
        count = 0;
    else if (!source_map_has_names(&symbols.map))
        count = problem_set(problem, "%s: holds no symbols; name it before it is stripped", path);
    while (index < count && !is_in_file(&symbols, software, index))
        index++;
    if (count && index == count && st && is_in_memory(&symbols, st) &&
        software->programs[st->tos.programs_started - 1].prg.text_size < symbols.code_size)
        index = st->tos.programs_started - 1;
    if (index < count) {
        prg_symbols_free(&software->programs[index].symbols);
        software->programs[index].symbols = symbols;
    } else {
        prg_symbols_free(&symbols);
    }
    free(bytes);
    return index < count;
}

static bool has_stem(const char *name, const char *other)
{
    const size_t length = strcspn(other, ".");
    return strncasecmp(name, other, length) == 0 && name[length] == '.';
}

/* One that is damaged or of another build is passed over. */
static void adopt_those_beside(atari_software_t *software, const char *path)
{
    char *folder = path_folder(path);
    json_t *names = pinned_list(folder);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        bool is_named = has_stem(name, basename(path));
        for (uint32_t index = 0; index < software->drive.program_count; index++)
            is_named |= has_stem(name, software->programs[index].name);
        char *other = path_join(folder, name);
        if (is_named && text_ends_with(name, ".elf"))
            adopt(software, other, NULL, &(problem_t){0});
        free(other);
    }
    json_decref(names);
    free(folder);
}

bool symbol_files_load(atari_software_t *software, const char *path, const char *given,
                       const computer_t *st, problem_t *problem)
{
    for (uint32_t i = 0; i < software->drive.program_count; i++)
        prg_symbols_parse(&software->programs[i].symbols, software->drive.programs[i].bytes,
                          software->drive.programs[i].size, path, &(problem_t){0});
    if (!given)
        adopt_those_beside(software, path);
    else if (!adopt(software, given, st, problem))
        return problem_set(problem, "%s: its code is not that of %s; name the file of this build",
                           given, basename(path));
    for (uint32_t i = 0; i < software->drive.program_count; i++)
        software->programs[i].symbols.map.advice =
            "For source lines, compile with `-g`, and keep the ELF file beside the program under "
            "the same name, or name it with `--symbols`.";
    return true;
}
