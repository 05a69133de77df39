/* The passes that shrink a play. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/shrink.h"
#include "harness/game/loops.h"
#include "models/common/util.h"

enum { FRAME_BITS = 16, SLACK = 12 /* frames, for a case that must survive a shift */ };

/* Step i names item i / ways, and way i % ways of changing it. */
static bool split_step(size_t step, int items, int ways, int *item, int *way)
{
    *item = (int)(step / (size_t)ways);
    *way = (int)(step % (size_t)ways);
    return *item < items;
}

/* Powers of two from the largest down, so that a few steps reach any amount. */
static int amount(int way)
{
    return 1 << (FRAME_BITS - 1 - way);
}

static void keep_only_parts(play_t *play, const verdict_t *verdict)
{
    uint8_t *contents = allocate(format_memory_size(play->format, false), 1);
    play_fill_memories(play, contents);
    play_set_fills(play, true, 0, NULL);
    play->poke_count = 0;
    for (size_t i = 0; i < verdict->part_count; i++)
        if (contents[verdict->parts[i]])
            play_poke(play, verdict->parts[i], contents[verdict->parts[i]]);
    free(contents);
}

static offer_t clean_power_on(const target_t *target, const verdict_t *verdict, size_t step,
                              void *input)
{
    (void)target;
    play_t *play = input;
    if (step == 0)
        keep_only_parts(play, verdict);
    else if (step == 1)
        play_reset_registers(play);
    else if (step == 2)
        play->counter = 0;
    else if (step < 3 + PLAY_MEMORIES)
        play->fills[step - 3] = (fill_t){0};
    else
        return OFFER_EXHAUSTED;
    return OFFER_MADE;
}

static offer_t end_sooner(const target_t *target, const verdict_t *verdict, size_t step,
                          void *input)
{
    const game_t *game = game_of(target);
    play_t *play = input;
    if (step > FRAME_BITS)
        return OFFER_EXHAUSTED;
    /* The likeliest end comes first. */
    play->frames =
        step ? play->frames - amount((int)step - 1) : verdict->frame + game->rules.lasting + SLACK;
    if (play->frames < MAX(verdict->frame, 1))
        return OFFER_SKIPPED;
    play_tidy(play);
    return OFFER_MADE;
}

static void cut_out(play_t *play, int start, int frames)
{
    for (press_t *press = play->presses; press < play->presses + play->press_count; press++) {
        const int from = press->frame, to = from + press->length;
        press->frame = (uint16_t)(from - CLAMP(from - start, 0, frames));
        press->length = (uint16_t)(to - CLAMP(to - start, 0, frames) - press->frame);
    }
    play->frames -= frames;
    play_tidy(play);
}

/* Only a machine with a cache of segments can be asked for its pictures at no cost. */
static offer_t skip_loop(const target_t *target, const verdict_t *verdict, size_t step, void *input)
{
    enum { MOST_LOOPS = 8 };
    game_t *game = game_of(target);
    play_t *play = input;
    int start, end;
    if (step == MOST_LOOPS || verdict->frame <= game->frames || !game->machines[0]->kind->save ||
        !game->machines[0]->program_size ||
        !play_find_loop(game, play, verdict->frame, step, &start, &end))
        return OFFER_EXHAUSTED;
    cut_out(play, start, end - start);
    return OFFER_MADE;
}

/* Takes whole stretches out of a long play, the last first, and ends it as much sooner. Dropping
   its presses would leave it as long, and every trial as slow. */
static offer_t skip_time(const target_t *target, const verdict_t *verdict, size_t step, void *input)
{
    enum { STRETCHES = 8 };
    play_t *play = input;
    const int kept = game_of(target)->frames / 2, span = verdict->frame - kept;
    size_t first, length;
    if (span < 3 * kept || !shrink_span(STRETCHES, step, &first, &length))
        return OFFER_EXHAUSTED;
    /* The first offers keep the opening, where the game is started, and the approach to the fault.
     */
    const int cut = (span - kept) * (int)length / STRETCHES;
    const int end = span - (span - kept) * (int)first / STRETCHES, start = end - cut;
    cut_out(play, start, cut);
    return OFFER_MADE;
}

static offer_t drop_presses(const target_t *target, const verdict_t *verdict, size_t step,
                            void *input)
{
    (void)target, (void)verdict;
    play_t *play = input;
    size_t count = (size_t)play->press_count, first, length;
    if (!shrink_span(count, step, &first, &length))
        return OFFER_EXHAUSTED;
    /* From the end, where the cache has the most to give. */
    memset(play->presses + count - first - length, 0, length * sizeof(press_t));
    play_tidy(play);
    return OFFER_MADE;
}

/* Takes frames out of the time before a press. */
static offer_t press_sooner(const target_t *target, const verdict_t *verdict, size_t step,
                            void *input)
{
    (void)target, (void)verdict;
    play_t *play = input;
    int index, way;
    if (!split_step(step, play->press_count, FRAME_BITS, &index, &way))
        return OFFER_EXHAUSTED;
    if (play->presses[index].frame - amount(way) < (index ? play->presses[index - 1].frame : 1))
        return OFFER_SKIPPED;
    for (int i = index; i < play->press_count; i++)
        play->presses[i].frame = (uint16_t)(play->presses[i].frame - amount(way));
    play->frames -= amount(way);
    play_tidy(play);
    return OFFER_MADE;
}

