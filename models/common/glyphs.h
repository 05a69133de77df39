/* The printable ASCII letters, in 5x8 pixels. */
#ifndef MODELS_COMMON_GLYPHS_H
#define MODELS_COMMON_GLYPHS_H

#include <stdint.h>

enum { GLYPH_WIDTH = 5, GLYPH_HEIGHT = 8 };

/* Its low five bits are the pixels. Any other letter or row is blank. */
uint8_t glyph_row(unsigned letter, unsigned row);

#endif
