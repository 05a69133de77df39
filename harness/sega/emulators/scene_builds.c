/* Generated scenes on two builds of a libretro core. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/emulators/builds.h"
#include "harness/sega/emulators/scene_choice.h"
#include "harness/sega/emulators/scene_recording.h"
#include "harness/sega/scene/input.h"
#include "harness/sega/scene/scene_pair.h"

enum { GATE_RUNS = 500, SHRINK_LIMIT = 600 };

typedef struct {
    builds_t builds;
    scene_export_t export;
    recording_t recordings[2];
} scene_builds_t;

static bool claims(const char *name, const json_t *settings)
{
    return strcmp(name, "sms") == 0 && builds_are_wanted(settings);
}

static bool open_builds(target_t *target, fields_t *settings, problem_t *problem)
{
    scene_builds_t *state = target->state = allocate(1, sizeof *state);
    if (!scene_pair_takes_one_name(target, problem) ||
        !builds_open(&state->builds, target, settings, problem))
        return false;
    target->gate_runs = GATE_RUNS;
    target->shrink_limit = SHRINK_LIMIT;
    text_format(target->title, sizeof target->title, "Generated scenes on %s, against its base",
                state->builds.sides[NEW_BUILD].process.outcome.name);
    return scene_cartridge_load(&state->export.cartridge, problem);
}

static void close_builds(target_t *target)
{
    scene_builds_t *state = target->state;
    builds_close(&state->builds);
    free(state);
}

static void generate(const target_t *target, rng_t *rng, uint64_t index, void *input)
{
    const scene_builds_t *state = target->state;
    scene_choose_for_builds(target, &state->builds.sides[NEW_BUILD].pair, rng, index, input);
}

/* Its line is -1 if only the frames as the builds send them differ. */
static divergence_t find_divergence(scene_builds_t *state)
{
    const script_t *script = &state->export.script;
    recording_t *sides[2] = {&state->recordings[0], &state->recordings[1]};
    for (int side = 0; side < 2; side++) {
        core_process_t *process = &state->builds.sides[side].process;
        record_core(process, &state->export.cartridge, sides[side]);
        /* Whole, with the low status bits that no model can judge. */
        memcpy(sides[side]->readings, process->outcome.ram + CELL_PORT_READS, script->access_count);
    }
    divergence_t divergence = recordings_divergence(script, sides);
    const int changed = builds_first_changed_frame(&state->builds, script->frames);
    if (divergence.symptom == SYMPTOM_NONE && changed)
        return (divergence_t){.symptom = SYMPTOM_PICTURE, .frame = changed, .line = -1};
    return divergence;
}

/* RAM holds the lines of only so many frames, so a long scene is played in several passes. */
static bool play(target_t *target, const scene_t *scene, divergence_t *divergence,
                 problem_t *unplayable)
{
    scene_builds_t *state = target->state;
    scene_cartridge_t *cartridge = &state->export.cartridge;
    script_from_scene(&state->export.script, scene, scene_target_is_pal(target));
    *divergence = (divergence_t){0};
    for (int first = 0; first < scene->frames && divergence->symptom == SYMPTOM_NONE;
         first += cartridge->kept_frames) {
        if (!scene_cartridge_fill(cartridge, &state->export.script,
                                  (keeping_t){.first_frame = first}, unplayable) ||
            !builds_run(&state->builds, core_scene_request(cartridge), &target->failure))
            return false;
        if (builds_failed(&state->builds))
            break;
        *divergence = find_divergence(state);
    }
    return true;
}

static void name_change(const divergence_t *divergence, verdicts_t *named)
{
    const char *symptom = divergence_difference(divergence, 0).symptom;
    char cause[VERDICT_WORD_SIZE];
    text_format(cause, sizeof cause, "changed-%s", symptom);
    if (named && divergence->symptom != SYMPTOM_NONE)
        verdicts_add_bug(named, cause, symptom, divergence->frame, divergence->line);
}

static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    scene_builds_t *state = target->state;
    builds_t *builds = &state->builds;
    difference_t result = {.symptom = ""};
    divergence_t divergence;
    if (!play(target, input, &divergence, &(problem_t){0})) {
        result.doubt = "a Z80 cannot keep up with the scene";
        return result;
    }
    const script_t *script = &state->export.script;
    const core_request_t request = core_scene_request(&state->export.cartridge);
    target->counts.drawn_twice += script->frames;
    if (divergence.symptom != SYMPTOM_NONE || builds_failed(builds))
        result.doubt = builds_doubt(builds, request, trial->named, &target->failure);
    if (!result.doubt)
        name_change(&divergence, trial->named);
    if (trial->features && !builds_failed(builds))
        recording_features(script, &state->recordings[OLD_BUILD], trial->features);
    if (trial->viewer)
        builds_show(builds, request, script->frames, trial->viewer, &target->failure);
    return result;
}

static void describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    (void)verdict;
    scene_builds_t *state = target->state;
    const core_side_t *new = &state->builds.sides[NEW_BUILD];
    divergence_t divergence;
    if (!play(target, input, &divergence, &(problem_t){0}) ||
        builds_tell_failure(&state->builds, target, story))
        return;
    const scene_machine_t machine = {&scene_model_chip, new->pair.quirks[0], new->pair.renderer};
    if (divergence.line < 0)
        story_say(story, STORY_WHAT, "The builds first differ in frame %d.", divergence.frame);
    else
        divergence_tell(target, &divergence, &state->export.script, &machine, 0, story);
    builds_tell(&state->builds, divergence.line < 0 ? divergence.frame : 0, story);
}

static bool export_case(target_t *target, const void *input, const verdict_t *verdict,
                        const char *path, problem_t *problem)
{
    scene_builds_t *state = target->state;
    scene_export_t *export = &state->export;
    if (!play(target, input, &(divergence_t){0}, problem)) {
        target_is_sound(target, problem);
        return false;
    }
    for (int side = 0; side < 2; side++) {
        core_side_t *core = &state->builds.sides[side];
        if (core_side_failed(core, NULL))
            scene_export_observe(export, core->pair.quirks[0], &export->outcomes[side]);
        else
            record_outcome(&core->process, export->script.frames, &export->outcomes[side]);
    }
    scene_export_finish(export, target, verdict);
    return scene_export_save(export, path, problem);
}

const target_kind_t scene_builds_kind = {
    .name = "sms-core-builds",
    .subject = "scenes on two builds of a libretro core",
    .settings = (const option_t[]){BUILDS_OPTIONS, {0}},
    .claims = claims,
    .open = open_builds,
    .close = close_builds,
    .input = &(const input_format_t){SCENE_INPUT(generate)},
    .compare = compare,
    .describe = describe,
};

const exporter_t scene_builds_exporter = {"sms-core-builds", scene_export_forms, export_case, NULL};
