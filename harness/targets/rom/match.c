/* Plays an input on the two machines of a trial, and has the result judged. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/targets/rom/chance.h"
#include "harness/targets/rom/dead.h"
#include "harness/targets/rom/sites.h"
#include "models/common/util.h"

match_t *match_open(game_t *game, const rom_input_t *input, const trial_t *trial)
{
    match_t *match = allocated(malloc(sizeof *match));
    match->game = game;
    match->graft_frame = 0;
    match->input = input;
    match->buttons = rom_input_buttons(input);
    setups_for_trial(match->setups, &game->pair, game->file.cartridge, input, trial);
    match->idle_frames = NULL;
    if (trial->site) {
        quirk_t quirk = (quirk_t)__builtin_ctzll(trial->flipped);
        match->idle_frames = site_idle_frames(game, input, quirk, trial->site);
        match->setups[1].idle_frames = match->idle_frames;
        match->setups[1].idling = trial->flipped;
    }
    for (int side = 0; side < 2; side++)
        match->records[side] = reallocate(NULL, (size_t)input->frames, sizeof(frame_record_t));
    return match;
}

void match_close(match_t *match)
{
    free(match->records[0]);
    free(match->records[1]);
    free(match->buttons);
    free(match->idle_frames);
    free(match);
}

runner_t match_runner(const match_t *match, int side)
{
    return runner_start(&match->game->bench, side, &match->setups[side], match->buttons,
                        match->input->frames);
}

static void note_dependencies(match_t *match, const stretch_t *stretch, parts_t *parts_read)
{
    const setup_t *setups = match->setups;
    match->consulted |= stretch->quirks.consulted;
    if (stretch->video_uses && setups[0].video_hash != setups[1].video_hash)
        match->consulted |= QUIRK_BIT(QUIRK_VRAM);
    if (stretch->touched_r && setups[0].contents.r != setups[1].contents.r)
        match->consulted |= QUIRK_BIT(QUIRK_REFRESH_SEED);
    for (size_t i = 0; i < stretch->read_count; i++) {
        uint16_t cell = stretch->reads[i].cell;
        if (setup_cell(&setups[0], cell) == setup_cell(&setups[1], cell))
            continue;
        match->consulted |= QUIRK_BIT(QUIRK_RAM);
        if (parts_read)
            parts_add(parts_read, cell);
    }
}

static void count_frames(const runner_t runners[2], int length, frame_counts_t *counts)
{
    for (int i = 0; i < length && (runners[0].ran || runners[1].ran); i++) {
        int drawn = 0;
        for (int side = 0; side < 2; side++)
            drawn += runners[side].ran && runners[side].stretch->frames[i].redrawn;
        ++*(drawn == 2 ? &counts->drawn_twice : drawn ? &counts->drawn_once : &counts->reused);
    }
}

static void show_stretch(const match_t *match, viewer_t *viewer, int first, int length,
                         picture_t pictures[2][STRETCH_FRAMES])
{
    for (int i = 0; i < length; i++) {
        int frame = first + i;
        const uint64_t hashes[2] = {match->records[0][frame - 1].picture,
                                    match->records[1][frame - 1].picture};
        picture_t pair[2] = {pictures[0][i], pictures[1][i]};
        bool wanted = frame >= viewer->first_picture && frame <= viewer->last_picture;
        viewer->show(viewer, frame, hashes, wanted ? pair : NULL);
        picture_free(&pair[0]);
        picture_free(&pair[1]);
    }
}

static void play_stretch(match_t *match, runner_t runners[2], const trial_t *trial,
                         frame_counts_t *counts)
{
    int first = runners[0].played + 1, length = 0;
    viewer_t *viewer = trial->viewer;
    bool pictured =
        viewer && first + STRETCH_FRAMES > viewer->first_picture && first <= viewer->last_picture;
    picture_t pictures[2][STRETCH_FRAMES] = {0};
    for (int side = 0; side < 2; side++) {
        length = runner_advance(&runners[side], pictured ? pictures[side] : NULL);
        const stretch_t *stretch = runners[side].stretch;
        memcpy(match->records[side] + first - 1, stretch->frames,
               (size_t)length * sizeof(frame_record_t));
        note_dependencies(match, stretch, trial->parts_read);
        /* A crashed program runs through data, and would pass for a great explorer. */
        if (trial->features && !judge_crash_signs(&match->judge, side))
            progress_note(&match->progress[side], stretch, trial->features);
    }
    count_frames(runners, length, counts);
    if (viewer)
        show_stretch(match, viewer, first, length, pictures);
}

void match_play_plainly(match_t *match, const trial_t *trial, frame_counts_t *counts)
{
    match->consulted = QUIRK_BIT(QUIRK_BOOT_REGISTERS);
    const rom_input_t *input = match->input;
    match->judge = (judge_t){.sides = {match->records[0], match->records[1]},
                             .frames = input->frames,
                             .frames_a_second = game_frames_a_second(match->game),
                             .lasting = match->game->lasting,
                             .first_press = input->press_count ? input->presses[0].frame : 0,
                             .differing = match->setups[0].quirks ^ match->setups[1].quirks,
                             .enough = trial->enough,
                             .last_frame = trial->last_frame};
    if (trial->features)
        memset(match->progress, 0, sizeof match->progress);
    runner_t runners[2] = {match_runner(match, 0), match_runner(match, 1)};
    while (runners[0].played < input->frames && (!match->judge.done || trial->viewer)) {
        play_stretch(match, runners, trial, counts);
        if (runners[0].played == match->graft_frame)
            graft_random_state(match, runners);
        judge_advance(&match->judge, runners[0].played);
    }
}

void match_play(match_t *match, const trial_t *trial, frame_counts_t *counts)
{
    match_play_plainly(match, trial, counts);
    if (differs_only_by_chance(match, trial, counts))
        match->judge.symptom = SYMPTOM_RANDOM;
}

difference_t rom_compare(target_t *target, const void *input, const trial_t *trial)
{
    match_t *match = match_open(target->state, input, trial);
    match_play(match, trial, &target->counts);
    difference_t difference = judge_difference(&match->judge);
    difference.consulted = match->consulted;
    if (!trial->against_a && !trial->flipped && match->judge.judged == match->input->frames)
        difference.doubt = dead_on_both(match);
    match_close(match);
    return difference;
}
