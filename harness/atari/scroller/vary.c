#include "harness/atari/scroller/vary.h"

#include "harness/atari/scroller/fold_kinds.h"
#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/core/input.h"
#include "harness/core/shrink.h"

enum { MAX_LIBRARY_SIZE = 64 << 20 };

bool is_guard_setting(const char *name)
{
    return !strcmp(name, "guard") || !strcmp(name, "ste-guard") || !strcmp(name, "stf-guard");
}

/* An edge without a guard keeps none, unless no edge has one. */
static json_t *guard_text(const machine_rules_t *machine, int value)
{
    int guarded = 0;
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        guarded += machine->guard[edge] != TWINBEAM_NO_GUARD;
    char text[32] = "";
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        if (guarded && machine->guard[edge] == TWINBEAM_NO_GUARD)
            text_append(text, sizeof text, "/none");
        else
            text_append(text, sizeof text, "/%d", value);
    return json_string(text + 1);
}

static void set_guard(json_t *settings, const variation_t *variation, int value)
{
    static const char *const keys[] = {[TWINBEAM_STF] = "stf-guard", [TWINBEAM_STE] = "ste-guard"};
    const machine_rules_t *machines = scroll_rules(variation->target)->machines;
    for (int type = 0; type < MACHINE_COUNT; type++)
        if (!strcmp(variation->name, "guard") || !strcmp(variation->name, keys[type]))
            json_object_set_new(settings, keys[type], guard_text(&machines[type], value));
}

static void set_macro(json_t *settings, const char *name, int value)
{
    json_t *defines = json_array(), *define;
    size_t index;
    json_array_foreach (json_object_get(settings, "define"), index, define) {
        const char *text = json_string_value(define);
        if (strcspn(text, "=") != strlen(name) || !text_starts_with(text, name))
            json_array_append(defines, define);
    }
    json_array_append_new(defines, json_sprintf("%s=%d", name, value));
    json_object_set_new(settings, "define", defines);
}

static target_t *open_with(const variation_t *variation, int value, problem_t *problem)
{
    json_t *spec = target_spec(variation->target), *settings = json_object_get(spec, "settings");
    if (is_guard_setting(variation->name))
        set_guard(settings, variation, value);
    else
        set_macro(settings, variation->name, value);
    problem_t cause = {0};
    target_t *target = target_open(spec, NULL, &cause);
    json_decref(spec);
    if (!target)
        problem_set(problem,
                    "with %s=%d: %s. Put its default inside #ifndef, and give the values that it "
                    "can have with --values",
                    variation->name, value, cause.message);
    return target;
}

static uint64_t hash_library(const target_t *target, problem_t *problem)
{
    size_t size = 0;
    const char *path = ((const scroll_t *)target->state)->bench.plugin.library;
    uint8_t *bytes = file_read(path, MAX_LIBRARY_SIZE, &size, problem);
    uint64_t hash = bytes ? hash_bytes(bytes, size) : 0;
    free(bytes);
    return hash;
}

static bool have_same_guards(const target_t *a, const target_t *b)
{
    const machine_rules_t *these = scroll_rules(a)->machines, *those = scroll_rules(b)->machines;
    for (int type = 0; type < MACHINE_COUNT; type++)
        if (memcmp(these[type].guard, those[type].guard, sizeof these->guard) != 0)
            return false;
    return true;
}

/* A macro that the engine overrides or lacks would make any value look safe. */
static bool check_macro(const variation_t *variation, problem_t *problem)
{
    const char *name = variation->name, *title = variation->target->title;
    if (((const scroll_t *)variation->target->state)->bench.plugin.is_prebuilt)
        return problem_set(
            problem, "%s: is already built, so %s cannot be varied; give its sources", title, name);
    target_t *low = open_with(variation, variation->low, problem);
    target_t *high = low ? open_with(variation, variation->high, problem) : NULL;
    if (high && hash_library(low, problem) == hash_library(high, problem))
        problem_set(problem,
                    "%s: is the same whatever %s is; check the name, and put the macro's default "
                    "inside #ifndef %s",
                    title, name, name);
    else if (high && variation->is_guard && have_same_guards(low, high))
        problem_set(problem,
                    "%s: declares the same guard whatever %s is; write .guard = %s, and override "
                    "it in no setting or option",
                    title, name, name);
    target_close(high);
    target_close(low);
    return !problem_is_set(problem);
}

