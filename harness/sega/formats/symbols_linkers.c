/* Reads the symbol files that have one fact a line. Each format is known by the shape of its lines:

       DEF _name 0x1234                  SDCC .noi
       00001234  _name  module           SDCC .map
       L:G$name$0$0:1234                 SDCC .cdb
       _name = $06C8 ; addr, public      z88dk .map
       name EQU 0C000H                   pasmo; SjASMPlus adds a colon and writes 0x0000C000 */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "harness/base/memory.h"
#include "harness/sega/formats/symbols_reader.h"

enum { MAX_WORDS = 4, LAST_PORT = 0xFF, LONGEST_INSTRUCTION = 4 };

/* The fields of a z88dk line's comment. */
enum { Z88DK_TYPE, Z88DK_MODULE = 3, Z88DK_SECTION, Z88DK_PLACE, Z88DK_FIELDS };

/* $1F, 0x1F or 1FH. */
static bool read_marked_hex(const char *text, uint32_t *value)
{
    if (text[0] == '$')
        return symbols_read_hex(text + 1, "", value);
    return strncasecmp(text, "0x", 2) == 0 ? symbols_read_hex(text + 2, "", value)
                                           : symbols_read_hex(text, "h", value);
}

/* 0 unless the text is all digits. */
static int line_number(const char *text)
{
    const size_t digits = strspn(text, "0123456789");
    return digits <= 9 && !text[digits] ? (int)strtol(text, NULL, 10) : 0;
}

/* What --debug adds. C$file$line$ starts a line, and XG$name$ or XFfile$name$ is a function's last
   instruction. G$name$ is global, Ffile$name$ static, and Lfile.function$name$ a static local. */
static void add_sdcc_debug_symbol(symbols_t *symbols, json_t *last_instructions, char *rest,
                                  uint32_t value)
{
    const char *scope = strsep(&rest, "$"), *name = strsep(&rest, "$"), *line = strsep(&rest, "$");
    if (!line) /* a .map cuts long names short */
        return;
    const char *function = scope[0] == 'L' ? strchr(scope, '.') : NULL;
    char *text = text_new("_%s%s%s", function ? function + 1 : "", function ? "." : "", name);
    if (strcmp(scope, "C") == 0 && rest)
        source_map_add_line(symbols, value, source_map_file(symbols, name), line_number(line));
    else if (scope[0] == 'X')
        json_array_append_new(last_instructions, json_integer(value));
    else if (scope[0] == 'F' && text_starts_with(name, "__"))
        source_map_add_end(symbols, value);
    else if (scope[0] && strchr("FGL", scope[0]) && value > LAST_PORT)
        source_map_add_name(symbols, value, text, NAME_LABEL);
    free(text);
}

/* SDCC's linker also lists the starts and lengths of areas, bank numbers and ports. */
static void add_from_sdcc(symbols_t *symbols, json_t *last_instructions, char *name, uint32_t value)
{
    symbols->advice = "For source lines, compile and link with `sdcc --debug`.";
    symbols->is_from_c = true;
    if (text_starts_with(name, "s__"))
        source_map_add_end(symbols, value);
    else if (strchr(name, '$'))
        add_sdcc_debug_symbol(symbols, last_instructions, name, value);
    else if (name[0] && !text_starts_with(name, "l__") && !text_starts_with(name, "b_") &&
             name[0] != '.' && !(value <= LAST_PORT && strcasestr(name, "port")))
        source_map_add_name(symbols, value, name, NAME_LABEL);
}

/* z88dk's compilers name their jump targets i_12 and l_main_00101. */
static bool is_compiler_label(const char *name)
{
    const char *last = strrchr(name, '_');
    return (text_starts_with(name, "i_") || text_starts_with(name, "l_")) &&
           isdigit((unsigned char)last[1]);
}

/* The place is "file:line", or in a C function "file::function::level::block:line". */
static void add_z88dk_line(symbols_t *symbols, char *place, uint32_t value)
{
    char *colon = strrchr(place, ':'), *scope = strstr(place, "::");
    if (!colon)
        return;
    const int number = line_number(colon + 1);
    *(scope ? scope : colon) = '\0';
    if (number > 0 && (scope || !text_ends_with(place, ".h")))
        source_map_add_line(symbols, value, source_map_file(symbols, place), number);
}

