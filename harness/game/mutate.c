/* Makes and varies plays: their presses, and their dirty memory. */
#include <string.h>

#include "harness/game/game.h"
#include "harness/game/improvise.h"
#include "models/common/util.h"

enum {
    /* Mutation lengthens an input up to this many times a fresh one, unless it began longer. */
    MOST_GROWTH = 4,
};

static const int usual_fills[] = {0xFF, RANDOM_FILL, 0xF0, 0x00};

static int pick_fill(rng_t *rng)
{
    if (rng_one_in(rng, 2))
        return RANDOM_FILL;
    return usual_fills[rng_below(rng, COUNT_OF(usual_fills))];
}

static void fill_registers(play_t *play, rng_t *rng, int value)
{
    const int count = play->format->register_count;
    uint8_t bytes[PLAY_REGISTERS + 1];
    memset(bytes, value, sizeof bytes);
    if (value == RANDOM_FILL)
        rng_fill(rng, bytes, (size_t)count + 1);
    for (int i = 0; i < count; i++)
        play->registers[i] = bytes[i] ^ play->format->clean_registers[i];
    /* Whatever starts a program leaves the stack near its usual place. */
    play->stack = count ? ~bytes[count] & 0x3F : 0;
}

static void pick_counter(play_t *play, rng_t *rng)
{
    play->counter = play->format->register_count ? (uint8_t)rng_next(rng) : 0;
}

static void clean_memories(play_t *play)
{
    memset(play->fills, 0, sizeof play->fills);
    play_reset_registers(play);
    play->poke_count = 0;
}

static void finish(const game_t *game, play_t *play)
{
    if (game->clean_power_on) {
        clean_memories(play);
        play->counter = 0;
    }
    play_tidy(play);
}

/* The game left alone: clean, then with each usual fill of memory, then of the registers. */
static bool make_probe(play_t *play, rng_t *rng, uint64_t index)
{
    enum { FILLS = COUNT_OF(usual_fills) - 1 };
    if (index > 2 * FILLS)
        return false;
    if (index > FILLS) {
        fill_registers(play, rng, usual_fills[index - FILLS - 1]);
        pick_counter(play, rng);
    } else if (index > 0) {
        play_set_fills(play, true, usual_fills[index - 1], rng);
        play_set_fills(play, false, usual_fills[index - 1], rng);
    }
    return true;
}

void play_generate(const target_t *target, rng_t *rng, uint64_t index, void *input)
{
    const game_t *game = game_of(target);
    play_t *play = input;
    play_reset(play, game->format, game->frames);
    const bool may_probe = index == 0 || (!game->clean_power_on && game->format->memories[0].size);
    if (may_probe && make_probe(play, rng, index))
        return;
    bool idle = rng_one_in(rng, 6);
    if (idle || rng_one_in(rng, 2))
        play_set_fills(play, true, pick_fill(rng), rng);
    if (rng_one_in(rng, 4))
        play_set_fills(play, false, pick_fill(rng), rng);
    if (rng_one_in(rng, 12))
        fill_registers(play, rng, pick_fill(rng));
    if (rng_one_in(rng, 4))
        pick_counter(play, rng);
    improvise(play, rng, 1, play->frames, idle);
    finish(game, play);
}

/* Late frames are likelier, because all before the first change comes from the cache. */
static int pick_frame(const play_t *play, rng_t *rng)
{
    int one = rng_between(rng, 1, play->frames);
    int other = rng_between(rng, 1, play->frames);
    return MAX(one, other);
}

static void splice(play_t *play, rng_t *rng, const play_t *donor)
{
    int here = pick_frame(play, rng);
    int there = rng_one_in(rng, 2) ? here : rng_between(rng, 1, donor ? donor->frames : 1);
    improvise(play, rng, here, play->frames, true);
    for (int i = 0; donor && i < donor->press_count; i++) {
        const press_t *press = &donor->presses[i];
        if (press->frame >= there && !(press->held & play->format->pause))
            play_press(play, press->frame - there + here, press->length, press->held);
    }
}

static void mutate_play(const game_t *game, rng_t *rng, const play_t *donor, play_t *play)
{
    int frame = pick_frame(play, rng);
    int span = rng_between(rng, 30, 400);
    switch (rng_below(rng, 8)) {
    case 0:
    case 1: /* play on */
        if (play->frames < MOST_GROWTH * game->frames || rng_one_in(rng, 8))
            play->frames = MIN(play->frames + span, PLAY_MAX_FRAMES);
        improvise(play, rng, MAX(play->frames - span, 1), play->frames, rng_one_in(rng, 8));
        break;
    case 2:
    case 3: /* play otherwise from here, and stop soon, which keeps runs short */
        play->frames = MIN(frame + span + 2 * JUDGE_LAG_FRAMES, PLAY_MAX_FRAMES);
        improvise(play, rng, frame, play->frames, false);
        break;
    case 4:
        improvise(play, rng, frame, frame + span / 2, rng_one_in(rng, 2));
        break;
    case 5:
        if (rng_one_in(rng, 2)) {
            improvise_one_press(play, rng, frame);
        } else {
            controls_t button = (controls_t)1 << rng_below(rng, PAD_CONTROLS);
            improvise_hammer(play, rng, 1 + play->frames - frame, play->frames, button);
        }
        break;
    case 6:
        if (play->press_count > 0) {
            press_t *press = &play->presses[rng_below(rng, (uint32_t)play->press_count)];
            press->length = (uint16_t)rng_between(rng, 0, MIN(2 * press->length, PLAY_MAX_FRAMES));
        }
        break;
    default:
        splice(play, rng, donor);
    }
}

static void mutate_power_on(rng_t *rng, play_t *play)
{
    switch (rng_below(rng, 8)) {
    case 0:
    case 1: /* known faults cost time in every run that has them */
        clean_memories(play);
        break;
    case 2:
    case 3:
    case 4:
        play_set_fills(play, true, pick_fill(rng), rng);
        break;
    case 5:
        play_set_fills(play, false, pick_fill(rng), rng);
        break;
    case 6:
        pick_counter(play, rng);
        break;
    default:
        if (rng_one_in(rng, 2))
            fill_registers(play, rng, pick_fill(rng));
        else
            play->press_count = 0;
    }
}

void play_mutate(const target_t *target, rng_t *rng, const void *donor, void *input)
{
    game_t *game = game_of(target);
    const machine_t *machine = game->machines[0];
    play_t *play = input;
    uint32_t choice = rng_below(rng, 10);
    if (choice < 4 && target->flippable & machine->cell_switch)
        poke_what_is_read(game, rng, play);
    else if (choice < 6 && (choice < 3 || machine->kind->save))
        mutate_power_on(rng, play);
    else
        mutate_play(game, rng, donor, play);
    finish(game, play);
}