/* Makes one press of a press and a later one of the same buttons, in two ways. */
static offer_t join_presses(const target_t *target, const verdict_t *verdict, size_t step,
                            void *input)
{
    (void)target, (void)verdict;
    play_t *play = input;
    int index, bridge;
    if (!split_step(step, play->press_count, 2, &index, &bridge))
        return OFFER_EXHAUSTED;
    press_t *press = &play->presses[index], *end = play->presses + play->press_count;
    for (press_t *later = press + 1; later < end; later++) {
        if (!(later->held & press->held))
            continue;
        int gap = later->frame - press->frame;
        int length = later->length + (bridge ? gap : MIN(gap, press->length));
        press->length = (uint16_t)MAX(length, press->length);
        later->held = 0;
        play_tidy(play);
        return OFFER_MADE;
    }
    return OFFER_SKIPPED;
}

static offer_t simplify_presses(const target_t *target, const verdict_t *verdict, size_t step,
                                void *input)
{
    (void)target, (void)verdict;
    play_t *play = input;
    const control_t *controls = play->format->controls;
    int index, way, count = 0;
    while (controls[count].name)
        count++;
    if (!split_step(step, play->press_count, count + FRAME_BITS, &index, &way))
        return OFFER_EXHAUSTED;
    press_t *press = &play->presses[index];
    if (way < count && press->held != controls[way].value &&
        (press->held & control_mask(&controls[way])) == controls[way].value)
        press->held &= ~control_mask(&controls[way]);
    else if (way >= count && amount(way - count) < press->length)
        press->length = (uint16_t)(press->length - amount(way - count));
    else
        return OFFER_SKIPPED;
    play_tidy(play);
    return OFFER_MADE;
}

/* Ways 0 to 7 try one bit alone, and ways 8 to 15 clear one. */
static uint8_t simpler_byte(uint8_t value, int way)
{
    return (uint8_t)(way < 8 ? 1 << way : value & ~(0x80 >> (way - 8)));
}

static offer_t simplify_pokes(const target_t *target, const verdict_t *verdict, size_t step,
                              void *input)
{
    (void)target, (void)verdict;
    play_t *play = input;
    int index, way;
    if (!split_step(step, play->poke_count, 16, &index, &way))
        return OFFER_EXHAUSTED;
    play->pokes[index].value = simpler_byte(play->pokes[index].value, way);
    return OFFER_MADE;
}

static offer_t simplify_fills(const target_t *target, const verdict_t *verdict, size_t step,
                              void *input)
{
    (void)target, (void)verdict;
    /* Values that give plainly visible garbage, unlike the smallest ones. */
    static const uint8_t values[] = {0xF0, 0xFF};
    play_t *play = input;
    int which, way;
    if (!split_step(step, PLAY_MEMORIES, COUNT_OF(values), &which, &way))
        return OFFER_EXHAUSTED;
    play->fills[which] = (fill_t){.value = values[way]};
    return OFFER_MADE;
}

static offer_t simplify_registers(const target_t *target, const verdict_t *verdict, size_t step,
                                  void *input)
{
    (void)target, (void)verdict;
    play_t *play = input;
    int index, way;
    const int count = play->format->register_count;
    if (!split_step(step, count + 2, 17, &index, &way))
        return OFFER_EXHAUSTED;
    if (index == count + 1) {
        play->stack = 0;
        return way ? OFFER_SKIPPED : OFFER_MADE;
    }
    uint8_t *value = index < count ? &play->registers[index] : &play->counter;
    *value = way ? simpler_byte(*value, way - 1) : 0;
    return OFFER_MADE;
}

uint64_t play_cost(const target_t *target, const void *earlier, const void *input)
{
    const play_t *a = earlier, *b = input;
    controls_t *first = play_controls(a), *second = play_controls(b);
    int shared = 0;
    if (game_of(target)->machines[0]->kind->save && play_power_on_hash(a) == play_power_on_hash(b))
        while (shared < MIN(a->frames, b->frames) && first[shared] == second[shared])
            shared++;
    free(first);
    free(second);
    return (uint64_t)(b->frames - shared / SEGMENT_FRAMES * SEGMENT_FRAMES);
}

const shrink_pass_t play_passes[] = {
    {"clean-power-on", clean_power_on},
    {"end-sooner", end_sooner},
    {"skip-loop", skip_loop},
    {"skip-time", skip_time},
    {"drop-presses", drop_presses},
    {"join-presses", join_presses},
    {"press-sooner", press_sooner},
    {"simplify-presses", simplify_presses},
    {"simplify-pokes", simplify_pokes},
    {"simplify-fills", simplify_fills},
    {"simplify-registers", simplify_registers},
    {0},
};
