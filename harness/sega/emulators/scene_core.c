/* Generated scenes on a libretro core. Both sides run the scene's cartridge. */
#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/sega/emulators/core_side.h"
#include "harness/sega/emulators/ignore_mask.h"
#include "harness/sega/emulators/scene_choice.h"
#include "harness/sega/emulators/scene_recording.h"
#include "harness/sega/export/scene_export.h"
#include "harness/sega/scene/input.h"
#include "harness/sega/scene/scene_pair.h"
#include "models/common/util.h"

enum { GATE_RUNS = 300, SHRINK_LIMIT = 1500 };

typedef struct {
    core_side_t core;
    switches_t vetted,
        cleared; /* those tried on their own cases, and those that the core got right */

    /* The last scene. The core's run of it stays in its process. */
    uint8_t scene[sizeof(scene_t)];
    bool loaded, playable;
    scene_export_t export;
    ignore_mask_t mask;
    recording_t plain; /* side A as it is */

    recording_t flipped, theirs;
    console_t console;
    vdp_frame_t canvas;
    core_picture_t picture;
} scene_core_t;

static bool claims(const char *name, const json_t *settings)
{
    return strcmp(name, "sms") == 0 && json_object_get(settings, "core");
}

static bool open_core(target_t *target, fields_t *settings, problem_t *problem)
{
    scene_core_t *state = target->state = allocate(1, sizeof *state);
    if (!scene_pair_takes_one_name(target, problem) ||
        !core_side_open(&state->core, target, settings, problem))
        return false;
    target->switch_count = __builtin_popcountll(QUIRKS_OF_VDP);
    target->flippable &= QUIRKS_OF_VDP;
    target->gate_runs = GATE_RUNS;
    target->shrink_limit = SHRINK_LIMIT;
    text_format(target->title, sizeof target->title, "Generated Mode 4 scenes on the %s",
                target->sides[1]);
    return scene_cartridge_load(&state->export.cartridge, problem);
}

static void close_core(target_t *target)
{
    scene_core_t *state = target->state;
    core_process_stop(&state->core.process);
    free(state);
}

static void generate(const target_t *target, rng_t *rng, uint64_t index, void *input)
{
    const scene_core_t *state = target->state;
    scene_choose(target, &state->core.pair, rng, index, input);
}

static void record_model(scene_core_t *state, switches_t flipped, recording_t *recording)
{
    const scene_cartridge_t *cartridge = &state->export.cartridge;
    scene_cartridge_cue(cartridge, state->core.pair.quirks[0] ^ flipped, &state->console);
    for (int frame = 0; frame < cartridge->frames; frame++) {
        console_run_frame(&state->console, &state->canvas, NULL);
        core_picture_from_vdp(&state->core.process.geometry, &state->canvas, &state->picture);
        record_picture(&state->picture, &recording->frames[frame]);
    }
    recording->consulted = state->console.vdp.quirks.consulted;
    console_run_frame(&state->console, NULL, NULL);
    record_readings(cartridge, state->console.cells, recording);
}

/* Where the core crops the masked column, ours stands in for it. */
static void fill_cropped_column(scene_core_t *state, const recording_t *ours, recording_t *theirs)
{
    core_process_t *process = &state->core.process;
    for (int frame = 0; frame < MIN(state->export.script.frames, process->outcome.frames_done);
         frame++) {
        int height = MIN(ours->frames[frame].height, theirs->frames[frame].height);
        for (int y = 0; core_process_picture(process, frame)->cropped && y < height; y++)
            memcpy(theirs->frames[frame].own_pixels + y * VDP_WIDTH,
                   ours->frames[frame].pixels + y * VDP_WIDTH, VDP_MASK_WIDTH);
    }
}

/* Gives the recording in which the switches were flipped. */
static const recording_t *play_trial(scene_core_t *state, const trial_t *trial,
                                     recording_t *sides[2])
{
    recording_t *ours = trial->flipped ? &state->flipped : &state->plain;
    if (trial->flipped)
        record_model(state, trial->flipped, ours);
    sides[0] = trial->against_a ? &state->plain : ours;
    sides[1] = trial->against_a ? ours : &state->theirs;
    if (!trial->against_a) {
        record_core(&state->core.process, &state->export.cartridge, sides[1]);
        fill_cropped_column(state, sides[0], sides[1]);
    }
    if (sides[0] != sides[1])
        ignore_mask_apply(&state->mask, &state->export.script, sides[0], sides[1]);
    return ours;
}

static bool play_pass(target_t *target, int first_frame)
{
    scene_core_t *state = target->state;
    scene_export_t *export = &state->export;
    if (!scene_cartridge_fill(&export->cartridge, &export->script,
                              (keeping_t){.first_frame = first_frame}, &(problem_t){0}) ||
        !core_side_play(&state->core, &export->cartridge, &target->failure))
        return false;
    record_model(state, 0, &state->plain);
    ignore_mask_assess(&state->mask, &export->script, state->core.pair.machines[0],
                       state->plain.consulted & core_blind_spots(state->core.pair.machines[0]));
    return true;
}

static bool pass_is_clean(scene_core_t *state)
{
    recording_t *sides[2];
    play_trial(state, &(trial_t){0}, sides);
    return !core_side_failed(&state->core, NULL) &&
           recordings_divergence(&state->export.script, sides).symptom == SYMPTOM_NONE;
}

/* RAM holds the lines of only so many frames, so a long scene is played in passes, up to the first
   that differs. False if a Z80 cannot keep up with the scene. */
