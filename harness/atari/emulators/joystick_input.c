#include "harness/atari/emulators/joystick_input.h"

#include <string.h>

#include "harness/base/memory.h"

enum { RAM_ZEROS, RAM_ONES, RAM_RANDOM, RAM_VALUE, RAM_KINDS };
static const char *const fill_names[] = {"zeros", "ones", "random", NULL};

play_format_t joystick_format(int megabytes)
{
    static const control_t controls[] = {{"up", CONTROL_UP, CONTROL_DOWN, 0},
                                         {"down", CONTROL_DOWN, CONTROL_UP, 0},
                                         {"left", CONTROL_LEFT, CONTROL_RIGHT, 0},
                                         {"right", CONTROL_RIGHT, CONTROL_LEFT, 0},
                                         {"fire", CONTROL_FIRE, 0, 0},
                                         {0}};
    return (play_format_t){controls, .rest = 3, .joins_presses = true,
                           .max_frames = JOYSTICK_MAX_TICKS,
                           .memories = {{"ram", (uint32_t)megabytes << 20, "address", 0}}};
}

uint8_t joystick_byte(controls_t held)
{
    return (uint8_t)((held & (CONTROL_FIRE - 1)) | (held & CONTROL_FIRE ? 0x80 : 0));
}

/* A case's seed may be 0, and a fill's may not, so each is the other's complement. */
void joystick_fill_ram(fill_t fill, uint8_t *ram, size_t size)
{
    rng_t rng = rng_stream((uint32_t)~fill.seed, 0);
    if (fill.seed)
        rng_fill(&rng, ram, size);
    else
        memset(ram, fill.value, size);
}

static int end_of_hold(const play_t *play, const controls_t *controls, int first)
{
    int end = first;
    while (end < play->frames && controls[end] == controls[first])
        end++;
    return end;
}

/* Campaigns keep their corpus in these bytes, so they must keep their meaning. */
void joystick_encode(const target_t *target, const void *input, writer_t *writer)
{
    (void)target;
    const play_t *play = input;
    const fill_t fill = play->fills[0];
    const bool is_value = !fill.seed && fill.value % UINT8_MAX;
    write_u8(writer, fill.seed ? RAM_RANDOM : is_value ? RAM_VALUE : !!fill.value);
    write_u32(writer, fill.seed ? ~fill.seed : is_value ? fill.value : 0);
    controls_t *controls = play_controls(play);
    for (int first = 0, end; first < play->frames; first = end) {
        end = end_of_hold(play, controls, first);
        write_u8(writer, joystick_byte(controls[first]));
        write_u16(writer, (unsigned)(end - first));
    }
    free(controls);
}

void joystick_decode(const target_t *target, reader_t *reader, void *input)
{
    play_t *play = input;
    play_reset(play, game_of(target)->format, 0);
    const unsigned kind = read_u8(reader) % RAM_KINDS;
    const uint32_t number = read_u32(reader);
    play->fills[0] = (fill_t){kind == RAM_RANDOM ? ~number : 0, kind == RAM_VALUE  ? (uint8_t)number
                                                                : kind == RAM_ONES ? 0xFF
                                                                                   : 0};
    while (play->frames < JOYSTICK_MAX_TICKS && !reader_at_end(reader)) {
        const unsigned stick = read_u8(reader);
        const int ticks = (int)read_u16(reader);
        const controls_t held = (stick & (CONTROL_FIRE - 1)) | (stick & 0x80 ? CONTROL_FIRE : 0);
        if (held)
            play_press(play, play->frames + 1, ticks, held);
        play->frames += ticks;
    }
    play_tidy(play);
}

json_t *joystick_to_json(const target_t *target, const void *input)
{
    (void)target;
    const play_t *play = input;
    controls_t *controls = play_controls(play);
    json_t *holds = json_array();
    for (int first = 0, end = 0; first < play->frames; first = end) {
        end = end_of_hold(play, controls, first);
        const controls_text_t name = controls_text(play->format, controls[first]);
        json_array_append_new(holds,
                              json_pack("{s:s, s:i}", "hold", controls[first] ? name.text : "none",
                                        "ticks", end - first));
    }
    free(controls);
    const fill_t fill = play->fills[0];
    json_t *ram = !fill.seed && fill.value % UINT8_MAX
                      ? json_integer(fill.value)
                      : json_string(fill_names[fill.seed ? RAM_RANDOM : !!fill.value]);
    return json_pack("{s:o, s:o*, s:o}", "ram", ram, "ram_seed",
                     fill.seed ? json_integer((uint32_t)~fill.seed) : NULL, "joystick", holds);
}

void joystick_from_json(const target_t *target, fields_t *fields, void *input)
{
    play_t *play = input;
    play_reset(play, game_of(target)->format, 0);
    const bool is_number = json_is_integer(field_value(fields, "ram"));
    const int fill = is_number ? RAM_ZEROS : field_choice(fields, "ram", fill_names, RAM_ZEROS);
    const uint32_t seed = (uint32_t)field_number(fields, "ram_seed", 0, UINT32_MAX - 1, 0);
    play->fills[0] = (fill_t){fill == RAM_RANDOM ? ~seed : 0, fill == RAM_ONES ? 0xFF : 0};
    if (is_number)
        play->fills[0] = field_fill(fields, "ram");
    for (size_t i = 0, count = field_count(fields, "joystick", PLAY_MAX_PRESSES); i < count; i++) {
        fields_t item = field_item(fields, "joystick", i);
        field_require(&item, "ticks");
        const int ticks = field_int(&item, "ticks", 1, JOYSTICK_MAX_TICKS, 1);
        const controls_t held = field_controls(&item, "hold", play->format);
        if (controls_with(play->format, 0, held) != held)
            field_refuse(&item, "hold",
                         "must be none, or up or down, left or right, and fire, joined by +");
        play_press(play, play->frames + 1, ticks, held);
        play->frames += ticks;
        fields_close(&item);
    }
    if (play->frames > JOYSTICK_MAX_TICKS)
        field_refuse(fields, "joystick", "lasts more than %d ticks; shorten it",
                     JOYSTICK_MAX_TICKS);
    play_tidy(play);
}