static void add_from_z88dk(symbols_t *symbols, const char *name, uint32_t value, char *comment)
{
    char *fields[Z88DK_FIELDS], *end = comment + strlen(comment);
    for (int i = 0; i < Z88DK_FIELDS; i++) {
        char *field = i == Z88DK_PLACE ? comment : strsep(&comment, ",");
        fields[i] = field ? field + strspn(field, " \t") : end;
    }
    symbols->advice = "For source lines, build with `zcc -debug -m`.";
    symbols->is_from_c |= text_ends_with(fields[Z88DK_MODULE], "_c");
    if (text_starts_with(fields[Z88DK_TYPE], "const")) {
        if (text_starts_with(name, "__") && text_ends_with(name, "_tail"))
            source_map_add_end(symbols, value);
    } else if (text_starts_with(name, "__C_LINE_")) {
        if (*fields[Z88DK_SECTION])
            add_z88dk_line(symbols, fields[Z88DK_PLACE], value);
    } else if (text_starts_with(name, "__ASM_LINE_")) {
        if (text_ends_with(fields[Z88DK_MODULE], "_c"))
            return;
        add_z88dk_line(symbols, fields[Z88DK_PLACE], value);
        source_map_add_line(symbols, value + 1, 0, 0); /* not every statement has one */
    } else if (!is_compiler_label(name) && !text_starts_with(name, "__CDBINFO__")) {
        source_map_add_name(symbols, value, name, NAME_LABEL);
    }
}

static void read_line(symbols_t *symbols, json_t *last_instructions, char *line)
{
    char *words[MAX_WORDS], *rest, *end = line + strlen(line);
    char *comment = line + strcspn(line, ";"), *colon = strrchr(line, ':');
    uint32_t value;
    if (text_starts_with(line, "L:") && colon > line + 1 &&
        symbols_read_hex(colon + 1, "", &value)) {
        *colon = '\0';
        add_from_sdcc(symbols, last_instructions, line + 2, value);
        return;
    }
    if (*comment)
        *comment++ = '\0';
    for (int i = 0; i < MAX_WORDS; i++) {
        words[i] = strtok_r(i == 0 ? line : NULL, " \t", &rest);
        words[i] = words[i] ? words[i] : end;
    }
    if ((strcasecmp(words[0], "DEF") == 0 && read_marked_hex(words[2], &value)) ||
        (strlen(words[0]) == 8 && !words[3][0] && symbols_read_hex(words[0], "", &value))) {
        add_from_sdcc(symbols, last_instructions, words[1], value);
    } else if (strcmp(words[1], "=") == 0 && words[2][0] == '$' &&
               read_marked_hex(words[2], &value)) {
        /* Not 0x: that is an SDCC map saying where an area was put. */
        add_from_z88dk(symbols, words[0], value, comment);
    } else if (strcasecmp(words[1], "EQU") == 0 && read_marked_hex(words[2], &value)) {
        words[0][strcspn(words[0], ":")] = '\0';
        symbols->advice = ""; /* these assemblers write no lines */
        source_map_add_name(symbols, value, words[0], NAME_CONSTANT);
    }
}

/* What follows a function may be a library's static one, which no file names. */
static void end_functions(symbols_t *symbols, const json_t *last_instructions)
{
    source_map_finish(symbols);
    uint32_t *ends = allocate(json_array_size(last_instructions) + 1, sizeof *ends);
    size_t count = 0;
    for (size_t i = 0; i < json_array_size(last_instructions); i++) {
        const uint32_t last = (uint32_t)json_integer_value(json_array_get(last_instructions, i));
        const source_name_t *name = source_map_name(symbols, last + LONGEST_INSTRUCTION);
        if (name && name->address <= last)
            ends[count++] = last + LONGEST_INSTRUCTION;
    }
    while (count > 0)
        source_map_add_end(symbols, ends[--count]);
    free(ends);
}

void linker_maps_read(lines_t *lines, symbols_t *symbols)
{
    json_t *last_instructions = json_array();
    for (char *line; !source_map_is_full(symbols) && (line = lines_next(lines));)
        read_line(symbols, last_instructions, line);
    end_functions(symbols, last_instructions);
    json_decref(last_instructions);
}
