/* Plays an input on the two machines of a trial, and has the result judged. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/console/dead.h"
#include "harness/sega/console/random_noise.h"
#include "harness/sega/console/sites.h"
#include "models/common/util.h"

game_run_t *game_run_open(game_t *game, const rom_input_t *input, const trial_t *trial)
{
    game_run_t *game_run = allocated(malloc(sizeof *game_run));
    game_run->game = game;
    game_run->graft_frame = 0;
    game_run->input = input;
    game_run->buttons = rom_input_buttons(input);
    setups_for_trial(game_run->setups, &game->pair, game->file.cartridge, input, trial);
    game_run->idle_frames = NULL;
    if (trial->site) {
        quirk_t quirk = (quirk_t)__builtin_ctzll(trial->flipped);
        game_run->idle_frames = site_idle_frames(game, input, quirk, trial->site);
        game_run->setups[1].idle_frames = game_run->idle_frames;
        game_run->setups[1].idling = trial->flipped;
    }
    for (int side = 0; side < 2; side++)
        game_run->records[side] = reallocate(NULL, (size_t)input->frames, sizeof(frame_record_t));
    return game_run;
}

void game_run_close(game_run_t *game_run)
{
    free(game_run->records[0]);
    free(game_run->records[1]);
    free(game_run->buttons);
    free(game_run->idle_frames);
    free(game_run);
}

runner_t game_run_runner(const game_run_t *game_run, int side)
{
    return runner_start(&game_run->game->bench, side, &game_run->setups[side], game_run->buttons,
                        game_run->input->frames);
}

static void note_dependencies(game_run_t *game_run, const segment_t *segment, parts_t *parts_read)
{
    const setup_t *setups = game_run->setups;
    game_run->consulted |= segment->quirks.consulted;
    if (segment->video_uses && setups[0].video_hash != setups[1].video_hash)
        game_run->consulted |= QUIRK_BIT(QUIRK_VRAM);
    if (segment->touched_r && setups[0].contents.r != setups[1].contents.r)
        game_run->consulted |= QUIRK_BIT(QUIRK_REFRESH_SEED);
    for (size_t i = 0; i < segment->read_count; i++) {
        uint16_t cell = segment->reads[i].cell;
        if (setup_cell(&setups[0], cell) == setup_cell(&setups[1], cell))
            continue;
        game_run->consulted |= QUIRK_BIT(QUIRK_RAM);
        if (parts_read)
            parts_add(parts_read, cell);
    }
}

static void count_frames(const runner_t runners[2], int length, frame_counts_t *counts)
{
    for (int i = 0; i < length && (runners[0].ran || runners[1].ran); i++) {
        int drawn = 0;
        for (int side = 0; side < 2; side++)
            drawn += runners[side].ran && runners[side].segment->frames[i].redrawn;
        ++*(drawn == 2 ? &counts->drawn_twice : drawn ? &counts->drawn_once : &counts->reused);
    }
}

static void show_segment(const game_run_t *game_run, viewer_t *viewer, int first, int length,
                         picture_t pictures[2][SEGMENT_FRAMES])
{
    for (int i = 0; i < length; i++) {
        int frame = first + i;
        const uint64_t hashes[2] = {game_run->records[0][frame - 1].picture,
                                    game_run->records[1][frame - 1].picture};
        picture_t pair[2] = {pictures[0][i], pictures[1][i]};
        bool wanted = frame >= viewer->first_picture && frame <= viewer->last_picture;
        viewer->show(viewer, frame, hashes, wanted ? pair : NULL);
        picture_free(&pair[0]);
        picture_free(&pair[1]);
    }
}

static void play_segment(game_run_t *game_run, runner_t runners[2], const trial_t *trial,
                         frame_counts_t *counts)
{
    int first = runners[0].played + 1, length = 0;
    viewer_t *viewer = trial->viewer;
    bool pictured =
        viewer && first + SEGMENT_FRAMES > viewer->first_picture && first <= viewer->last_picture;
    picture_t pictures[2][SEGMENT_FRAMES] = {0};
    for (int side = 0; side < 2; side++) {
        length = runner_advance(&runners[side], pictured ? pictures[side] : NULL);
        const segment_t *segment = runners[side].segment;
        memcpy(game_run->records[side] + first - 1, segment->frames,
               (size_t)length * sizeof(frame_record_t));
        note_dependencies(game_run, segment, trial->parts_read);
        /* A crashed program runs through data, and would pass for a great explorer. */
        if (trial->features && !judge_crash_signs(&game_run->judge, side))
            progress_note(&game_run->progress[side], segment, trial->features);
    }
    count_frames(runners, length, counts);
    if (viewer)
        show_segment(game_run, viewer, first, length, pictures);
}

void game_run_play_plainly(game_run_t *game_run, const trial_t *trial, frame_counts_t *counts)
{
    game_run->consulted = QUIRK_BIT(QUIRK_BOOT_REGISTERS);
    const rom_input_t *input = game_run->input;
    game_run->judge =
        (judge_t){.sides = {game_run->records[0], game_run->records[1]},
                  .frames = input->frames,
                  .frames_a_second = game_frames_a_second(game_run->game),
                  .lasting = game_run->game->lasting,
                  .first_press = input->press_count ? input->presses[0].frame : 0,
                  .differing = game_run->setups[0].quirks ^ game_run->setups[1].quirks,
                  .enough = trial->enough,
                  .last_frame = trial->last_frame};
    if (trial->features)
        memset(game_run->progress, 0, sizeof game_run->progress);
    runner_t runners[2] = {game_run_runner(game_run, 0), game_run_runner(game_run, 1)};
    while (runners[0].played < input->frames && (!game_run->judge.done || trial->viewer)) {
        play_segment(game_run, runners, trial, counts);
        if (runners[0].played == game_run->graft_frame)
            graft_random_state(game_run, runners);
        judge_advance(&game_run->judge, runners[0].played);
    }
}

void game_run_play(game_run_t *game_run, const trial_t *trial, frame_counts_t *counts)
{
    game_run_play_plainly(game_run, trial, counts);
    if (differs_only_by_random_noise(game_run, trial, counts))
        game_run->judge.symptom = SYMPTOM_RANDOM;
}

difference_t rom_compare(target_t *target, const void *input, const trial_t *trial)
{
    game_run_t *game_run = game_run_open(target->state, input, trial);
    game_run_play(game_run, trial, &target->counts);
    difference_t difference = judge_difference(&game_run->judge);
    difference.consulted = game_run->consulted;
    if (!trial->against_a && !trial->flipped && game_run->judge.judged == game_run->input->frames)
        difference.doubt = dead_on_both(game_run);
    game_run_close(game_run);
    return difference;
}
