/* A game's input as a case file holds it. */
#include <string.h>
#include <strings.h>

#include "harness/sega/console/game.h"

static const char *const fill_keys[FILL_COUNT] = {"ram", "cartridge_ram", "vram", "cram"};
static const char *const button_names[BUTTON_COUNT] = {
    "up",      "down",    "left",     "right", "1",    "2",    "p2-up",
    "p2-down", "p2-left", "p2-right", "p2-1",  "p2-2", "pause"};
static const char random_prefix[] = "random:";

static json_t *poke_to_json(const game_t *game, poke_t poke)
{
    console_place_t place = place_of_cell(poke.cell);
    bool in_ram = place.region == REGION_RAM;
    char symbol[SYMBOL_TEXT_SIZE];
    bool named = in_ram && symbols_name(&game->symbols, place, symbol);
    return json_pack("{s:o, s:o*, s:o}", in_ram ? "address" : "cartridge_offset",
                     json_of_hex(in_ram ? place.address : place.offset, 4), "symbol",
                     named ? text_json(symbol) : NULL, "value", json_of_hex(poke.value, 2));
}

static json_t *press_to_json(press_t press)
{
    char names[128] = "";
    for (int i = 0; i < BUTTON_COUNT; i++)
        if (press.buttons >> i & 1)
            text_append(names, sizeof names, "%s%s", *names ? "+" : "", button_names[i]);
    return json_pack("{s:i, s:i, s:s}", "frame", press.frame, "length", press.length, "buttons",
                     names);
}

json_t *rom_to_json(const target_t *target, const void *any_input)
{
    const rom_input_t *input = any_input;
    json_t *power_on = json_object(), *pokes = json_array(), *presses = json_array();
    for (filled_t which = 0; which < FILL_COUNT; which++) {
        fill_t fill = input->fills[which];
        json_object_set_new(power_on, fill_keys[which],
                            fill.seed ? json_sprintf("%s%u", random_prefix, fill.seed)
                                      : json_of_hex(fill.value, 2));
    }
    for (int i = 0; i < input->poke_count; i++)
        json_array_append_new(pokes, poke_to_json(target->state, input->pokes[i]));
    json_object_update_new(power_on, json_pack("{s:o, s:o, s:o, s:o}", "registers",
                                               json_of_bytes(input->registers, VDP_REGISTERS), "sp",
                                               json_of_hex(input->sp, 4), "r",
                                               json_of_hex(input->r, 2), "bytes", pokes));
    for (int i = 0; i < input->press_count; i++)
        json_array_append_new(presses, press_to_json(input->presses[i]));
    return json_pack("{s:i, s:o, s:o}", "frames", input->frames, "power_on", power_on, "presses",
                     presses);
}

static fill_t read_fill(fields_t *fields, const char *key)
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

static void read_poke(const game_t *game, fields_t *fields, rom_input_t *input)
{
    int offset = field_int(fields, "cartridge_offset", 0, CARTRIDGE_RAM_SIZE - 1, -1);
    int address = field_int(fields, "address", CONSOLE_RAM_ADDRESS,
                            CONSOLE_RAM_ADDRESS + CONSOLE_RAM_SIZE - 1, CONSOLE_RAM_ADDRESS);
    if (offset < 0)
        field_require(fields, "address");
    else if (field_value(fields, "address"))
        field_refuse(fields, "address", "clashes with cartridge_offset; give one of them");
    uint32_t cell = offset < 0 ? address - CONSOLE_RAM_ADDRESS : CONSOLE_CARTRIDGE_CELLS + offset;
    /* A new build may have moved the variable. */
    console_place_t place;
    const char *symbol = field_text(fields, "symbol", NULL);
    if (symbol && symbols_find(&game->symbols, symbol, &place) && place.region == REGION_RAM)
        cell = cell_of_place(place);
    field_require(fields, "value");
    rom_input_poke(input, cell, (uint8_t)field_int(fields, "value", 0, UINT8_MAX, 0));
}

static void read_power_on(const game_t *game, fields_t *fields, rom_input_t *input)
{
    for (filled_t which = 0; which < FILL_COUNT; which++)
        input->fills[which] = read_fill(fields, fill_keys[which]);
    if (field_value(fields, "registers") &&
        field_bytes(fields, "registers", input->registers, VDP_REGISTERS) != VDP_REGISTERS)
        field_refuse(fields, "registers", "must hold all %d", VDP_REGISTERS);
    input->sp = (uint16_t)field_int(fields, "sp", 0, UINT16_MAX, input->sp);
    input->r = (uint8_t)field_int(fields, "r", 0, UINT8_MAX, 0);
    for (size_t i = 0, count = field_count(fields, "bytes", ROM_MAX_POKES); i < count; i++) {
        fields_t poke = field_item(fields, "bytes", i);
        read_poke(game, &poke, input);
        fields_close(&poke);
    }
}

static buttons_t read_buttons(fields_t *fields)
{
    buttons_t buttons = 0;
    field_require(fields, "buttons");
    const char *text = field_text(fields, "buttons", "");
    for (size_t length; *(text += strspn(text, "+ ")); text += length) {
        length = strcspn(text, "+ ");
        int i = 0;
        while (i < BUTTON_COUNT &&
               (strncasecmp(text, button_names[i], length) != 0 || button_names[i][length]))
            i++;
        if (i == BUTTON_COUNT)
            field_refuse(fields, "buttons",
                         "\"%.*s\" is unknown; join up, down, left, right, 1, 2, their p2- forms "
                         "and pause with +",
                         (int)length, text);
        buttons |= (buttons_t)(1 << i);
    }
    return buttons;
}

void rom_from_json(const target_t *target, fields_t *fields, void *any_input)
{
    rom_input_t *input = any_input;
    field_require(fields, "frames");
    rom_input_reset(input, field_int(fields, "frames", 1, ROM_MAX_FRAMES, ROM_MAX_FRAMES));
    fields_t power_on = field_object(fields, "power_on");
    read_power_on(target->state, &power_on, input);
    fields_close(&power_on);
    for (size_t i = 0, count = field_count(fields, "presses", ROM_MAX_PRESSES); i < count; i++) {
        fields_t press = field_item(fields, "presses", i);
        field_require(&press, "frame");
        int frame = field_int(&press, "frame", 1, input->frames, 1);
        int length = field_int(&press, "length", 1, ROM_MAX_FRAMES, 1);
        rom_input_press(input, frame, length, read_buttons(&press));
        fields_close(&press);
    }
    rom_input_tidy(input);
}
