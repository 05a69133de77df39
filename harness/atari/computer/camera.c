#include "harness/atari/computer/camera.h"

#include <stddef.h>
#include <stdlib.h>

enum {
    LEAST_LINES = 48,   /* of a play area */
    LEAST_SAMPLES = 8,  /* fewer say nothing */
    FIRST_SAMPLES = 12, /* a shift that fits under a quarter of these is given up */
    MOST_MISSES = 4,    /* a frame or two may be caught half drawn */
    /* The largest moves between two pictures, and between two showings of one buffer. */
    STEP_COLUMNS = 2,
    STEP_LINES = 16,
    VIEW_COLUMNS = 6,
    VIEW_LINES = 48,
};

typedef struct {
    int columns, lines;
} shift_t;

static bool scroll_alike(const st_line_t *a, const st_line_t *b)
{
    return a->stride == b->stride && a->shifter.dropped == b->shifter.dropped;
}

/* A line of the longest run that scrolls alike. Plain lines count only if there are few others. */
static const st_line_t *play_area_line(const st_frame_t *frame)
{
    const st_line_t *best = frame->lines, *end = frame->lines + TWINBEAM_HEIGHT;
    ptrdiff_t best_worth = 0;
    for (const st_line_t *first = frame->lines, *line = first; first < end; first = line) {
        while (line < end && scroll_alike(line, first))
            line++;
        const bool is_wide = first->stride != SCREEN_LINE_BYTES && line - first >= LEAST_LINES;
        const ptrdiff_t worth = line - first + (is_wide ? TWINBEAM_HEIGHT : 0);
        best = worth > best_worth ? first : best;
        best_worth = MAX(worth, best_worth);
    }
    return best;
}

static void find_play_area(st_camera_t *camera, const st_frame_t *frame)
{
    const st_line_t *line = play_area_line(frame);
    camera->stride = line->stride;
    camera->fine = line->shifter.dropped;
    camera->top = (int)(line - frame->lines);
    camera->bottom = TWINBEAM_HEIGHT;
    while (!scroll_alike(&frame->lines[camera->bottom - 1], line))
        camera->bottom--;
}

static void take_samples(st_camera_t *camera, const st_frame_t *frame)
{
    const int height = camera->bottom - camera->top - 1;
    camera->sample_count = 0;
    for (int i = 0; i < 4 * CAMERA_SAMPLES && camera->sample_count < CAMERA_SAMPLES && height > 0;
         i++) {
        const int column = STEP_COLUMNS + i * 7 % (SCREEN_GROUPS - 2 * STEP_COLUMNS);
        const int y = camera->top + (i * 40503 & 0xFFFF) * height / 0x10000;
        const st_line_t *line = &frame->lines[y];
        const planar_t pixels = st_line_group(line, column);
        if (camera_moves_line(camera, line) && (pixels != st_line_group(line + 1, column) ||
                                                pixels != st_line_group(line, column + 1)))
            camera->samples[camera->sample_count++] = (camera_sample_t){pixels, column, y};
    }
}

/* How many samples lie where this move would put them; 0 unless that is half of those in view. */
static int fit(const st_camera_t *camera, const st_frame_t *frame, shift_t move)
{
    int tried = 0, found = 0;
    for (int i = 0; i < camera->sample_count; i++) {
        const camera_sample_t *sample = &camera->samples[i];
        const int column = sample->column - move.columns, y = sample->line - move.lines;
        if (column < 0 || column >= SCREEN_GROUPS || y < camera->top || y >= camera->bottom)
            continue;
        found += st_line_group(&frame->lines[y], column) == sample->pixels;
        if (++tried == FIRST_SAMPLES && 4 * found < tried)
            return 0;
    }
    return 2 * found >= tried ? found : 0;
}

static bool move_by_address(const st_camera_t *camera, const st_frame_t *frame, uint32_t address,
                            shift_t *move)
{
    const int stride = camera->stride;
    for (const camera_view_t *view = camera->views; view < camera->views + camera->view_count;
         view++) {
        const int bytes = (int)address - (int)view->address;
        const int lines = (bytes + (bytes < 0 ? -stride : stride) / 2) / stride;
        const int rest = bytes - lines * stride;
        if (rest % GROUP_BYTES || abs(rest) > VIEW_COLUMNS * GROUP_BYTES || abs(lines) > VIEW_LINES)
            continue;
        *move = (shift_t){view->column + rest / GROUP_BYTES - camera->column,
                          view->y + lines - camera->y};
        if (camera->sample_count < LEAST_SAMPLES || fit(camera, frame, *move))
            return true;
    }
    return false;
}

/* Of moves that fit as well, the shortest. `fine` is how far HSCROLL has moved. */
static bool move_by_picture(const st_camera_t *camera, const st_frame_t *frame, int fine,
                            shift_t *move)
{
    int best = 0, shortest = 0;
    for (int columns = -STEP_COLUMNS; columns <= STEP_COLUMNS; columns++)
        for (int lines = -STEP_LINES; lines <= STEP_LINES; lines++) {
            const int found = fit(camera, frame, (shift_t){columns, lines});
            const int length = abs(16 * columns + fine) + abs(lines);
            if (found > best || (found == best && length < shortest)) {
                *move = (shift_t){columns, lines};
                best = found;
                shortest = length;
            }
        }
    return 2 * best >= LEAST_SAMPLES;
}

static void note_view(st_camera_t *camera, uint32_t address)
{
    int index = 0;
    while (index < camera->view_count && camera->views[index].address != address)
        index++;
    camera->is_new = index == camera->view_count || camera->view_steps[index] != camera->step;
    camera->view_count = MIN(MAX(camera->view_count, index + 1), CAMERA_VIEWS);
    for (index = MIN(index, CAMERA_VIEWS - 1); index > 0; index--) {
        camera->views[index] = camera->views[index - 1];
        camera->view_steps[index] = camera->view_steps[index - 1];
    }
    camera->views[0] = (camera_view_t){address, camera->column, camera->y};
    camera->view_steps[0] = camera->step;
}

void camera_follow(st_camera_t *camera, const st_frame_t *frame)
{
    const int old_stride = camera->stride, old_fine = camera->fine;
    find_play_area(camera, frame);
    const uint32_t address =
        frame->lines[camera->top].shifter.address - (uint32_t)(camera->top * camera->stride);
    shift_t move = {0};
    const bool follows = camera->scene && camera->stride == old_stride && old_stride > 0 &&
                         (move_by_address(camera, frame, address, &move) ||
                          move_by_picture(camera, frame, camera->fine - old_fine, &move));
    camera->is_placed = follows || !camera->scene || ++camera->misses > MOST_MISSES;
    if (!camera->is_placed) {
        camera->stride = old_stride;
        camera->fine = old_fine;
        return;
    }
    camera->step += !follows || move.columns || move.lines || camera->fine != old_fine;
    camera->column = follows ? camera->column + move.columns : 0;
    camera->y = follows ? camera->y + move.lines : 0;
    camera->scene += !follows;
    camera->view_count = follows ? camera->view_count : 0;
    camera->misses = 0;
    note_view(camera, address);
    take_samples(camera, frame);
}
