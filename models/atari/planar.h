/* Arithmetic on 16 planar pixels at a time. */
#ifndef MODELS_ATARI_PLANAR_H
#define MODELS_ATARI_PLANAR_H

#include <endian.h>
#include <string.h>

#include "models/atari/shifter.h"
#include "models/common/renderer.h"
#include "models/common/util.h"

/* A group as one big-endian number: plane 0 is the top word, and a word's top bit is leftmost.
   A set of its pixels is a uint16_t, in the same order. */
typedef uint64_t planar_t;

enum { ALL_PIXELS = 0xFFFF };

static inline planar_t planar_load(const void *group)
{
    uint64_t bytes;
    memcpy(&bytes, group, sizeof bytes);
    return be64toh(bytes);
}

static inline void planar_store(void *group, planar_t pixels)
{
    uint64_t bytes = htobe64(pixels);
    memcpy(group, &bytes, sizeof bytes);
}

/* Pixels `from` to `to` - 1, or those of them that are in the group. */
static inline uint16_t pixel_span(int from, int to)
{
    return (uint16_t)(ALL_PIXELS >> CLAMP(from, 0, 16) & ~(ALL_PIXELS >> CLAMP(to, 0, 16)));
}

/* The given pixels, in every plane. */
static inline planar_t planar_spread(uint16_t pixels)
{
    return pixels * UINT64_C(0x0001000100010001);
}

static inline planar_t planar_flat(unsigned colour)
{
    planar_t pixels = 0;
    for (int plane = 0; plane < 4; plane++)
        pixels = pixels << 16 | (colour >> plane & 1 ? ALL_PIXELS : 0);
    return pixels;
}

/* The 16 pixels that start `shift`, 0 to 15, into the left one of two neighbours. */
static inline planar_t planar_join(planar_t left, planar_t right, int shift)
{
    planar_t from_left = planar_spread((uint16_t)(ALL_PIXELS << shift));
    return (left << shift & from_left) | (right >> (16 - shift) & ~from_left);
}

/* `under`, with the pixels in `mask` taken from `over`. */
static inline planar_t planar_cover(planar_t under, planar_t over, uint16_t mask)
{
    return under ^ ((under ^ over) & planar_spread(mask));
}

/* The pixels whose colour indices differ. */
static inline uint16_t planar_unlike(planar_t a, planar_t b)
{
    planar_t bits = a ^ b;
    return (uint16_t)(bits | bits >> 16 | bits >> 32 | bits >> 48);
}

/* The colour index of pixel `x`, 0 to 15. */
static inline uint8_t planar_pixel(planar_t pixels, int x)
{
    pixels >>= 15 - x;
    return (uint8_t)((pixels >> 48 & 1) | (pixels >> 31 & 2) | (pixels >> 14 & 4) |
                     (pixels << 3 & 8));
}

/* The group at any address, as the shifter would fetch it. */
planar_t planar_fetch(const uint8_t *ram, uint32_t address);

/* Compares the 320 pixels that start `a_shift` into `a` with those that start `b_shift` into `b`.
   Both have 21 groups. Bit i of the result is set if pixels 16i to 16i + 15 differ. */
uint32_t planar_compare_lines(const void *a, int a_shift, const void *b, int b_shift,
                              renderer_t renderer);

#endif
