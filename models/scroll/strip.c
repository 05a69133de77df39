/* The STe's half of the built-in engine. With S groups in a line, column g of world line y lives
   at cell y * S + g, and g is never reduced: (g + S, y) and (g, y + 1) are one cell. So a wider
   world costs 8 bytes a column, and only a window of S columns is valid at a time. A ring of N
   lines also takes the cell modulo S * N. Scrolling moves the window and the registers, and no
   pixel. */
#include "models/common/util.h"
#include "models/scroll/scroller.h"
#include "models/scroll/world.h"

/* One frame's work on one buffer. */
typedef struct {
    const design_t *design;
    const twinbeam_level_t *level;
    strip_t *strip;
    twinbeam_group_t (*saved)[SAVED_GROUPS];
    twinbeam_group_t *cells;
    int stride, ring_cells;
    int origin; /* the cell of (0, 0) */
} strip_job_t;

/* Lines kept valid above and below the screen. Without a ring they cost nothing, so they cover any
   sprite that is partly on screen. */
static int spare_lines(const design_t *design, const rules_t *rules)
{
    return design->ring ? design->ring - TWINBEAM_HEIGHT : 2 * rules->largest.y;
}

/* Lines before the world's first, where the margins and sprites go when the camera is there. */
static int lines_before_origin(const design_t *design, const rules_t *rules)
{
    return design->ring ? 0 : spare_lines(design, rules) + 1;
}

uint32_t strip_size(const design_t *design, const rules_t *rules)
{
    int stride = design_stride(design);
    if (design->ring) /* a line that runs past the end reads a copy of the start */
        return (design->ring * stride + VISIBLE_COLUMNS) * GROUP_BYTES;
    int lines = rules->rows * 16 + 2 * lines_before_origin(design, rules);
    return (lines * stride + rules->columns) * GROUP_BYTES;
}

static int cell_of(const strip_job_t *job, int column, int y)
{
    int cell = job->origin + y * job->stride + column;
    if (job->ring_cells <= 0)
        return cell;
    cell %= job->ring_cells;
    return cell < 0 ? cell + job->ring_cells : cell;
}

static area_t clip(area_t area, area_t limit)
{
    return (area_t){MAX(area.left, limit.left), MAX(area.top, limit.top),
                    MIN(area.right, limit.right), MIN(area.bottom, limit.bottom)};
}

static void paint(const strip_job_t *job, area_t area)
{
    for (int column = area.left; column < area.right; column++)
        for (int y = area.top; y < area.bottom;) {
            const twinbeam_tile_t *tile = twinbeam_tile(job->level, column, y >> 4);
            for (int end = MIN((y | 15) + 1, area.bottom); y < end; y++)
                job->cells[cell_of(job, column, y)] = tile->line[y & 15];
        }
}

/* Where a window of `size` starts along one axis, to hold the visible stretch [first, end). */
static int place_window(const strip_job_t *job, int old_start, int size, int first, int end,
                        int margin)
{
    bool is_first_use = job->strip->window.left == job->strip->window.right;
    if (job->design->fill == FILL_EAGER || is_first_use)
        return first - margin;
    return CLAMP(old_start, end - size, first);
}

static void fill(const strip_job_t *job, const twinbeam_frame_t *frame, int spare)
{
    area_t old = job->strip->window, now;
    int lines = TWINBEAM_HEIGHT + spare;
    now.left = place_window(job, old.left, job->stride, frame->camera_x >> 4,
                            (frame->camera_x + TWINBEAM_WIDTH + 15) >> 4, job->design->left_margin);
    now.top = job->ring_cells ? place_window(job, old.top, lines, frame->camera_y,
                                             frame->camera_y + TWINBEAM_HEIGHT, spare / 2)
                              : frame->camera_y - spare / 2;
    now.right = now.left + job->stride;
    now.bottom = now.top + lines;
    paint(job, clip(now, (area_t){now.left, now.top, old.left, now.bottom}));
    paint(job, clip(now, (area_t){old.right, now.top, now.right, now.bottom}));
    paint(job, clip(now, (area_t){old.left, now.top, old.right, old.top}));
    paint(job, clip(now, (area_t){old.left, old.bottom, old.right, now.bottom}));
    job->strip->window = now;
}

static twinbeam_group_t *saved_group(const strip_job_t *job, int slot, int column, int y)
{
    const area_t *drawn = &job->strip->drawn[slot];
    return &job->saved[slot][(column - drawn->left) * SPRITE_MAX_SIZE + y - drawn->top];
}

