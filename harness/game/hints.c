#include "harness/game/hints.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/game/game.h"

enum { NO_CELL = -1, MOST_READ = 1024 };

/* One value of one setting, read for one machine. */
typedef struct {
    fields_t *settings;
    const char *key;
    const play_format_t *format;
    const machine_t *machine;
} hint_reader_t;

static char *without_blanks(char *text)
{
    text += strspn(text, " \t");
    for (size_t length = strlen(text); length && isblank((unsigned char)text[length - 1]);)
        text[--length] = '\0';
    return text;
}

static uint32_t cell_of_symbol(const machine_t *machine, const char *name)
{
    uint32_t cell = (uint32_t)NO_CELL;
    char *compiled = text_new("_%s", name); /* as a C compiler spells it */
    machine->kind->find_cell(machine, compiled, &cell);
    machine->kind->find_cell(machine, name, &cell);
    free(compiled);
    return cell;
}

static bool find_variable(const hint_reader_t *reader, const char *name, variable_t *variable)
{
    const play_memory_t *ram = &reader->format->memories[0];
    const int64_t first = ram->first_address, end = first + ram->size;
    int64_t address;
    if (!text_to_number(name, &address)) {
        const uint32_t cell = cell_of_symbol(reader->machine, name);
        if (cell == (uint32_t)NO_CELL)
            return field_refuse(reader->settings, reader->key,
                                "\"%.80s\" is no variable in the program's symbols; check the name "
                                "and the symbol file, or give an address such as 0x%jX",
                                name, (intmax_t)first);
        address = first + cell;
    }
    if (address < first || address > end - variable->size)
        return field_refuse(reader->settings, reader->key,
                            "\"%.80s\" is outside RAM; give an address from 0x%jX to 0x%jX", name,
                            (intmax_t)first, (intmax_t)(end - variable->size));
    variable->cell = (uint32_t)(address - first);
    text_format(variable->name, sizeof variable->name, "%s", name);
    return true;
}

static bool read_variable(const hint_reader_t *reader, char *text, variable_t *variable)
{
    char *colon = strrchr(text, ':');
    int64_t size = 1;
    if (colon && text_to_number(without_blanks(colon + 1), &size))
        *colon = '\0';
    if (size < 1 || size > MAX_VARIABLE_SIZE)
        return field_refuse(reader->settings, reader->key,
                            "the size after \"%.80s:\" must be 1 to %d bytes", text,
                            MAX_VARIABLE_SIZE);
    variable->size = (int)size;
    return find_variable(reader, without_blanks(text), variable);
}

static bool read_hint(const hint_reader_t *reader, char *text, hint_t *hint)
{
    char *equals = strchr(text, '=');
    int64_t value;
    if (!equals || !text_to_number(without_blanks(equals + 1), &value))
        return field_refuse(reader->settings, reader->key,
                            "\"%.80s\" gives no number; write it as lives=3", text);
    *equals = '\0';
    if (!read_variable(reader, text, &hint->variable))
        return false;
    const int64_t values = INT64_C(1) << 8 * hint->variable.size;
    if (value >= values || value < -values / 2)
        return field_refuse(reader->settings, reader->key,
                            "%jd does not fit %d byte%s; give a longer variable's size, as in %s:2",
                            (intmax_t)value, hint->variable.size,
                            text_plural((uint64_t)hint->variable.size), hint->variable.name);
    hint->value = (uint32_t)(value & (values - 1));
    return true;
}

static void add_hint(const hint_reader_t *reader, const hint_t *hint, machine_t *machine)
{
    hints_t *hints = &machine->hints;
    const variable_t *own = &hint->variable;
    for (const hint_t *other = hints->items; other < hints->items + hints->count; other++)
        if (own->cell < other->variable.cell + other->variable.size &&
            other->variable.cell < own->cell + own->size)
            field_refuse(reader->settings, reader->key, "%s has a hint already; give it one",
                         own->name);
    if (hints->count == MAX_HINTS) {
        field_refuse(reader->settings, reader->key, "at most %d variables can be set or held",
                     MAX_HINTS);
        return;
    }
    hints->items[hints->count++] = *hint;
    const uint32_t words[] = {own->cell, (uint32_t)own->size, hint->value, hint->held};
    machine->identity = hash_more(machine->identity, words, sizeof words);
}

static void read_hints(const hint_reader_t *reader, bool held, machine_t *machine)
{
    json_t *texts = field_texts(reader->settings, reader->key, MOST_READ), *item;
    size_t index;
    json_array_foreach (texts, index, item) {
        char *text = text_new("%s", json_string_value(item));
        hint_t hint = {.held = held};
        if (read_hint(reader, text, &hint))
            add_hint(reader, &hint, machine);
        free(text);
    }
}

static void read_progress(const hint_reader_t *reader, variables_t *progress)
{
    json_t *texts = field_texts(reader->settings, reader->key, MAX_PROGRESS_VARIABLES), *item;
    size_t index;
    json_array_foreach (texts, index, item) {
        char *text = text_new("%s", json_string_value(item));
        variable_t variable = {0};
        if (read_variable(reader, text, &variable))
            progress->items[progress->count++] = variable;
        free(text);
    }
}

bool game_read_hints(target_t *target, fields_t *settings)
{
    game_t *game = game_of(target);
    for (int side = 0; side < 2; side++) {
        machine_t *machine = game->machines[side]; /* two builds have a variable in two places */
        read_hints(&(hint_reader_t){settings, "set", game->format, machine}, false, machine);
        read_hints(&(hint_reader_t){settings, "hold", game->format, machine}, true, machine);
    }
    read_progress(&(hint_reader_t){settings, "progress", game->format, game->machines[0]},
                  &game->progress);
    return !problem_is_set(settings->problem);
}
