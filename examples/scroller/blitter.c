/* An engine for the STe alone, which draws everything with the blitter. Each frame it copies the
   tiles to a screen with a border, so that no sprite needs clipping, and then shifts the sprites
   on to it. Try it with: twinbeam gate blitter.c, and again with -D FAULT. */
#include <string.h>
#include <twinbeam/scroller.h>

enum {
    SIZE = 32, /* of the largest sprite, and of the border */
    GROUP = sizeof(twinbeam_group_t),
    COLUMNS = 21,
    ROWS = 14,
    LINE = (COLUMNS + 2 * SIZE / 16) * GROUP,
    SCREEN = (ROWS * 16 + 2 * SIZE) * LINE,
    /* A sprite's line is four planes and the mask, each with a blank word for the shift. */
    PLANE = SIZE / 8 + 2,
    IMAGE_LINE = 5 * PLANE,
};
enum { COPY = 3, CLEAR_WHERE_SET = 4, SET_WHERE_SET = 7, FROM_SOURCE = 2, START = 0xC0 };

typedef struct {
    uint32_t address;
    int word_step, line_step; /* in bytes */
} place_t;

static uint32_t tiles, images; /* the blitter sees only ST RAM, so they are copied there */

static void point(twinbeam_st_t *st, uint32_t registers, place_t place, int words)
{
    st->write_word(st, registers, (uint16_t)place.word_step);
    st->write_word(st, registers + 2, (uint16_t)(place.line_step - (words - 1) * place.word_step));
    st->write_word(st, registers + 4, (uint16_t)(place.address >> 16));
    st->write_word(st, registers + 6, (uint16_t)place.address);
}

static void blit(twinbeam_st_t *st, place_t from, place_t to, int words, int lines, int operation,
                 int shift)
{
    point(st, TWINBEAM_BLIT_SOURCE_X_STEP, from, words);
    point(st, TWINBEAM_BLIT_DESTINATION_X_STEP, to, words);
    st->write_word(st, TWINBEAM_BLIT_FIRST_MASK, 0xFFFF >> shift);
    st->write_word(st, TWINBEAM_BLIT_MIDDLE_MASK, 0xFFFF);
    st->write_word(st, TWINBEAM_BLIT_LAST_MASK, 0xFFFF);
    st->write_word(st, TWINBEAM_BLIT_WORDS, (uint16_t)words);
    st->write_word(st, TWINBEAM_BLIT_LINES, (uint16_t)lines);
    st->write_word(st, TWINBEAM_BLIT_SELECT, (uint16_t)(FROM_SOURCE << 8 | operation));
    st->write_word(st, TWINBEAM_BLIT_CONTROL, (uint16_t)(START << 8 | shift));
}

static void draw_sprite(twinbeam_st_t *st, uint32_t corner, const twinbeam_image_t *image, int x,
                        int y)
{
    if (x <= -image->width || x >= COLUMNS * 16 || y <= -image->height || y >= ROWS * 16)
        return;
#ifdef FAULT /* forgets that a shifted sprite can cover one more word */
    int words = (image->width + 15) / 16;
#else
    int words = ((x & 15) + image->width + 15) / 16;
#endif
    uint32_t from = images + (uint32_t)(image - st->level->images) * SIZE * IMAGE_LINE;
    for (int p = 0; p < 4; p++) {
        place_t mask = {from + 4 * PLANE, 2, IMAGE_LINE}, plane = {from + p * PLANE, 2, IMAGE_LINE};
        place_t to = {corner + y * LINE + (x >> 4) * GROUP + 2 * p, GROUP, LINE};
        blit(st, mask, to, words, image->height, CLEAR_WHERE_SET, x & 15);
        blit(st, plane, to, words, image->height, SET_WHERE_SET, x & 15);
    }
}

static void run_frame(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
    uint32_t corner =
        st->ram_start + (frame->number & 1) * SCREEN + SIZE * LINE + SIZE / 16 * GROUP;
    int left = frame->camera_x >> 4, top = frame->camera_y >> 4, fine = frame->camera_x & 15;
    for (int row = 0; row < ROWS; row++)
        for (int column = 0; column < COLUMNS; column++) {
            long tile = twinbeam_tile(st->level, left + column, top + row) - st->level->tiles;
            blit(st, (place_t){tiles + (uint32_t)tile * 16 * GROUP, 2, GROUP},
                 (place_t){corner + row * 16 * LINE + column * GROUP, 2, LINE}, 4, 16, COPY, 0);
        }
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        draw_sprite(st, corner, sprite->image, sprite->x - 16 * left, sprite->y - 16 * top);
    }
    uint32_t base = corner + (frame->camera_y & 15) * LINE;
    st->write(st, TWINBEAM_NOW, TWINBEAM_BASE_HIGH, (uint8_t)(base >> 16));
    st->write(st, TWINBEAM_NOW, TWINBEAM_BASE_MID, (uint8_t)(base >> 8));
    st->write(st, TWINBEAM_NOW, TWINBEAM_BASE_LOW, (uint8_t)base);
    st->write(st, TWINBEAM_VBL, TWINBEAM_HSCROLL, (uint8_t)fine);
    st->write(st, TWINBEAM_VBL, TWINBEAM_LINEWIDTH, (LINE - (fine ? 21 : 20) * GROUP) / 2);
}

static void start(twinbeam_st_t *st)
{
    const twinbeam_level_t *level = st->level;
    tiles = st->ram_start + 2 * SCREEN;
    images = tiles + level->tile_count * 16 * GROUP;
    memcpy(st->ram + tiles, level->tiles, images - tiles);
    memset(st->ram + images, 0, (size_t)level->image_count * SIZE * IMAGE_LINE);
    for (int i = 0; i < level->image_count; i++) {
        const twinbeam_image_t *image = &level->images[i];
        int groups = (image->width + 15) / 16;
        for (int at = 0; at < groups * image->height; at++) {
            uint8_t *to =
                st->ram + images + (i * SIZE + at / groups) * IMAGE_LINE + at % groups * 2;
            for (int p = 0; p < 5; p++)
                memcpy(to + p * PLANE, p < 4 ? &image->pixels[at].plane[p] : &image->mask[at], 2);
        }
    }
}

const twinbeam_scroller_t twinbeam_scroller = {
    .version = TWINBEAM_SCROLLER_VERSION,
    .guard = TWINBEAM_NO_GUARD,
    .settings = "machines=ste blitter=ste",
    .start = start,
    .frame = run_frame,
};
