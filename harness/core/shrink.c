#include "harness/core/shrink.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/core/input.h"
#include "harness/core/reach.h"
#include "models/common/util.h"

enum {
    OFFER_FRAMES = 16,          /* what it costs to make an offer */
    MOST_SHIFTED_FRAMES = 1800, /* a longer input costs too much to try with shifts */
};

typedef struct {
    target_t *target;
    void *best, *candidate;
    verdict_t *verdict;
    bool cautious; /* examine in full after each pass */
    size_t trials;
    uint64_t frames; /* spent, by the inputs alone: what a cache really holds must not matter */
    json_t *log;
    void *shifted;
    unsigned survived; /* bit i: the best still shows after the kind's shift i */
} shrinker_t;

static bool examination_shows(target_t *target, const void *input, verdict_t *verdict)
{
    verdicts_t verdicts;
    examine(target, input, NULL, &verdicts);
    const verdict_t *shown = same_verdict(&verdicts, verdict);
    if (shown)
        *verdict = *shown;
    return shown != NULL;
}

static uint64_t frame_budget(const shrinker_t *shrinker)
{
    const target_t *target = shrinker->target;
    const uint64_t budget = shrinker->verdict->severity == SEVERITY_NOTE
                                ? target->note_shrink_frames
                                : target->bug_shrink_frames;
    return budget ? budget : UINT64_MAX;
}

static bool must_hurry(const target_t *target)
{
    return target->must_hurry && target->must_hurry(target->owner);
}

static bool may_go_on(const shrinker_t *shrinker)
{
    const target_t *target = shrinker->target;
    return shrinker->frames < frame_budget(shrinker) && !problem_is_set(&target->failure) &&
           !must_hurry(target) &&
           (target->shrink_limit == 0 || shrinker->trials < target->shrink_limit);
}

static uint64_t frames_of(const target_t *target, const void *input)
{
    return target->kind->input->measure(target, input).frames;
}

/* A trial that would take much of what is left is passed over, for the cheap ones near the end. */
static bool pay_for_trial(shrinker_t *shrinker)
{
    const target_t *target = shrinker->target;
    const input_format_t *format = target->kind->input;
    const uint64_t cost = format->cost ? format->cost(target, shrinker->best, shrinker->candidate)
                                       : frames_of(target, shrinker->candidate);
    const bool affordable = cost <= (frame_budget(shrinker) - shrinker->frames) / 2;
    shrinker->frames += OFFER_FRAMES + (affordable ? cost : 0);
    shrinker->trials += affordable;
    return affordable;
}

/* Which of the kind's shifts leave the input showing the verdict. Stops at the first that is in
   `needed` and does not. */
static unsigned shifts_survived(shrinker_t *shrinker, const void *input, const verdict_t *verdict,
                                unsigned needed)
{
    target_t *target = shrinker->target;
    const reach_kind_t *reach = target->reach;
    unsigned survived = 0;
    if (frames_of(target, input) > MOST_SHIFTED_FRAMES || must_hurry(target))
        return 0;
    for (size_t step = 0; reach && reach->shift && verdict->severity == SEVERITY_BUG; step++) {
        verdict_t moved = *verdict;
        memcpy(shrinker->shifted, input, target->kind->input->size);
        if (reach->shift(target, step, shrinker->shifted) == OFFER_EXHAUSTED)
            break;
        if (still_shows(target, shrinker->shifted, &moved))
            survived |= 1U << step;
        else if (needed >> step & 1)
            break;
    }
    return survived;
}

static bool take_if_better(shrinker_t *shrinker)
{
    target_t *target = shrinker->target;
    if (input_order(target, shrinker->candidate, shrinker->best) >= 0 || !pay_for_trial(shrinker))
        return false;
    verdict_t verdict = *shrinker->verdict;
    if (!still_shows(target, shrinker->candidate, &verdict))
        return false;
    unsigned survived =
        shifts_survived(shrinker, shrinker->candidate, &verdict, shrinker->survived);
    if (shrinker->survived & ~survived)
        return false;
    shrinker->survived = survived;
    *shrinker->verdict = verdict;
    memcpy(shrinker->best, shrinker->candidate, target->kind->input->size);
    return true;
}

static bool run_pass(shrinker_t *shrinker, const shrink_pass_t *pass)
{
    json_int_t taken = 0;
    for (size_t step = 0; may_go_on(shrinker);) {
        memcpy(shrinker->candidate, shrinker->best, shrinker->target->kind->input->size);
        offer_t offer = pass->offer(shrinker->target, shrinker->verdict, step, shrinker->candidate);
        if (offer == OFFER_EXHAUSTED)
            break;
        if (offer == OFFER_MADE && take_if_better(shrinker))
            taken++;
        else
            step++;
    }
    if (taken && shrinker->log) {
        json_int_t before = json_integer_value(json_object_get(shrinker->log, pass->name));
        json_object_set_new(shrinker->log, pass->name, json_integer(before + taken));
    }
    return taken > 0;
}

/* Undoes a pass after which a full examination says something else. */
static bool run_pass_cautiously(shrinker_t *shrinker, const shrink_pass_t *pass)
{
    target_t *target = shrinker->target;
    const verdict_t verdict_before = *shrinker->verdict;
    const unsigned survived_before = shrinker->survived;
    void *before = input_clone(target, shrinker->best);
    bool helped = run_pass(shrinker, pass);
    if (helped && !examination_shows(target, shrinker->best, shrinker->verdict)) {
        memcpy(shrinker->best, before, target->kind->input->size);
        *shrinker->verdict = verdict_before;
        shrinker->survived = survived_before;
        helped = false;
    }
    free(before);
    return helped;
}

/* Goes round the passes until each has had a turn since the last one that helped. */
static void run_passes(shrinker_t *shrinker)
{
    const shrink_pass_t *passes = shrinker->target->kind->input->passes;
    shrinker->survived = shifts_survived(shrinker, shrinker->best, shrinker->verdict, 0);
    size_t count = 0;
    while (passes[count].name)
        count++;
    for (size_t turn = 0, idle = 0; idle < count; turn++) {
        const shrink_pass_t *pass = &passes[turn % count];
        bool helped =
            shrinker->cautious ? run_pass_cautiously(shrinker, pass) : run_pass(shrinker, pass);
        idle = helped ? 0 : idle + 1;
    }
}

void shrink(target_t *target, void *input, verdict_t *verdict, json_t *log)
{
    const verdict_t original_verdict = *verdict;
    void *original = input_clone(target, input);
    shrinker_t shrinker = {target,  input,      input_clone(target, input),
                           verdict, .log = log, .shifted = input_clone(target, input)};
    run_passes(&shrinker);

    /* The quick check tries one experiment, and can end where a full examination says something
       else. A case must replay, so then start again with more care. */
    if (verdict->against_a && !examination_shows(target, input, verdict)) {
        memcpy(input, original, target->kind->input->size);
        *verdict = original_verdict;
        json_object_clear(log);
        shrinker.cautious = true;
        shrinker.trials = shrinker.frames = 0;
        run_passes(&shrinker);
    }
    settle_id(target, input, verdict);
    free(shrinker.shifted);
    free(shrinker.candidate);
    free(original);
}

bool shrink_span(size_t count, size_t step, size_t *first, size_t *length)
{
    for (size_t width = count; width > 0; width = width > 1 ? (width + 1) / 2 : 0) {
        size_t spans = (count + width - 1) / width;
        if (step < spans) {
            *first = step * width;
            *length = MIN(width, count - *first);
            return true;
        }
        step -= spans;
    }
    return false;
}
