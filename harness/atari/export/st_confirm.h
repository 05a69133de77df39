/* Whether a finding of our own ST shows on Hatari too. */
#ifndef HARNESS_ATARI_EXPORT_ST_CONFIRM_H
#define HARNESS_ATARI_EXPORT_ST_CONFIRM_H

#include "harness/core/exporter.h"

/* As in exporter_t. */
bool st_confirm(target_t *target, const void *input, const verdict_t *verdict, json_t *rows,
                problem_t *problem);

#endif
