/* The user's choice of renderer, for any target that has a fast one. */
#ifndef HARNESS_CORE_RENDERERS_H
#define HARNESS_CORE_RENDERERS_H

#include "harness/base/fields.h"
#include "models/common/renderer.h"

/* One that this processor runs, by name. */
renderer_t field_renderer(fields_t *fields, const char *key, renderer_t absent);
/* The one that $TWINBEAM_RENDERER names, or else the best. */
renderer_t chosen_renderer(problem_t *problem);

#endif
