/* A ghost of our own ST, as a program that holds its frame still on an STe. */
#include "harness/atari/computer/st_run.h"
#include "harness/atari/export/st_confirm.h"
#include "harness/atari/export/still_program.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"

/* The program has one palette, which is that of the ghost's first line. */
static bool write_still(const st_frame_t frames[2], const ghost_t *ghost, const char *path,
                        problem_t *problem)
{
    shifter_line_t lines[2][TWINBEAM_HEIGHT];
    uint8_t *ram = allocate(ST_RAM_SIZE, 1);
    for (int side = 0; side < 2; side++) {
        for (int y = 0; y < TWINBEAM_HEIGHT; y++) {
            shifter_line_t *line = &lines[side][y];
            *line = frames[side].lines[y].shifter;
            line->address = (uint32_t)((side * TWINBEAM_HEIGHT + y) * ST_LINE_BYTES);
            memcpy(line->palette, frames->lines[ghost->area.y].shifter.palette,
                   sizeof line->palette);
            memcpy(ram + line->address, frames[side].lines[y].bytes, ST_LINE_BYTES);
        }
    }
    size_t size;
    uint8_t *program =
        still_program_build((still_picture_t[]){{lines[0], ram}, {lines[1], ram}}, &size);
    const bool written = file_write(path, program, size, problem);
    free(program);
    free(ram);
    return written;
}

static bool st_export(target_t *target, const void *input, const verdict_t *verdict,
                      const char *path, problem_t *problem)
{
    if (!verdict || !verdict_has_cause(verdict, CAUSE_FOLD))
        return problem_set(problem,
                           "only a ghost becomes a program; replay lists the presses "
                           "that show any other finding, and confirm plays them on Hatari");
    if (!text_ends_with(path, ".prg") && !text_ends_with(path, ".tos"))
        return problem_set(problem, "a ghost becomes an Atari program; end %s in .prg", path);
    ghost_t ghost = {0};
    st_run_t *run = st_run_of_verdict(target->state, input, verdict, &ghost);
    st_frame_t *frames = st_frames_of_ghost(run, &ghost);
    const bool written = write_still(frames, &ghost, path, problem);
    free(frames);
    st_run_free(run);
    return written;
}

const exporter_t st_exporter = {
    "st", (const export_form_t[]){{".prg", "a program for an STe"}, {0}}, st_export, st_confirm};
