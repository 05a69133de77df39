/* Makes and varies inputs to a game: its presses, and its dirty memory. */
#include <string.h>

#include "harness/sega/console/game.h"
#include "harness/sega/console/play.h"
#include "models/common/util.h"

enum {
    /* Mutation lengthens an input up to this many times a fresh one, unless it began longer. */
    MOST_GROWTH = 4,
    RANDOM_FILL = -1,
};

static const int usual_fills[] = {0xFF, RANDOM_FILL, 0xF0, 0x00};

static fill_t make_fill(rng_t *rng, int value)
{
    return value == RANDOM_FILL ? fill_at_random(rng) : (fill_t){.value = (uint8_t)value};
}

static int pick_fill(rng_t *rng)
{
    if (rng_one_in(rng, 2))
        return RANDOM_FILL;
    return usual_fills[rng_below(rng, COUNT_OF(usual_fills))];
}

static void fill_pair(rom_input_t *input, rng_t *rng, filled_t first, int value)
{
    input->fills[first] = make_fill(rng, value);
    input->fills[first + 1] = make_fill(rng, value);
}

static void fill_registers(rom_input_t *input, rng_t *rng, int value)
{
    uint8_t bytes[VDP_REGISTERS + 1];
    memset(bytes, value, sizeof bytes);
    if (value == RANDOM_FILL)
        rng_fill(rng, bytes, sizeof bytes);
    memcpy(input->registers, bytes, VDP_REGISTERS);
    /* Whatever starts a cartridge leaves the stack near the top of RAM. */
    input->sp = (uint16_t)(0xDFC0 | bytes[VDP_REGISTERS]);
}

/* The game left alone: clean, then with each usual fill of memory, then of the registers. */
static bool make_probe(rom_input_t *input, rng_t *rng, uint64_t index)
{
    enum { FILLS = COUNT_OF(usual_fills) - 1 };
    if (index > 2 * FILLS)
        return false;
    if (index > FILLS) {
        fill_registers(input, rng, usual_fills[index - FILLS - 1]);
        input->r = (uint8_t)rng_next(rng);
    } else if (index > 0) {
        fill_pair(input, rng, FILL_RAM, usual_fills[index - 1]);
        fill_pair(input, rng, FILL_VRAM, usual_fills[index - 1]);
    }
    return true;
}

void rom_generate(const target_t *target, rng_t *rng, uint64_t index, void *any_input)
{
    const game_t *game = target->state;
    rom_input_t *input = any_input;
    rom_input_reset(input, game->frames);
    if (make_probe(input, rng, index))
        return;
    bool idle = rng_one_in(rng, 6);
    if (idle || rng_one_in(rng, 2))
        fill_pair(input, rng, FILL_RAM, pick_fill(rng));
    if (rng_one_in(rng, 4))
        fill_pair(input, rng, FILL_VRAM, pick_fill(rng));
    if (rng_one_in(rng, 12))
        fill_registers(input, rng, pick_fill(rng));
    if (rng_one_in(rng, 4))
        input->r = (uint8_t)rng_next(rng);
    play_improvise(input, rng, 1, input->frames, idle);
    rom_input_tidy(input);
}

/* Late frames are likelier, because all before the first change comes from the cache. */
static int pick_frame(const rom_input_t *input, rng_t *rng)
{
    int one = rng_between(rng, 1, input->frames);
    int other = rng_between(rng, 1, input->frames);
    return MAX(one, other);
}

static void splice(rom_input_t *input, rng_t *rng, const rom_input_t *donor)
{
    int here = pick_frame(input, rng);
    int there = rng_one_in(rng, 2) ? here : rng_between(rng, 1, donor->frames);
    play_improvise(input, rng, here, input->frames, true);
    for (const press_t *press = donor->presses; press < donor->presses + donor->press_count;
         press++)
        if (press->frame >= there && !(press->buttons & BUTTON_PAUSE))
            rom_input_press(input, press->frame - there + here, press->length, press->buttons);
}

static void mutate_play(const game_t *game, rng_t *rng, const rom_input_t *donor,
                        rom_input_t *input)
{
    int frame = pick_frame(input, rng);
    int span = rng_between(rng, 30, 400);
    switch (rng_below(rng, 8)) {
    case 0:
    case 1: /* play on */
        if (input->frames < MOST_GROWTH * game->frames || rng_one_in(rng, 8))
            input->frames = MIN(input->frames + span, ROM_MAX_FRAMES);
        play_improvise(input, rng, MAX(input->frames - span, 1), input->frames, rng_one_in(rng, 8));
        break;
    case 2:
    case 3: /* play otherwise from here, and stop soon, which keeps runs short */
        input->frames = MIN(frame + span + 2 * JUDGE_LAG_FRAMES, ROM_MAX_FRAMES);
        play_improvise(input, rng, frame, input->frames, false);
        break;
    case 4:
        play_improvise(input, rng, frame, frame + span / 2, rng_one_in(rng, 2));
        break;
    case 5:
        if (rng_one_in(rng, 2)) {
            play_one_press(input, rng, frame);
        } else {
            buttons_t button = (buttons_t)(1 << rng_below(rng, SECOND_PAD_SHIFT));
            play_hammer(input, rng, 1 + input->frames - frame, input->frames, button);
        }
        break;
    case 6:
        if (input->press_count > 0) {
            press_t *press = &input->presses[rng_below(rng, (uint32_t)input->press_count)];
            press->length = (uint16_t)rng_between(rng, 0, MIN(2 * press->length, ROM_MAX_FRAMES));
        }
        break;
    default:
        splice(input, rng, donor ? donor : &(rom_input_t){.frames = 1});
    }
}

static void mutate_power_on(rng_t *rng, rom_input_t *input)
{
    switch (rng_below(rng, 8)) {
    case 0:
    case 1: /* known faults cost time in every run that has them */
        memset(input->fills, 0, sizeof input->fills);
        rom_input_reset_registers(input);
        input->poke_count = 0;
        break;
    case 2:
    case 3:
    case 4:
        fill_pair(input, rng, FILL_RAM, pick_fill(rng));
        break;
    case 5:
        fill_pair(input, rng, FILL_VRAM, pick_fill(rng));
        break;
    case 6:
        input->r = (uint8_t)rng_next(rng);
        break;
    default:
        if (rng_one_in(rng, 2))
            fill_registers(input, rng, pick_fill(rng));
        else
            input->press_count = 0;
    }
}

void rom_mutate(const target_t *target, rng_t *rng, const void *donor, void *input)
{
    game_t *game = target->state;
    uint32_t choice = rng_below(rng, 10);
    if (choice < 2 && target->flippable & QUIRK_BIT(QUIRK_RAM))
        rom_poke_what_is_read(game, rng, input);
    else if (choice < 3)
        mutate_power_on(rng, input);
    else if (choice < 5)
        mutate_play(game, rng, donor, input);
    else
        rom_branch_at_milestone(game, rng, input);
    rom_input_tidy(input);
}
