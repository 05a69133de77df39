/* A play as a case file holds it. */
#include <string.h>
#include <strings.h>

#include "harness/game/game.h"

static const char random_prefix[] = "random:";

controls_text_t controls_text(const play_format_t *format, controls_t held)
{
    controls_text_t names = {""};
    for (const control_t *control = format->controls; control->name; control++)
        if ((held & control_mask(control)) == control->value)
            text_append(names.text, sizeof names.text, "%s%s", *names.text ? "+" : "",
                        control->name);
    return names;
}

static json_t *poke_to_json(const game_t *game, poke_t poke)
{
    const machine_t *machine = game->machines[0];
    json_t *symbol = machine->kind->name_cell ? machine->kind->name_cell(machine, poke.cell) : NULL;
    const play_memory_t *memory =
        &game->format->memories[format_memory_of(game->format, &poke.cell)];
    return json_pack("{s:o, s:o*, s:o}", memory->address_key,
                     json_of_hex(memory->first_address + poke.cell, 4), "symbol", symbol, "value",
                     json_of_hex(poke.value, 2));
}

static json_t *power_on_to_json(const game_t *game, const play_t *play)
{
    const play_format_t *format = play->format;
    json_t *power_on = json_object(), *pokes = json_array();
    for (int i = 0; i < PLAY_MEMORIES && format->memories[i].size; i++) {
        fill_t fill = play->fills[i];
        json_object_set_new(power_on, format->memories[i].name,
                            fill.seed ? json_sprintf("%s%u", random_prefix, fill.seed)
                                      : json_of_hex(fill.value, 2));
    }
    uint8_t registers[PLAY_REGISTERS];
    for (int i = 0; i < format->register_count; i++)
        registers[i] = play->registers[i] ^ format->clean_registers[i];
    if (format->register_count)
        json_object_update_new(power_on,
                               json_pack("{s:o, s:o, s:o}", "registers",
                                         json_of_bytes(registers, (size_t)format->register_count),
                                         "sp", json_of_hex(play->stack ^ format->clean_stack, 4),
                                         format->counter_key, json_of_hex(play->counter, 2)));
    for (int i = 0; i < play->poke_count; i++)
        json_array_append_new(pokes, poke_to_json(game, play->pokes[i]));
    json_object_set_new(power_on, "bytes", pokes);
    return power_on;
}

json_t *play_to_json(const target_t *target, const void *input)
{
    const play_t *play = input;
    json_t *presses = json_array();
    for (const press_t *press = play->presses; press < play->presses + play->press_count; press++)
        json_array_append_new(presses, json_pack("{s:i, s:i, s:s}", "frame", press->frame, "length",
                                                 press->length, "buttons",
                                                 controls_text(play->format, press->held).text));
    return json_pack("{s:i, s:o, s:o}", "frames", play->frames, "power_on",
                     power_on_to_json(game_of(target), play), "presses", presses);
}

fill_t field_fill(fields_t *fields, const char *key)
{
    const char *text = json_string_value(field_value(fields, key));
    if (!text || strncasecmp(text, random_prefix, strlen(random_prefix)) != 0)
        return (fill_t){.value = (uint8_t)field_int(fields, key, 0, UINT8_MAX, 0)};
    int64_t seed = 0;
    if (!text_to_number(text + strlen(random_prefix), &seed) || seed < 1 || seed > UINT32_MAX)
        field_refuse(fields, key, "give a seed from 1 to %u after \"%s\"", UINT32_MAX,
                     random_prefix);
    return (fill_t){.seed = (uint32_t)seed};
}

