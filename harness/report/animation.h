/* A frame set as an animated GIF. */
#ifndef HARNESS_REPORT_ANIMATION_H
#define HARNESS_REPORT_ANIMATION_H

#include "harness/report/side_by_side.h"

bool animation_save(const char *path, const side_by_side_t *composed, problem_t *problem);

#endif