static bool load_scene(target_t *target, const scene_t *scene)
{
    scene_core_t *state = target->state;
    if (state->loaded && memcmp(state->scene, (const void *)scene, sizeof state->scene) == 0)
        return state->playable;
    memcpy(state->scene, scene, sizeof state->scene);
    state->loaded = true;
    script_from_scene(&state->export.script, scene, state->core.pair.pal);
    int first_frame = 0;
    do {
        state->playable = play_pass(target, first_frame);
        if (!state->playable)
            return false;
        first_frame += state->export.cartridge.kept_frames;
    } while (first_frame < scene->frames && pass_is_clean(state));
    target->counts.drawn_twice += state->mask.end / state->mask.lines_per_frame;
    return true;
}

static difference_t compare_once(target_t *target, const void *input, const trial_t *trial)
{
    scene_core_t *state = target->state;
    const script_t *script = &state->export.script;
    if (!load_scene(target, input))
        return (difference_t){.symptom = "", .doubt = "a Z80 cannot keep up with the scene"};
    recording_t *sides[2];
    quirk_set_t consulted = play_trial(state, trial, sides)->consulted;
    if (trial->viewer)
        recordings_show(script->frames, sides, trial->viewer);
    if (trial->features)
        recording_features(script, sides[0], trial->features);
    divergence_t divergence = {0};
    if (!core_side_failed(&state->core, trial->named))
        divergence = recordings_divergence(script, sides);
    return divergence_difference(&divergence, consulted);
}

static bool load_own_case(const target_t *target, quirk_t quirk, scene_t *scene)
{
    char *name = text_new("share/twinbeam/corpus/sms/%s.json", quirk_table[quirk].name);
    char *path = path_beside_program(name);
    problem_t problem = {0};
    json_t *document = document_load(path, &problem);
    fields_t input = fields_of_file(json_object_get(document, "input"), path, &problem);
    if (document)
        scene_from_json(target, &input, scene);
    json_decref(document);
    free(path);
    free(name);
    return !problem_is_set(&problem);
}

/* Flipping a switch can hide an unrelated fault by chance: with no zoom, say, a sprite misses the
   line on which the core goes wrong. So a switch explains nothing once the core has got that
   switch's own case right. */
static void vet(target_t *target, quirk_t quirk)
{
    scene_core_t *state = target->state;
    const trial_t flip = {.flipped = QUIRK_BIT(quirk), .against_a = true};
    scene_t scene = {0};
    if (load_own_case(target, quirk, &scene) && compare_once(target, &scene, &flip).severity &&
        !compare_once(target, &scene, &(trial_t){0}).severity)
        state->cleared |= QUIRK_BIT(quirk);
    state->vetted |= QUIRK_BIT(quirk);
}

static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    scene_core_t *state = target->state;
    difference_t difference = compare_once(target, input, trial);
    switches_t suspects = difference.consulted & target->flippable & ~state->vetted;
    if (!difference.severity)
        return difference;
    if (suspects) {
        const frame_counts_t counts = target->counts;
        for (; suspects; suspects &= suspects - 1)
            vet(target, __builtin_ctzll(suspects));
        load_scene(target, input);
        target->counts = counts;
    }
    difference.consulted &= ~state->cleared;
    return difference;
}

static void describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    scene_core_t *state = target->state;
    if (!load_scene(target, input))
        return;
    core_side_tell(&state->core, target, verdict, story);
    if (core_side_failed(&state->core, NULL))
        return;
    parts_t parts;
    trial_t trial = trial_for(verdict, &parts);
    recording_t *sides[2];
    play_trial(state, &trial, sides);
    divergence_t divergence = recordings_divergence(&state->export.script, sides);
    const sega_pair_t *pair = &state->core.pair;
    const scene_machine_t machine = {&scene_model_chip, pair->quirks[0], pair->renderer};
    divergence_tell(target, &divergence, &state->export.script, &machine, trial.flipped, story);
}

/* Side B's column of the panel is what the core read. */
static const scene_export_t *make_export(target_t *target, const scene_t *scene,
                                         const verdict_t *verdict, problem_t *problem)
{
    scene_core_t *state = target->state;
    scene_export_t *export = &state->export;
    state->loaded = false;
    script_from_scene(&export->script, scene, state->core.pair.pal);
    if (!scene_cartridge_fill(&export->cartridge, &export->script, (keeping_t){0}, problem) ||
        !core_side_play(&state->core, &export->cartridge, problem))
        return NULL;
    memcpy(export->machines, state->core.pair.machines, sizeof export->machines);
    scene_export_observe(export, state->core.pair.quirks[0], &export->outcomes[0]);
    scene_outcome_t *theirs = &export->outcomes[1];
    *theirs = export->outcomes[0];
    if (!core_side_failed(&state->core, NULL))
        record_outcome(&state->core.process, export->script.frames, theirs);
    scene_export_finish(export, target, verdict);
    return export;
}

static bool export_case(target_t *target, const void *input, const verdict_t *verdict,
                        const char *path, problem_t *problem)
{
    const scene_export_t *export = make_export(target, input, verdict, problem);
    return export && scene_export_save(export, path, problem);
}

static bool confirm(target_t *target, const void *input, const verdict_t *verdict, json_t *rows,
                    problem_t *problem)
{
    const scene_export_t *export = make_export(target, input, verdict, problem);
    return export && scene_export_confirm(export, target, rows, problem);
}

const target_kind_t scene_core_kind = {
    .name = SCENE_CORE_KIND,
    .subject = "scenes on a libretro core",
    .settings = (const option_t[]){CORE_OPTIONS, SEGA_PAL_OPTION, {0}},
    .claims = claims,
    .open = open_core,
    .close = close_core,
    .input = &(const input_format_t){SCENE_INPUT(generate)},
    .compare = compare,
    .describe = describe,
};

const exporter_t scene_core_exporter = {SCENE_CORE_KIND, scene_export_forms, export_case, confirm};
