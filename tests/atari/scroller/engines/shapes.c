/* The example's software scroller on both machines, in the shapes that an engine can declare.
   The play area is COLUMNS groups by LINES, at group LEFT of line TOP. */
#include <string.h>

#define GUARD 64 /* hides nothing */
#define twinbeam_scroller example
#include "../../../../examples/scroller/engine.c"
#undef twinbeam_scroller

#ifndef COLUMNS
#define COLUMNS 20
#define LINES 200
#define LEFT 0
#define TOP 0
#endif
#ifndef LAG
#define LAG 0
#endif
#ifndef DECLARED
#define DECLARED ""
#endif

enum {
    SCREEN_CELLS = SCREEN_COLUMNS * TWINBEAM_HEIGHT,
    OWN_COLUMNS = 40,
    OWN_ROWS = 20,
    OWN_TILES = 9
};

static twinbeam_tile_t own_tiles[OWN_TILES];
static uint8_t own_map[OWN_COLUMNS * OWN_ROWS];
static twinbeam_group_t own_pixels[16];
static uint16_t own_mask[16];
static const twinbeam_image_t own_images[] = {{16, 16, own_pixels, own_mask},
                                              {16, 8, own_pixels, own_mask}};
static const twinbeam_level_t own = {.columns = OWN_COLUMNS,
                                     .rows = OWN_ROWS,
                                     .map = own_map,
                                     .tiles = own_tiles,
                                     .tile_count = OWN_TILES,
                                     .images = own_images,
                                     .image_count = 2};

const twinbeam_level_t *make_own_level(void)
{
    for (int i = 0; i < OWN_TILES * 16 * 4; i++)
        own_tiles[i / 64].line[i / 4 % 16].plane[i % 4] = (uint16_t)((unsigned)i * i * 40503 >> 3);
    for (int i = 0; i < OWN_COLUMNS * OWN_ROWS; i++)
        own_map[i] = (uint8_t)(i * i / 7 % OWN_TILES);
    for (int y = 0; y < 16; y++) {
        own_mask[y] = 0xFFFF;
        own_pixels[y] = (twinbeam_group_t){{0xFFFF, (uint16_t)(y * 4097), 0, 0xF00F}};
    }
#ifdef SPOIL
    SPOIL;
#endif
    return &own;
}

static void shaped_frame(twinbeam_st_t *st, const twinbeam_frame_t *frame)
{
#ifdef ONLY
    if (st->machine != ONLY)
        return;
#endif
#ifdef OWN_SCENERY
    st->level = make_own_level();
#endif
    frame_stf(st, frame);
    twinbeam_group_t *memory = (void *)(st->ram + st->ram_start);
    const twinbeam_group_t *drawn = memory + (frame->number & 1) * SCREEN_CELLS;
    twinbeam_group_t *screens = memory + 2 * SCREEN_CELLS;
    twinbeam_group_t *screen = screens + frame->number % (LAG + 1) * SCREEN_CELLS;
    memset(screen, 0x3C, SCREEN_CELLS * sizeof *screen);
    for (int y = 0; y < LINES; y++)
        memcpy(screen + (TOP + y) * SCREEN_COLUMNS + LEFT, drawn + y * SCREEN_COLUMNS,
               COLUMNS * sizeof *screen);
    show(st, screens + (frame->number + 1) % (LAG + 1) * SCREEN_CELLS);
}

const twinbeam_scroller_t twinbeam_scroller = {
    .version = TWINBEAM_SCROLLER_VERSION,
    .guard = TWINBEAM_NO_GUARD,
    .settings = DECLARED,
    .frame = shaped_frame,
#ifdef GIVES_LEVEL
    .own_level = make_own_level,
#endif
};
