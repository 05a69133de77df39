/* Pictures for people, in 0xRRGGBB. */
#ifndef HARNESS_BASE_PICTURE_H
#define HARNESS_BASE_PICTURE_H

#include <stdint.h>

#include "harness/base/problem.h"

typedef struct {
    int x, y, width, height;
} rect_t;

/* All zero is the empty picture. */
typedef struct {
    int width, height;
    uint32_t *pixels;
} picture_t;

picture_t picture_new(int width, int height);
picture_t picture_clone(const picture_t *picture);
void picture_free(picture_t *picture);
uint64_t hash_picture(const picture_t *picture);

/* Drawing is clipped to the picture. */
void picture_fill(picture_t *picture, rect_t area, uint32_t colour);
void picture_outline(picture_t *picture, rect_t area, uint32_t colour);
void picture_paste(picture_t *picture, int x, int y, const picture_t *source);

bool picture_save(const char *path, const picture_t *picture, problem_t *problem);
/* Whether a PNG file has all its chunks, each with its checksum. It decodes nothing. */
bool picture_file_is_whole(const char *path, problem_t *problem);

#endif
