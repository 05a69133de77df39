#include "harness/atari/computer/st_target.h"

#include "harness/atari/computer/controls.h"
#include "harness/atari/computer/data_files.h"
#include "harness/atari/computer/symbol_files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/game/base_build.h"

/* A trial seldom shares its start with another, and proves its ghost anew. */
enum { SHRINK_LIMIT = 64 };

static const option_t settings[] = {
    GAME_OPTIONS,
    GAME_BASE_OPTION,
    HINT_OPTIONS,
    {"machine", OPTION_TEXT, "NAME", "the machine for --base: ste (the default) or stf"},
    {OPTION_NAME_SYMBOLS, OPTION_FILE, "FILE",
     "the symbol file, if it is not beside the ROM or program"},
    {"memory", OPTION_NUMBER, "MB", "1, 2 or 4 megabytes of RAM"},
    {"clean-ram", OPTION_FLAG, NULL, "free RAM always starts as zeros"},
    {"both-machines", OPTION_FLAG, NULL, "it is a bug if the program does not run on the STf"},
    {0},
};

/* A floppy needs a TOS on Hatari, so a tick in one is not taken up unasked. */
static bool names_its_tick(const char *path)
{
    atari_software_t *software = allocate(1, sizeof *software);
    const bool has_tick =
        atari_software_load(software, path, &(problem_t){0}) && !software->floppy.image &&
        prg_find_symbol(&software->programs[0].prg, "twinbeam_tick", &(uint32_t){0});
    atari_software_free(software);
    free(software);
    return has_tick;
}

/* Any other setting, such as --tos or --tick, asks for Hatari. */
static bool claims(const char *name, const json_t *given)
{
    size_t known = 0;
    for (const option_t *option = settings; option->name; option++)
        known += json_object_get(given, option->name) != NULL;
    bool is_asked_for = false; /* by a setting that Hatari lacks */
    for (const char *const *key = (const char *const[]){"both-machines", "frames", "set", "hold",
                                                        "progress", OPTION_NAME_SYMBOLS, NULL};
         *key; key++)
        is_asked_for |= json_object_get(given, *key) != NULL;
    return atari_software_is_named(name) && known == json_object_size(given) &&
           (is_asked_for || !names_its_tick(name));
}

static int read_memory(const st_target_t *atari, const char *path, fields_t *fields)
{
    const int least = MAX(atari->builds[0].megabytes, atari->builds[1].megabytes);
    const int megabytes = field_int(fields, "memory", 1, 4, least);
    if (megabytes == 3)
        field_refuse(fields, "memory", "must be 1, 2 or 4");
    else if (megabytes < least)
        field_refuse(fields, "memory", "%s needs %d MB", path, least);
    return megabytes;
}

/* The machine has run the build's first frames. */
static void settle_build(atari_software_t *build, computer_machine_t *machine)
{
    data_files_add(build, machine->st);
    machine->machine.identity =
        hash_more(machine->machine.identity, &build->hash, sizeof build->hash);
    computer_machine_find_variables(machine);
}

static void open_builds(target_t *target, bool is_ste, int megabytes)
{
    st_target_t *atari = target->state;
    for (int side = 0; side < 2; side++) {
        computer_machine_t *machine = &atari->machines[side];
        computer_machine_open(machine, &atari->builds[side], is_ste, megabytes);
        while (machine->history.frames < START_FRAMES)
            computer_machine_run(machine, 0, NULL);
        settle_build(&atari->builds[side], machine);
    }
    target->hash = atari->builds[0].hash;
    game_use_base(target);
    target->reach = &st_reach;
}

static void open_machines(target_t *target, int megabytes)
{
    st_target_t *atari = target->state;
    for (int side = 0; side < 2; side++) {
        computer_machine_open(&atari->machines[side], atari->builds, side == 0, megabytes);
        text_format(target->sides[side], sizeof target->sides[side], "Atari %s",
                    computer_machine_name(&atari->machines[side]));
    }
    atari->fitness = st_find_fitness(&atari->machines[0], &atari->machines[1]);
    settle_build(atari->builds, &atari->machines[0]);
    computer_machine_t *stf = &atari->machines[1];
    while (stf->history.frames < START_FRAMES && !stf->history.stopped_at &&
           stf->st->tos.programs_started < atari->machines[0].programs)
        computer_machine_run(stf, 0, NULL);
    computer_machine_find_variables(stf);
    const st_history_t *on_ste = &atari->machines[0].history;
    if (on_ste->stopped_at && !on_ste->has_picture && stf->history.has_picture) {
        atari->game.machines[0] = &stf->machine;
        atari->game.machines[1] = &atari->machines[0].machine;
    }
    target->hash = atari->builds[0].hash;
}

