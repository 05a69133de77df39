/* Cuts a play where it did something new, and goes on from there in other ways. */
#include "harness/sega/console/game.h"
#include "harness/sega/console/play.h"
#include "models/common/util.h"

enum { FRAMES_BETWEEN_STOPS = 4 };

/* The caller frees them. */
static int *find_milestones(game_t *game, const rom_input_t *input,
                            const feature_list_t *new_features, int *count)
{
    game_run_t *game_run = game_run_open(game, input, &(trial_t){0});
    int *milestones = progress_milestones(game_run_runner(game_run, 0), new_features, count);
    game_run_close(game_run);
    return milestones;
}

/* The ways to go on from a cut: each button tapped once, as in a menu; each gait to the right; and
   then any play. */
enum {
    FIRST_WALK = SECOND_PAD_SHIFT,
    FIRST_FREE_PLAY = FIRST_WALK + GAITS,
    MOVES = FIRST_FREE_PLAY + 8,
};

/* All before the cut comes from the cache, so these runs are cheap. */
static void branch(const game_t *game, rng_t *rng, rom_input_t *input, int first, size_t move)
{
    if (move >= FIRST_WALK && first > SEGMENT_FRAMES && rng_one_in(rng, 4))
        first -= SEGMENT_FRAMES; /* by the milestone the player may be doomed */
    play_stop(input, first);
    /* A tap waits, so that what the last one changed is seen to stay. */
    int span = move < FIRST_WALK ? SEGMENT_FRAMES : rng_between(rng, 0, 200);
    input->frames = MIN(first + span + game->lasting + JUDGE_LAG_FRAMES, ROM_MAX_FRAMES);
    if (move < FIRST_WALK)
        rom_input_press(input, first + span + 2, 4, (buttons_t)(1 << move));
    else if (move < FIRST_FREE_PLAY)
        play_walk(input, rng, first, input->frames, BUTTON_RIGHT, move - FIRST_WALK);
    else if (move % 2)
        play_head_on(input, rng, first, input->frames);
    else
        play_improvise(input, rng, first, input->frames, false);
}

void rom_branch_at_milestone(game_t *game, rng_t *rng, rom_input_t *input)
{
    int count, *milestones = find_milestones(game, input, NULL, &count), index = count - 1;
    while (index > 0 && rng_one_in(rng, 2))
        index--;
    branch(game, rng, input, count ? milestones[index] + 1 : 1, rng_below(rng, MOVES));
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
static int frames_before_read(game_t *game, const rom_input_t *input, uint16_t feature)
{
    game_run_t *game_run = game_run_open(game, input, &(trial_t){0});
    cell_reads_t *reads = runner_collect_reads(game_run_runner(game_run, 1), NULL);
    game_run_close(game_run);
    int frames = 0;
    for (size_t i = 0; i < reads->count; i++)
        if (FIRST_READ_FEATURE + reads->cells[i] % READ_FEATURES == feature)
            frames = reads->segment_starts[reads->cells[i]];
    free(reads);
    return frames;
}

/* Puts junk in the byte: first under the same play, and then letting go of the pad at moments
   around the read, since the next press may close whatever shows it. */
static void dirty_the_read(game_t *game, rng_t *rng, rom_input_t *input, uint16_t read, size_t try)
{
    if (try > 0) {
        int first = frames_before_read(game, input, read) + (int)try * FRAMES_BETWEEN_STOPS;
        play_stop(input, first);
        input->frames = first + SEGMENT_FRAMES + game->lasting + JUDGE_LAG_FRAMES;
    }
    for (filled_t memory = FILL_RAM; memory <= FILL_CARTRIDGE_RAM; memory++)
        input->fills[memory] = fill_at_random(rng);
}

static bool branch_at_new_features(game_t *game, rng_t *rng, rom_input_t *input,
                                   feature_list_t new_features, size_t step)
{
    int count, *milestones = find_milestones(game, input, &new_features, &count);
    bool any_left = step < (size_t)count * MOVES;
    if (any_left)
        branch(game, rng, input, milestones[count - 1 - step % count] + 1, step / count);
    free(milestones);
    return any_left;
}

bool rom_expand(const target_t *target, rng_t *rng, feature_list_t new_features, size_t step,
                void *input)
{
    uint16_t read = target->flippable & QUIRK_BIT(QUIRK_RAM) ? first_read_among(new_features) : 0;
    size_t dirty_tries = read ? 1 + SEGMENT_FRAMES / FRAMES_BETWEEN_STOPS : 0;
    if (step < dirty_tries)
        dirty_the_read(target->state, rng, input, read, step);
    else if (!branch_at_new_features(target->state, rng, input, new_features, step - dirty_tries))
        return false;
    rom_input_tidy(input);
    return true;
}
