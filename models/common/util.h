/* Small macros that any file may want. */
#ifndef MODELS_COMMON_UTIL_H
#define MODELS_COMMON_UTIL_H

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
/* -1, 0 or 1, as a comparison function gives. */
#define ORDER_OF(a, b) (((a) > (b)) - ((a) < (b)))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)

#endif
