#include "harness/sega/emulators/core_picture.h"

#include <libretro-common/libretro.h>
#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "models/common/util.h"

enum { CHANNELS = 3, LEVELS = 4, BRIGHT = 128, BAND_HEIGHT = VDP_HEIGHT / TEST_CARD_BANDS };

/* White at both ends marks the picture's corners. */
const uint8_t test_card_greys[TEST_CARD_BANDS] = {3, 2, 1, 0, 3, 3};

typedef struct {
    uint8_t channels[CHANNELS]; /* red, green, blue */
} colour_t;

static colour_t colour_of(unsigned red, unsigned green, unsigned blue)
{
    return (colour_t){{(uint8_t)red, (uint8_t)green, (uint8_t)blue}};
}

static inline colour_t colour_at(const core_frame_t *frame, int x, int y)
{
    if (x < 0 || y < 0 || x >= frame->width || y >= frame->height)
        return colour_of(0, 0, 0);
    const uint8_t *row = frame->pixels + y * frame->pitch;
    if (frame->format == RETRO_PIXEL_FORMAT_XRGB8888) {
        uint32_t pixel;
        memcpy(&pixel, row + x * sizeof pixel, sizeof pixel);
        return colour_of(pixel >> 16, pixel >> 8, pixel);
    }
    uint16_t pixel;
    memcpy(&pixel, row + x * sizeof pixel, sizeof pixel);
    if (frame->format == RETRO_PIXEL_FORMAT_RGB565)
        return colour_of(pixel >> 11 << 3, pixel >> 5 << 2, pixel << 3);
    return colour_of(pixel >> 10 << 3, pixel >> 5 << 3, pixel << 3);
}

static bool find_picture(const core_frame_t *frame, core_geometry_t *geometry)
{
    int left = frame->width, top = frame->height, right = 0, bottom = 0;
    for (int y = 0; y < frame->height; y++)
        for (int x = 0; x < frame->width; x++)
            if (colour_at(frame, x, y).channels[1] >= BRIGHT) {
                left = MIN(left, x);
                top = MIN(top, y);
                right = MAX(right, x + 1);
                bottom = MAX(bottom, y + 1);
            }
    *geometry = (core_geometry_t){.width = frame->width,
                                  .height = frame->height,
                                  .format = frame->format,
                                  .left = left,
                                  .top = top,
                                  .scale_x = (right - left) / VDP_WIDTH,
                                  .scale_y = (bottom - top) / VDP_HEIGHT};
    return right > left && (right - left) % VDP_WIDTH == 0 && (bottom - top) % VDP_HEIGHT == 0;
}

static bool learn_levels(const colour_t greys[LEVELS], int channel, uint8_t *levels)
{
    for (int level = 1; level < LEVELS; level++) {
        int below = greys[level - 1].channels[channel], above = greys[level].channels[channel];
        if (above <= below)
            return false;
        int threshold = (below + above + 1) / 2;
        memset(levels + threshold, level, UINT8_MAX + 1 - threshold);
    }
    return true;
}

bool core_geometry_measure(const core_frame_t *frame, core_geometry_t *geometry)
{
    if (!find_picture(frame, geometry))
        return false;
    colour_t greys[LEVELS] = {0};
    for (int band = 0; band < TEST_CARD_BANDS; band++)
        greys[test_card_greys[band]] =
            colour_at(frame, geometry->left + VDP_WIDTH / 2 * geometry->scale_x,
                      geometry->top + (band * BAND_HEIGHT + BAND_HEIGHT / 2) * geometry->scale_y);
    for (int channel = 0; channel < CHANNELS; channel++)
        if (!learn_levels(greys, channel, geometry->levels[channel]))
            return false;
    return true;
}

static bool has_borders(const core_geometry_t *geometry)
{
    return geometry->height > VDP_HEIGHT * geometry->scale_y;
}

/* With its own copy of the frame, which no write of a pixel can change, this compiles to a tight
   loop. */
static void read_line(const core_geometry_t *geometry, core_frame_t frame, int left, int y,
                      uint8_t *restrict pixels)
{
    for (int x = 0; x < VDP_WIDTH; x++) {
        const colour_t colour = colour_at(&frame, left + x * geometry->scale_x, y);
        pixels[x] = (uint8_t)(geometry->levels[0][colour.channels[0]] |
                              geometry->levels[1][colour.channels[1]] << 2 |
                              geometry->levels[2][colour.channels[2]] << 4);
    }
}

void core_picture_from_frame(const core_geometry_t *geometry, const core_frame_t *frame,
                             core_picture_t *picture)
{
    bool borders = has_borders(geometry);
    int extra_width = frame->width - geometry->width;
    picture->cropped = geometry->crops_mask && extra_width == -VDP_MASK_WIDTH * geometry->scale_x;
    int left = geometry->left + (picture->cropped ? extra_width : extra_width / 2);
    int top = borders ? geometry->top + (frame->height - geometry->height) / 2 : 0;
    picture->height = borders ? VDP_HEIGHT : MIN(frame->height / geometry->scale_y, VDP_MAX_HEIGHT);
    for (int y = 0; y < picture->height; y++)
        read_line(geometry, *frame, left, top + y * geometry->scale_y, picture->pixels[y]);
    if (picture->cropped)
        core_picture_hide_left_column(picture);
}

void core_picture_from_vdp(const core_geometry_t *geometry, const vdp_frame_t *frame,
                           core_picture_t *picture)
{
    picture->height = has_borders(geometry) ? VDP_HEIGHT : frame->height;
    memcpy(picture->pixels, frame->pixels[(frame->height - picture->height) / 2],
           (size_t)picture->height * VDP_WIDTH);
}

void core_picture_hide_left_column(core_picture_t *picture)
{
    for (int y = 0; y < picture->height; y++)
        memset(picture->pixels[y], 0, VDP_MASK_WIDTH);
}

uint64_t core_picture_hash(const core_picture_t *picture)
{
    return hash_bytes(picture->pixels, (size_t)picture->height * VDP_WIDTH);
}

size_t core_pixel_size(unsigned format)
{
    return format == RETRO_PIXEL_FORMAT_XRGB8888 ? sizeof(uint32_t) : sizeof(uint16_t);
}

static inline uint32_t rgb_at(const core_frame_t *frame, int x, int y)
{
    const colour_t colour = colour_at(frame, x, y);
    return (uint32_t)(colour.channels[0] << 16 | colour.channels[1] << 8 | colour.channels[2]);
}

static void read_rgb_line(core_frame_t frame, int y, uint32_t *restrict row)
{
    for (int x = 0; x < frame.width; x++)
        row[x] = rgb_at(&frame, x, y);
}

uint64_t core_frame_hash(const core_frame_t *frame)
{
    uint32_t *row = allocate((size_t)frame->width + 1, sizeof *row);
    uint64_t hash = 0;
    for (int y = 0; y < frame->height; y++) {
        read_rgb_line(*frame, y, row);
        hash = hash_more(hash, row, frame->width * sizeof *row);
    }
    free(row);
    return hash;
}

void core_screenshot_from_frame(const core_geometry_t *geometry, const core_frame_t *frame,
                                core_screenshot_t *screenshot)
{
    screenshot->width = MIN(frame->width / geometry->scale_x, SCREENSHOT_MAX_WIDTH);
    screenshot->height = MIN(frame->height / geometry->scale_y, SCREENSHOT_MAX_HEIGHT);
    for (int y = 0; y < screenshot->height; y++)
        for (int x = 0; x < screenshot->width; x++)
            screenshot->pixels[y][x] = rgb_at(frame, x * geometry->scale_x, y * geometry->scale_y);
}
