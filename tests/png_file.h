/* Reads a picture back, to compare it with what was drawn. */
#ifndef TESTS_PNG_FILE_H
#define TESTS_PNG_FILE_H

#include <png.h>

#include "harness/base/memory.h"
#include "harness/base/picture.h"
#include "tests/unit.h"

static inline picture_t load_png(const char *path)
{
    png_image image = {.version = PNG_IMAGE_VERSION};
    assert_true(png_image_begin_read_from_file(&image, path));
    image.format = PNG_FORMAT_RGB;
    uint8_t *rgb = allocate(PNG_IMAGE_SIZE(image), 1);
    assert_true(png_image_finish_read(&image, NULL, rgb, 0, NULL));
    picture_t picture = picture_new((int)image.width, (int)image.height);
    for (size_t i = 0; i < (size_t)image.width * image.height; i++)
        picture.pixels[i] = (uint32_t)(rgb[3 * i] << 16 | rgb[3 * i + 1] << 8 | rgb[3 * i + 2]);
    free(rgb);
    return picture;
}

#endif
