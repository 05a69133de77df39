/* Cuts a play where it did something new, and goes on from there in other ways. */
#include "harness/game/game_run.h"
#include "harness/game/improvise.h"
#include "models/common/util.h"

enum { FRAMES_BETWEEN_STOPS = 4 };

/* The caller frees them. */
static int *find_milestones(game_t *game, const play_t *play, const feature_list_t *new_features,
                            int *count)
{
    game_run_t *run = game_run_open(game, play, &(trial_t){0});
    int *milestones = progress_milestones(game_run_player(run, 0), new_features, count);
    game_run_close(run);
    return milestones;
}

/* The ways to go on from a cut: each button tapped once, as in a menu; each gait to the right; and
   then any play. */
enum {
    FIRST_WALK = PAD_CONTROLS,
    FIRST_FREE_PLAY = FIRST_WALK + GAITS,
    MOVES = FIRST_FREE_PLAY + 8,
};

/* All before the cut comes from the cache, so these runs are cheap. */
static void branch(const game_t *game, rng_t *rng, play_t *play, int first, size_t move)
{
    if (move >= FIRST_WALK && first > SEGMENT_FRAMES && rng_one_in(rng, 4))
        first -= SEGMENT_FRAMES; /* by the milestone the player may be doomed */
    play_let_go(play, first);
    /* A tap waits, so that what the last one changed is seen to stay. */
    int span = move < FIRST_WALK ? SEGMENT_FRAMES : rng_between(rng, 0, 200);
    play->frames = MIN(first + span + game->rules.lasting + JUDGE_LAG_FRAMES, PLAY_MAX_FRAMES);
    if (move < FIRST_WALK)
        play_press(play, first + span + 2, 4, (controls_t)1 << move);
    else if (move < FIRST_FREE_PLAY)
        improvise_walk(play, rng, first, play->frames, CONTROL_RIGHT, move - FIRST_WALK);
    else if (move % 2)
        improvise_head_on(play, rng, first, play->frames);
    else
        improvise(play, rng, first, play->frames, false);
}

void branch_at_milestone(game_t *game, rng_t *rng, play_t *play)
{
    int count, *milestones = find_milestones(game, play, NULL, &count), index = count - 1;
    while (index > 0 && rng_one_in(rng, 2))
        index--;
    branch(game, rng, play, count ? milestones[index] + 1 : 1, rng_below(rng, MOVES));
    free(milestones);
}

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

static bool branch_at_new_features(game_t *game, rng_t *rng, play_t *play,
                                   feature_list_t new_features, size_t step)
{
    int count, *milestones = find_milestones(game, play, &new_features, &count);
    bool any_left = step < (size_t)count * MOVES;
    if (any_left)
        branch(game, rng, play, milestones[count - 1 - step % count] + 1, step / count);
    free(milestones);
    return any_left;
}

bool play_expand(const target_t *target, rng_t *rng, feature_list_t new_features, size_t step,
                 void *input)
{
    game_t *game = game_of(target);
    play_t *play = input;
    if (!game->machines[0]->program_size || target->slow)
        return false;
    uint16_t read =
        target->flippable & game->machines[0]->cell_switch ? first_read_among(new_features) : 0;
    size_t dirty_tries = read ? 1 + SEGMENT_FRAMES / FRAMES_BETWEEN_STOPS : 0;
    if (step < dirty_tries)
        dirty_the_read(game, rng, play, read, step);
    else if (!branch_at_new_features(game, rng, play, new_features, step - dirty_tries))
        return false;
    play_tidy(play);
    return true;
}
