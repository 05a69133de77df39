/* The passes that shrink an input to a game. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/shrink.h"
#include "harness/sega/console/game.h"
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

static void keep_only_parts(rom_input_t *input, const verdict_t *verdict)
{
    console_contents_t *contents = allocate(1, sizeof *contents);
    rom_input_contents(input, contents);
    input->fills[FILL_RAM] = input->fills[FILL_CARTRIDGE_RAM] = (fill_t){0};
    input->poke_count = 0;
    for (size_t i = 0; i < verdict->part_count; i++)
        if (*contents_cell(contents, verdict->parts[i]))
            rom_input_poke(input, verdict->parts[i], *contents_cell(contents, verdict->parts[i]));
    free(contents);
}

static offer_t clean_power_on(const target_t *target, const verdict_t *verdict, size_t step,
                              void *any_input)
{
    (void)target;
    rom_input_t *input = any_input;
    if (step == 0)
        keep_only_parts(input, verdict);
    else if (step == 1)
        rom_input_reset_registers(input);
    else if (step == 2)
        input->r = 0;
    else if (step < 3 + FILL_COUNT)
        input->fills[step - 3] = (fill_t){0};
    else
        return OFFER_EXHAUSTED;
    return OFFER_MADE;
}

static offer_t end_sooner(const target_t *target, const verdict_t *verdict, size_t step,
                          void *any_input)
{
    const game_t *game = target->state;
    rom_input_t *input = any_input;
    if (step > FRAME_BITS)
        return OFFER_EXHAUSTED;
    /* The likeliest end comes first. */
    input->frames =
        step ? input->frames - amount((int)step - 1) : verdict->frame + game->lasting + SLACK;
    if (input->frames < MAX(verdict->frame, 1))
        return OFFER_SKIPPED;
    rom_input_tidy(input);
    return OFFER_MADE;
}

static offer_t drop_presses(const target_t *target, const verdict_t *verdict, size_t step,
                            void *any_input)
{
    (void)target, (void)verdict;
    rom_input_t *input = any_input;
    size_t count = (size_t)input->press_count, first, length;
    if (!shrink_span(count, step, &first, &length))
        return OFFER_EXHAUSTED;
    /* From the end, where the cache has the most to give. */
    memset(input->presses + count - first - length, 0, length * sizeof(press_t));
    rom_input_tidy(input);
    return OFFER_MADE;
}

/* Takes frames out of the time before a press. */
static offer_t press_sooner(const target_t *target, const verdict_t *verdict, size_t step,
                            void *any_input)
{
    (void)target, (void)verdict;
    rom_input_t *input = any_input;
    int index, way;
    if (!split_step(step, input->press_count, FRAME_BITS, &index, &way))
        return OFFER_EXHAUSTED;
    if (input->presses[index].frame - amount(way) < (index ? input->presses[index - 1].frame : 1))
        return OFFER_SKIPPED;
    for (int i = index; i < input->press_count; i++)
        input->presses[i].frame = (uint16_t)(input->presses[i].frame - amount(way));
    input->frames -= amount(way);
    rom_input_tidy(input);
    return OFFER_MADE;
}

/* Makes one press of a press and a later one of the same buttons, in two ways. */
static offer_t join_presses(const target_t *target, const verdict_t *verdict, size_t step,
                            void *any_input)
{
    (void)target, (void)verdict;
    rom_input_t *input = any_input;
    int index, bridge;
    if (!split_step(step, input->press_count, 2, &index, &bridge))
        return OFFER_EXHAUSTED;
    press_t *press = &input->presses[index], *end = input->presses + input->press_count;
    for (press_t *later = press + 1; later < end; later++) {
        if (!(later->buttons & press->buttons))
            continue;
        int gap = later->frame - press->frame;
        int length = later->length + (bridge ? gap : MIN(gap, press->length));
        press->length = (uint16_t)MAX(length, press->length);
        later->buttons = 0;
        rom_input_tidy(input);
        return OFFER_MADE;
    }
    return OFFER_SKIPPED;
}

static offer_t simplify_presses(const target_t *target, const verdict_t *verdict, size_t step,
                                void *any_input)
{
    (void)target, (void)verdict;
    rom_input_t *input = any_input;
    int index, way;
    if (!split_step(step, input->press_count, BUTTON_COUNT + FRAME_BITS, &index, &way))
        return OFFER_EXHAUSTED;
    press_t *press = &input->presses[index];
    if (way < BUTTON_COUNT && press->buttons != 1 << way)
        press->buttons &= (buttons_t) ~(1 << way);
    else if (way >= BUTTON_COUNT && amount(way - BUTTON_COUNT) < press->length)
        press->length = (uint16_t)(press->length - amount(way - BUTTON_COUNT));
    else
        return OFFER_SKIPPED;
    rom_input_tidy(input);
    return OFFER_MADE;
}

/* Ways 0 to 7 try one bit alone, and ways 8 to 15 clear one. */
static uint8_t simpler_byte(uint8_t value, int way)
{
    return (uint8_t)(way < 8 ? 1 << way : value & ~(0x80 >> (way - 8)));
}

static offer_t simplify_pokes(const target_t *target, const verdict_t *verdict, size_t step,
                              void *any_input)
{
    (void)target, (void)verdict;
    rom_input_t *input = any_input;
    int index, way;
    if (!split_step(step, input->poke_count, 16, &index, &way))
        return OFFER_EXHAUSTED;
    input->pokes[index].value = simpler_byte(input->pokes[index].value, way);
    return OFFER_MADE;
}

static offer_t simplify_fills(const target_t *target, const verdict_t *verdict, size_t step,
                              void *any_input)
{
    (void)target, (void)verdict;
    /* Values that give plainly visible garbage, unlike the smallest ones. */
    static const uint8_t values[] = {0xF0, 0xFF};
    rom_input_t *input = any_input;
    int which, way;
    if (!split_step(step, FILL_COUNT, COUNT_OF(values), &which, &way))
        return OFFER_EXHAUSTED;
    input->fills[which] = (fill_t){.value = values[way]};
    return OFFER_MADE;
}

static offer_t simplify_registers(const target_t *target, const verdict_t *verdict, size_t step,
                                  void *any_input)
{
    (void)target, (void)verdict;
    rom_input_t *input = any_input;
    int index, way;
    if (!split_step(step, VDP_REGISTERS + 2, 17, &index, &way))
        return OFFER_EXHAUSTED;
    if (index == VDP_REGISTERS + 1) {
        input->sp = CONSOLE_CLEAN_SP;
        return way ? OFFER_SKIPPED : OFFER_MADE;
    }
    uint8_t *value = index < VDP_REGISTERS ? &input->registers[index] : &input->r;
    uint8_t clean = index < VDP_REGISTERS ? console_clean_registers[index] : 0;
    *value = clean ^ (way ? simpler_byte(*value ^ clean, way - 1) : 0);
    return OFFER_MADE;
}

const shrink_pass_t rom_passes[] = {
    {"clean-power-on", clean_power_on},
    {"end-sooner", end_sooner},
    {"drop-presses", drop_presses},
    {"join-presses", join_presses},
    {"press-sooner", press_sooner},
    {"simplify-presses", simplify_presses},
    {"simplify-pokes", simplify_pokes},
    {"simplify-fills", simplify_fills},
    {"simplify-registers", simplify_registers},
    {0},
};
