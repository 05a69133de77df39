/* A complete, double-buffered scroll engine. The STe scrolls in hardware over a strip that is 23
   columns wide; the STf redraws its screen. Try it with: twinbeam fuzz engine.c */
#include <twinbeam/scroller.h>

#ifndef MARGIN
#define MARGIN 1 /* columns of 16 pixels on each side of the 21 that can be visible */
#endif
#ifndef GUARD
#define GUARD 16 /* pixels by which a sprite may overhang the play area */
#endif

/* With -D STATUS_BAR the last 16 lines stand still, and the STf scrolls four pixels at a time. */
#ifdef STATUS_BAR
#define SETTINGS "play-area=320x184 stf-step=4x1"
enum { HEIGHT = 184, STF_STEP = 4 };
#else
#define SETTINGS ""
enum { HEIGHT = TWINBEAM_HEIGHT, STF_STEP = 1 };
#endif

enum {
    SCREEN_COLUMNS = TWINBEAM_WIDTH / 16,
    STRIDE = SCREEN_COLUMNS + 1 + 2 * MARGIN, /* columns in a line of the strip */
    BAR_CELLS = (TWINBEAM_HEIGHT - HEIGHT) * SCREEN_COLUMNS,
};

/* Columns and lines; right and bottom are one past the end. */
typedef struct {
    int left, top, right, bottom;
} area_t;

/* Column g of world line y lives at cell y * STRIDE + g, so (g + STRIDE, y) and (g, y + 1) are the
   same memory. Only the window holds valid scenery; a write outside it lands inside it. */
typedef struct {
    twinbeam_group_t *cells;
    area_t window;
    area_t sprites[TWINBEAM_MAX_SPRITES], edits[2 * TWINBEAM_MAX_EDITS];
    int sprite_count, edit_count;
} strip_t;

static strip_t strips[2];

static area_t clip(area_t area, area_t limit)
{
    area.left = area.left > limit.left ? area.left : limit.left;
    area.top = area.top > limit.top ? area.top : limit.top;
    area.right = area.right < limit.right ? area.right : limit.right;
    area.bottom = area.bottom < limit.bottom ? area.bottom : limit.bottom;
    return area;
}

static int is_shown(const twinbeam_frame_t *frame, const twinbeam_sprite_t *sprite)
{
    int x = sprite->x - frame->camera_x, y = sprite->y - frame->camera_y;
    return x >= -GUARD && x + sprite->image->width <= TWINBEAM_WIDTH + GUARD && y >= -GUARD &&
           y + sprite->image->height <= HEIGHT + GUARD;
}

/* The 16 pixels that start `shift` pixels into the left one of two words. */
static uint16_t join(uint16_t left, uint16_t right, int shift)
{
    uint32_t both = (uint32_t)twinbeam_word(left) << 16 | twinbeam_word(right);
    return twinbeam_word((uint16_t)(both >> (16 - shift)));
}

/* Draws the part of an image that lies within `limit`, and returns the area that it covered. */
static area_t draw(twinbeam_group_t *cells, int16_t stride, area_t limit,
                   const twinbeam_image_t *image, int x, int y)
{
    static const twinbeam_group_t clear;
    int16_t groups = (int16_t)((image->width + 15) >> 4);
    int shift = 16 - (x & 15);
    area_t area = {x >> 4, y, (x + image->width + 15) >> 4, y + image->height};
    area = clip(area, limit);
    for (int line = area.top; line < area.bottom; line++) {
        const twinbeam_group_t *pixels = image->pixels + (int16_t)(line - y) * groups;
        const uint16_t *masks = image->mask + (int16_t)(line - y) * groups;
        twinbeam_group_t *cell = cells + (int16_t)line * stride + area.left;
        for (int i = area.left - (x >> 4); i < area.right - (x >> 4); i++, cell++) {
            const twinbeam_group_t *left = i > 0 ? &pixels[i - 1] : &clear;
            const twinbeam_group_t *right = i < groups ? &pixels[i] : &clear;
            uint16_t mask = join(i > 0 ? masks[i - 1] : 0, i < groups ? masks[i] : 0, shift);
            for (int p = 0; p < 4; p++)
                cell->plane[p] = (uint16_t)((cell->plane[p] & ~mask) |
                                            join(left->plane[p], right->plane[p], shift));
        }
    }
    return area;
}

static void paint(const strip_t *strip, const twinbeam_level_t *level, area_t area)
{
    for (int column = area.left; column < area.right; column++)
        for (int y = area.top; y < area.bottom;) {
            const twinbeam_tile_t *tile = twinbeam_tile(level, column, y >> 4);
            twinbeam_group_t *cell = strip->cells + (int16_t)y * STRIDE + column;
            do {
                *cell = tile->line[y++ & 15];
                cell += STRIDE;
            } while (y & 15 && y < area.bottom);
        }
}

/* Moves the window, and paints the columns and lines that enter it. */
static void move_window(strip_t *strip, const twinbeam_level_t *level, area_t now)
{
    area_t old = strip->window;
    paint(strip, level, clip(now, (area_t){now.left, now.top, old.left, now.bottom}));
    paint(strip, level, clip(now, (area_t){old.right, now.top, now.right, now.bottom}));
    paint(strip, level, clip(now, (area_t){old.left, now.top, old.right, old.top}));
    paint(strip, level, clip(now, (area_t){old.left, old.bottom, old.right, now.bottom}));
    strip->window = now;
}

