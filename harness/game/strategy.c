#include "harness/game/strategy.h"

#include "models/common/util.h"

enum {
    MEMORY_FRAMES = 20000, /* a strategy's yield counts half after so many */
    MOST_BONUS = 6,        /* the best strategy gets this much more than the worst, and as much */
    GOAL_SHARE = 3,        /* while it finds something */
    MUCH_YIELD = 20,
    LEAST_RATE = 200,   /* a yield in that time below which the differences are luck */
    FIRST_FRAMES = 256, /* what an untried area counts as having had */
    IDLE_AREA_COST = 8, /* most are titles and menus */
    FORGIVEN_LOSSES = 1,
    VIEW_YIELD = 32,
    SHORT_LEGS = 64,
    FIRST_TRIES = 4,
    POINT_DEPTH = 16,
};

static bool has_goal(int strategy)
{
    return strategy >= STRATEGY_SITUATION;
}

static int next_strategy(const strategist_t *strategist)
{
    int next = 0;
    for (int i = 1; i < STRATEGIES; i++)
        next = strategist->strategies[i].turns < strategist->strategies[next].turns ? i : next;
    return next;
}

static uint64_t rate_of(const strategy_record_t *record)
{
    return record->yield * MEMORY_FRAMES / (record->frames + MEMORY_FRAMES / 16);
}

void strategy_reward(strategist_t *strategist, choice_t choice, int frames, int yield,
                     int new_program)
{
    strategy_record_t *record = &strategist->strategies[choice.strategy];
    record->frames += (uint64_t)frames;
    record->yield += (uint64_t)yield;
    if (record->frames > MEMORY_FRAMES) {
        record->frames /= 2;
        record->yield /= 2;
    }
    uint64_t best = LEAST_RATE;
    for (int i = 0; i < STRATEGIES; i++)
        best = MAX(best, rate_of(&strategist->strategies[i]));
    record->barren_frames = yield >= MUCH_YIELD ? 0 : record->barren_frames + (uint64_t)frames;
    const bool is_hopeful = has_goal(choice.strategy) && (choice.strategy == STRATEGY_SITUATION ||
                                                          record->barren_frames < MEMORY_FRAMES);
    const uint64_t share =
        (DOUBLING + rate_of(record) * MOST_BONUS * DOUBLING / best) * (is_hopeful ? GOAL_SHARE : 1);
    record->turns += (uint64_t)frames * DOUBLING * DOUBLING / share;
    if (choice.area < 0)
        return;
    uint32_t *barren = &strategist->areas[choice.area].barren_frames[choice.strategy];
    *barren = (uint32_t)(((uint64_t)*barren + (uint64_t)frames) * 8 / (uint64_t)(8 + new_program));
}

/* Those that led to it with few lives lost. The rest may have led to it by way of a new game. */
static void mark_passed(strategist_t *strategist, const area_record_t *reached)
{
    for (const area_record_t *area = reached; area != strategist->areas;) {
        area_record_t *earlier = &strategist->areas[area->entered_from];
        earlier->is_passed |= reached->losses <= earlier->losses + FORGIVEN_LOSSES;
        area = earlier;
    }
}

int strategy_note_leg(strategist_t *strategist, const standing_t *before, const standing_t *after)
{
    area_record_t *area = &strategist->areas[after->area];
    if (after->area > strategist->last_area) {
        strategist->last_area = after->area;
        area->losses = after->losses;
        area->entered_from = before->area;
    } else if (after->area != before->area) {
        area->losses = MIN(area->losses, after->losses);
    } else if (after->losses > before->losses && !area->has_stakes) {
        area->has_stakes = true;
        mark_passed(strategist, area);
    }
    const int views = after->bearings.distance / VIEW_DISTANCE;
    if (after->area != before->area || views <= area->most_views)
        return 0;
    area->most_views = views;
    area->barren_frames[STRATEGY_TRAVEL] /= 2;
    return VIEW_YIELD;
}

/* The area that has been barren for the least time. */
static int pick_area(const strategist_t *strategist, const state_archive_t *archive, int strategy)
{
    int best = 0;
    uint64_t lowest = UINT64_MAX;
    for (size_t i = 0; i < archive->count; i++) {
        const int number = archive->states[i].standing.area;
        const area_record_t *area = &strategist->areas[number];
        const uint64_t cost = ((uint64_t)area->barren_frames[strategy] + FIRST_FRAMES) *
                              (area->has_stakes && !area->is_passed ? 1 : IDLE_AREA_COST) *
                              (uint64_t)(2 + area->losses);
        if (cost <= lowest) {
            lowest = cost;
            best = number;
        }
    }
    return best;
}

