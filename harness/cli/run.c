/* twinbeam run */
#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/cli/run_atari.h"
#include "harness/sega/console/rom.h"
#include "harness/sega/formats/movie_timing.h"
#include "harness/sega/formats/rom_file.h"
#include "harness/sega/pair.h"
#include "harness/sega/view.h"

typedef struct {
    const char *path, *ram_path, *frame_path;
    sega_machine_t machine;
    uint32_t frames;
    rom_file_t rom;
    movie_t movie;
    console_t console;
    vdp_frame_t picture;
} console_run_t;

/* Takes the case's presses, and powers on with its memory and hints. */
static void follow_case(console_run_t *session, const case_t *opened)
{
    rom_t *rom = opened->target->state;
    const play_t *play = opened->input;
    setup_t setup = {rom->game.machines[0], play,
                     .switches = sega_machine_quirks(session->machine)};
    setup_prepare(&setup, NULL);
    setup_power_on(&setup, &session->console);
    free(setup.contents);
    session->rom = rom->file; /* the console goes on using it */
    rom->file = (rom_file_t){0};
    controls_t *controls = play_controls(play);
    session->movie = (movie_t){.frames = buttons_of(controls, play->frames, play->frames),
                               .count = (size_t)play->frames};
    free(controls);
}

/* Of the case's settings, only those count that concern one console and any build. */
static void aim_case(json_t *spec, const char *rom_path, json_t *options)
{
    json_t *settings = json_object(), *own = json_object_get(spec, "settings");
    for (const char *const *key = (const char *const[]){"pal", "mapper", "set", "hold", NULL}; *key;
         key++)
        if (json_object_get(options, *key) || json_object_get(own, *key))
            json_object_set(settings, *key,
                            json_object_get(json_object_get(options, *key) ? options : own, *key));
    if (json_object_get(settings, "set") || json_object_get(settings, "hold"))
        json_object_set(settings, "symbols", json_object_get(own, "symbols"));
    char *absolute = path_absolute(rom_path);
    json_object_update_new(spec, json_pack("{s:s, s:[o], s:o}", "kind", "rom", "names",
                                           json_string_nocheck(absolute), "settings", settings));
    free(absolute);
}

static bool start_case(console_run_t *session, const char *path, invocation_t *invocation)
{
    problem_t *problem = invocation->problem;
    json_t *document = case_load(path, problem), *spec = json_object_get(document, "target");
    const target_kind_t *kind = target_spec_kind(spec);
    case_t opened = {0};
    if (!kind || kind->input != &rom_input) {
        problem_set(problem, "%s: is no case of a Master System game; give one, or a .bk2", path);
    } else {
        aim_case(spec, session->path, invocation->options.object);
        if (case_from_json(&opened, document, path, NULL, problem))
            follow_case(session, &opened);
    }
    case_close(&opened);
    json_decref(document);
    return !problem_is_set(problem);
}

static bool start_clean(console_run_t *session, const char *movie_path, invocation_t *invocation)
{
    problem_t *problem = invocation->problem;
    if (!rom_file_load(session->path, rom_mapper_setting(&invocation->options), &session->rom,
                       problem) ||
        (movie_path && !movie_load_for(movie_path, &session->rom, &session->movie, problem)))
        return false;
    console_power_on(&session->console, session->rom.cartridge,
                     sega_machine_quirks(session->machine),
                     field_flag(&invocation->options, "pal", session->movie.pal), NULL);
    return true;
}

static bool prepare(console_run_t *session, invocation_t *invocation)
{
    fields_t *options = &invocation->options;
    problem_t *problem = invocation->problem;
    if (field_value(options, "memory"))
        return field_refuse(options, "memory", "is for Atari programs; leave it out");
    session->path = invocation->operands[0];
    session->ram_path = field_text(options, "dump-ram", NULL);
    session->frame_path = field_text(options, "dump-frame", NULL);
    session->machine = sega_field_machine(options, "machine", "sms2");
    const char *word = field_text(options, "play", NULL);
    rom_mapper_setting(options); /* a wrong one is the option's fault, and not a case's */
    session->frames = (uint32_t)field_int(options, "frames", 1, RUN_MAX_FRAMES, 0);
    renderer_t renderer = chosen_renderer(problem);
    if (problem_is_set(problem))
        return false;
    char *path = word ? case_path_from_word(word) : NULL;
    const bool started = path && text_ends_with(path, ".json")
                             ? start_case(session, path, invocation)
                             : start_clean(session, path, invocation);
    free(path);
    if (!session->frames)
        session->frames = word ? (uint32_t)session->movie.count : RUN_DEFAULT_FRAMES;
    session->console.vdp.renderer = renderer;
    return started && !problem_is_set(problem);
}

static void play(console_run_t *session)
{
    const movie_t *movie = &session->movie;
    for (uint32_t frame = 0; frame < session->frames; frame++) {
        bool is_last = frame + 1 == session->frames;
        console_hold_buttons(&session->console, frame < movie->count ? movie->frames[frame] : 0);
        console_run_frame(&session->console, is_last ? &session->picture : NULL, NULL);
    }
}

static size_t picture_size(const vdp_frame_t *picture)
{
    return (size_t)picture->height * VDP_WIDTH;
}

