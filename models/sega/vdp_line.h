/* One scanline as the chip has decided it. Renderers turn this and VRAM into pixels, so they know
   nothing of registers or switches. */
#ifndef MODELS_SEGA_VDP_LINE_H
#define MODELS_SEGA_VDP_LINE_H

#include <stdint.h>

enum {
    VDP_WIDTH = 256,
    VDP_MAX_HEIGHT = 240,
    VDP_VRAM_SIZE = 0x4000,
    VDP_CRAM_SIZE = 32,
    VDP_SPRITES = 64,
    VDP_SPRITES_PER_LINE = 8,
    VDP_MASK_WIDTH = 8,
    VDP_COLUMNS = 32,
    VDP_FIRST_LOCKED_COLUMN = 24,
    VDP_TILES = 512,
    VDP_TILE_SIZE = 32,
    VDP_SPRITE_PALETTE = 16,
    NAME_ROW_SIZE = 2 * VDP_COLUMNS,
    TILE_ROW_SIZE = 4,
};

/* A name table entry. */
enum {
    NAME_TILE = 0x01FF,
    NAME_FLIP_X = 0x0200,
    NAME_FLIP_Y = 0x0400,
    NAME_PALETTE = 0x0800,
    NAME_PRIORITY = 0x1000,
};

/* One row of one sprite. */
typedef struct {
    uint8_t planes[4];
    int16_t x;      /* On the screen: -8 to 255. */
    uint16_t width; /* 8, or 16 when zoomed. */
} vdp_sprite_t;

/* It has no padding and its unused parts are zero, so two can be compared as bytes. */
typedef struct {
    uint8_t cram[VDP_CRAM_SIZE];
    uint16_t name_row[2];  /* Addresses for columns 0-23 and for 24-31, which can be locked. */
    uint16_t tile_mask[2]; /* For planes 0-1 and for planes 2-3. */
    uint8_t tile_row[2];   /* Goes with name_row. */
    uint16_t gap_entry;    /* Attributes of the pixels left of column 0, */
    uint8_t gap_planes[4]; /* and their pattern. */
    uint8_t scroll;
    uint8_t backdrop;    /* A CRAM index. */
    uint16_t mask_width; /* Pixels that show the backdrop: 0, 8 or all. */
    uint32_t sprite_count;
    vdp_sprite_t sprites[VDP_SPRITES_PER_LINE];
} vdp_line_t;

/* A bit for each x. */
typedef struct {
    uint64_t words[VDP_WIDTH / 64];
} vdp_pixel_set_t;

#endif
