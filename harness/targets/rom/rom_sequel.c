/* Cuts a play where it did something new, and goes on from there in other ways. */
#include "harness/targets/rom/game.h"
#include "harness/targets/rom/play.h"
#include "models/common/util.h"

enum { FRAMES_BETWEEN_STOPS = 4 };

/* The caller frees them. */
static int *find_milestones(game_t *game, const rom_input_t *input, const feature_list_t *news,
                            int *count)
{
    match_t *match = match_open(game, input, &(trial_t){0});
    int *milestones = progress_milestones(match_runner(match, 0), news, count);
    match_close(match);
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
    if (move >= FIRST_WALK && first > STRETCH_FRAMES && rng_one_in(rng, 4))
        first -= STRETCH_FRAMES; /* by the milestone the player may be doomed */
    play_stop(input, first);
    /* A tap waits, so that what the last one changed is seen to stay. */
    int span = move < FIRST_WALK ? STRETCH_FRAMES : rng_between(rng, 0, 200);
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
static uint16_t first_read_among(feature_list_t news)
{
    for (size_t i = 0; i < news.count; i++)
        if (news.items[i] >= FIRST_READ_FEATURE && news.items[i] < FIRST_COUNTER_FEATURE)
            return news.items[i];
    return 0;
}

/* The frames played before the stretch that makes that read. */
static int frames_before_read(game_t *game, const rom_input_t *input, uint16_t feature)
{
    match_t *match = match_open(game, input, &(trial_t){0});
    cell_reads_t *reads = runner_collect_reads(match_runner(match, 1), NULL);
    match_close(match);
    int frames = 0;
    for (size_t i = 0; i < reads->count; i++)
        if (FIRST_READ_FEATURE + reads->cells[i] % READ_FEATURES == feature)
            frames = reads->stretch_starts[reads->cells[i]];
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
        input->frames = first + STRETCH_FRAMES + game->lasting + JUDGE_LAG_FRAMES;
    }
    for (filled_t memory = FILL_RAM; memory <= FILL_CARTRIDGE_RAM; memory++)
        input->fills[memory] = fill_at_random(rng);
}

static bool branch_at_news(game_t *game, rng_t *rng, rom_input_t *input, feature_list_t news,
                           size_t step)
{
    int count, *milestones = find_milestones(game, input, &news, &count);
    bool any_left = step < (size_t)count * MOVES;
    if (any_left)
        branch(game, rng, input, milestones[count - 1 - step % count] + 1, step / count);
    free(milestones);
    return any_left;
}

bool rom_sequel(const target_t *target, rng_t *rng, feature_list_t news, size_t step, void *input)
{
    uint16_t read = target->flippable & QUIRK_BIT(QUIRK_RAM) ? first_read_among(news) : 0;
    size_t dirty_tries = read ? 1 + STRETCH_FRAMES / FRAMES_BETWEEN_STOPS : 0;
    if (step < dirty_tries)
        dirty_the_read(target->state, rng, input, read, step);
    else if (!branch_at_news(target->state, rng, input, news, step - dirty_tries))
        return false;
    rom_input_tidy(input);
    return true;
}