static bool serves_goal(const kept_state_t *state, int strategy)
{
    const int *amounts = state->novelty.amounts;
    /* Or a dead end would breed untried states without end. */
    return strategy == STRATEGY_DEPTH ? novelty_depth(&state->novelty) >= LEG_DEPTH
                                      : amounts[strategy] || amounts[NOVELTY_PROGRAM];
}

static int64_t progress_to_goal(const standing_t *standing, int strategy)
{
    switch (strategy) {
    case STRATEGY_TRAVEL:
        return (int64_t)standing->bearings.distance;
    case STRATEGY_SCORE:
        return (int64_t)standing->points * POINT_DEPTH - standing->area_legs / 2;
    case STRATEGY_SURVIVE:
        return (int64_t)standing->area_legs * LEG_DEPTH;
    default:
        return standing->depth;
    }
}

/* What a try and a lost life cost is drawn afresh each time. So it mostly presses on at the front,
   and sometimes backs far out of a dead end, or starts again from before a loss. */
static kept_state_t *pick_foremost(state_archive_t *archive, int strategy, int area, rng_t *rng)
{
    const int64_t try_cost = 2 << 2 * rng_below(rng, 4) >> (strategy == STRATEGY_DEPTH ? 0 : 1);
    const int64_t loss_cost = 16 << 2 * rng_below(rng, 5);
    kept_state_t *best = archive->states;
    int64_t highest = INT64_MIN;
    for (kept_state_t *state = best; state < archive->states + archive->count; state++) {
        if ((area >= 0 && state->standing.area != area) || !serves_goal(state, strategy))
            continue;
        const int64_t score = progress_to_goal(&state->standing, strategy) -
                              try_cost * state->tries * state->tries -
                              loss_cost * state->standing.losses;
        if (score >= highest) {
            highest = score;
            best = state;
        }
    }
    return best;
}

/* A long way there makes every comparison slow, and every case long. */
static int score_of_length(const kept_state_t *state)
{
    return -score_of_amount(SHORT_LEGS + state->standing.legs);
}

/* Null if no state has that kind. */
static kept_state_t *pick_novel(state_archive_t *archive, int kind, rng_t *rng)
{
    const int deepest = archive_deepest(archive), depth_weight = (int)rng_below(rng, 6);
    const int loss_cost = DOUBLING * (int)rng_below(rng, 4);
    kept_state_t *best = NULL;
    int highest = INT32_MIN;
    for (kept_state_t *state = archive->states; state < archive->states + archive->count; state++) {
        if (!state->novelty.amounts[kind])
            continue;
        const int score = score_of_amount(state->novelty.amounts[kind]) -
                          2 * score_of_amount(1 + state->tries) -
                          loss_cost * state->standing.losses +
                          score_of_depth(state, deepest, depth_weight) + score_of_length(state);
        if (score >= highest) {
            highest = score;
            best = state;
        }
    }
    return best;
}

/* A key that is picked up makes every room a new situation, until it has been tried there. */
static kept_state_t *pick_untried_situation(strategist_t *strategist, state_archive_t *archive,
                                            rng_t *rng)
{
    const uint32_t one = rng_below(rng, SITUATIONS), other = rng_below(rng, SITUATIONS);
    const uint32_t size = MAX(one, other);
    const int loss_cost = DOUBLING * (int)rng_below(rng, 3);
    kept_state_t *best = archive->states;
    int highest = INT32_MIN;
    for (kept_state_t *state = best; state < archive->states + archive->count; state++) {
        if (!state->novelty.amounts[NOVELTY_PLACE])
            continue;
        const uint32_t tries = strategist->situation_tries[state->novelty.situations[size]];
        const int score = -score_of_amount(FIRST_TRIES + (int)MIN(tries, INT16_MAX)) * 2 -
                          score_of_amount(1 + state->tries) - loss_cost * state->standing.losses +
                          MIN(state->standing.bearings.distance, DOUBLING) + score_of_length(state);
        if (score >= highest) {
            highest = score;
            best = state;
        }
    }
    for (int i = 0; i < SITUATIONS; i++)
        strategist->situation_tries[best->novelty.situations[i]]++;
    return best;
}

choice_t strategy_choose(strategist_t *strategist, state_archive_t *archive, rng_t *rng)
{
    choice_t choice = {next_strategy(strategist), .area = -1};
    if (!has_goal(choice.strategy))
        choice.state = pick_novel(archive, choice.strategy, rng);
    else if (choice.strategy == STRATEGY_SITUATION)
        choice.state = pick_untried_situation(strategist, archive, rng);
    else if (choice.strategy != STRATEGY_DEPTH || rng_one_in(rng, 2))
        choice.area = pick_area(strategist, archive, choice.strategy);
    if (!choice.state)
        choice.state =
            pick_foremost(archive, has_goal(choice.strategy) ? choice.strategy : STRATEGY_DEPTH,
                          choice.area, rng);
    choice.state->tries++;
    return choice;
}
