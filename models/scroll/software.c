/* The STf's half of the built-in engine. It has no fine scroll, and its base moves in steps of 256
   bytes, so each frame it shifts every word of the scenery into a screen. */
#include "models/scroll/scroller.h"
#include "models/scroll/world.h"

typedef twinbeam_group_t screen_line_t[SCREEN_GROUPS];

enum { SCREEN_BYTES = TWINBEAM_HEIGHT * SCREEN_LINE_BYTES };
_Static_assert(SCREEN_BYTES % 256 == 0, "a second screen must be aligned too");

/* Two lines of a tile: the compiler gives them the host's 128-bit instructions. */
typedef uint16_t words_t __attribute__((vector_size(2 * GROUP_BYTES)));

static words_t swap_bytes(words_t words)
{
    return twinbeam_word(1) == 1 ? words : words << 8 | words >> 8;
}

static words_t load_lines(const twinbeam_tile_t *tile, int line)
{
    words_t words;
    memcpy(&words, &tile->line[line], sizeof words);
    return swap_bytes(words);
}

/* Two lines of a row of tiles; `upper` and `lower` are where they go. */
static void shift_lines(twinbeam_group_t *upper, twinbeam_group_t *lower,
                        const twinbeam_tile_t *const tiles[VISIBLE_COLUMNS], int line, int fine)
{
    words_t left = load_lines(tiles[0], line);
    for (int group = 0; group < SCREEN_GROUPS; group++) {
        words_t right = load_lines(tiles[group + 1], line);
        words_t shifted = swap_bytes(left << fine | right >> 1 >> (15 - fine));
        memcpy(&upper[group], &shifted, GROUP_BYTES);
        memcpy(&lower[group], (const uint8_t *)&shifted + GROUP_BYTES, GROUP_BYTES);
        left = right;
    }
}

static void draw_scenery(screen_line_t *screen, const twinbeam_level_t *level, point_t camera)
{
    const twinbeam_tile_t *tiles[VISIBLE_COLUMNS];
    screen_line_t off_screen;
    for (int top = -(camera.y & 1), y = top; y < TWINBEAM_HEIGHT; y += 2) {
        int line = (camera.y + y) & 15;
        if (y == top || line == 0)
            for (int i = 0; i < VISIBLE_COLUMNS; i++)
                tiles[i] = twinbeam_tile(level, (camera.x >> 4) + i, (camera.y + y) >> 4);
        shift_lines(y >= 0 ? screen[y] : off_screen,
                    y + 1 < TWINBEAM_HEIGHT ? screen[y + 1] : off_screen, tiles, line,
                    camera.x & 15);
    }
}

void software_frame(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    const scroller_t *scroller = st->state;
    uint32_t address = st->ram_start + frame->number % scroller->design.buffers * SCREEN_BYTES;
    screen_line_t *screen = (screen_line_t *)(st->ram + address);
    draw_scenery(screen, st->level, (point_t){frame->camera_x, frame->camera_y});
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        if (scroller_shows(st, frame, sprite))
            image_draw(screen, SCREEN_GROUPS, sprite->image, sprite->x - frame->camera_x,
                       sprite->y - frame->camera_y);
    }
    show_address(st, TWINBEAM_NOW, address);
}