static void show(twinbeam_st_t *st, const twinbeam_group_t *first)
{
    uint32_t address = (uint32_t)((const uint8_t *)first - st->ram);
    st->write(st, TWINBEAM_NOW, TWINBEAM_BASE_HIGH, (uint8_t)(address >> 16));
    st->write(st, TWINBEAM_NOW, TWINBEAM_BASE_MID, (uint8_t)(address >> 8));
    st->write(st, TWINBEAM_NOW, TWINBEAM_BASE_LOW, (uint8_t)address);
}

static void draw_bar(twinbeam_group_t *cells, const twinbeam_frame_t *frame)
{
    for (int i = 0; i < BAR_CELLS; i++) /* a gauge of how many sprites live */
        cells[i] = (twinbeam_group_t){{i % SCREEN_COLUMNS < frame->sprite_count ? 0xFFFF : 0}};
}

/* Before the bar's first line, the STe leaves the strip for the start of the engine's RAM. */
static void split_for_bar(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    draw_bar((void *)(st->ram + st->ram_start), frame);
    for (int i = 0; i < 3; i++)
        st->write(st, HEIGHT, TWINBEAM_COUNTER_HIGH + 2 * i,
                  (uint8_t)(st->ram_start >> (16 - 8 * i)));
    st->write(st, HEIGHT, TWINBEAM_HSCROLL, 0);
    st->write(st, HEIGHT, TWINBEAM_LINEWIDTH, 0);
}

static void frame_ste(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    strip_t *strip = &strips[frame->number & 1];
    int column = frame->camera_x >> 4, fine = frame->camera_x & 15, y = frame->camera_y;
    area_t window = {column - MARGIN, y - GUARD, column - MARGIN + STRIDE, y + HEIGHT + GUARD};
    move_window(strip, st->level, window);

    while (strip->sprite_count > 0) {
        area_t area = strip->sprites[--strip->sprite_count];
        area = clip(area, window); /* THE CLIP: delete this line to see the ghost rectangle */
        paint(strip, st->level, area);
    }
    for (int i = 0; i < frame->edit_count; i++) {
        int left = frame->edits[i].column, top = frame->edits[i].row * 16;
        for (strip_t *each = strips; each < strips + 2; each++)
            each->edits[each->edit_count++] = (area_t){left, top, left + 1, top + 16};
    }
    while (strip->edit_count > 0)
        paint(strip, st->level, clip(strip->edits[--strip->edit_count], window));
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        if (is_shown(frame, sprite))
            strip->sprites[strip->sprite_count++] =
                draw(strip->cells, STRIDE, window, sprite->image, sprite->x, sprite->y);
    }

    show(st, strip->cells + (int16_t)y * STRIDE + column);
    st->write(st, TWINBEAM_VBL, TWINBEAM_HSCROLL, (uint8_t)fine);
    st->write(st, TWINBEAM_VBL, TWINBEAM_LINEWIDTH, (STRIDE - SCREEN_COLUMNS - (fine > 0)) * 4);
    if (BAR_CELLS > 0)
        split_for_bar(st, frame);
}

static void frame_stf(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    twinbeam_group_t *screen = (void *)(st->ram + st->ram_start + (frame->number & 1 ? 32000 : 0));
    int camera_x = frame->camera_x & -STF_STEP, column = camera_x >> 4, fine = camera_x & 15;
    for (int x = 0; x < SCREEN_COLUMNS; x++) {
        twinbeam_group_t *cell = screen + x;
        for (int y = frame->camera_y, end = y + HEIGHT; y < end;) {
            const twinbeam_group_t *left = twinbeam_tile(st->level, column + x, y >> 4)->line;
            const twinbeam_group_t *right = twinbeam_tile(st->level, column + x + 1, y >> 4)->line;
            do {
                const uint16_t *a = left[y & 15].plane, *b = right[y & 15].plane;
                *cell = (twinbeam_group_t){{join(a[0], b[0], fine), join(a[1], b[1], fine),
                                            join(a[2], b[2], fine), join(a[3], b[3], fine)}};
                cell += SCREEN_COLUMNS;
            } while (++y & 15 && y < end);
        }
    }
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        if (is_shown(frame, sprite))
            draw(screen, SCREEN_COLUMNS, (area_t){0, 0, SCREEN_COLUMNS, HEIGHT}, sprite->image,
                 sprite->x - camera_x, sprite->y - frame->camera_y);
    }
    draw_bar(screen + HEIGHT * SCREEN_COLUMNS, frame);
    show(st, screen);
}

static void start(twinbeam_st_t *st)
{
    int lines = st->level->rows * 16 + 2 * GUARD + 1;
    twinbeam_group_t *memory = (void *)(st->ram + st->ram_start);
    strips[0] = (strip_t){.cells = memory + BAR_CELLS + (GUARD + 1) * STRIDE};
    strips[1] = (strip_t){.cells = strips[0].cells + (int16_t)lines * STRIDE + st->level->columns};
}

static void run_frame(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    (st->machine == TWINBEAM_STE ? frame_ste : frame_stf)(st, frame);
}

const twinbeam_scroller_t twinbeam_scroller = {
    .version = TWINBEAM_SCROLLER_VERSION,
    .guard = GUARD,
    .settings = SETTINGS,
    .start = start,
    .frame = run_frame,
};
