#include "harness/game/game_run.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

game_run_t *game_run_open(game_t *game, const play_t *play, const trial_t *trial)
{
    game_run_t *run = memset(allocated(malloc(sizeof *run)), 0, offsetof(game_run_t, progress));
    run->game = game;
    run->play = play;
    /* Past the end of the play, its last controls stay held. */
    const int frames = play->frames + game->rules.overrun + game->rules.stop_slack;
    run->controls = reallocate(play_controls(play), (size_t)frames, sizeof *run->controls);
    for (int i = play->frames; i < frames; i++)
        run->controls[i] = run->controls[i - 1];
    for (int side = 0; side < 2; side++) {
        const switches_t flipped = (side == trial->against_a ? trial->flipped : 0) ^ trial->shared;
        setup_t *setup = &run->setups[side];
        *setup = (setup_t){game->machines[side], play, run->controls, frames,
                           .switches = game->switches[side && !trial->against_a] ^ flipped};
        setup_prepare(setup, flipped & setup->machine->cell_switch ? trial->parts : NULL);
        run->records[side] = reallocate(NULL, (size_t)frames, sizeof(frame_record_t));
    }
    return run;
}

void game_run_close(game_run_t *run)
{
    for (int side = 0; side < 2; side++) {
        free(run->records[side]);
        free(run->setups[side].contents);
    }
    free(run->controls);
    free(run->idle_frames);
    free(run);
}

controls_t *game_run_own_controls(game_run_t *run, int side)
{
    const size_t frames = (size_t)run->setups->frames;
    run->setups[!side].controls = run->controls =
        reallocate(run->controls, 2 * frames, sizeof *run->controls);
    run->setups[side].controls = run->controls + frames;
    return memcpy(run->controls + frames, run->controls, frames * sizeof *run->controls);
}

player_t game_run_player(const game_run_t *run, int side)
{
    player_t player = player_start(&run->game->cache, &run->setups[side]);
    player.frames = run->play->frames;
    player.afresh = run->afresh;
    return player;
}

cell_reads_t *game_collect_reads(game_t *game, const play_t *play, int side, cell_reads_t *reads)
{
    game_run_t *run = game_run_open(game, play, &(trial_t){0});
    reads = player_collect_reads(game_run_player(run, side), reads);
    game_run_close(run);
    return reads;
}

static void note_dependencies(game_run_t *run, const segment_t *segment, parts_t *parts_read)
{
    const setup_t *setups = run->setups;
    const machine_t *machine = setups->machine;
    run->consulted |= segment->consulted;
    if (segment->used_video && setups[0].video_hash != setups[1].video_hash)
        run->consulted |= machine->video_switch;
    if (segment->touched_counter && setups[0].counter != setups[1].counter)
        run->consulted |= machine->counter_switch;
    for (size_t i = 0; i < segment->read_count; i++) {
        uint32_t cell = segment->reads[i].cell;
        if (setup_cell(&setups[0], cell) == setup_cell(&setups[1], cell))
            continue;
        run->consulted |= machine->cell_switch;
        if (parts_read && cell < PART_COUNT)
            parts_add(parts_read, cell);
    }
}

/* Without coverage, each picture that is new stands for some. */
static void note_features(game_run_t *run, int side, const segment_t *segment, uint8_t *features)
{
    if (!machine_has_edges(run->setups[side].machine))
        features[segment->frames[0].picture % EDGE_COUNT] = 1;
    /* A crashed program runs through data, and would pass for a great explorer. */
    if (!judge_crash_signs(&run->judge, side))
        progress_note(&run->progress[side], segment, features);
}

static void count_frame(const player_t players[2], int index, frame_counts_t *counts)
{
    int drawn = 0;
    for (int side = 0; side < 2; side++) {
        const frame_record_t *record = &players[side].segment->frames[index];
        if (record->stop)
            return;
        drawn += players[side].ran && !record->reused;
    }
    ++*(drawn == 2 ? &counts->drawn_twice : drawn ? &counts->drawn_once : &counts->reused);
}

static void play_segment(game_run_t *run, player_t players[2], const trial_t *trial,
                         frame_counts_t *counts)
{
    int first = players[0].played + 1, length = 0;
    /* A frame counts once, however many twins and experiments it has. */
    const bool is_counted = !trial->against_a && !trial->flipped;
    viewer_t *viewer = trial->viewer;
    bool pictured =
        viewer && first + SEGMENT_FRAMES > viewer->first_picture && first <= viewer->last_picture;
    picture_t pictures[2][SEGMENT_FRAMES] = {0};
    for (int side = 0; side < 2; side++) {
        length = player_advance(&players[side], pictured ? pictures[side] : NULL);
        const segment_t *segment = players[side].segment;
        memcpy(run->records[side] + first - 1, segment->frames,
               (size_t)length * sizeof(frame_record_t));
        note_dependencies(run, segment, trial->parts_read);
        if (trial->features)
            note_features(run, side, segment, trial->features);
    }
    for (int i = 0, frame = first; i < length && (viewer || players[0].ran || players[1].ran);
         i++, frame++) {
        picture_t pair[2] = {pictures[0][i], pictures[1][i]};
        const uint64_t hashes[2] = {run->records[0][frame - 1].picture,
                                    run->records[1][frame - 1].picture};
        if (frame <= run->play->frames && is_counted && (players[0].ran || players[1].ran))
            count_frame(players, i, counts);
        if (frame <= run->play->frames && viewer)
            viewer->show(viewer, frame, hashes,
                         frame >= viewer->first_picture && frame <= viewer->last_picture ? pair
                                                                                         : NULL);
        picture_free(&pair[0]);
        picture_free(&pair[1]);
    }
}

void game_run_play(game_run_t *run, const trial_t *trial, frame_counts_t *counts)
{
    const play_t *play = run->play;
    judge_t *judge = &run->judge;
    run->consulted = run->setups->machine->register_switch;
    *judge = (judge_t){.sides = {run->records[0], run->records[1]},
                       .frames = play->frames + run->game->rules.overrun,
                       .rules = run->game->rules,
                       .first_press = play->press_count ? play->presses[0].frame : 0,
                       .differing = run->setups[0].switches ^ run->setups[1].switches,
                       .enough = trial->enough,
                       .last_frame =
                           MIN(trial->last_frame ? trial->last_frame : play->frames, play->frames)};
    if (trial->features)
        memset(run->progress, 0, sizeof run->progress);
    player_t players[2] = {game_run_player(run, 0), game_run_player(run, 1)};
    for (;;) {
        const bool has_enough = judge->done && !judge->stopped_at && judge->judged < play->frames;
        players[0].frames = players[1].frames =
            MAX(has_enough ? 0 : judge_frames_needed(judge), trial->viewer ? play->frames : 0);
        if (players[0].played >= players[0].frames)
            break;
        play_segment(run, players, trial, counts);
        if (run->meddle && players[0].played == run->meddle_after)
            run->meddle(run, players);
        judge_advance(judge, players[0].played);
    }
}

difference_t game_run_difference(const game_run_t *run)
{
    difference_t difference = judge_difference(&run->judge);
    difference.consulted = run->consulted;
    if (run->judge.ending == SYMPTOM_STALL)
        difference.doubt = "it hangs on both sides";
    return difference;
}
