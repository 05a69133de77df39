/* The target for a Master System ROM. The bundled ones are run like any other. */
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/game/base_build.h"
#include "harness/sega/console/conclude.h"
#include "harness/sega/console/fingerprint.h"
#include "harness/sega/console/ram_seed.h"
#include "harness/sega/console/random_noise.h"
#include "harness/sega/console/sites.h"
#include "harness/sega/console/twins.h"
#include "harness/sega/console/wild_jump.h"
#include "harness/sega/formats/movie_timing.h"
#include "harness/sega/formats/rom_identify.h"
#include "models/common/util.h"

static const char *const bundled[] = {"alf", "testcard", NULL};

static const option_t settings[] = {
    SEGA_PAIR_OPTIONS,
    ROM_MAPPER_OPTION,
    ROM_SYMBOLS_OPTION,
    GAME_OPTIONS,
    HINT_OPTIONS,
    GAME_BASE_OPTION,
    {"machine", OPTION_TEXT, "NAME", "the console for --base (default sms2)"},
    {0},
};

/* This kind comes last, and takes any file: the loader says what is wrong with one. */
static bool claims(const char *name, const json_t *given)
{
    (void)name, (void)given;
    return true;
}

static bool load_files(target_t *target, rom_t *rom, mapper_t mapper, const char *symbols,
                       problem_t *problem)
{
    const char *name = target_name(target, 0);
    if (json_array_size(target->names) > 1)
        return problem_set(problem, "%s: a campaign takes one ROM; run one for each",
                           target_name(target, 1));
    char *shipped = text_new("share/twinbeam/%s.sms", name);
    char *path = name[0] == '/' ? text_new("%s", name) : path_beside_program(shipped);
    free(shipped);
    bool loaded = rom_file_load(path, mapper, &rom->file, problem) &&
                  symbols_load(path, &rom->file, symbols, &rom->symbols, problem);
    text_format(target->title, sizeof target->title, "%s",
                rom->file.title[0] ? rom->file.title : strrchr(path, '/') + 1);
    target->hash = name[0] == '/' ? rom->file.hash : 0;
    if (loaded && name[0] == '/' && !rom_shows_anything(&rom->file, rom->pair.pal))
        target->caution = "it never turns the display on; does this build start?";
    if (!target->hash)
        rom->symbols.advice = NULL; /* a bundled game is not the user's to build */
    if (loaded && target->hash)
        rom_sketch(&rom->file.cartridge, &target->sketch);
    free(path);
    return loaded;
}

bool rom_open(target_t *target, size_t size, fields_t *fields, problem_t *problem)
{
    rom_t *rom = target->state = allocate(1, size);
    sega_pair_open(&rom->pair, target, fields);
    if (rom->pair.quirks[1] & ~rom->pair.quirks[0] & QUIRKS_OF_POWER_ON)
        sega_pair_swap(&rom->pair, target); /* experiments start from the cleaner machine */
    if (target->is_game)
        twins_open(target, rom);
    const mapper_t mapper = rom_mapper_setting(fields);
    const char *symbols = field_text(fields, OPTION_NAME_SYMBOLS, NULL);
    if (!game_open(target, fields, rom->pair.pal ? 50 : 60) ||
        !load_files(target, rom, mapper, symbols, problem))
        return false;
    rom->header = bios_check(rom->file.cartridge);
    rom->game.format = &console_play_format;
    rom->game.rules.final_signs = rom->checks_everything ? WILD_SIGNS : 0;
    rom->game.rules.garbling = QUIRK_BIT(QUIRK_MODE5);
    for (int side = 0; side < 2; side++) {
        console_machine_open(&rom->consoles[side], &rom->file, &rom->symbols, &rom->pair);
        rom->game.machines[side] = &rom->consoles[side].machine;
        rom->game.switches[side] = rom->pair.quirks[side];
    }
    return true;
}

static bool open_base(target_t *target, const char *path, fields_t *fields, problem_t *problem)
{
    rom_t *rom = target->state;
    for (const char *const *key = (const char *const[]){"pair", "opt-in", NULL}; *key; key++)
        if (field_value(fields, *key))
            return field_refuse(
                fields, *key,
                "does not go with --base, which uses one console; choose it with --machine");
    const sega_machine_t machine = sega_field_machine(fields, "machine", "sms2");
    if (problem_is_set(problem) ||
        !rom_file_load(path, rom_mapper_setting(fields), &rom->base, problem) ||
        !symbols_load(path, &rom->base, NULL, &rom->base_symbols, problem))
        return false;
    rom->pair.machines[0] = rom->pair.machines[1] = machine;
    rom->game.switches[0] = rom->pair.quirks[0] = rom->pair.quirks[1] =
        sega_machine_quirks(machine);
    console_machine_open(&rom->consoles[1], &rom->base, &rom->base_symbols, &rom->pair);
    game_use_base(target);
    return true;
}

static bool open_on_consoles(target_t *target, fields_t *fields, problem_t *problem)
{
    target->is_game = true;
    target->with_parts = QUIRK_BIT(QUIRK_RAM);
    target->harmless =
        (quirks_of_timing() & ~QUIRK_BIT(QUIRK_LOST_WRITES)) | QUIRK_BIT(QUIRK_REFRESH_SEED);
    const char *base = game_base_path(fields);
    if (!base && field_value(fields, "machine"))
        return field_refuse(fields, "machine",
                            "is for --base or --core; choose two consoles with --pair");
    return rom_open(target, sizeof(rom_t), fields, problem) &&
           (!base || open_base(target, base, fields, problem)) && game_read_hints(target, fields);
}

