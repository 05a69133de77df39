#include "harness/cli/run_atari.h"

#include <string.h>

#include "harness/atari/computer/controls.h"
#include "harness/atari/computer/describe.h"
#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/outputs.h"
#include "harness/game/game.h"

static const char *const machine_names[] = {"stf", "ste", NULL};

typedef struct {
    const char *path;
    uint32_t frames;
    controls_t *controls; /* one for each frame of --play */
    uint32_t played_frames;
    atari_software_t software;
    computer_t st;
    st_frame_t frame;
    uint8_t rgb12[ST_RGB12_SIZE];
    char outcome[ST_OUTCOME_SIZE];
} atari_run_t;

bool run_is_for_atari(invocation_t *invocation)
{
    const char *machine = field_text(&invocation->options, "machine", "");
    return atari_software_is_named(invocation->operands[0]) || strcmp(machine, "ste") == 0 ||
           strcmp(machine, "stf") == 0;
}

/* Only the presses are taken, so the case may be of another build. */
static bool read_play(atari_run_t *run, const char *path, problem_t *problem)
{
    json_t *document = document_load(path, problem);
    if (!document)
        return false;
    fields_t top = fields_of_file(document, path, problem);
    fields_t spec = field_object(&top, "target"), input = field_object(&top, "input");
    if (strcmp(field_text(&spec, "kind", ""), "st") != 0)
        field_refuse(&spec, "kind",
                     "must be \"st\"; give the case.json of a finding on our own ST");
    const json_t *settings = json_object_get(spec.object, "settings");
    if (json_object_get(settings, "set") || json_object_get(settings, "hold"))
        field_refuse(&spec, "settings", "has hints, which this command cannot follow; use replay");
    play_t *play = allocate(1, sizeof *play);
    game_t *game = allocate(1, sizeof *game);
    game->format = &st_play_format;
    play_from_json(&(target_t){.state = game}, &input, play);
    run->controls = play_controls(play);
    run->played_frames = (uint32_t)play->frames;
    const bool read = fields_close(&input);
    free(game);
    free(play);
    json_decref(document);
    return read;
}

static bool prepare(atari_run_t *run, fields_t *options, problem_t *problem)
{
    for (const char *const *name = (const char *[]){"pal", "mapper", NULL}; *name; name++)
        if (field_value(options, *name))
            return field_refuse(options, *name, "is for Sega ROMs; leave it out");
    st_setup_t setup = {.is_ste = field_choice(options, "machine", machine_names, true)};
    setup.megabytes = field_int(options, "memory", 1, 4, 0);
    if (setup.megabytes == 3)
        field_refuse(options, "memory", "must be 1, 2 or 4");
    const char *play = field_text(options, "play", NULL);
    char *path = play ? case_path_from_word(play) : NULL;
    const bool read = !path || read_play(run, path, problem);
    free(path);
    if (!read)
        return false;
    run->frames = (uint32_t)field_int(options, "frames", 1, RUN_MAX_FRAMES,
                                      play ? (int)run->played_frames : RUN_DEFAULT_FRAMES);
    if (problem_is_set(problem) || !atari_software_load(&run->software, run->path, problem))
        return false;
    if (setup.megabytes && setup.megabytes < run->software.megabytes)
        return field_refuse(options, "memory", "%s needs %d MB", run->path,
                            run->software.megabytes);
    setup.megabytes = setup.megabytes ? setup.megabytes : run->software.megabytes;
    computer_power_on(&run->st, &setup, &run->software.drive);
    return true;
}

static bool dump(atari_run_t *run, fields_t *options, problem_t *problem)
{
    const char *frame_path = field_text(options, "dump-frame", NULL);
    const char *ram_path = field_text(options, "dump-ram", NULL);
    picture_t picture = picture_of_st_frame(&run->frame);
    st_picture_to_rgb12(&picture, run->rgb12);
    bool saved =
        !frame_path || (text_ends_with(frame_path, ".rgb12")
                            ? file_write(frame_path, run->rgb12, sizeof run->rgb12, problem)
                            : picture_save(frame_path, &picture, problem));
    picture_free(&picture);
    return saved &&
           (!ram_path || file_write(ram_path, run->st.memory.ram, run->st.memory.size, problem));
}

static void print_json(const atari_run_t *run)
{
    const computer_t *st = &run->st;
    const char *missing = st->evidence.missing_file;
    json_t *result = result_new();
    json_object_update_new(
        result,
        json_pack("{s:{s:o}, s:s, s:i, s:I, s:o, s:s, s:s, s:o, s:o}", "program", "hash",
                  json_of_hash(run->software.hash), "machine", machine_names[st->setup.is_ste],
                  "memory", st->setup.megabytes, "frames", (json_int_t)run->frames, "picture_hash",
                  json_of_hash(hash_bytes(run->rgb12, sizeof run->rgb12)), "outcome",
                  st_outcome_name(&st->outcome), "text", run->outcome, "printed",
                  text_json(st->tos.console.transcript), "missing_file",
                  missing[0] ? text_json(missing + 1) : json_null()));
    document_print(result);
    json_decref(result);
}

static void print_text(const atari_run_t *run)
{
    const computer_t *st = &run->st;
    text_print_line(stdout, "%s on an %s with %d MB: frame %u has the hash %s", run->path,
                    st->setup.is_ste ? "STe" : "STf", st->setup.megabytes, run->frames,
                    hash_text(hash_bytes(run->rgb12, sizeof run->rgb12)).digits);
    for (const char *line = st->tos.console.transcript; *(line += strspn(line, "\n "));) {
        int length = (int)strcspn(line, "\n");
        text_print_line(stdout, "It printed: %.*s", length, line);
        line += length;
    }
    if (st->outcome.kind != ST_RUNNING && st->evidence.missing_file[0])
        text_print_line(stdout, "It looked for %s, and found no such file. Links are not followed.",
                        st->evidence.missing_file + 1);
    if (st->outcome.kind != ST_RUNNING && st->outcome.kind != ST_LACKING)
        text_print_line(stdout, "I%s.", run->outcome + 1);
}

status_t run_atari(invocation_t *invocation)
{
    fields_t *options = &invocation->options;
    problem_t *problem = invocation->problem;
    atari_run_t *run = allocate(1, sizeof *run);
    run->path = invocation->operands[0];
    if (prepare(run, options, problem)) {
        for (uint32_t frame = 1; frame <= run->frames; frame++) {
            const st_input_t input =
                st_input_of(frame <= run->played_frames ? run->controls[frame - 1] : 0);
            computer_run_frame(&run->st, &input, frame == run->frames ? &run->frame : NULL);
        }
        st_describe_outcome(&run->software, &run->st, run->outcome);
        if (outputs_are_safe(problem) && dump(run, options, problem))
            (field_flag(options, "json", false) ? print_json : print_text)(run);
        if (run->st.outcome.kind == ST_LACKING)
            problem_set(problem, "%s: could not tell: %s; try it on Hatari with a TOS image",
                        run->path, run->outcome);
    }
    atari_software_free(&run->software);
    free(run->controls);
    free(run);
    return problem_is_set(problem) ? STATUS_TROUBLE : STATUS_CLEAN;
}
