/* The kind of target that runs a user's Atari program on Hatari. */
#include <string.h>

#include "harness/atari/computer/software.h"
#include "harness/atari/emulators/calibrate.h"
#include "harness/atari/emulators/findings.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/game/improvise.h"

enum { GATE_RUNS = 3, LONG_PLAY_EVERY = 8, SHRINK_LIMIT = 60 };
/* A few trials, as a note must not hold up the search for bugs. The first gains most. */
enum { NOTE_SHRINK_TICKS = 400 };

static bool claims(const char *name, const json_t *settings)
{
    (void)settings;
    return atari_software_is_named(name);
}

static void name_sides(target_t *target, const hatari_setup_t *setup)
{
    text_format(target->title, sizeof target->title, "%.80s on Hatari%s",
                basename(setup->sides[0].path), setup_is_exact(setup) ? "" : " (inexact)");
    for (int i = 0; i < 2; i++)
        text_format(target->sides[i], sizeof target->sides[i], "Atari %s%s",
                    atari_name(setup->sides[i].machine),
                    !setup_has_one_machine(setup) ? ""
                    : i == 0                      ? ", new build"
                                                  : ", base build");
}

static bool open_program(target_t *target, fields_t *settings, problem_t *problem)
{
    hatari_t *hatari = target->state = allocate(1, sizeof *hatari);
    hatari_setup_t *setup = &hatari->setup;
    if (!setup_read(setup, target, settings, problem) || !calibrate(setup, problem))
        return false;
    observe_open(target);
    name_sides(target, setup);
    target->hash = hash_bytes(setup->sides[0].file, setup->sides[0].file_size);
    target->gate_runs = GATE_RUNS;
    target->shrink_limit = SHRINK_LIMIT;
    target->note_shrink_frames = NOTE_SHRINK_TICKS;
    target->slow = true;
    return true;
}

static void close_program(target_t *target)
{
    hatari_t *hatari = target->state;
    setup_free(&hatari->setup);
    hatari_machine_stop(&hatari->machines[0]);
    hatari_machine_stop(&hatari->machines[1]);
    game_close(target);
}

/* The first play leaves the stick alone, which even an inexact comparison can judge. Now
   and then, but never within a gate's budget, a long one goes deeper. */
static void generate(const target_t *target, rng_t *rng, uint64_t index, void *input)
{
    const hatari_setup_t *setup = &((hatari_t *)target->state)->setup;
    play_t *play = input;
    const bool is_long = index % LONG_PLAY_EVERY == GATE_RUNS;
    play_reset(play, game_of(target)->format, is_long ? setup->longest_ticks : setup->ticks);
    static const int fills[] = {RANDOM_FILL, 0xFF, 0};
    play_set_fills(play, true, setup->clean_ram ? 0 : fills[index ? rng_below(rng, 3) : 0], rng);
    improvise(play, rng, 1, play->frames, index == 0);
    play_tidy(play);
}

static json_t *lag_to_json(lag_t lag)
{
    return json_pack("{s:i, s:i, s:i}", "start", lag.start, "ticks", lag.ticks, "vbls", lag.vbls);
}

static void survey(target_t *target, const void *inputs, size_t count, survey_t *survey)
{
    (void)inputs, (void)count;
    const hatari_setup_t *setup = &((hatari_t *)target->state)->setup;
    text_format(
        survey->sentence, sizeof survey->sentence,
        "Compared by %s, with the joystick %s: %s. In calibration, %d of %d pictures agreed.",
        setup->by_tick ? "tick" : "VBL",
        setup->by_variable ? "written to its variable" : "sent through the keyboard port",
        setup_is_exact(setup) ? "exact" : "inexact, so give --tick and --joystick if you can",
        setup->probed_alike, setup->probed_ticks);
    json_object_set_new(survey->figures, "exact", json_boolean(setup_is_exact(setup)));
    json_object_set_new(
        survey->figures, "lags",
        json_pack("[o, o]", lag_to_json(setup->sides[0].lag), lag_to_json(setup->sides[1].lag)));
}

static const input_format_t input_format = {PLAY_FUNCTIONS,
                                            .generate = generate,
                                            .encode = joystick_encode,
                                            .decode = joystick_decode,
                                            .to_json = joystick_to_json,
                                            .from_json = joystick_from_json};

const target_kind_t hatari_kind = {
    .name = "hatari",
    .subject = "an Atari program on Hatari",
    .settings = setup_options,
    .claims = claims,
    .open = open_program,
    .close = close_program,
    .input = &input_format,
    .compare = findings_compare,
    .reach = &game_reach,
    .describe = findings_describe,
    .survey = survey,
};