static void read_poke(const machine_t *machine, fields_t *fields, play_t *play)
{
    const play_memory_t *memories = play->format->memories, *given = NULL;
    uint32_t cell = 0;
    for (uint32_t i = 0, first = 0; i < PLAY_MEMORIES && memories[i].address_key;
         first += memories[i++].size) {
        const char *key = memories[i].address_key;
        const int lowest = (int)memories[i].first_address;
        if (!field_value(fields, key))
            continue;
        if (given)
            field_refuse(fields, given->address_key, "clashes with %s; give one of them", key);
        given = &memories[i];
        cell =
            first + field_int(fields, key, lowest, lowest + (int)given->size - 1, lowest) - lowest;
    }
    if (!given)
        field_require(fields, memories[0].address_key);
    /* A new build may have moved the variable. */
    const char *symbol = field_text(fields, "symbol", NULL);
    if (symbol && machine->kind->find_cell)
        machine->kind->find_cell(machine, symbol, &cell);
    field_require(fields, "value");
    play_poke(play, cell, (uint8_t)field_int(fields, "value", 0, UINT8_MAX, 0));
}

static void read_registers(fields_t *fields, play_t *play)
{
    const play_format_t *format = play->format;
    const size_t count = (size_t)format->register_count;
    const bool given = field_value(fields, "registers");
    if (given && field_bytes(fields, "registers", play->registers, count) != count)
        field_refuse(fields, "registers", "must hold all %zu", count);
    for (size_t i = 0; given && i < count; i++)
        play->registers[i] ^= format->clean_registers[i];
    play->stack =
        (uint16_t)field_int(fields, "sp", 0, UINT16_MAX, format->clean_stack) ^ format->clean_stack;
    play->counter = (uint8_t)field_int(fields, format->counter_key, 0, UINT8_MAX, 0);
}

static void read_power_on(const game_t *game, fields_t *fields, play_t *play)
{
    const play_format_t *format = play->format;
    for (int i = 0; i < PLAY_MEMORIES && format->memories[i].size; i++)
        play->fills[i] = field_fill(fields, format->memories[i].name);
    if (format->register_count)
        read_registers(fields, play);
    const size_t most = format->memories[0].address_key ? PLAY_MAX_POKES : 0;
    for (size_t i = 0, count = field_count(fields, "bytes", most); i < count; i++) {
        fields_t poke = field_item(fields, "bytes", i);
        read_poke(game->machines[0], &poke, play);
        fields_close(&poke);
    }
}

controls_t field_controls(fields_t *fields, const char *key, const play_format_t *format)
{
    controls_t held = 0;
    const char *text = field_text(fields, key, "");
    for (size_t length; *(text += strspn(text, "+ ")); text += length) {
        length = strcspn(text, "+ ");
        char known[256] = "";
        const control_t *control = format->controls;
        for (; control->name &&
               (strncasecmp(text, control->name, length) != 0 || control->name[length]);
             control++)
            text_append(known, sizeof known, "%s%s", *known ? ", " : "", control->name);
        if (!control->name && strcasecmp(text, "none") != 0)
            field_refuse(fields, key, "\"%.*s\" is unknown; join any of %s with +", (int)length,
                         text, known);
        held = (held & ~control->field) | control->value;
    }
    return held;
}

void play_from_json(const target_t *target, fields_t *fields, void *input)
{
    const game_t *game = game_of(target);
    play_t *play = input;
    field_require(fields, "frames");
    play_reset(play, game->format,
               field_int(fields, "frames", 1, PLAY_MAX_FRAMES, PLAY_MAX_FRAMES));
    fields_t power_on = field_object(fields, "power_on");
    read_power_on(game, &power_on, play);
    fields_close(&power_on);
    for (size_t i = 0, count = field_count(fields, "presses", PLAY_MAX_PRESSES); i < count; i++) {
        fields_t press = field_item(fields, "presses", i);
        field_require(&press, "frame");
        field_require(&press, "buttons");
        int frame = field_int(&press, "frame", 1, play->frames, 1);
        int length = field_int(&press, "length", 1, PLAY_MAX_FRAMES, 1);
        play_press(play, frame, length, field_controls(&press, "buttons", game->format));
        fields_close(&press);
    }
    play_tidy(play);
}
