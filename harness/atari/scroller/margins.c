#include "harness/atari/scroller/margins.h"

#include "harness/base/memory.h"
#include "harness/core/input.h"

static bool diverges(target_t *target, scroll_runner_t *runner, const scroll_play_t *play)
{
    /* The margins are the STe's alone. */
    errors_t errors;
    scroll_runner_start(runner, play, EVERY_ACTOR, 1u << SIDE_STE);
    while (scroll_runner_step(runner)) {
        target->counts.drawn_twice++;
        if (scroll_runner_find_errors(runner, SIDE_STE, &errors))
            return true;
    }
    return false;
}

static bool is_clean(const margin_search_t *search, const design_t *design, int guard)
{
    scroll_t *scroll = scroll_ready(search->target);
    const bench_t original = scroll->bench;
    scroll->bench.design = *design;
    rules_set_guard(&scroll->bench.rules, guard);
    scroll_play_t *play = input_new(search->target);
    bool clean = true;
    for (uint64_t run = 0; clean && run < search->runs; run++) {
        input_generate(search->target, search->seed, run, play);
        clean = !diverges(search->target, scroll->runner, play);
    }
    free(play);
    scroll->bench = original;
    return clean;
}

bool find_smallest_margins(const margin_search_t *search, int guard, design_t *found)
{
    const bench_t *bench = &scroll_ready(search->target)->bench;
    *found = bench->design;
    for (int total = 0; total <= MAX_STRIDE - VISIBLE_COLUMNS; total++)
        for (int attempt = 0; attempt <= total; attempt++) {
            /* The most even split first. */
            found->left_margin = total / 2 + (attempt % 2 ? (attempt + 1) / 2 : -attempt / 2);
            found->right_margin = total - found->left_margin;
            if (design_memory(found, &bench->rules, TWINBEAM_STE) > ST_RAM_SIZE)
                return false;
            if (is_clean(search, found, guard))
                return true;
        }
    return false;
}

bool find_mildest_guard(const margin_search_t *search, int *guard)
{
    const bench_t *bench = &scroll_ready(search->target)->bench;
    const design_t design = bench->design;
    *guard = TWINBEAM_NO_GUARD;
    if (is_clean(search, &design, *guard))
        return true;
    /* A sprite that overhangs by its whole size is off the screen anyway. */
    for (*guard = MAX(bench->rules.largest.x, bench->rules.largest.y) - 2; *guard >= 0; --*guard)
        if (is_clean(search, &design, *guard))
            return true;
    return false;
}