void rom_close(target_t *target)
{
    rom_t *rom = target->state;
    rom_file_free(&rom->file);
    rom_file_free(&rom->base);
    symbols_free(&rom->symbols);
    symbols_free(&rom->base_symbols);
    free(rom->usual_reads);
    game_close(target);
}

game_run_t *rom_run_open(rom_t *rom, const play_t *play, const trial_t *trial)
{
    game_run_t *run = game_run_open(&rom->game, play, trial);
    if (trial->site && trial->flipped)
        site_narrow(run, trial->flipped, trial->site);
    return run;
}

void rom_run_play(game_run_t *run, const trial_t *trial, frame_counts_t *counts)
{
    game_run_play(run, trial, counts);
    if (differs_only_by_random_noise(run, trial, counts) || differs_only_by_a_ram_seed(run, trial))
        run->judge.symptom = SYMPTOM_RANDOM;
}

/* No author could act on a flag that changes nothing, on lag, or on junk while the game starts. */
static difference_t without_noise(const judge_t *judge, difference_t difference)
{
    const symptom_t symptom = judge->symptom;
    if (symptom == SYMPTOM_NONE || symptom >= SYMPTOM_DRIFT)
        return difference;
    const bool is_brief = symptom == SYMPTOM_UNFINISHED || symptom == SYMPTOM_FLICKER;
    if (is_brief ? judge->frame <= judge->rules.start_up || judge->episode_drifts
                 : symptom != SYMPTOM_SOUND)
        difference.severity = SEVERITY_NONE;
    else if (judge->counter_parted && judge->counter_parted <= judge->frame)
        difference.symptom = "random";
    return difference;
}

difference_t rom_compare(target_t *target, const void *input, const trial_t *trial)
{
    trial_t patient = *trial; /* the first note may be noise */
    patient.enough = trial->enough ? SEVERITY_BUG : SEVERITY_NONE;
    game_run_t *run = rom_run_open(target->state, input, trial);
    difference_t difference;
    if (run->game->has_base) {
        difference = base_build_compare(run, trial, &target->counts);
    } else {
        rom_run_play(run, &patient, &target->counts);
        difference = without_noise(&run->judge, game_run_difference(run));
    }
    game_run_close(run);
    return difference;
}

static bool import_movie(const target_t *target, const char *path, void *input, problem_t *problem)
{
    const rom_t *rom = target->state;
    movie_t movie;
    if (!movie_load_for(path, &rom->file, &movie, problem))
        return false;
    controls_t *controls = allocate(movie.count, sizeof *controls);
    for (size_t i = 0; i < movie.count; i++)
        controls[i] = movie.frames[i];
    play_reset(input, &console_play_format, (int)movie.count);
    if (movie.pal != rom->pair.pal)
        problem_set(problem, "%s: was recorded at %s; %s --pal", path,
                    movie.pal ? "50 Hz" : "60 Hz", movie.pal ? "add" : "leave out");
    else if (movie.count > PLAY_MAX_FRAMES || !play_set_controls(input, controls))
        problem_set(problem, "%s: the limits are %d frames and %d presses; cut the movie shorter",
                    path, PLAY_MAX_FRAMES, PLAY_MAX_PRESSES);
    play_tidy(input);
    free(controls);
    free(movie.frames);
    return !problem_is_set(problem);
}

/* A case that ends as the game sets Mode 5 stops before any harm can show. */
static bool lengthen(const target_t *target, void *stored, const verdict_t *expected)
{
    enum { SECONDS_WATCHED = 10 };
    play_t *input = stored;
    bool is_mode5 = false;
    for (size_t i = 0; i < expected->cause_count; i++)
        is_mode5 |= strcmp(expected->causes[i], quirk_table[QUIRK_MODE5].name) == 0;
    const rom_t *rom = target->state;
    if (!is_mode5 || strcmp(expected->symptom, "video-mode") != 0 ||
        input->frames >= expected->frame + rom->game.rules.lasting - 1)
        return false;
    input->frames =
        MIN(input->frames + SECONDS_WATCHED * rom->game.rules.frames_a_second, PLAY_MAX_FRAMES);
    return true;
}

static void describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    (game_of(target)->has_base ? game_describe : rom_describe)(target, input, verdict, story);
}

const input_format_t rom_input = {PLAY_FUNCTIONS,          .generate = play_generate,
                                  .encode = play_encode,   .decode = play_decode,
                                  .to_json = play_to_json, .from_json = play_from_json,
                                  .import = import_movie};

const target_kind_t rom_kind = {
    .name = "rom",
    .subject = "a Master System ROM",
    .bundled = bundled,
    .settings = settings,
    .claims = claims,
    .open = open_on_consoles,
    .close = rom_close,
    .input = &rom_input,
    .lengthen = lengthen,
    .compare = rom_compare,
    .name_parts = rom_name_parts,
    .list_sites = rom_list_sites,
    .conclude = rom_conclude,
    .reach = &rom_reach,
    .describe = describe,
    .survey = game_survey,
};
