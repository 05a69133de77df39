/* The states that are worth returning to, and the choice among them.

   No one measure of progress suits all games. So there is a strategy for each kind of novelty, and
   one for depth, and each gets frames by what it has lately found. */
#ifndef HARNESS_GAME_ARCHIVE_H
#define HARNESS_GAME_ARCHIVE_H

#include "harness/game/novelty.h"
#include "harness/game/route.h"

enum { ARCHIVE_MAX_BYTES = 192 << 20, STRATEGY_DEPTH = NOVELTY_KINDS, STRATEGIES };

typedef struct {
    snapshot_t snapshot;
    route_t *route;
    standing_t standing;
    novelty_t novelty; /* as it was when the state was found */
    int tries;
} kept_state_t;

typedef struct {
    uint64_t turns;         /* the frames that it has had, each divided by its share at the time */
    uint64_t frames, yield; /* lately */
} strategy_record_t;

/* Starts as zeros, but for the first two. */
typedef struct {
    void (*discard)(void *state);
    size_t max_bytes;
    kept_state_t *states;
    size_t count, room, bytes;
    strategy_record_t strategies[STRATEGIES];
} state_archive_t;

/* Takes over the state. When full it drops the least promising, but never the first. */
void archive_add(state_archive_t *archive, kept_state_t state);
void archive_discard(const state_archive_t *archive, kept_state_t *state);
void archive_free(state_archive_t *archive);

int archive_next_strategy(const state_archive_t *archive);
/* Counts a try of the state, which lasts until the next is added. */
kept_state_t *archive_pick(state_archive_t *archive, int strategy, rng_t *rng);
void archive_reward(state_archive_t *archive, int strategy, int frames, int yield);

#endif
