#include "harness/game/recorder.h"

#include "harness/base/memory.h"
#include "models/common/util.h"

enum { SNAPSHOT_INTERVAL = 120 };

static int slot_for(int played)
{
    return played / SNAPSHOT_INTERVAL % RECORDER_SNAPSHOTS;
}

static void keep_snapshot(recorder_t *recorder)
{
    const setup_t *setup = recorder->run->setups;
    const machine_kind_t *kind = setup->machine->kind;
    const int slot = slot_for(recorder->played);
    snapshot_t *snapshot = &recorder->kept[slot].snapshot;
    if (snapshot->state)
        kind->discard(snapshot->state);
    *snapshot = kind->save(setup->machine);
    recorder->kept[slot].played = recorder->played;
    kind->restore(setup->machine, setup, snapshot);
}

static void play_frame(recorder_t *recorder, bool shown)
{
    const setup_t *setup = recorder->run->setups;
    frame_record_t record = {0};
    if (shown)
        picture_free(&recorder->picture);
    setup->machine->kind->run_frame(
        setup->machine, &(frame_job_t){recorder->controls[recorder->played], setup->switches,
                                       &record, .picture = shown ? &recorder->picture : NULL});
    recorder->hashes[recorder->played++] = record.picture;
    if (recorder->played % SNAPSHOT_INTERVAL == 0)
        keep_snapshot(recorder);
}

static bool starts_press(const controls_t *controls, int frame)
{
    return controls[frame] && (frame == 0 || controls[frame] != controls[frame - 1]);
}

static bool record_frame(recorder_t *recorder, controls_t held, bool shown)
{
    if (recorder->played == recorder->play->frames)
        return false;
    recorder->controls[recorder->played] = controls_with(recorder->play->format, 0, held);
    const int presses = recorder->presses + starts_press(recorder->controls, recorder->played);
    if (presses > PLAY_MAX_PRESSES)
        return false;
    recorder->presses = presses;
    play_frame(recorder, shown);
    return true;
}

bool recorder_advance(recorder_t *recorder, controls_t held)
{
    return record_frame(recorder, held, true);
}

recorder_t *recorder_open(game_t *game, const play_t *start)
{
    recorder_t *recorder = allocate(1, sizeof *recorder);
    play_t *play = recorder->play = allocate(1, sizeof *play);
    if (start)
        *play = *start;
    else
        play_reset(play, game->format, 1);
    const int frames = play->frames;
    play->frames = PLAY_MAX_FRAMES;
    play_tidy(play);
    recorder->controls = play_controls(play);
    recorder->hashes = allocate((size_t)play->frames, sizeof *recorder->hashes);
    recorder->run = game_run_open(game, play, &(trial_t){0});
    game->machines[0]->kind->power_on(game->machines[0], recorder->run->setups);
    while (recorder->played < frames &&
           record_frame(recorder, recorder->controls[recorder->played], false))
        continue;
    recorder_go_back(recorder, 0); /* for the picture */
    return recorder;
}

void recorder_close(recorder_t *recorder)
{
    for (int slot = 0; slot < RECORDER_SNAPSHOTS; slot++)
        if (recorder->kept[slot].snapshot.state)
            recorder->run->setups->machine->kind->discard(recorder->kept[slot].snapshot.state);
    game_run_close(recorder->run);
    picture_free(&recorder->picture);
    free(recorder->hashes);
    free(recorder->controls);
    free(recorder->play);
    free(recorder);
}

void recorder_go_back(recorder_t *recorder, int frames)
{
    const setup_t *setup = recorder->run->setups;
    const int end = MAX(recorder->played - frames, 1);
    for (int frame = end; frame < recorder->played; frame++)
        recorder->presses -= starts_press(recorder->controls, frame);
    /* A snapshot from a forgotten future is replaced on the way to any frame that would use it. */
    const int slot = slot_for(end - 1), from = (end - 1) / SNAPSHOT_INTERVAL * SNAPSHOT_INTERVAL;
    recorder->played = recorder->kept[slot].played == from ? from : 0;
    if (recorder->played)
        setup->machine->kind->restore(setup->machine, setup, &recorder->kept[slot].snapshot);
    else
        setup->machine->kind->power_on(setup->machine, setup);
    while (recorder->played < end)
        play_frame(recorder, recorder->played + 1 == end);
}

void recorder_take_play(const recorder_t *recorder, play_t *play)
{
    *play = *recorder->play;
    play->frames = recorder->played;
    play_set_controls(play, recorder->controls);
    play_tidy(play);
}
