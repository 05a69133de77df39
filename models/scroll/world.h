/* Acts out a play, frame by frame, as the level and the sprites that an engine is handed. */
#ifndef MODELS_SCROLL_WORLD_H
#define MODELS_SCROLL_WORLD_H

#include "models/atari/planar.h"
#include "models/scroll/play.h"

enum {
    COLUMN_COLOURS = 13, /* no stride near 21 is a multiple, so a fold changes the colour */
    EVERY_ACTOR = (1 << TWINBEAM_MAX_SPRITES) - 1,
};

/* `level` and `frame` point into the rest, so a copy needs world_start() before use. */
typedef struct {
    twinbeam_level_t level;
    twinbeam_frame_t frame;

    twinbeam_sprite_t sprites[TWINBEAM_MAX_SPRITES];
    twinbeam_edit_t edits[TWINBEAM_MAX_EDITS];
    int edits_made;
    uint8_t replaced[PLAY_MAX_EDITS]; /* the tile that each edit made so far took away */
    twinbeam_image_t images[TWINBEAM_MAX_SPRITES]; /* of each actor */
    twinbeam_group_t image_pixels[TWINBEAM_MAX_SPRITES][SPRITE_MAX_GROUPS];
    uint16_t image_masks[TWINBEAM_MAX_SPRITES][SPRITE_MAX_GROUPS];
    /* There is one for every byte, so that an engine may read a little outside the map. */
    twinbeam_tile_t tiles[UINT8_MAX + 1];
    uint8_t map[LEVEL_MAX_COLUMNS * LEVEL_MAX_ROWS];
} world_t;

/* Paints the tiles, which all plays share. The world must be all zero. */
void world_init(world_t *world, const art_t *art);
void world_start(world_t *world, const scroll_play_t *play, const rules_t *rules);
/* Moves on to the next frame, with the actors whose bits are set in `cast`. */
void world_step(world_t *world, const scroll_play_t *play, const rules_t *rules, uint32_t cast);

/* The 16 pixels of scenery that start at any position. */
planar_t level_pixels(const twinbeam_level_t *level, point_t at);

static inline planar_t image_group(const twinbeam_image_t *image, int group, int line,
                                   uint16_t *mask)
{
    int groups = (image->width + 15) / 16;
    bool inside = group >= 0 && group < groups && line >= 0 && line < image->height;
    *mask = inside ? twinbeam_word(image->mask[line * groups + group]) : 0;
    return inside ? planar_load(&image->pixels[line * groups + group]) : 0;
}

/* The 16 pixels that start at any offset from an image's corner, and which of them are opaque. */
static inline planar_t image_pixels(const twinbeam_image_t *image, int x, int y, uint16_t *mask)
{
    uint16_t left_mask, right_mask;
    planar_t left = image_group(image, x >> 4, y, &left_mask);
    planar_t right = image_group(image, (x >> 4) + 1, y, &right_mask);
    *mask = (uint16_t)(((uint32_t)left_mask << 16 | right_mask) >> (16 - (x & 15)));
    return planar_join(left, right, x & 15);
}

/* Draws over one group the pixels of an image that start at an offset from its corner. */
static inline void image_draw_group(void *group, const twinbeam_image_t *image, int x, int y)
{
    uint16_t mask;
    planar_t pixels = image_pixels(image, x, y, &mask);
    planar_store(group, planar_cover(planar_load(group), pixels, mask));
}

/* Draws an image, clipped, on 200 lines of `width` groups. */
void image_draw(void *groups, int width, const twinbeam_image_t *image, int left, int top);

#endif
