#include "harness/game/improvise.h"

#include "models/common/util.h"

/* Pause while a game starts up would interrupt it before it has set up its handler's data. */
enum { FIRST_PAUSE_FRAME = 180 };

static controls_t pick_controls(const play_format_t *format, rng_t *rng, int frame)
{
    static const controls_t usual[] = {
        CONTROL_FIRE,  CONTROL_FIRE,  CONTROL_FIRE, CONTROL_FIRE_2, CONTROL_FIRE_2, CONTROL_RIGHT,
        CONTROL_RIGHT, CONTROL_RIGHT, CONTROL_LEFT, CONTROL_LEFT,   CONTROL_UP,     CONTROL_DOWN,
    };
    if (rng_one_in(rng, 150) && frame >= FIRST_PAUSE_FRAME)
        return format->pause;
    controls_t controls = usual[rng_below(rng, COUNT_OF(usual))];
    if (rng_one_in(rng, 6))
        controls |= usual[rng_below(rng, COUNT_OF(usual))];
    return rng_one_in(rng, 30) ? controls << format->second_pad : controls;
}

void improvise_one_press(play_t *play, rng_t *rng, int frame)
{
    controls_t controls = pick_controls(play->format, rng, frame);
    bool tap =
        controls & (CONTROL_FIRE | CONTROL_FIRE_2) ? !rng_one_in(rng, 5) : rng_one_in(rng, 3);
    play_press(play, frame, tap ? rng_between(rng, 2, 10) : rng_between(rng, 10, 120), controls);
}

void improvise_hammer(play_t *play, rng_t *rng, int first, int last, controls_t controls)
{
    int period = rng_between(rng, 6, 30);
    for (int frame = first; frame <= last; frame += period)
        play_press(play, frame, 2, controls);
}

/* Getting anywhere takes one direction held for long. The gait adds a button, held or tapped. */
static void walk(play_t *play, rng_t *rng, int first, int last)
{
    static const struct {
        controls_t other;
        bool tapped;
    } gaits[] = {
        {0, false},
        {CONTROL_FIRE, true},
        {CONTROL_FIRE_2, true},
        {CONTROL_UP, true},
        {CONTROL_FIRE, false},
        {CONTROL_FIRE_2, false},
        {CONTROL_DOWN, false},
        {CONTROL_UP, false},
    };
    const controls_t way =
        rng_one_in(rng, 2) ? CONTROL_RIGHT : (controls_t)(CONTROL_UP << rng_below(rng, 4));
    const size_t gait = rng_below(rng, COUNT_OF(gaits));
    play_press(play, first, last - first + 1, way);
    if (gaits[gait].tapped)
        improvise_hammer(play, rng, first, last, gaits[gait].other);
    else
        play_press(play, first, last - first + 1, gaits[gait].other);
}

void improvise(play_t *play, rng_t *rng, int first, int last, bool silent)
{
    for (int i = 0; i < play->press_count; i++)
        if (play->presses[i].frame >= first && play->presses[i].frame <= last)
            play->presses[i].held = 0;
    int longest_pause = (play->format->rest ? play->format->rest : 20) << rng_below(rng, 4);
    for (int frame = first + rng_between(rng, 0, longest_pause); frame <= last && !silent;
         frame += rng_between(rng, 1, longest_pause)) {
        if (rng_one_in(rng, 12)) {
            int end = frame + rng_between(rng, 60, 240);
            walk(play, rng, frame, MIN(end, last));
            frame = end;
        } else {
            improvise_one_press(play, rng, frame);
        }
    }
}
