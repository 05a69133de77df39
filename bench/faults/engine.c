/* The example engine, grown as real ones grow: it streams its map in pages, skips idle frames and
   spares register writes. Each macro below plants one fault; with none it is sound. */
#include <string.h>
#include <twinbeam/scroller.h>

#define twinbeam_scroller example_scroller
#include "../../examples/scroller/engine.c"
#undef twinbeam_scroller

enum { PAGE_COLUMNS = 16, PAGE_SLOTS = 4, MOST_TILES = 128 * 32, BUFFERS = 2 };

static twinbeam_level_t level; /* with the map as it has been streamed in */
static uint8_t map[MOST_TILES], saved_map[MOST_TILES];
static int pages[PAGE_SLOTS] = {-1, -1, -1, -1};

static twinbeam_frame_t last;
static twinbeam_sprite_t last_sprites[TWINBEAM_MAX_SPRITES];
static int idle_frames, line_width = -1;

static void load_page(int page)
{
    pages[page % PAGE_SLOTS] = page;
    for (int row = 0; row < level.rows; row++) {
        int first = row * level.columns + page * PAGE_COLUMNS;
        memcpy(map + first, saved_map + first, PAGE_COLUMNS);
    }
}

static void stream_map(const twinbeam_frame_t *frame, area_t window)
{
    for (int page = window.left < 0 ? 0 : window.left / PAGE_COLUMNS;
         page * PAGE_COLUMNS < window.right && page * PAGE_COLUMNS < level.columns; page++)
        if (pages[page % PAGE_SLOTS] != page)
            load_page(page);
    for (const twinbeam_edit_t *edit = frame->edits; edit < frame->edits + frame->edit_count;
         edit++) {
        int at = edit->row * level.columns + edit->column;
        map[at] = edit->tile;
#ifdef PAGE_FORGETS_EDITS /* an edit to a resident page is not written back when the page goes */
        if (pages[edit->column / PAGE_COLUMNS % PAGE_SLOTS] == edit->column / PAGE_COLUMNS)
            continue;
#endif
        saved_map[at] = edit->tile;
    }
}

static int is_unchanged(const twinbeam_frame_t *frame)
{
    if (frame->camera_x != last.camera_x || frame->camera_y != last.camera_y || frame->edit_count)
        return 0;
#ifdef IDLE_MISSES_DEATH /* the end of the list may go unnoticed */
    if (frame->sprite_count > last.sprite_count)
#else
    if (frame->sprite_count != last.sprite_count)
#endif
        return 0;
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *now = &frame->sprites[i], *then = &last_sprites[i];
        if (now->x != then->x || now->y != then->y || now->image != then->image)
            return 0;
    }
    return 1;
}

static void fill_window(strip_t *strip, area_t now)
{
#ifdef UNFILLED_CORNER /* new columns are filled for the old lines only, and so is the reverse */
    area_t old = strip->window;
    if (old.right != old.left) {
        paint(strip, &level, clip(now, (area_t){now.left, old.top, old.left, old.bottom}));
        paint(strip, &level, clip(now, (area_t){old.right, old.top, now.right, old.bottom}));

        move_window(strip, &level,
                    (area_t){old.left > now.left ? old.left : now.left, now.top,
                             old.right < now.right ? old.right : now.right, now.bottom});
        strip->window = now;
    }
#endif
    move_window(strip, &level, now);
}

static void erase_sprites(strip_t *strip)
{
    while (strip->sprite_count > 0) {
        area_t area = strip->sprites[--strip->sprite_count];
#ifndef UNCLIPPED_ERASE /* the ghost rectangle */
        area = clip(area, strip->window);
#endif
        paint(strip, &level, area);
    }
}

static void redraw_edits(strip_t *strip, const twinbeam_frame_t *frame)
{
    for (int i = 0; i < frame->edit_count; i++) {
        int left = frame->edits[i].column, top = frame->edits[i].row * 16;
        for (strip_t *each = strips; each < strips + BUFFERS; each++)
#ifdef EDIT_ONE_BUFFER /* the buffer on show is forgotten */
            if (each == strip)
#endif
                each->edits[each->edit_count++] = (area_t){left, top, left + 1, top + 16};
    }
    while (strip->edit_count > 0)
        paint(strip, &level, clip(strip->edits[--strip->edit_count], strip->window));
}

static void draw_sprites(strip_t *strip, const twinbeam_frame_t *frame)
{
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
#ifdef SHORT_SPRITE_LIST /* there is room for the seven enemies, but not for the hero too */
        if (strip->sprite_count == 7)
            break;
#endif
        twinbeam_image_t extent = *sprite->image;
#ifdef GUARD_BY_WIDTH /* the test of the bottom edge was copied from that of the right one */
        if (extent.width < extent.height)
            extent.height = extent.width;
#endif
        if (is_shown(frame, &(twinbeam_sprite_t){sprite->x, sprite->y, sprite->id, &extent}))
            strip->sprites[strip->sprite_count++] =
                draw(strip->cells, STRIDE, strip->window, sprite->image, sprite->x, sprite->y);
    }
}

static void set_scroll(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    int fine = frame->camera_x & 15, width = (STRIDE - SCREEN_COLUMNS - (fine > 0)) * 4;
    st->write(st, TWINBEAM_VBL, TWINBEAM_HSCROLL, (uint8_t)fine);
#ifdef LINEWIDTH_LEFTWARDS /* only moving right was thought to bring the fine scroll to 0 */
    if (fine == 0 && frame->camera_x < last.camera_x)
        return;
#endif
    if (width != line_width)
        st->write(st, TWINBEAM_VBL, TWINBEAM_LINEWIDTH, (uint8_t)width);
    line_width = width;
}

static void frame_streamed(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    strip_t *strip = &strips[frame->number & 1];
    int column = frame->camera_x >> 4, y = frame->camera_y;
    idle_frames = frame->number > 1 && is_unchanged(frame) ? idle_frames + 1 : 0;
    if (idle_frames < BUFFERS) {
        area_t window = {column - 1, y - GUARD, column - 1 + STRIDE, y + TWINBEAM_HEIGHT + GUARD};
        stream_map(frame, window);
        fill_window(strip, window);
        erase_sprites(strip);
        redraw_edits(strip, frame);
        draw_sprites(strip, frame);
    }
    show(st, strip->cells + y * STRIDE + column);
    set_scroll(st, frame);
    last = *frame;
    memcpy(last_sprites, frame->sprites, frame->sprite_count * sizeof *last_sprites);
}

static void start_streamed(twinbeam_st_t *st)
{
    start(st);
    level = *st->level;
    memcpy(saved_map, level.map, (size_t)level.columns * level.rows);
    level.map = map;
}

static void run_streamed(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    (st->machine == TWINBEAM_STE ? frame_streamed : frame_stf)(st, frame);
}

const twinbeam_scroller_t twinbeam_scroller = {
    .version = TWINBEAM_SCROLLER_VERSION,
    .guard = GUARD,
    .settings = "level-size=128x32",
    .start = start_streamed,
    .frame = run_streamed,
};
