#include "harness/atari/emulators/screenshot.h"

#include "harness/base/bytes.h"
#include "models/common/util.h"

enum { BITMAP_PIXELS_AT = 10 };

/* SDL writes 24 bits a pixel, bottom line first. */
bool screenshot_decode(const uint8_t *bytes, size_t size, picture_t *picture)
{
    reader_t header = {bytes, size, MIN(size, BITMAP_PIXELS_AT)};
    size_t start = read_u32(&header);
    read_u32(&header);
    size_t width = read_u32(&header) & 0xFFFF;
    size_t height = read_u32(&header) & 0xFFFF;
    size_t depth = read_u32(&header) >> 16;
    size_t pitch = (width * 3 + 3) / 4 * 4;
    if (depth != 24 || pitch * height == 0 || start + pitch * height > size)
        return false;
    for (size_t y = 0; y < ATARI_HEIGHT; y++) {
        const uint8_t *line = bytes + start + (height - 1 - y * height / ATARI_HEIGHT) * pitch;
        for (size_t x = 0; x < ATARI_WIDTH; x++) {
            const uint8_t *at = line + x * width / ATARI_WIDTH * 3;
            picture->pixels[y * ATARI_WIDTH + x] = (uint32_t)(at[2] << 16 | at[1] << 8 | at[0]);
        }
    }
    return true;
}
