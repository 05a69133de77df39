/* The states that are worth returning to. */
#ifndef HARNESS_GAME_ARCHIVE_H
#define HARNESS_GAME_ARCHIVE_H

#include "harness/game/novelty.h"
#include "harness/game/route.h"

enum { ARCHIVE_MAX_BYTES = 160 << 20 };

typedef struct {
    snapshot_t snapshot;
    route_t *route;
    standing_t standing;
    novelty_t novelty; /* as it was when the state was found */
    uint32_t style;    /* of the moves that found it */
    int tries;
} kept_state_t;

/* Starts as zeros, but for the first two. */
typedef struct {
    void (*discard)(void *state);
    size_t max_bytes;
    kept_state_t *states;
    size_t count, room, bytes;
} state_archive_t;

/* Takes over the state. When full it drops the least promising, but never the first. */
void archive_add(state_archive_t *archive, kept_state_t state);
void archive_discard(const state_archive_t *archive, kept_state_t *state);
void archive_free(state_archive_t *archive);

/* Scores are logarithms, in these steps: whole numbers, so that every computer chooses alike. */
enum { DOUBLING = 16 };
int score_of_amount(int amount);
int archive_deepest(const state_archive_t *archive);
/* The deepest state gets so many doublings. */
int score_of_depth(const kept_state_t *state, int deepest, int doublings);

#endif
