#include "harness/game/archive.h"

#include "harness/base/memory.h"
#include "models/common/util.h"

enum {
    UNKNOWN_SNAPSHOT_SIZE = 1 << 20,
    DOUBLING = 16,         /* scores are logarithms, in these steps */
    MEMORY_FRAMES = 20000, /* a strategy's yield counts half after so many */
    MOST_BONUS = 3,        /* the best strategy gets this much more than the worst, and as much */
    DEPTH_SHARE = 3,
};

/* In whole numbers, so that every machine makes the same choices. */
static int logarithm(int value)
{
    const int whole = 31 - __builtin_clz((unsigned)value);
    return whole * DOUBLING + (int)(((int64_t)value * DOUBLING >> whole) - DOUBLING);
}

static size_t bytes_of(const kept_state_t *state)
{
    return state->snapshot.size ? state->snapshot.size : UNKNOWN_SNAPSHOT_SIZE;
}

static int deepest(const state_archive_t *archive)
{
    int depth = 1;
    for (size_t i = 0; i < archive->count; i++)
        depth = MAX(depth, archive->states[i].standing.depth);
    return depth;
}

static int score_of_depth(const kept_state_t *state, int most, int doublings)
{
    return (int)((int64_t)MAX(state->standing.depth, 0) * doublings * DOUBLING / most);
}

void archive_discard(const state_archive_t *archive, kept_state_t *state)
{
    if (state->snapshot.state)
        archive->discard(state->snapshot.state);
    route_release(state->route);
    *state = (kept_state_t){0};
}

/* Of the older half, so that a state has time to be tried. */
static void drop_one(state_archive_t *archive)
{
    const int most = deepest(archive);
    size_t worst = 1;
    int lowest = INT32_MAX;
    for (size_t i = 1; i <= archive->count / 2; i++) {
        const kept_state_t *state = &archive->states[i];
        const int score = 2 * logarithm(1 + novelty_worth(&state->novelty)) -
                          logarithm(1 + state->tries) + score_of_depth(state, most, 2);
        if (score < lowest) {
            lowest = score;
            worst = i;
        }
    }
    archive->bytes -= bytes_of(&archive->states[worst]);
    archive_discard(archive, &archive->states[worst]);
    for (archive->count--; worst < archive->count; worst++)
        archive->states[worst] = archive->states[worst + 1];
}

void archive_add(state_archive_t *archive, kept_state_t state)
{
    while (archive->count > 1 && archive->bytes + bytes_of(&state) > archive->max_bytes)
        drop_one(archive);
    if (archive->count == archive->room) {
        archive->room = 2 * archive->room + 1;
        archive->states = reallocate(archive->states, archive->room, sizeof state);
    }
    archive->bytes += bytes_of(&state);
    archive->states[archive->count++] = state;
}

void archive_free(state_archive_t *archive)
{
    for (size_t i = 0; i < archive->count; i++)
        archive_discard(archive, &archive->states[i]);
    free(archive->states);
    *archive = (state_archive_t){0};
}

int archive_next_strategy(const state_archive_t *archive)
{
    int next = 0;
    for (int i = 1; i < STRATEGIES; i++)
        next = archive->strategies[i].turns < archive->strategies[next].turns ? i : next;
    return next;
}

static uint64_t rate_of(const strategy_record_t *record)
{
    return record->yield * MEMORY_FRAMES / (record->frames + MEMORY_FRAMES / 16);
}

void archive_reward(state_archive_t *archive, int strategy, int frames, int yield)
{
    strategy_record_t *record = &archive->strategies[strategy];
    record->frames += (uint64_t)frames;
    record->yield += (uint64_t)yield;
    if (record->frames > MEMORY_FRAMES) {
        record->frames /= 2;
        record->yield /= 2;
    }
    uint64_t best = 1;
    for (int i = 0; i < STRATEGIES; i++)
        best = MAX(best, rate_of(&archive->strategies[i]));
    const uint64_t share = (DOUBLING + rate_of(record) * MOST_BONUS * DOUBLING / best) *
                           (strategy == STRATEGY_DEPTH ? DEPTH_SHARE : 1);
    record->turns += (uint64_t)frames * DOUBLING * DOUBLING / share;
}

/* What a try and a lost life cost is drawn afresh each time. So it mostly presses on at the front,
   and sometimes backs far out of a dead end, or starts again from before a loss. */
static kept_state_t *pick_deep(state_archive_t *archive, rng_t *rng)
{
    const int64_t try_cost = 2 << 2 * rng_below(rng, 4);
    const int64_t loss_cost = 16 << 2 * rng_below(rng, 5);
    /* Where nothing scrolls, to survive is to get on. */
    const int64_t leg_refund = rng_one_in(rng, 6) ? LEG_DEPTH : 0;
    kept_state_t *best = archive->states;
    int64_t highest = INT64_MIN;
    for (kept_state_t *state = best; state < archive->states + archive->count; state++) {
        /* Or a dead end would breed untried states without end. */
        if (!leg_refund && novelty_depth(&state->novelty) <= LEG_DEPTH)
            continue;
        const int64_t score = state->standing.depth + leg_refund * state->standing.legs -
                              try_cost * state->tries * state->tries -
                              loss_cost * state->standing.losses;
        if (score >= highest) {
            highest = score;
            best = state;
        }
    }
    return best;
}

/* Null if no state has that kind. */
static kept_state_t *pick_novel(state_archive_t *archive, int kind, rng_t *rng)
{
    const int most = deepest(archive), depth_weight = (int)rng_below(rng, 6);
    const int loss_cost = DOUBLING * (int)rng_below(rng, 4);
    kept_state_t *best = NULL;
    int highest = INT32_MIN;
    for (kept_state_t *state = archive->states; state < archive->states + archive->count; state++) {
        if (!state->novelty.amounts[kind])
            continue;
        const int score = logarithm(state->novelty.amounts[kind]) -
                          2 * logarithm(1 + state->tries) - loss_cost * state->standing.losses +
                          score_of_depth(state, most, depth_weight);
        if (score >= highest) {
            highest = score;
            best = state;
        }
    }
    return best;
}

kept_state_t *archive_pick(state_archive_t *archive, int strategy, rng_t *rng)
{
    kept_state_t *state = strategy == STRATEGY_DEPTH ? NULL : pick_novel(archive, strategy, rng);
    state = state ? state : pick_deep(archive, rng);
    state->tries++;
    return state;
}