/* A hint's address is an offset in the program, though a play has no such memory to fill. */
static bool read_hints(target_t *target, fields_t *fields)
{
    st_target_t *atari = target->state;
    play_format_t with_program = st_play_format;
    with_program.memories[0].size = computer_machine_program_size(&atari->machines[0]);
    atari->game.format = &with_program;
    const bool read = game_read_hints(target, fields);
    atari->game.format = &st_play_format;
    for (int side = 0; read && side < 2; side++)
        computer_machine_take_hints(&atari->machines[side]);
    return read;
}

static bool open_program(target_t *target, fields_t *fields, problem_t *problem)
{
    static const char *const models[] = {"stf", "ste", NULL};
    st_target_t *atari = target->state = allocate(1, sizeof *atari);
    const char *path = target_name(target, 0), *base = game_base_path(fields);
    if (json_array_size(target->names) > 1)
        return problem_set(problem, "%s: one program at a time; to compare two, use --base",
                           target_name(target, 1));
    const bool is_ste = field_choice(fields, "machine", models, true);
    atari->clean_ram = field_flag(fields, "clean-ram", false);
    atari->needs_both = field_flag(fields, "both-machines", false);
    if (!base && field_value(fields, "machine"))
        field_refuse(fields, "machine", "is for --base; without it both machines run");
    if (base && atari->needs_both)
        field_refuse(fields, "both-machines", "does not go with --base, which uses one machine");
    if (!game_open(target, fields, ST_FRAMES_A_SECOND) ||
        !atari_software_load(&atari->builds[0], path, problem) ||
        (base && !atari_software_load(&atari->builds[1], base, problem)))
        return false;
    const int megabytes = read_memory(atari, path, fields);
    if (problem_is_set(problem))
        return false;

    text_format(target->title, sizeof target->title, "%s", basename(path));
    target->shrink_limit = SHRINK_LIMIT;
    atari->game.format = &st_play_format;
    atari->game.clean_power_on = target->finds_own_opening = true;
    atari->game.adapt_presses = st_adapt_presses;
    for (int side = 0; side < 2; side++)
        atari->game.machines[side] = &atari->machines[side].machine;
    if (base)
        open_builds(target, is_ste, megabytes);
    else
        open_machines(target, megabytes);
    const char *symbols = field_text(fields, OPTION_NAME_SYMBOLS, NULL);
    return symbol_files_load(&atari->builds[0], path, symbols, atari->machines[0].st, problem) &&
           (!base || symbol_files_load(&atari->builds[1], base, NULL, NULL, problem)) &&
           read_hints(target, fields);
}

static void close_program(target_t *target)
{
    st_target_t *atari = target->state;
    for (int side = 0; side < 2; side++) {
        computer_machine_close(&atari->machines[side]);
        atari_software_free(&atari->builds[side]);
    }
    free(atari->opening);
    game_close(target);
}

const opening_t *st_opening(st_target_t *atari)
{
    if (!atari->opening) {
        atari->opening = allocate(1, sizeof *atari->opening);
        opening_find(st_searched(atari), MOST_WAYS_IN, atari->opening);
    }
    return atari->opening;
}

const tryout_t *st_tryout(st_target_t *atari)
{
    const uint64_t key = st_searched(atari)->history.hash;
    kept_tryout_t *kept = &atari->tryouts[key % KEPT_TRYOUTS];
    if (kept->key != key)
        kept->tryout = tryout_make(st_searched(atari), NULL);
    kept->key = key;
    return &kept->tryout;
}

static steering_t first_steering(st_target_t *atari)
{
    if (atari->opening)
        return atari->opening->ways[0].tryout.steering;
    opening_t opening;
    opening_find(st_searched(atari), 1, &opening);
    return opening.ways[0].tryout.steering;
}

static void survey(target_t *target, const void *inputs, size_t count, survey_t *survey)
{
    static const char *const devices[] = {"the joystick", "the cursor keys",        "the joypad",
                                          "the mouse",    "the joystick in port 0", "keys"};
    st_target_t *atari = target->state;
    const steering_t steering = first_steering(atari);
    const char *device = steering == NOT_STEERED ? NULL : devices[steering];
    game_survey(target, inputs, count, survey);
    json_object_update_new(
        survey->figures,
        json_pack("{s:b, s:s?}", "ste_only", atari->fitness.is_ste_only, "steered_by", device));
    if (device)
        text_append(survey->sentence, sizeof survey->sentence, " It steered with %s.", device);
    if (st_searched(atari) != atari->machines)
        text_append(survey->sentence, sizeof survey->sentence,
                    " It played on the STf, as the program stops on the STe before any picture.");
    if (atari->fitness.is_ste_only && !atari->needs_both)
        text_append(survey->sentence, sizeof survey->sentence,
                    " The program was checked as an STe alone: on the STf %s.",
                    atari->fitness.on_stf);
}

const target_kind_t st_kind = {
    .name = "st",
    .subject = "an Atari floppy or program",
    .settings = settings,
    .claims = claims,
    .open = open_program,
    .close = close_program,
    .input = &st_input_format,
    .compare = st_compare,
    .reach = &st_reach,
    .describe = st_tell,
    .survey = survey,
};
