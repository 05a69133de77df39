#include "harness/game/archive.h"

#include "harness/base/memory.h"
#include "models/common/util.h"

enum { UNKNOWN_SNAPSHOT_SIZE = 1 << 20, DROPPED_ONE_IN = 16, NEWEST_KEPT = 8 };

int score_of_amount(int amount)
{
    const int whole = 31 - __builtin_clz((unsigned)amount);
    return whole * DOUBLING + (int)(((int64_t)amount * DOUBLING >> whole) - DOUBLING);
}

int archive_deepest(const state_archive_t *archive)
{
    int depth = 1;
    for (size_t i = 0; i < archive->count; i++)
        depth = MAX(depth, archive->states[i].standing.depth);
    return depth;
}

int score_of_depth(const kept_state_t *state, int deepest, int doublings)
{
    return (int)((int64_t)MAX(state->standing.depth, 0) * doublings * DOUBLING / deepest);
}

static size_t bytes_of(const kept_state_t *state)
{
    return state->snapshot.size ? state->snapshot.size : UNKNOWN_SNAPSHOT_SIZE;
}

void archive_discard(const state_archive_t *archive, kept_state_t *state)
{
    if (state->snapshot.state)
        archive->discard(state->snapshot.state);
    route_release(state->route);
    *state = (kept_state_t){0};
}

typedef struct {
    size_t index;
    int score;
} ranked_state_t;

static int worst_first(const void *first, const void *second)
{
    const ranked_state_t *a = first, *b = second;
    return a->score != b->score ? ORDER_OF(a->score, b->score) : ORDER_OF(a->index, b->index);
}

/* Ranks the older half, so that a state has time to be tried. An area's last few records of points
   and of time are the way on from it, however little else they reached. */
static size_t rank_older_half(const state_archive_t *archive, ranked_state_t *ranked)
{
    const int deepest = archive_deepest(archive);
    int newer[MOST_AREAS][2] = {0};
    size_t count = 0;
    for (size_t i = archive->count - 1; i > 0; i--) {
        const kept_state_t *state = &archive->states[i];
        bool is_record = false;
        for (int kind = 0; kind < 2; kind++)
            is_record |= state->novelty.amounts[kind ? NOVELTY_TIME : NOVELTY_POINTS] &&
                         newer[state->standing.area][kind]++ < NEWEST_KEPT;
        const int score = 2 * score_of_amount(1 + novelty_worth(&state->novelty)) -
                          score_of_amount(1 + state->tries) + score_of_depth(state, deepest, 2);
        if (i <= archive->count / 2)
            ranked[count++] = (ranked_state_t){i, score + is_record * 10 * DOUBLING};
    }
    qsort(ranked, count, sizeof *ranked, worst_first);
    return count;
}

static void drop_some(state_archive_t *archive)
{
    ranked_state_t *ranked = allocate(archive->count, sizeof *ranked);
    const size_t count = rank_older_half(archive, ranked);
    for (size_t i = 0; i < count && i <= archive->count / DROPPED_ONE_IN; i++) {
        archive->bytes -= bytes_of(&archive->states[ranked[i].index]);
        archive_discard(archive, &archive->states[ranked[i].index]);
    }
    free(ranked);
    size_t kept = 0;
    for (size_t i = 0; i < archive->count; i++)
        if (archive->states[i].snapshot.state)
            archive->states[kept++] = archive->states[i];
    archive->count = kept;
}

void archive_add(state_archive_t *archive, kept_state_t state)
{
    while (archive->count > 1 && archive->bytes + bytes_of(&state) > archive->max_bytes)
        drop_some(archive);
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
