#include "harness/sega/console/play.h"

#include "models/common/util.h"

/* Pause while a game starts up would interrupt it before it has set up its handler's data. */
enum { FIRST_PAUSE_FRAME = 180 };

static buttons_t pick_buttons(rng_t *rng, int frame)
{
    static const buttons_t usual[] = {
        BUTTON_1,     BUTTON_1,     BUTTON_1,    BUTTON_2,    BUTTON_2,  BUTTON_RIGHT,
        BUTTON_RIGHT, BUTTON_RIGHT, BUTTON_LEFT, BUTTON_LEFT, BUTTON_UP, BUTTON_DOWN,
    };
    if (rng_one_in(rng, 150) && frame >= FIRST_PAUSE_FRAME)
        return BUTTON_PAUSE;
    buttons_t buttons = usual[rng_below(rng, COUNT_OF(usual))];
    if (rng_one_in(rng, 6))
        buttons |= usual[rng_below(rng, COUNT_OF(usual))];
    return rng_one_in(rng, 30) ? (buttons_t)(buttons << SECOND_PAD_SHIFT) : buttons;
}

void play_one_press(rom_input_t *input, rng_t *rng, int frame)
{
    buttons_t buttons = pick_buttons(rng, frame);
    bool tap = buttons & (BUTTON_1 | BUTTON_2) ? !rng_one_in(rng, 5) : rng_one_in(rng, 3);
    rom_input_press(input, frame, tap ? rng_between(rng, 2, 10) : rng_between(rng, 10, 120),
                    buttons);
}

void play_hammer(rom_input_t *input, rng_t *rng, int first, int last, buttons_t buttons)
{
    int period = rng_between(rng, 6, 30);
    for (int frame = first; frame <= last; frame += period)
        rom_input_press(input, frame, 2, buttons);
}

static const struct {
    buttons_t other;
    bool tapped;
} gaits[GAITS] = {
    {0, false},        {BUTTON_1, true},  {BUTTON_2, true},     {BUTTON_UP, true},
    {BUTTON_1, false}, {BUTTON_2, false}, {BUTTON_DOWN, false}, {BUTTON_UP, false},
};

void play_walk(rom_input_t *input, rng_t *rng, int first, int last, buttons_t way, size_t gait)
{
    rom_input_press(input, first, last - first + 1, way);
    if (gaits[gait].tapped)
        play_hammer(input, rng, first, last, gaits[gait].other);
    else
        rom_input_press(input, first, last - first + 1, gaits[gait].other);
}

void play_head_on(rom_input_t *input, rng_t *rng, int first, int last)
{
    buttons_t way = rng_one_in(rng, 2) ? BUTTON_RIGHT : (buttons_t)(BUTTON_UP << rng_below(rng, 4));
    play_walk(input, rng, first, last, way, rng_below(rng, GAITS));
}

void play_improvise(rom_input_t *input, rng_t *rng, int first, int last, bool silent)
{
    for (int i = 0; i < input->press_count; i++)
        if (input->presses[i].frame >= first && input->presses[i].frame <= last)
            input->presses[i].buttons = 0;
    int longest_pause = 20 << rng_below(rng, 4);
    for (int frame = first + rng_between(rng, 0, longest_pause); frame <= last && !silent;
         frame += rng_between(rng, 1, longest_pause)) {
        if (rng_one_in(rng, 12)) {
            int end = frame + rng_between(rng, 60, 240);
            play_head_on(input, rng, frame, MIN(end, last));
            frame = end;
        } else {
            play_one_press(input, rng, frame);
        }
    }
}

void play_stop(rom_input_t *input, int first)
{
    for (press_t *press = input->presses; press < input->presses + input->press_count; press++)
        press->length = (uint16_t)CLAMP(first - press->frame, 0, press->length);
}