static void erase_sprite(const strip_job_t *job, int slot)
{
    area_t area = job->strip->drawn[slot];
    if (job->design->clip != CLIP_NONE)
        area = clip(area, job->strip->window);
    if (job->design->erase == ERASE_REDRAW) {
        paint(job, area);
        return;
    }
    for (int column = area.left; column < area.right; column++)
        for (int y = area.top; y < area.bottom; y++)
            job->cells[cell_of(job, column, y)] = *saved_group(job, slot, column, y);
}

static void erase_sprites(const strip_job_t *job)
{
    int count = job->strip->drawn_count;
    for (int i = 0; i < count; i++)
        erase_sprite(job, job->design->restore == RESTORE_FORWARD ? i : count - 1 - i);
    job->strip->drawn_count = 0;
}

static void draw_sprite(const strip_job_t *job, const twinbeam_sprite_t *sprite)
{
    area_t area = {sprite->x >> 4, sprite->y, (sprite->x + sprite->image->width + 15) >> 4,
                   sprite->y + sprite->image->height};
    if (job->design->clip == CLIP_ALL)
        area = clip(area, job->strip->window);
    int slot = job->strip->drawn_count++;
    job->strip->drawn[slot] = area;
    for (int column = area.left; column < area.right; column++)
        for (int y = area.top; y < area.bottom; y++) {
            twinbeam_group_t *cell = &job->cells[cell_of(job, column, y)];
            *saved_group(job, slot, column, y) = *cell;
            image_draw_group(cell, sprite->image, 16 * column - sprite->x, y - sprite->y);
        }
}

/* Each buffer catches up with an edit when its turn comes. */
static void redraw_edits(const strip_job_t *job, scroller_t *scroller,
                         const twinbeam_frame_t *frame)
{
    for (strip_t *each = scroller->strips; each < scroller->strips + job->design->buffers; each++)
        for (int i = 0; i < frame->edit_count; i++) {
            int column = frame->edits[i].column, top = frame->edits[i].row * 16;
            each->edited[each->edited_count++] = (area_t){column, top, column + 1, top + 16};
        }
    while (job->strip->edited_count > 0)
        paint(job, clip(job->strip->edited[--job->strip->edited_count], job->strip->window));
}

static void show(twinbeam_st_t *st, const strip_job_t *job, const twinbeam_frame_t *frame)
{
    int first = cell_of(job, frame->camera_x >> 4, frame->camera_y), fine = frame->camera_x & 15;
    show_address(st, TWINBEAM_NOW, job->strip->address + first * GROUP_BYTES);
    st->write(st, TWINBEAM_VBL, TWINBEAM_HSCROLL, (uint8_t)fine);
    st->write(st, TWINBEAM_VBL, TWINBEAM_LINEWIDTH,
              (uint8_t)((job->stride - SCREEN_GROUPS - (fine > 0)) * GROUP_BYTES / 2));
    if (!job->ring_cells)
        return;
    memcpy(job->cells + job->ring_cells, job->cells, VISIBLE_COLUMNS * sizeof *job->cells);
    int split = (job->ring_cells - first + job->stride - 1) / job->stride;
    int after = cell_of(job, frame->camera_x >> 4, frame->camera_y + split);
    if (split < TWINBEAM_HEIGHT)
        show_address(st, split, job->strip->address + after * GROUP_BYTES);
}

void strip_frame(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    scroller_t *scroller = st->state;
    const design_t *design = &scroller->design;
    int buffer = frame->number % design->buffers, stride = design_stride(design);
    strip_job_t job = {.design = design,
                       .level = st->level,
                       .strip = &scroller->strips[buffer],
                       .saved = scroller->saved[buffer],
                       .cells = (twinbeam_group_t *)(st->ram + scroller->strips[buffer].address),
                       .stride = stride,
                       .ring_cells = design->ring * stride,
                       .origin = lines_before_origin(design, &scroller->rules) * stride};

    if (design->order == ORDER_ERASE_FIRST)
        erase_sprites(&job);
    fill(&job, frame, spare_lines(design, &scroller->rules));
    erase_sprites(&job);
    redraw_edits(&job, scroller, frame);
    for (int i = 0; i < frame->sprite_count; i++)
        if (scroller_shows(st, frame, &frame->sprites[i]))
            draw_sprite(&job, &frame->sprites[i]);
    show(st, &job, frame);
}