static uint64_t hash_displays(target_t *target, const scroll_play_t *play)
{
    scroll_runner_t *runner = scroll_ready(target)->runner;
    uint64_t hash = 0;
    scroll_runner_start(runner, play, EVERY_ACTOR, BOTH_MACHINES);
    while (scroll_runner_step(runner))
        for (const side_t *side = runner->sides; side < runner->sides + MACHINE_COUNT; side++)
            if (side->is_running) {
                screen_capture(&runner->seen, side->machine->lines, side->ram);
                hash = hash_more(hash, &runner->seen, sizeof runner->seen);
            }
    return hash;
}

static bool shows_bug(target_t *target, const scroll_play_t *play, verdict_t *verdict)
{
    verdicts_t *verdicts = allocate(1, sizeof *verdicts);
    examine(target, play, NULL, verdicts);
    bool shows = verdicts->count > 0; /* a scroller has no notes */
    if (shows)
        *verdict = verdicts->items[0];
    free(verdicts);
    return shows;
}

/* The plays that ask most of a margin: the largest sprite at each edge, from every fine scroll. */
static bool fails_at_an_edge(target_t *target, scroll_play_t *play, verdict_t *verdict)
{
    const scroll_runner_t *runner = scroll_ready(target)->runner;
    int side = side_rules(runner, SIDE_STE)->runs ? SIDE_STE : SIDE_STF;
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        for (int fine = 0; fine < 16; fine++) {
            make_fold_probe(play, runner, side, (fold_probe_t){true, edge, fine, false});
            if (shows_bug(target, play, verdict))
                return true;
        }
    return false;
}

/* Near the boundary few plays fail, and those are like the one that failed a step before. So a
   value that passes the fresh plays must also pass half as many variations of that one. */
static bool find_failure(const variation_t *variation, target_t *target, boundary_t *last,
                         scroll_play_t *play, verdict_t *verdict)
{
    if (last->target) {
        *play = *last->play;
        scroll_play_normalise(play, scroll_rules(target));
        if (shows_bug(target, play, verdict))
            return true;
    }
    if (fails_at_an_edge(target, play, verdict))
        return true;
    for (uint64_t run = 0; run < variation->runs; run++) {
        input_generate(target, variation->seed, run, play);
        if (shows_bug(target, play, verdict))
            return true;
    }
    if (!last->target)
        return false;
    shrink(last->target, last->play, &last->verdict, NULL);
    for (uint64_t run = 0; run < variation->runs / 2; run++) {
        rng_t rng = rng_stream(variation->seed, variation->runs + run);
        *play = *last->play;
        scroll_play_normalise(play, scroll_rules(target));
        target->kind->input->mutate(target, &rng, NULL, play);
        if (shows_bug(target, play, verdict))
            return true;
    }
    return false;
}

static void try_value(const variation_t *variation, int value, boundary_t *boundary,
                      problem_t *problem)
{
    target_t *target = open_with(variation, value, problem);
    if (!target)
        return;
    scroll_play_t *play = input_new(target);
    verdict_t verdict;
    bool fails = find_failure(variation, target, boundary, play, &verdict);
    if (target_is_sound(target, problem) && fails) {
        boundary_free(boundary);
        boundary->failing = value;
        boundary->target = target;
        boundary->play = play;
        boundary->verdict = verdict;
        return;
    }
    boundary->has_safe = true;
    boundary->safe = value;
    /* If both values display the same, only what was expected of them has changed. */
    if (boundary->target && is_guard_setting(variation->name) && boundary->verdict.line >= 0 &&
        hash_displays(target, boundary->play) == hash_displays(boundary->target, boundary->play))
        problem_set(problem,
                    "%s: hides the same sprites whatever %s is; have it go by st->guard, or give "
                    "the macro that holds its guard",
                    target->title, variation->name);
    free(play);
    target_close(target);
}

bool find_boundary(const variation_t *variation, boundary_t *boundary, problem_t *problem)
{
    *boundary = (boundary_t){0};
    if (!is_guard_setting(variation->name) && !check_macro(variation, problem))
        return false;
    int last = (variation->high - variation->low) / variation->step;
    for (int i = 0; i <= last && !boundary->has_safe && !problem_is_set(problem); i++)
        try_value(variation,
                  variation->low + variation->step * (variation->is_guard ? last - i : i), boundary,
                  problem);
    if (!boundary->has_safe && !problem_is_set(problem))
        shrink(boundary->target, boundary->play, &boundary->verdict, NULL);
    return !problem_is_set(problem) &&
           (!boundary->target || target_is_sound(boundary->target, problem));
}

void boundary_free(boundary_t *boundary)
{
    free(boundary->play);
    target_close(boundary->target);
}
