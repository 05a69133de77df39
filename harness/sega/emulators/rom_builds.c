/* A game on two builds of a libretro core, with the same RAM and the same presses. */
#include "harness/base/memory.h"
#include "harness/sega/emulators/builds.h"
#include "harness/sega/emulators/rom_presses.h"

enum { GATE_RUNS = 10, SHRINK_LIMIT = 40 };

typedef struct {
    game_t game; /* first, for the functions that this kind shares with rom_kind */
    builds_t builds;
} rom_builds_t;

static bool claims(const char *name, const json_t *settings)
{
    return builds_are_wanted(settings) && rom_kind.claims(name, settings);
}

static bool open_builds(target_t *target, fields_t *settings, problem_t *problem)
{
    bool opened = rom_presses_open(target, sizeof(rom_builds_t), settings, problem);
    rom_builds_t *state = target->state;
    if (!opened || !builds_open(&state->builds, target, settings, problem))
        return false;
    const core_side_t *new = &state->builds.sides[NEW_BUILD];
    state->game.pair = new->pair;
    target->gate_runs = GATE_RUNS;
    target->shrink_limit = SHRINK_LIMIT;
    text_append(target->title, sizeof target->title, " on %s, against its base",
                new->process.outcome.name);
    return true;
}

static void close_builds(target_t *target)
{
    rom_builds_t *state = target->state;
    builds_close(&state->builds);
    rom_kind.close(target);
}

static difference_t judge_builds(const rom_builds_t *state, int frames)
{
    frame_record_t *records = allocate(2 * (size_t)frames, sizeof *records);
    for (int side = 0; side < 2; side++)
        for (int frame = 0; frame < frames; frame++)
            records[side * frames + frame].picture = builds_frame_hash(&state->builds, side, frame);
    judge_t judge = {.sides = {records, records + frames},
                     .frames = frames,
                     .frames_a_second = game_frames_a_second(&state->game),
                     .lasting = state->game.lasting,
                     .enough = SEVERITY_BUG};
    judge_advance(&judge, frames);
    difference_t difference = judge_difference(&judge);
    free(records);
    return difference;
}

/* Gives a doubt, or null. */
static const char *name_change(target_t *target, core_request_t request, verdicts_t *named)
{
    rom_builds_t *state = target->state;
    const bool failed = builds_failed(&state->builds);
    const difference_t change = judge_builds(state, request.plan.frames);
    if (change.severity == SEVERITY_NONE && !failed)
        return NULL;
    const char *doubt = builds_doubt(&state->builds, request, named, &target->failure);
    verdict_t verdict = verdict_make(change.severity, change.symptom, change.frame, -1);
    verdict_add_cause(&verdict, CAUSE_CHANGED_PICTURE);
    if (named && !doubt && !failed)
        verdicts_add(named, &verdict);
    return doubt;
}

static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    rom_builds_t *state = target->state;
    const rom_input_t *play = input;
    uint8_t ram[CONSOLE_RAM_SIZE];
    rom_presses_first_ram(&state->game, play, ram);
    buttons_t *buttons = rom_input_buttons(play);
    const core_request_t request = {
        state->game.file.image, state->game.file.size, ram, buttons, {.frames = play->frames}};
    difference_t result = {.symptom = ""};
    if (builds_run(&state->builds, request, &target->failure)) {
        target->counts.drawn_twice += play->frames;
        result.doubt = name_change(target, request, trial->named);
        /* A core has no coverage, so each picture that is new stands for some. */
        for (int frame = 0; trial->features && frame < play->frames;
             frame += game_frames_a_second(&state->game))
            trial->features[builds_frame_hash(&state->builds, OLD_BUILD, frame) %
                            TARGET_FEATURE_COUNT] = 1;
        if (trial->viewer)
            builds_show(&state->builds, request, play->frames, trial->viewer, &target->failure);
    }
    free(buttons);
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
    builds_tell(&state->builds, ((const rom_input_t *)input)->frames, story);
}

const target_kind_t rom_builds_kind = {
    .name = "rom-core-builds",
    .settings = (const option_t[]){BUILDS_OPTIONS, ROM_MAPPER_OPTION, ROM_LENGTH_OPTIONS, {0}},
    .claims = claims,
    .open = open_builds,
    .close = close_builds,
    .input = &rom_presses_input,
    .reach = &reach_by_pictures,
    .survey = rom_survey,
    .compare = compare,
    .describe = describe,
};
