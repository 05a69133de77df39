/* Hatari's screenshots. They are bitmaps, because compressing a PNG would halve our speed. */
#ifndef HARNESS_ATARI_EMULATORS_SCREENSHOT_H
#define HARNESS_ATARI_EMULATORS_SCREENSHOT_H

#include "harness/base/picture.h"

enum { ATARI_WIDTH = 320, ATARI_HEIGHT = 200, SCREENSHOT_MAX_SIZE = 8 << 20 };

/* Fills in a picture of ATARI_WIDTH by ATARI_HEIGHT, to which any other size is scaled. */
bool screenshot_decode(const uint8_t *bytes, size_t size, picture_t *picture);

#endif
