/* Pictures as indices into at most 256 colours, which is how PNG and GIF store them best. */
#ifndef HARNESS_BASE_PALETTE_H
#define HARNESS_BASE_PALETTE_H

#include "harness/base/picture.h"

enum { PALETTE_SIZE = 256 };

/* Starts as {0}. */
typedef struct {
    uint8_t rgb[PALETTE_SIZE][3];
    size_t count;
    bool overflowed; /* some colour did not fit, and got the nearest that did */
} palette_t;

/* One index a pixel, for the caller to free. Adds the colours that the palette lacks. */
uint8_t *palette_index(palette_t *palette, const picture_t *picture);

#endif
