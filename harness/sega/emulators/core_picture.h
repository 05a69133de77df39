/* From a core's frames, whatever their pixel format, borders, scale and levels, to the VDP's. */
#ifndef HARNESS_SEGA_EMULATORS_CORE_PICTURE_H
#define HARNESS_SEGA_EMULATORS_CORE_PICTURE_H

#include "models/sega/vdp.h"

/* The test card is six bands of grey, from the top, on a black backdrop. */
enum { TEST_CARD_BANDS = 6 };
extern const uint8_t test_card_greys[TEST_CARD_BANDS];

/* As the core hands it over. */
typedef struct {
    const uint8_t *pixels;
    int width, height;
    size_t pitch;
    unsigned format; /* a retro_pixel_format */
} core_frame_t;

typedef struct {
    int width, height; /* of the frame that showed the test card */
    int left, top, scale_x, scale_y;
    unsigned format;
    bool crops_mask;        /* it leaves the masked column out of its frames */
    uint8_t levels[3][256]; /* the 2-bit value of each intensity of red, green and blue */
} core_geometry_t;

typedef struct {
    int height;
    bool cropped; /* the core left the masked column out, which is black here */
    uint8_t pixels[VDP_MAX_HEIGHT][VDP_WIDTH]; /* --BBGGRR */
} core_picture_t;

enum { SCREENSHOT_MAX_WIDTH = 384, SCREENSHOT_MAX_HEIGHT = 320 };

/* A frame with its borders and its own colour levels, but not its scale. */
typedef struct {
    int width, height;
    uint32_t pixels[SCREENSHOT_MAX_HEIGHT][SCREENSHOT_MAX_WIDTH]; /* 0xRRGGBB */
} core_screenshot_t;

/* False if the frame does not show the test card. */
bool core_geometry_measure(const core_frame_t *frame, core_geometry_t *geometry);
void core_picture_from_frame(const core_geometry_t *geometry, const core_frame_t *frame,
                             core_picture_t *picture);
/* A core that draws borders does not say how tall its picture is, so on both sides only the
   middle 192 lines count. */
void core_picture_from_vdp(const core_geometry_t *geometry, const vdp_frame_t *frame,
                           core_picture_t *picture);
/* Makes the eight pixels at the left of each line black. */
void core_picture_hide_left_column(core_picture_t *picture);
uint64_t core_picture_hash(const core_picture_t *picture);

size_t core_pixel_size(unsigned format);
/* Of its size and the colour of every pixel, and of no unused bit. */
uint64_t core_frame_hash(const core_frame_t *frame);
void core_screenshot_from_frame(const core_geometry_t *geometry, const core_frame_t *frame,
                                core_screenshot_t *screenshot);

#endif
