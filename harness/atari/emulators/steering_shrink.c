/* Every trial takes two emulators a second or so. The passes that gain most come first, which also
   makes the later trials short. */
#include "harness/atari/emulators/setup.h"
#include "harness/atari/emulators/steering.h"
#include "harness/core/shrink.h"

static offer_t made(steering_t *play)
{
    steering_tidy(play);
    return OFFER_MADE;
}

/* A fault in one of two buffers takes twice as many ticks to count as lasting. */
static offer_t cut_after_finding(const target_t *target, const verdict_t *verdict, size_t step,
                                 void *input)
{
    const hatari_setup_t *setup = target->state;
    if (step > 2)
        return OFFER_EXHAUSTED;
    int shown = step == 0 ? 2 * setup->lasting : step == 1 ? setup->lasting : 1;
    steering_cut(input, verdict->frame + shown - 1);
    return OFFER_MADE;
}

static offer_t plainer_ram(const target_t *target, const verdict_t *verdict, size_t step,
                           void *input)
{
    (void)target, (void)verdict;
    steering_t *play = input;
    if (step >= play->fill)
        return OFFER_EXHAUSTED;
    play->fill = (fill_t)step;
    return made(play);
}

static offer_t drop_holds(const target_t *target, const verdict_t *verdict, size_t step,
                          void *input)
{
    (void)target, (void)verdict;
    steering_t *play = input;
    size_t first, length;
    if (!shrink_span(play->hold_count, step, &first, &length))
        return OFFER_EXHAUSTED;
    for (size_t i = first; i < first + length; i++)
        play->holds[i].ticks = 0;
    return made(play);
}

/* Step 0 lets go of the stick altogether; the others of one button each, throughout. */
static offer_t release_buttons(const target_t *target, const verdict_t *verdict, size_t step,
                               void *input)
{
    (void)target, (void)verdict;
    static const uint8_t released[] = {0xFF, STICK_UP | STICK_DOWN, STICK_LEFT, STICK_RIGHT,
                                       STICK_FIRE};
    steering_t *play = input;
    if (step >= sizeof released)
        return OFFER_EXHAUSTED;
    for (size_t i = 0; i < play->hold_count; i++)
        play->holds[i].stick &= (uint8_t)~released[step];
    return made(play);
}

/* Even steps stretch a hold over the next; odd steps let go for its length. */
static offer_t join_holds(const target_t *target, const verdict_t *verdict, size_t step,
                          void *input)
{
    (void)target, (void)verdict;
    steering_t *play = input;
    size_t index = step / 2;
    if (index >= play->hold_count)
        return OFFER_EXHAUSTED;
    play->holds[index].stick = step % 2 == 0 && index > 0 ? play->holds[index - 1].stick : 0;
    return made(play);
}

/* Takes half off each hold in turn, then an eighth, then one tick. */
static offer_t shorten_holds(const target_t *target, const verdict_t *verdict, size_t step,
                             void *input)
{
    (void)target, (void)verdict;
    steering_t *play = input;
    if (step >= 3 * play->hold_count)
        return OFFER_EXHAUSTED;
    hold_t *hold = &play->holds[step % play->hold_count];
    size_t round = step / play->hold_count;
    int taken = round == 2 ? 1 : hold->ticks / (round == 0 ? 2 : 8);
    if (round < 2 && taken < 2)
        return OFFER_SKIPPED;
    hold->ticks -= taken;
    return made(play);
}

const shrink_pass_t steering_passes[] = {
    {"cut-after-finding", cut_after_finding},
    {"plainer-ram", plainer_ram},
    {"release-buttons", release_buttons},
    {"drop-holds", drop_holds},
    {"join-holds", join_holds},
    {"shorten-holds", shorten_holds},
    {0},
};
