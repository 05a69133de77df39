#include "harness/game/moves.h"

#include "harness/game/improvise.h"
#include "harness/game/route.h"
#include "models/common/util.h"

enum { STEERING = 0xFFFF }; /* of a style; the rest of it is the use of the buttons */

static controls_t pick_direction(rng_t *rng)
{
    static const controls_t across[] = {CONTROL_LEFT, CONTROL_RIGHT},
                            along[] = {CONTROL_UP, CONTROL_DOWN};
    const controls_t x = across[rng_below(rng, 2)], y = along[rng_below(rng, 2)];
    const uint32_t choice = rng_below(rng, 10);
    return choice < 5 ? x : choice < 8 ? y : choice < 9 ? x | y : 0;
}

/* One way for the most part, with short turns aside; or else a wander. Gives the way. */
static controls_t steer(play_t *play, rng_t *rng, rng_t *style)
{
    controls_t way = pick_direction(style);
    const bool wanders = rng_one_in(style, 3);
    const int longest = 16 << rng_below(style, 5);
    for (int frame = 1, length; frame <= play->frames; frame += length) {
        const bool aside = !wanders && rng_one_in(rng, 4);
        length = rng_between(rng, 2, aside ? 24 : longest);
        way = wanders ? pick_direction(rng) : way;
        play_press(play, frame, length, aside ? pick_direction(rng) : way);
    }
    return way;
}

static void use_button(play_t *play, rng_t *rng, rng_t *style, controls_t button)
{
    const uint32_t manner = rng_below(style, 8);
    if (manner == 0) {
        play_press(play, 1, play->frames, button);
    } else if (manner < 3) {
        improvise_hammer(play, rng, rng_between(rng, 1, 8), play->frames, button);
    } else if (manner < 6) {
        const int longest_rest = 16 << rng_below(style, 3);
        for (int frame = 1, length; frame <= play->frames; frame += length + 2) {
            frame += rng_between(rng, 0, longest_rest);
            length = rng_between(rng, 2, 32);
            play_press(play, frame, length, button);
        }
    }
}

/* As in a menu. Each tap has a leg to itself, so that a state can be kept between any two. */
static void tap(play_t *play, rng_t *rng)
{
    const int period = LEG_FRAMES * rng_between(rng, 1, 3);
    for (int frame = 3; frame <= play->frames; frame += period)
        play_press(play, frame, 4, (controls_t)1 << rng_below(rng, PAD_CONTROLS));
}

static void borrow(play_t *play, rng_t *rng, const play_t *donor)
{
    const int first = (int)rng_below(rng, (uint32_t)donor->press_count);
    const int shift = donor->presses[first].frame - 1;
    for (int i = first; i < donor->press_count && donor->presses[i].frame - shift < play->frames;
         i++)
        play_press(play, donor->presses[i].frame - shift, donor->presses[i].length,
                   donor->presses[i].held);
}

uint32_t moves_vary_style(rng_t *rng, uint32_t style)
{
    uint32_t kept = style && !rng_one_in(rng, 3) ? STEERING : 0;
    kept |= style && rng_one_in(rng, 2) ? ~STEERING : 0;
    return (style & kept) | ((uint32_t)rng_next(rng) & ~kept);
}

void moves_make(play_t *play, rng_t *rng, int frames, uint32_t style, const play_t *donor)
{
    play_reset(play, play->format, frames);
    rng_t steering = rng_stream(style & STEERING, 0), firing = rng_stream(style & ~STEERING, 1);
    const uint32_t manner = rng_below(&steering, 16);
    if (manner < 2) {
        tap(play, rng);
    } else if (manner < 4) {
        improvise(play, rng, 1, frames, manner == 3);
    } else if (manner < 5 && donor && donor->press_count) {
        borrow(play, rng, donor);
    } else {
        const controls_t way = steer(play, rng, &steering);
        /* On the way, the other axis is a button too: to crawl, to climb or to open a door. */
        if (rng_one_in(&firing, 3))
            use_button(play, rng, &firing,
                       (way & (CONTROL_LEFT | CONTROL_RIGHT) ? CONTROL_UP : CONTROL_LEFT)
                           << rng_below(&firing, 2));
        for (int i = 0; i < 2 && manner != 15; i++)
            use_button(play, rng, &firing, i ? CONTROL_FIRE_2 : CONTROL_FIRE);
    }
    play_tidy(play);
}
