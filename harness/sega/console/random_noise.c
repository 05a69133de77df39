/* R counts instructions, so the least difference in timing changes what it reads; and a game that
   stirs R into a pool in RAM changes its numbers with any difference in the pool. One experiment
   takes away the first, by making R a fixed series. Another also takes away the second, by copying
   the pool across before the pictures part. A real fault survives both. */
#include "harness/sega/console/random_noise.h"

#include "harness/base/memory.h"
#include "harness/sega/console/snapshot.h"
#include "models/common/util.h"

enum {
    FIRST_SERIES = 1,
    STACK_IN_USE = 12, /* bytes from SP that are left alone: the sides may be in different calls */
};

static const trial_t to_a_bug = {.enough = SEVERITY_BUG};

/* Gives the second side the first side's value for every byte that depends on R. */
static void graft_random_state(const game_run_t *game_run, player_t players[2])
{
    static const uint8_t other_series[] = {0x35, 0xC6};
    console_t *from = allocate(3, sizeof *from), *to = from + 1, *other = from + 2;
    player_seek_console(&players[0], players[0].played, from);
    player_seek_console(&players[1], players[1].played, to);
    for (size_t i = 0; i < sizeof other_series; i++) {
        setup_t setup = game_run->setups[0];
        setup.counter_series = other_series[i];
        player_t player = game_run_player(game_run, 0);
        player.setup = &setup;
        player_seek_console(&player, players[0].played, other);
        for (uint32_t cell = 0; cell < CONSOLE_RAM_SIZE; cell++) {
            bool on_stack = cell - to->cpu.sp % CONSOLE_RAM_SIZE < STACK_IN_USE;
            if (from->cells[cell] != other->cells[cell] && !on_stack)
                to->cells[cell] = from->cells[cell];
        }
    }
    to->cpu.r_series = from->cpu.r_series;
    /* Those runs may have pushed both sides' segments out of the cache. */
    player_resume_from(&players[0], snapshot_take(from));
    player_resume_from(&players[1], snapshot_take(to));
    free(from);
}

static int end_of_segment(int frame)
{
    return (frame + SEGMENT_FRAMES - 1) / SEGMENT_FRAMES * SEGMENT_FRAMES;
}

/* By the time that the pictures part, random numbers may have spread to bytes that three series
   leave alike, such as the squares of a board. So the moments when the pool parts are tried too. */
static bool is_cured_by_a_graft(game_run_t *fixed, frame_counts_t *counts)
{
    const judge_t *judge = &fixed->judge;
    const int last = (judge->worst.onset - 2) / SEGMENT_FRAMES * SEGMENT_FRAMES;
    const int frames[] = {last, end_of_segment(judge->counter_parted),
                          end_of_segment(judge->counter_first_read)};
    int tried = last + 1;
    for (size_t i = 0; i < COUNT_OF(frames); i++) {
        if (frames[i] == 0 || frames[i] >= tried)
            continue;
        fixed->meddle = graft_random_state;
        fixed->meddle_after = tried = frames[i];
        game_run_play(fixed, &to_a_bug, counts);
        if (judge->symptom < SYMPTOM_PICTURE)
            return true;
    }
    return false;
}

bool differs_only_by_random_noise(const game_run_t *game_run, const trial_t *trial,
                                  frame_counts_t *counts)
{
    const judge_t *judge = &game_run->judge;
    if (judge->symptom != SYMPTOM_PICTURE || !judge->counter_first_read ||
        judge->counter_first_read > judge->worst.onset)
        return false;
    game_run_t *fixed = rom_run_open(rom_of(game_run), game_run->play, trial);
    fixed->setups[0].counter_series = fixed->setups[1].counter_series = FIRST_SERIES;
    game_run_play(fixed, &to_a_bug, counts);

    /* If both had read the same values, the series only led the game away from the fault. */
    bool is_noise = judge->counter_parted && judge->counter_parted <= judge->worst.onset;
    if (fixed->judge.symptom >= SYMPTOM_PICTURE)
        is_noise = is_cured_by_a_graft(fixed, counts);
    game_run_close(fixed);
    return is_noise;
}
