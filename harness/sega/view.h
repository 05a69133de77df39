/* What the video chip shows, for people: pictures, and outlines to draw over them. */
#ifndef HARNESS_SEGA_VIEW_H
#define HARNESS_SEGA_VIEW_H

#include "harness/core/story.h"
#include "models/sega/vdp.h"

/* From rows of 256 6-bit colours. The caller frees it. */
picture_t sega_picture(const uint8_t *pixels, int height);

/* Where a sprite is, as if the chip obeyed the zoom bit or not. Above the picture y is negative. */
rect_t sega_sprite_area(const vdp_t *vdp, int number, bool zooms);
/* Outlines the masked column and the sprites on the chip's current line. Gives those sprites, bit n
   for sprite n. */
uint64_t sega_mark_sprites(story_t *story, const vdp_t *vdp, int frame);

#endif
