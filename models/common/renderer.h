/* The ways in which a model can draw. They give the same results, and differ in speed. */
#ifndef MODELS_COMMON_RENDERER_H
#define MODELS_COMMON_RENDERER_H

#include <stdbool.h>

typedef enum {
    RENDERER_PLAIN, /* the readable reference */
    RENDERER_PORTABLE,
    RENDERER_AVX2,
    RENDERER_COUNT
} renderer_t;

/* Ends with null. */
extern const char *const renderer_names[RENDERER_COUNT + 1];

/* Whether this processor runs it. */
bool renderer_available(renderer_t renderer);
renderer_t renderer_best(void);

#endif
