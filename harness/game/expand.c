/* Follows up a play that was the first to read some unwritten byte. */
#include <stdlib.h>

#include "harness/game/game_run.h"

enum { FRAMES_BETWEEN_STOPS = 4 };

/* The first feature that is a read of unwritten memory; or 0. */
static uint16_t first_read_among(feature_list_t new_features)
{
    for (size_t i = 0; i < new_features.count; i++)
        if (new_features.items[i] >= FIRST_READ_FEATURE &&
            new_features.items[i] < FIRST_COUNTER_FEATURE)
            return new_features.items[i];
    return 0;
}

/* The frames played before the segment that makes that read. */
static int frames_before_read(game_t *game, const play_t *play, uint16_t feature)
{
    cell_reads_t *reads = game_collect_reads(game, play, 1, NULL);
    int frames = 0;
    for (size_t i = 0; i < reads->count; i++)
        if (FIRST_READ_FEATURE + reads->items[i].cell % READ_FEATURES == feature)
            frames = reads->items[i].frames_before;
    free(reads);
    return frames;
}

/* Puts junk in the byte: first under the same play, and then letting go of the pad at moments
   around the read, since the next press may close whatever shows it. */
static void dirty_the_read(game_t *game, rng_t *rng, play_t *play, uint16_t read, size_t try)
{
    if (try > 0) {
        int first = frames_before_read(game, play, read) + (int)try * FRAMES_BETWEEN_STOPS;
        play_let_go(play, first);
        play->frames = first + SEGMENT_FRAMES + game->rules.lasting + JUDGE_LAG_FRAMES;
    }
    play_set_fills(play, true, RANDOM_FILL, rng);
}

bool play_expand(const target_t *target, rng_t *rng, feature_list_t new_features, size_t step,
                 void *input)
{
    game_t *game = game_of(target);
    play_t *play = input;
    if (!machine_has_edges(game->machines[0]) || target->slow)
        return false;
    uint16_t read =
        target->flippable & game->machines[0]->cell_switch ? first_read_among(new_features) : 0;
    size_t dirty_tries = read ? 1 + SEGMENT_FRAMES / FRAMES_BETWEEN_STOPS : 0;
    if (step >= dirty_tries)
        return false;
    dirty_the_read(game, rng, play, read, step);
    play_tidy(play);
    return true;
}
