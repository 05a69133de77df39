#include "harness/atari/emulators/steering.h"

#include <string.h>
#include <strings.h>

#include "models/common/util.h"

enum { STICK_BITS = 0x8F, LONGEST_NEW_HOLD = 64 };

static const char *const fill_names[] = {"zeros", "ones", "random", NULL};

static const struct {
    const char *name;
    uint8_t bit;
} buttons[] = {{"up", STICK_UP},       {"down", STICK_DOWN}, {"left", STICK_LEFT},
               {"right", STICK_RIGHT}, {"fire", STICK_FIRE}, {"none", 0}};

int steering_ticks(const steering_t *play)
{
    int ticks = 0;
    for (size_t i = 0; i < play->hold_count; i++)
        ticks += play->holds[i].ticks;
    return MAX(ticks, 1);
}

uint8_t steering_stick(const steering_t *play, int tick)
{
    uint8_t stick = 0;
    for (size_t i = 0; i < play->hold_count && tick > 0; i++) {
        stick = play->holds[i].stick;
        tick -= play->holds[i].ticks;
    }
    return stick;
}

void steering_fill_ram(const steering_t *play, uint8_t *ram, size_t size)
{
    rng_t rng = rng_stream(play->fill_seed, 0);
    if (play->fill == FILL_RANDOM)
        rng_fill(&rng, ram, size);
    else
        memset(ram, play->fill == FILL_ONES ? 0xFF : 0, size);
}

void stick_name(uint8_t stick, char *name, size_t size)
{
    text_format(name, size, "%s", stick ? "" : "none");
    for (size_t i = 0; i < COUNT_OF(buttons); i++)
        if (stick & buttons[i].bit)
            text_append(name, size, "%s%s", name[0] ? "+" : "", buttons[i].name);
}

/* A real stick cannot point both ways, and games may rely on that. */
static uint8_t possible_stick(unsigned stick)
{
    unsigned opposed = stick & stick >> 1 & (STICK_UP | STICK_LEFT);
    return (uint8_t)(stick & STICK_BITS & ~(opposed * 3));
}

void steering_cut(steering_t *play, int ticks)
{
    size_t kept = 0;
    for (size_t i = 0; i < play->hold_count; i++) {
        hold_t hold = {MIN(play->holds[i].ticks, ticks), possible_stick(play->holds[i].stick)};
        if (hold.ticks <= 0)
            continue;
        ticks -= hold.ticks;
        if (kept > 0 && play->holds[kept - 1].stick == hold.stick)
            play->holds[kept - 1].ticks += hold.ticks;
        else
            play->holds[kept++] = hold;
    }
    play->hold_count = kept;
}

void steering_tidy(steering_t *play)
{
    steering_cut(play, STEERING_MAX_TICKS);
    if (play->fill != FILL_RANDOM)
        play->fill_seed = 0;
}

static hold_t random_hold(rng_t *rng, int longest)
{
    static const uint8_t across[] = {0, STICK_LEFT, STICK_LEFT, STICK_RIGHT, STICK_RIGHT};
    static const uint8_t along[] = {0, 0, STICK_UP, STICK_DOWN};
    hold_t hold = {.ticks = rng_between(rng, 1, longest)};
    hold.stick = across[rng_below(rng, COUNT_OF(across))];
    hold.stick |= along[rng_below(rng, COUNT_OF(along))];
    hold.stick |= rng_one_in(rng, 2) ? STICK_FIRE : 0;
    return hold;
}

static void pick_fill(steering_t *play, rng_t *rng, bool with_junk)
{
    play->fill = with_junk ? (fill_t)rng_below(rng, FILL_KINDS) : FILL_ZEROS;
    play->fill_seed = rng_below(rng, 1 << 16);
}

/* Some plays twitch, and others travel far in one direction. */
static void extend(steering_t *play, rng_t *rng, int ticks)
{
    int longest = 2 * LONGEST_NEW_HOLD >> rng_below(rng, 4);
    while (play->hold_count < STEERING_MAX_HOLDS &&
           (!play->hold_count || steering_ticks(play) < ticks))
        play->holds[play->hold_count++] = random_hold(rng, longest);
    steering_cut(play, ticks);
    steering_tidy(play);
}

void steering_generate(steering_t *play, rng_t *rng, int ticks, bool with_junk)
{
    play->hold_count = 0;
    pick_fill(play, rng, with_junk);
    extend(play, rng, ticks);
}

