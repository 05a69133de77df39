/* Explaining one scene compares it under many sets of switches. A recording stands for every set
   that agrees with it on the switches that it consulted, so most of those are never played. */
#include "harness/sega/scene/scene_pair.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "models/common/util.h"

enum { RECORDINGS = 4 };

struct scenes {
    scene_machine_t machines[2];
    bool pal;
    uint8_t scene[sizeof(scene_t)]; /* as bytes: padding that differs only costs a recording */
    script_t script;
    scene_player_t player;
    vdp_frame_t canvases[2]; /* the second is for a side B that runs other code than side A */
    recording_t recordings[RECORDINGS];
};

scene_pair_t *scene_pair_new(const scene_machine_t machines[2], bool pal)
{
    scene_pair_t *scenes = allocate(1, sizeof *scenes);
    memcpy(scenes->machines, machines, sizeof scenes->machines);
    scenes->pal = pal;
    return scenes;
}

bool scene_pair_takes_one_name(const target_t *target, problem_t *problem)
{
    return json_array_size(target->names) == 1 ||
           problem_set(problem, "%s: %s generates its own scenes and takes no file; leave it out",
                       target_name(target, 1), target->kind->name);
}

void scene_pair_close(target_t *target)
{
    free(target->state);
}

void scene_pair_replace_side_b(target_t *target, const scene_chip_t *chip)
{
    scene_pair_t *scenes = target->state;
    scenes->machines[1].chip = chip;
}

static void load_scene(scene_pair_t *scenes, const scene_t *scene)
{
    memcpy(scenes->scene, scene, sizeof *scene);
    script_from_scene(&scenes->script, scene, scenes->pal);
    for (int i = 0; i < RECORDINGS; i++)
        scenes->recordings[i].valid = false;
    /* So that even a faulty renderer's result depends on this scene alone. */
    vdp_frame_forget(&scenes->canvases[0]);
    vdp_frame_forget(&scenes->canvases[1]);
}

static bool same_code(const scene_machine_t *a, const scene_machine_t *b)
{
    return a->chip == b->chip && a->renderer == b->renderer;
}

static void record(scene_pair_t *scenes, const scene_machine_t *machine, recording_t *recording)
{
    vdp_frame_t *canvas = &scenes->canvases[!same_code(machine, &scenes->machines[0])];
    scene_player_start(&scenes->player, &scenes->script, machine);
    for (int number = 0; number < scenes->script.frames; number++) {
        recorded_frame_t *frame = &recording->frames[number];
        scene_player_play_frame(&scenes->player, canvas, frame->lines);
        frame->height = canvas->height;
        if (number > 0 && canvas->lines_drawn == 0)
            frame->pixels = frame[-1].pixels;
        else
            frame->pixels = memcpy(frame->own_pixels, canvas->pixels, frame->height * VDP_WIDTH);
    }
    memcpy(recording->readings, scenes->player.readings, scenes->script.access_count);
    recording->machine = *machine;
    recording->consulted = scenes->player.vdp.quirks.consulted;
    recording->valid = true;
    recording->counted = false;
}

/* The first two recordings, which are usually sides A and B, stay until the scene changes. */
static recording_t *recording_of(scene_pair_t *scenes, const scene_machine_t *machine,
                                 const recording_t *in_use)
{
    recording_t *spare = scenes->recordings;
    for (; spare < scenes->recordings + RECORDINGS && spare->valid; spare++)
        if (same_code(&spare->machine, machine) &&
            !((spare->machine.quirks ^ machine->quirks) & spare->consulted))
            return spare;
    if (spare == scenes->recordings + RECORDINGS)
        spare -= in_use == spare - 1 ? 2 : 1;
    record(scenes, machine, spare);
    return spare;
}

static void play_trial(scene_pair_t *scenes, const scene_t *scene, const trial_t *trial,
                       recording_t *sides[2])
{
    /* A fuzzer's run starts afresh, so that its coverage does not depend on the run before. */
    if (trial->features || memcmp(scenes->scene, (const void *)scene, sizeof scenes->scene) != 0)
        load_scene(scenes, scene);
    scene_machine_t machines[2] = {scenes->machines[0], scenes->machines[!trial->against_a]};
    machines[trial->against_a].quirks ^= trial->flipped;
    sides[0] = recording_of(scenes, &machines[0], NULL);
    sides[1] = recording_of(scenes, &machines[1], sides[0]);
}

/* Counts up to the frame that settled the comparison, or all that were drawn for it. */
static void count_frames(frame_counts_t *counts, recording_t *const sides[2], int frames,
                         int compared)
{
    int fresh = !sides[0]->counted + (sides[1] != sides[0] && !sides[1]->counted);
    if (fresh == 2)
        counts->drawn_twice += compared;
    else if (fresh == 1)
        counts->drawn_once += sides[0] == sides[1] ? frames : compared;
    else if (sides[0] != sides[1])
        counts->reused += compared;
    sides[0]->counted = sides[1]->counted = true;
}

difference_t scene_pair_compare(target_t *target, const void *input, const trial_t *trial)
{
    scene_pair_t *scenes = target->state;
    recording_t *sides[2];
    play_trial(scenes, input, trial, sides);
    divergence_t divergence = recordings_divergence(&scenes->script, sides);

    int frames = scenes->script.frames;
    bool differs = divergence.symptom != SYMPTOM_NONE;
    count_frames(&target->counts, sides, frames, differs ? divergence.frame : frames);
    if (trial->viewer)
        recordings_show(frames, sides, trial->viewer);
    for (int side = 0; trial->features && side < 2; side++)
        recording_features(&scenes->script, sides[side], trial->features);
    return divergence_difference(&divergence, sides[trial->against_a]->consulted);
}

void scene_pair_describe(target_t *target, const void *input, const verdict_t *verdict,
                         story_t *story)
{
    scene_pair_t *scenes = target->state;
    parts_t parts;
    trial_t trial = trial_for(verdict, &parts);
    recording_t *sides[2];
    play_trial(scenes, input, &trial, sides);
    divergence_t divergence = recordings_divergence(&scenes->script, sides);
    divergence_tell(target, &divergence, &scenes->script, &scenes->machines[0], trial.flipped,
                    story);
}
