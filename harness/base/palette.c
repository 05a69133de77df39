#include "harness/base/palette.h"

#include <limits.h>
#include <string.h>

#include "harness/base/memory.h"

enum { CACHE_SIZE = 4093 }; /* a prime, so that all three channels spread the colours */

static uint8_t index_of(palette_t *palette, uint32_t colour)
{
    const uint8_t rgb[3] = {(uint8_t)(colour >> 16), (uint8_t)(colour >> 8), (uint8_t)colour};
    size_t nearest = 0;
    int least = INT_MAX;
    for (size_t i = 0; i < palette->count && least > 0; i++) {
        int distance = 0;
        for (int channel = 0; channel < 3; channel++)
            distance += abs(palette->rgb[i][channel] - rgb[channel]);
        if (distance < least) {
            least = distance;
            nearest = i;
        }
    }
    if (least > 0 && palette->count < PALETTE_SIZE) {
        memcpy(palette->rgb[palette->count], rgb, sizeof rgb);
        return (uint8_t)palette->count++;
    }
    palette->overflowed |= least > 0;
    return (uint8_t)nearest;
}

uint8_t *palette_index(palette_t *palette, const picture_t *picture)
{
    struct {
        uint32_t colour;
        uint8_t index;
        bool known;
    } cache[CACHE_SIZE] = {0};
    size_t count = (size_t)picture->width * (size_t)picture->height;
    uint8_t *indices = allocate(count, 1);
    for (size_t i = 0; i < count; i++) {
        uint32_t colour = picture->pixels[i], slot = colour % CACHE_SIZE;
        if (!cache[slot].known || cache[slot].colour != colour) {
            cache[slot].colour = colour;
            cache[slot].index = index_of(palette, colour);
            cache[slot].known = true;
        }
        indices[i] = cache[slot].index;
    }
    return indices;
}
