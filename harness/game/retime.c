#include "harness/game/retime.h"

#include <string.h>

#include "harness/game/reach_by_pictures.h"
#include "models/common/util.h"

enum { PAUSE_BETWEEN_REPEATS = 90, LONGEST_SLOW_SHIFT = 500 };

static void move_press(press_t *press, int frame, int length)
{
    int first = MAX(frame, 1);
    press->frame = (uint16_t)MIN(first, PLAY_MAX_FRAMES + 1);
    press->length = (uint16_t)CLAMP(frame + length - first, 0, PLAY_MAX_FRAMES);
}

void retime(play_t *play, retiming_t retiming)
{
    const int count = play->press_count;
    int shift = retiming.shift, end = 0;
    for (int i = 0, last_frame = 0; i < count; i++) {
        press_t *press = &play->presses[i];
        shift += i > 0 && press->frame > last_frame ? retiming.spacing + retiming.hold : 0;
        last_frame = press->frame;
        move_press(press, press->frame + shift, press->length + retiming.hold);
        end = MAX(end, press->frame + press->length);
    }
    const int period = count ? end - play->presses[0].frame + PAUSE_BETWEEN_REPEATS : 0;
    for (int repeat = 1; repeat <= retiming.repeats; repeat++)
        for (const press_t *press = play->presses; press < play->presses + count; press++)
            play_press(play, press->frame + repeat * period, press->length, press->held);
    play->frames += shift + retiming.hold + retiming.repeats * period;
    play_tidy(play);
}

offer_t retime_attempt(const kept_case_t *kept, size_t step, void *input)
{
    static const retiming_t attempts[] = {
        {0},
        {.shift = 8, .hold = 4, .spacing = 4},
        {.shift = 30},
        {.shift = 100},
        {.shift = 240, .hold = 4, .spacing = 4},
        {.shift = 500},
        {.shift = 1000},
        {.shift = 2000, .hold = 4, .spacing = 4},
        {.shift = 120, .hold = 10, .spacing = 120},
        {.shift = 60, .hold = 4, .spacing = 4, .repeats = 3},
        {.shift = 1000, .hold = 4, .spacing = 4, .repeats = 3},
        {.shift = -30},
    };
    if (step >= COUNT_OF(attempts))
        return OFFER_EXHAUSTED;
    const bool slow = kept->target->slow;
    if (slow && (attempts[step].repeats || attempts[step].shift > LONGEST_SLOW_SHIFT))
        return OFFER_SKIPPED;
    ((play_t *)input)->frames += slow ? JUDGE_LAG_FRAMES : SPARE_FRAMES;
    retime(input, attempts[step]);
    return OFFER_MADE;
}

/* With the case itself, these leave every remainder when divided by 4: games often look at the pad
   only on every second or fourth frame. */
offer_t retime_shift(const target_t *target, size_t step, void *input)
{
    static const int shifts[] = {-9, 1, -2};
    if (step >= COUNT_OF(shifts) || target->slow)
        return OFFER_EXHAUSTED;
    retime(input, (retiming_t){.shift = shifts[step]});
    return OFFER_MADE;
}

void retime_borrow(const kept_case_t *kept, void *input)
{
    play_t *play = input;
    const int frames = play->frames, press_count = play->press_count;
    memcpy(play, kept->input, offsetof(play_t, presses));
    play->frames = frames + SPARE_FRAMES;
    play->press_count = press_count;
    play_tidy(play);
}

const reach_kind_t game_reach = {.attempt = retime_attempt,
                                 .arrives = arrives_by_pictures,
                                 .borrow = retime_borrow,
                                 .shift = retime_shift};