static bool dump_frame(const char *path, const vdp_frame_t *frame, problem_t *problem)
{
    if (text_ends_with(path, ".rgb6"))
        return file_write(path, frame->pixels, picture_size(frame), problem);
    picture_t picture = sega_picture((const uint8_t *)frame->pixels, frame->height);
    bool saved = picture_save(path, &picture, problem);
    picture_free(&picture);
    return saved;
}

static bool dump(const console_run_t *session, problem_t *problem)
{
    return (!session->frame_path || dump_frame(session->frame_path, &session->picture, problem)) &&
           (!session->ram_path ||
            file_write(session->ram_path, session->console.cells, CONSOLE_RAM_SIZE, problem));
}

static json_t *undrawn_modes(const vdp_t *vdp)
{
    json_t *names = json_array();
    for (int quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (vdp->events & QUIRK_BIT(quirk))
            json_array_append_new(names, json_string(quirk_table[quirk].name));
    return names;
}

static uint64_t picture_hash(const console_run_t *session)
{
    return hash_bytes(session->picture.pixels, picture_size(&session->picture));
}

static void print_json(const console_run_t *session)
{
    const rom_file_t *rom = &session->rom;
    char crc32[9];
    text_format(crc32, sizeof crc32, "%08x", rom->crc32);
    json_t *result = result_new();
    json_object_update_new(
        result,
        json_pack("{s:{s:s, s:s, s:s, s:I, s:s, s:o, s:s}, s:s, s:b, s:I, s:i, s:o, s:o}", "rom",
                  "title", rom->title, "author", rom->author, "version", rom->version, "size",
                  (json_int_t)rom->size, "crc32", crc32, "hash", json_of_hash(rom->hash), "mapper",
                  rom_mapper_name(rom->cartridge.mapper), "machine",
                  machine_model_name(session->machine.model), "pal", session->console.vdp.pal,
                  "frames", (json_int_t)session->frames, "height", session->picture.height,
                  "picture_hash", json_of_hash(picture_hash(session)), "undrawn_modes",
                  undrawn_modes(&session->console.vdp)));
    document_print(result);
    json_decref(result);
}

static void print_text(const console_run_t *session)
{
    const rom_file_t *rom = &session->rom;
    char machine[128];
    sega_machine_title(session->machine, machine, sizeof machine);
    text_print_line(stdout, "%s: %zu bytes, CRC32 %08x, mapper %s", session->path, rom->size,
                    rom->crc32, rom_mapper_name(rom->cartridge.mapper));
    if (rom->title[0])
        text_print_line(stdout, "%s %s%s%s", rom->title, rom->version,
                        rom->author[0] ? ", by " : "", rom->author);
    text_print_line(stdout, "%s, %s: frame %u is %dx%d, hash %s", machine,
                    session->console.vdp.pal ? "PAL" : "NTSC", session->frames, VDP_WIDTH,
                    session->picture.height, hash_text(picture_hash(session)).digits);
    for (int quirk = 0; quirk < QUIRK_COUNT; quirk++)
        if (session->console.vdp.events & QUIRK_BIT(quirk))
            text_print_line(stdout, "It displayed a mode that twinbeam does not draw: %s.",
                            quirk_table[quirk].name);
}

static status_t run(invocation_t *invocation)
{
    if (run_is_for_atari(invocation))
        return run_atari(invocation);
    console_run_t *session = allocate(1, sizeof *session);
    bool done = prepare(session, invocation);
    if (done) {
        play(session);
        done = dump(session, invocation->problem);
    }
    if (done && field_flag(&invocation->options, "json", false))
        print_json(session);
    else if (done)
        print_text(session);
    rom_file_free(&session->rom);
    free(session->movie.frames);
    free(session);
    return done ? STATUS_CLEAN : STATUS_TROUBLE;
}

const command_t run_command = {
    .name = "run",
    .operands = "PROGRAM",
    .min_operands = 1,
    .max_operands = 1,
    .summary =
        "Run a ROM, an Atari program or a floppy on one machine, and save its RAM or its picture",
    .example = "twinbeam run game.sms --machine pbc --frames 300 --dump-frame title.png",
    .options =
        (const option_t[]){
            {"machine", OPTION_TEXT, "NAME",
             "sms2 (default), pbc or sms1, with any +SWITCH or +no-SWITCH; for Atari, ste "
             "(default) or stf"},
            {"frames", OPTION_NUMBER, "N",
             "how many frames to run (default 600, or all of --play)"},
            {"dump-ram", OPTION_OUTPUT, "FILE",
             "write the 8 KiB at $C000, or all of an Atari's RAM, after the last frame"},
            {"dump-frame", OPTION_OUTPUT, "FILE",
             "write the last frame: a PNG, or one --BBGGRR byte a pixel if FILE ends in .rgb6, or "
             "for Atari one big-endian $0RGB word if it ends in .rgb12"},
            {"play", OPTION_FILE, "FILE",
             "follow a case, or press the buttons of a BizHawk .bk2; otherwise none is held"},
            SEGA_PAL_OPTION,
            ROM_MAPPER_OPTION,
            {"memory", OPTION_NUMBER, "MB",
             "an Atari's RAM: 1, 2 or 4 (default: the least in which the program loads)"},
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .run = run,
};
