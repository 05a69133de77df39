/* A scroll case outside our models: as a program for an STe, and on Hatari. */
#include "harness/atari/emulators/debugger.h"
#include "harness/atari/export/still_program.h"
#include "harness/atari/scroller/snapshot.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/exporter.h"

typedef struct {
    int side, frame;
    scroll_snapshot_t *snapshot;
    uint8_t *program;
    size_t size;
} export_t;

static bool shows_error(const scroll_snapshot_t *snapshot)
{
    return screen_compare(&snapshot->seen, &snapshot->expected, &(errors_t){0});
}

/* Takes the STe's frame, unless only the STf's is wrong. */
static bool take_snapshot(export_t *export, target_t *target, const scroll_play_t *play,
                          problem_t *problem)
{
    const machine_rules_t *machines = scroll_rules(target)->machines;
    export->side = machines[TWINBEAM_STE].runs ? SIDE_STE : SIDE_STF;
    export->snapshot = scroll_snapshot(target, play, export->side, export->frame);
    if (machines[TWINBEAM_STE].runs && machines[TWINBEAM_STF].runs && export->snapshot &&
        !shows_error(export->snapshot)) {
        scroll_snapshot_t *other = scroll_snapshot(target, play, SIDE_STF, export->frame);
        if (!other || shows_error(other)) {
            free(export->snapshot);
            export->side = SIDE_STF;
            export->snapshot = other;
        } else {
            free(other);
        }
    }
    if (!export->snapshot)
        return problem_set(problem,
                           "the engine faults by frame %d, so there is no picture to show; "
                           "use replay",
                           export->frame);
    const shifter_line_t *lines = export->snapshot->machine.lines;
    for (int y = 1; y < TWINBEAM_HEIGHT; y++)
        if (memcmp(lines[y].palette, lines[0].palette, sizeof lines->palette) != 0)
            return problem_set(problem,
                               "the palette changes on line %d, which the exported program "
                               "cannot do in time; use replay --picture",
                               y);
    return true;
}

/* The index of a colour, which joins the palette if it is new. */
static unsigned index_colour(uint16_t colour, uint16_t palette[ST_COLOURS], unsigned *count)
{
    unsigned index = 0;
    while (index < *count && palette[index] != colour)
        index++;
    if (index == *count && index < ST_COLOURS)
        palette[(*count)++] = colour;
    return index;
}

/* Lays a picture out as a plain screen at address 0. */
static void lay_out(const screen_t *screen, shifter_line_t *lines, uint8_t *ram)
{
    unsigned colours = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++) {
        lines[y].address = (uint32_t)(y * SCREEN_LINE_BYTES);
        for (int x = 0; x < TWINBEAM_WIDTH; x++) {
            uint8_t *group = ram + lines[y].address + x / 16 * GROUP_BYTES;
            planar_t colour =
                planar_flat(index_colour(screen->pixels[y][x], lines[0].palette, &colours));
            planar_store(group,
                         planar_cover(planar_load(group), colour, pixel_span(x % 16, x % 16 + 1)));
        }
    }
}

static bool export_open(export_t *export, target_t *target, const scroll_play_t *play,
                        const verdict_t *verdict, problem_t *problem)
{
    *export = (export_t){.frame = verdict ? verdict->frame : play->frame_count};
    if (!take_snapshot(export, target, play, problem))
        return false;
    shifter_line_t lines[TWINBEAM_HEIGHT] = {0};
    uint8_t *ram = allocate(ST_RAM_SIZE, 1);
    lay_out(&export->snapshot->expected, lines, ram);
    const still_picture_t stills[] = {{export->snapshot->machine.lines, export->snapshot->ram},
                                      {lines, ram}};
    export->program = still_program_build(stills, &export->size);
    free(ram);
    return true;
}

static void export_close(export_t *export)
{
    free(export->snapshot);
    free(export->program);
}

static bool scroll_export(target_t *target, const void *input, const verdict_t *verdict,
                          const char *path, problem_t *problem)
{
    if (!text_ends_with(path, ".prg") && !text_ends_with(path, ".tos"))
        return problem_set(problem, "a scroller's case becomes an Atari program; end %s in .prg",
                           path);
    export_t export;
    bool written = export_open(&export, target, input, verdict, problem) &&
                   file_write(path, export.program, export.size, problem);
    export_close(&export);
    return written;
}

static bool run_on_hatari(const export_t *export, picture_t *picture, problem_t *problem)
{
    const hatari_launch_t launch = {.machine = ATARI_STE,
                                    .megabytes = 1,
                                    .file_name = "CASE.PRG",
                                    .file = export->program,
                                    .file_size = export->size,
                                    .first_stop = "VBL > 8"};
    debugger_t debugger;
    bool shown = debugger_open(&debugger, &launch, problem) && debugger_picture(&debugger, picture);
    debugger_close(&debugger);
    return shown || problem_set(problem, "Hatari quit before it showed the exported program");
}

static int count_unlike(const picture_t *picture, const screen_t *screen)
{
    int count = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        for (int x = 0; x < TWINBEAM_WIDTH; x++)
            count += picture->pixels[y * TWINBEAM_WIDTH + x] != shifter_rgb(screen->pixels[y][x]);
    return count;
}

static void add_row(json_t *rows, const export_t *export, const picture_t *picture)
{
    int wrong = count_unlike(picture, &export->snapshot->expected);
    int unlike_model = count_unlike(picture, &export->snapshot->seen);
    const char *model = export->side == SIDE_STE ? "our STe" : "our STf";
    char *detail = text_new("frame %d: %d wrong pixel%s; %d unlike those of %s", export->frame,
                            wrong, text_plural((uint64_t)wrong), unlike_model, model);
    confirm_add_row(rows, "Hatari", "STe",
                    unlike_model == 0 ? model
                    : wrong == 0      ? "the reference"
                                      : "neither",
                    detail);
    free(detail);
}

static bool scroll_confirm(target_t *target, const void *input, const verdict_t *verdict,
                           json_t *rows, problem_t *problem)
{
    export_t export;
    picture_t picture = picture_new(ATARI_WIDTH, ATARI_HEIGHT);
    bool confirmed = export_open(&export, target, input, verdict, problem) &&
                     run_on_hatari(&export, &picture, problem);
    if (confirmed)
        add_row(rows, &export, &picture);
    picture_free(&picture);
    export_close(&export);
    return confirmed;
}

const exporter_t scroll_exporter = {"scroll",
                                    (const export_form_t[]){{".prg", "a program for an STe"}, {0}},
                                    scroll_export, scroll_confirm};
