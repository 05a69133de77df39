/* A film as an animated GIF. */
#ifndef HARNESS_REPORT_ANIMATION_H
#define HARNESS_REPORT_ANIMATION_H

#include "harness/report/poster.h"

bool animation_save(const char *path, const poster_t *poster, problem_t *problem);

#endif
