/* A scroll case outside our models: as a program for an STe, and on Hatari. */
#ifndef HARNESS_ATARI_EXPORT_SCROLL_EXPORT_H
#define HARNESS_ATARI_EXPORT_SCROLL_EXPORT_H

#include "harness/core/target.h"

/* As in target_kind_t. */
bool scroll_export(target_t *target, const void *input, const verdict_t *verdict, const char *path,
                   problem_t *problem);
bool scroll_confirm(target_t *target, const void *input, const verdict_t *verdict, json_t *rows,
                    problem_t *problem);

#endif
