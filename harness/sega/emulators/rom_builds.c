/* A game on two builds of a libretro core, with the same RAM and the same presses. */
#include "harness/game/base_build.h"
#include "harness/sega/console/conclude.h"
#include "harness/sega/emulators/builds.h"
#include "harness/sega/emulators/core_machine.h"

typedef struct {
    rom_t rom;
    builds_t builds;
    core_machine_t cores[2];
    game_t on_cores;
} rom_builds_t;

static bool claims(const char *name, const json_t *settings)
{
    (void)name;
    return builds_are_wanted(settings);
}

static bool open_builds(target_t *target, fields_t *settings, problem_t *problem)
{
    bool opened = core_rom_open(target, sizeof(rom_builds_t), settings, problem);
    rom_builds_t *state = target->state;
    if (!opened || !builds_open(&state->builds, target, settings, problem))
        return false;
    const core_side_t *new = &state->builds.sides[NEW_BUILD];
    state->rom.pair = new->pair;
    state->on_cores = state->rom.game;
    state->on_cores.rules.excuses_drift = false;
    for (int side = 0; side < 2; side++) {
        core_machine_open(&state->cores[side], target, &state->builds.sides[side].process);
        state->cores[side].request.plan.hashes_frames = state->builds.compares_frames;
        state->on_cores.machines[side] = &state->cores[side].machine;
    }
    text_append(target->title, sizeof target->title, " on %s, against its base",
                new->process.outcome.name);
    return true;
}

static void close_builds(target_t *target)
{
    rom_builds_t *state = target->state;
    builds_close(&state->builds);
    segment_cache_free(&state->on_cores.cache);
    rom_close(target);
}

static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    rom_builds_t *state = target->state;
    const trial_t plain = {.features = trial->features};
    game_run_t *run = game_run_open(&state->on_cores, input, &plain);
    run->afresh = true; /* what follows reads the builds' last runs */
    game_run_play(run, &plain, &target->counts);
    const difference_t change = game_run_difference(run);
    game_run_close(run);

    const core_request_t request = state->cores[NEW_BUILD].request;
    const bool failed = builds_failed(&state->builds);
    difference_t result = {.symptom = ""};
    if (!problem_is_set(&target->failure) && (change.severity || failed)) {
        result.doubt = builds_doubt(&state->builds, request, trial->named, &target->failure);
        verdict_t verdict = verdict_make(change.severity, change.symptom, change.frame, -1);
        verdict_add_cause(&verdict, CAUSE_CHANGED_PICTURE);
        if (trial->named && !result.doubt && !failed)
            verdicts_add(trial->named, &verdict);
    }
    if (trial->named && !result.doubt && !verdicts_have_bug(trial->named))
        result.doubt = rom_doubt_on_core(&state->rom, input);
    if (trial->viewer)
        builds_show(&state->builds, request, request.plan.frames, trial->viewer, &target->failure);
    return result;
}

static void describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    rom_builds_t *state = target->state;
    compare(target, input, &(trial_t){0});
    if (problem_is_set(&target->failure) || builds_tell_failure(&state->builds, target, story))
        return;
    story_say(story, STORY_WHAT, "From frame %d the new build's picture %s the old build's.",
              verdict->frame,
              verdict->severity == SEVERITY_BUG ? "stays different from"
                                                : "is early, late or briefly different from");
    builds_tell(&state->builds, ((const play_t *)input)->frames, story);
}

const target_kind_t rom_builds_kind = {
    .name = "rom-core-builds",
    .subject = "a ROM on two builds of a libretro core",
    .settings = (const option_t[]){BUILDS_OPTIONS, ROM_MAPPER_OPTION, GAME_OPTIONS, {0}},
    .claims = claims,
    .open = open_builds,
    .close = close_builds,
    .input = &rom_input,
    .reach = &game_reach,
    .survey = game_survey,
    .compare = compare,
    .describe = describe,
};
