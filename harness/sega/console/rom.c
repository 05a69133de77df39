/* The target for a Master System ROM. The bundled ones are run like any other. */
#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/sega/console/fingerprint.h"
#include "harness/sega/console/game.h"
#include "harness/sega/console/sites.h"
#include "harness/sega/formats/bk2.h"
#include "harness/sega/formats/rom_identify.h"
#include "models/common/util.h"

enum { DEFAULT_SECONDS = 15, GATE_RUNS = 40, MOST_SHRINK_TRIALS = 1000 };
/* A few seconds: a note at the end of a long play must not hold up the search for bugs. */
enum { NOTE_SHRINK_FRAMES = 60000 };

static const char *const bundled[] = {"alf", "testcard", NULL};

static const option_t settings[] = {
    SEGA_PAIR_OPTIONS,
    ROM_MAPPER_OPTION,
    ROM_LENGTH_OPTIONS,
    {0},
};

/* This kind comes last, and takes any file: the loader says what is wrong with one. */
static bool claims(const char *name, const json_t *given)
{
    (void)name, (void)given;
    return true;
}

static bool load_files(target_t *target, game_t *game, mapper_t mapper, problem_t *problem)
{
    const char *name = target_name(target, 0);
    if (json_array_size(target->names) > 1)
        return problem_set(problem, "%s: a campaign takes one ROM; run one for each",
                           target_name(target, 1));
    char *shipped = text_new("share/twinbeam/%s.sms", name);
    char *path = name[0] == '/' ? text_new("%s", name) : path_beside_program(shipped);
    free(shipped);
    bool loaded = rom_file_load(path, mapper, &game->file, problem) &&
                  symbols_load_beside(path, &game->symbols, problem);
    text_format(target->title, sizeof target->title, "%s",
                game->file.title[0] ? game->file.title : strrchr(path, '/') + 1);
    target->hash = name[0] == '/' ? game->file.hash : 0;
    if (loaded && name[0] == '/' && !rom_shows_anything(&game->file, game->pair.pal))
        target->caution = "it never turns the display on; does this build start?";
    if (loaded && target->hash)
        rom_sketch(&game->file.cartridge, &target->sketch);
    free(path);
    return loaded;
}

static bool open_game(target_t *target, fields_t *fields, problem_t *problem)
{
    game_t *game = target->state = allocate(1, sizeof *game);
    sega_pair_open(&game->pair, target, fields);
    if (game->pair.quirks[1] & ~game->pair.quirks[0] & QUIRKS_OF_POWER_ON)
        sega_pair_swap(&game->pair, target); /* experiments start from the cleaner machine */
    int second = game_frames_a_second(game);
    game->frames = field_int(fields, "frames", 1, ROM_MAX_FRAMES, DEFAULT_SECONDS * second);
    game->lasting = field_int(fields, "lasting", 1, ROM_MAX_FRAMES, second);
    mapper_t mapper = rom_mapper_setting(fields);

    target->is_game = true;
    target->with_parts = QUIRK_BIT(QUIRK_RAM);
    target->harmless =
        (quirks_of_timing() & ~QUIRK_BIT(QUIRK_LOST_WRITES)) | QUIRK_BIT(QUIRK_REFRESH_SEED);
    target->shrink_limit = MOST_SHRINK_TRIALS;
    target->note_shrink_frames = NOTE_SHRINK_FRAMES;
    target->gate_runs = GATE_RUNS;
    return !problem_is_set(problem) && load_files(target, game, mapper, problem);
}

static void close_game(target_t *target)
{
    game_t *game = target->state;
    segment_cache_free(&game->bench.cache);
    rom_file_free(&game->file);
    symbols_free(&game->symbols);
    free(game->usual_reads);
    free(game);
}

static bool import_movie(const target_t *target, const char *path, void *input, problem_t *problem)
{
    const game_t *game = target->state;
    movie_t movie;
    if (!bk2_load(path, &movie, problem))
        return false;
    if (movie.pal != game->pair.pal)
        problem_set(problem, "%s: was recorded at %s; %s --pal", path,
                    movie.pal ? "50 Hz" : "60 Hz", movie.pal ? "add" : "leave out");
    else if (movie.count > ROM_MAX_FRAMES ||
             !rom_input_from_buttons(input, movie.frames, (int)movie.count))
        problem_set(problem, "%s: the limits are %d frames and %d presses; cut the movie shorter",
                    path, ROM_MAX_FRAMES, ROM_MAX_PRESSES);
    free(movie.frames);
    return !problem_is_set(problem);
}

/* A case that ends as the game sets Mode 5 stops before any harm can show. */
static bool lengthen(const target_t *target, void *stored, const verdict_t *expected)
{
    enum { SECONDS_WATCHED = 10 };
    rom_input_t *input = stored;
    bool is_mode5 = false;
    for (size_t i = 0; i < expected->cause_count; i++)
        is_mode5 |= strcmp(expected->causes[i], quirk_table[QUIRK_MODE5].name) == 0;
    const game_t *game = target->state;
    if (!is_mode5 || strcmp(expected->symptom, "video-mode") != 0 ||
        input->frames >= expected->frame + game->lasting - 1)
        return false;
    input->frames =
        MIN(input->frames + SECONDS_WATCHED * game_frames_a_second(game), ROM_MAX_FRAMES);
    return true;
}

static const input_format_t input_format = {
    .size = sizeof(rom_input_t),
    .max_encoded_size = ROM_MAX_ENCODED_SIZE,
    .generate = rom_generate,
    .mutate = rom_mutate,
    .expand = rom_expand,
    .encode = rom_encode,
    .decode = rom_decode,
    .to_json = rom_to_json,
    .from_json = rom_from_json,
    .import = import_movie,
    .operation_name = "presses",
    .measure = rom_measure,
    .passes = rom_passes,
};

const target_kind_t rom_kind = {
    .name = "rom",
    .bundled = bundled,
    .settings = settings,
    .claims = claims,
    .open = open_game,
    .close = close_game,
    .input = &input_format,
    .lengthen = lengthen,
    .compare = rom_compare,
    .name_parts = rom_name_parts,
    .list_sites = rom_list_sites,
    .reach = &rom_reach,
    .describe = rom_describe,
    .survey = rom_survey,
};
