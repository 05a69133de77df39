#include "harness/base/picture.h"

#include <png.h>
#include <string.h>
#include <zlib.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/palette.h"
#include "models/common/util.h"

static size_t pixel_count(const picture_t *picture)
{
    return (size_t)picture->width * (size_t)picture->height;
}

picture_t picture_new(int width, int height)
{
    picture_t picture = {.width = width, .height = height};
    picture.pixels = allocate(pixel_count(&picture), sizeof *picture.pixels);
    return picture;
}

picture_t picture_clone(const picture_t *picture)
{
    picture_t clone = picture_new(picture->width, picture->height);
    picture_paste(&clone, 0, 0, picture);
    return clone;
}

void picture_free(picture_t *picture)
{
    free(picture->pixels);
    *picture = (picture_t){0};
}

uint64_t hash_picture(const picture_t *picture)
{
    return hash_bytes(picture->pixels, pixel_count(picture) * sizeof *picture->pixels);
}

void picture_fill(picture_t *picture, rect_t area, uint32_t colour)
{
    for (int y = MAX(area.y, 0); y < MIN(area.y + area.height, picture->height); y++)
        for (int x = MAX(area.x, 0); x < MIN(area.x + area.width, picture->width); x++)
            picture->pixels[y * picture->width + x] = colour;
}

void picture_outline(picture_t *picture, rect_t area, uint32_t colour)
{
    picture_fill(picture, (rect_t){area.x, area.y, area.width, 1}, colour);
    picture_fill(picture, (rect_t){area.x, area.y + area.height - 1, area.width, 1}, colour);
    picture_fill(picture, (rect_t){area.x, area.y, 1, area.height}, colour);
    picture_fill(picture, (rect_t){area.x + area.width - 1, area.y, 1, area.height}, colour);
}

void picture_paste(picture_t *picture, int x, int y, const picture_t *source)
{
    const int first = MAX(-x, 0), count = MIN(source->width, picture->width - x) - first;
    for (int row = MAX(-y, 0); count > 0 && row < MIN(source->height, picture->height - y); row++)
        memcpy(&picture->pixels[(y + row) * picture->width + x + first],
               &source->pixels[row * source->width + first], count * sizeof *source->pixels);
}

static uint8_t *rgb_bytes(const picture_t *picture)
{
    uint8_t *rgb = allocate(pixel_count(picture), 3);
    for (size_t i = 0; i < 3 * pixel_count(picture); i++)
        rgb[i] = (uint8_t)(picture->pixels[i / 3] >> (16 - 8 * (i % 3)));
    return rgb;
}

/* The caller frees the bytes. */
static uint8_t *picture_to_png(const picture_t *picture, size_t *size)
{
    palette_t palette = {0};
    uint8_t *samples = palette_index(&palette, picture);
    if (palette.overflowed) {
        free(samples);
        samples = rgb_bytes(picture);
    }
    png_image image = {.version = PNG_IMAGE_VERSION,
                       .width = (png_uint_32)picture->width,
                       .height = (png_uint_32)picture->height,
                       .format = palette.overflowed ? PNG_FORMAT_RGB : PNG_FORMAT_RGB_COLORMAP,
                       .colormap_entries = (png_uint_32)palette.count};
    *size = PNG_IMAGE_PNG_SIZE_MAX(image);
    uint8_t *png = allocate(*size, 1);
    bool encoded = png_image_write_to_memory(&image, png, size, 0, samples, 0, palette.rgb);
    free(samples);
    return encoded ? png : allocated(NULL);
}

bool picture_save(const char *path, const picture_t *picture, problem_t *problem)
{
    size_t size;
    uint8_t *png = picture_to_png(picture, &size);
    bool saved = file_write(path, png, size, problem);
    free(png);
    return saved;
}

static uint32_t big_endian(const uint8_t *bytes)
{
    return (uint32_t)bytes[0] << 24 | bytes[1] << 16 | bytes[2] << 8 | bytes[3];
}

bool picture_file_is_whole(const char *path, problem_t *problem)
{
    enum { MAX_SIZE = 8 << 20, SIGNATURE = 8, FRAMING = 12 }; /* a length, a name and a checksum */
    size_t size, at = SIGNATURE;
    uint8_t *bytes = file_read(path, MAX_SIZE, &size, problem);
    bool sound = bytes && size >= SIGNATURE && png_sig_cmp(bytes, 0, SIGNATURE) == 0, ended = false;
    while (sound && !ended && size - at >= FRAMING) {
        const uint8_t *name = bytes + at + 4;
        const uint32_t length = big_endian(bytes + at);
        sound = length <= size - at - FRAMING &&
                crc32(0, name, 4 + length) == big_endian(name + 4 + length);
        ended = memcmp(name, "IEND", 4) == 0;
        at += FRAMING + length;
    }
    free(bytes);
    return (sound && ended) || problem_set(problem, "%s: is cut short or damaged", path);
}
