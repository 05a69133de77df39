/* IPS patches. */
#ifndef HARNESS_SEGA_FORMATS_IPS_H
#define HARNESS_SEGA_FORMATS_IPS_H

#include "harness/base/problem.h"

typedef struct {
    const uint8_t *bytes;
    size_t size;
} ips_image_t;

/* `after` is no shorter than `before`, and differs from it only in its first 4 MiB. The patch is
   for a file in which the image comes after `header` bytes. */
bool ips_save(const char *path, ips_image_t before, ips_image_t after, size_t header,
              problem_t *problem);

#endif