void steering_mutate(steering_t *play, rng_t *rng, const steering_t *donor, int ticks,
                     bool with_junk)
{
    size_t at = rng_below(rng, (uint32_t)MAX(play->hold_count, 1));
    switch (rng_below(rng, 4)) {
    case 0:
        pick_fill(play, rng, with_junk);
        break;
    case 1:
        play->holds[at] = random_hold(rng, LONGEST_NEW_HOLD);
        break;
    default: /* a new ending: the donor's, or a fresh one */
        for (play->hold_count = at; donor && at < donor->hold_count; at++)
            play->holds[play->hold_count++] = donor->holds[at];
    }
    extend(play, rng, ticks);
}

void steering_encode(const target_t *target, const void *input, writer_t *writer)
{
    (void)target;
    const steering_t *play = input;
    write_u8(writer, play->fill);
    write_u32(writer, play->fill_seed);
    for (size_t i = 0; i < play->hold_count; i++) {
        write_u8(writer, play->holds[i].stick);
        write_u16(writer, (unsigned)play->holds[i].ticks);
    }
}

void steering_decode(const target_t *target, reader_t *reader, void *input)
{
    (void)target;
    steering_t *play = input;
    play->fill = (fill_t)(read_u8(reader) % FILL_KINDS);
    play->fill_seed = read_u32(reader);
    for (play->hold_count = 0; play->hold_count < STEERING_MAX_HOLDS && !reader_at_end(reader);) {
        hold_t *hold = &play->holds[play->hold_count++];
        hold->stick = read_u8(reader);
        hold->ticks = read_u16(reader);
    }
    steering_tidy(play);
}

json_t *steering_to_json(const target_t *target, const void *input)
{
    (void)target;
    const steering_t *play = input;
    json_t *holds = json_array();
    for (size_t i = 0; i < play->hold_count; i++) {
        char name[32];
        stick_name(play->holds[i].stick, name, sizeof name);
        json_array_append_new(holds,
                              json_pack("{s:s, s:i}", "hold", name, "ticks", play->holds[i].ticks));
    }
    json_t *seed = play->fill == FILL_RANDOM ? json_integer(play->fill_seed) : NULL;
    return json_pack("{s:s, s:o*, s:o}", "ram", fill_names[play->fill], "ram_seed", seed,
                     "joystick", holds);
}

static bool parse_stick(const char *text, uint8_t *stick)
{
    *stick = 0;
    for (size_t length; *(text += strspn(text, "+ ")); text += length) {
        length = strcspn(text, "+ ");
        size_t i = 0;
        while (i < COUNT_OF(buttons) && (strlen(buttons[i].name) != length ||
                                         strncasecmp(text, buttons[i].name, length) != 0))
            i++;
        if (i == COUNT_OF(buttons))
            return false;
        *stick |= buttons[i].bit;
    }
    return *stick == possible_stick(*stick);
}

void steering_from_json(const target_t *target, fields_t *fields, void *input)
{
    (void)target;
    steering_t *play = input;
    play->fill = (fill_t)field_choice(fields, "ram", fill_names, FILL_ZEROS);
    play->fill_seed = (uint32_t)field_number(fields, "ram_seed", 0, UINT32_MAX, 0);
    play->hold_count = field_count(fields, "joystick", STEERING_MAX_HOLDS);
    for (size_t i = 0; i < play->hold_count; i++) {
        fields_t item = field_item(fields, "joystick", i);
        field_require(&item, "ticks");
        play->holds[i].ticks = field_int(&item, "ticks", 1, STEERING_MAX_TICKS, 1);
        if (!parse_stick(field_text(&item, "hold", "none"), &play->holds[i].stick))
            field_refuse(&item, "hold",
                         "must be none, or up or down, left or right, and fire, joined by +");
        fields_close(&item);
    }
    if (steering_ticks(play) > STEERING_MAX_TICKS)
        field_refuse(fields, "joystick", "lasts more than %d ticks; shorten it",
                     STEERING_MAX_TICKS);
    steering_tidy(play);
}

measure_t steering_measure(const target_t *target, const void *input)
{
    (void)target;
    const steering_t *play = input;
    measure_t measure = {.frames = (uint64_t)steering_ticks(play), .bytes = play->fill};
    for (size_t i = 0; i < play->hold_count; i++) {
        measure.operations += play->holds[i].stick != 0;
        measure.values += (uint64_t)__builtin_popcount(play->holds[i].stick);
    }
    return measure;
}
