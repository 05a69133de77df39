/* Frozen, with the header beside it: an engine for version 1 that must always keep working. It
   draws the same screen on both machines, and checks or uses every field that version 1 hands it.
 */
#include <assert.h>

#include "scroller.h"

typedef struct {
    int32_t frames;
} state_t;

static void start(twinbeam_st_t *st)
{
    assert(st->ram_end - st->ram_start >= 32000);
    assert((st->read(st, TWINBEAM_LINEWIDTH) == 0xFF) == (st->machine == TWINBEAM_STF));
    assert(st->read(st, TWINBEAM_PALETTE + 1) == (st->level->palette[0] & 0xFF));
}

static void plot(twinbeam_group_t *screen, int x, int y, const twinbeam_group_t *from, int from_x)
{
    uint16_t bit = twinbeam_word(0x8000 >> x % 16), from_bit = twinbeam_word(0x8000 >> from_x % 16);
    for (int p = 0; p < 4; p++) {
        uint16_t *word = &screen[y * 20 + x / 16].plane[p];
        *word = from->plane[p] & from_bit ? *word | bit : *word & ~bit;
    }
}

static void draw(twinbeam_group_t *screen, const twinbeam_image_t *image, int left, int top)
{
    assert(image->width == 16);
    for (int y = 0; y < image->height; y++)
        for (int x = 0; x < 16; x++)
            if (twinbeam_word(image->mask[y]) << x & 0x8000 && left + x >= 0 && top + y >= 0 &&
                left + x < TWINBEAM_WIDTH && top + y < TWINBEAM_HEIGHT)
                plot(screen, left + x, top + y, &image->pixels[y], x);
}

static void run_frame(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    const twinbeam_level_t *level = st->level;
    twinbeam_group_t *screen = (twinbeam_group_t *)(st->ram + st->ram_start);
    assert(++((state_t *)st->state)->frames == frame->number);
    for (const twinbeam_edit_t *edit = frame->edits; edit < frame->edits + frame->edit_count;
         edit++)
        assert(edit->column < level->columns && edit->row < level->rows &&
               edit->tile < level->tile_count);
    for (int i = 0, fine = frame->camera_x % 16; i < 20 * TWINBEAM_HEIGHT; i++) {
        int column = frame->camera_x / 16 + i % 20, y = frame->camera_y + i / 20;
        const uint16_t *left = twinbeam_tile(level, column, y / 16)->line[y % 16].plane;
        const uint16_t *right = twinbeam_tile(level, column + 1, y / 16)->line[y % 16].plane;
        for (int p = 0; p < 4; p++)
            screen[i].plane[p] = twinbeam_word(twinbeam_word(left[p]) << fine |
                                               twinbeam_word(right[p]) >> (16 - fine));
    }
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        assert(sprite->id < TWINBEAM_MAX_SPRITES && sprite->image >= level->images &&
               sprite->image < level->images + level->image_count);
        draw(screen, sprite->image, sprite->x - frame->camera_x, sprite->y - frame->camera_y);
    }
    st->write(st, TWINBEAM_NOW, TWINBEAM_BASE_HIGH, st->ram_start >> 16);
    st->write(st, TWINBEAM_NOW, TWINBEAM_BASE_MID, st->ram_start >> 8);
}

const twinbeam_scroller_t twinbeam_scroller = {
    1, TWINBEAM_NO_GUARD, "sprite-size=16x16 play-frames=12", sizeof(state_t), start, run_frame,
};
