/* Why something failed, as one line that names the file, the cause and what to do. */
#ifndef HARNESS_BASE_PROBLEM_H
#define HARNESS_BASE_PROBLEM_H

#include <stdbool.h>

#include "harness/base/text.h"

/* Starts as {0}. */
typedef struct {
    char message[1024];
} problem_t;

/* Keeps the first problem, which is the cause of any later one. Always gives false. */
bool problem_set(problem_t *problem, const char *format, ...) PRINTF_LIKE(2);

static inline bool problem_is_set(const problem_t *problem)
{
    return problem->message[0] != '\0';
}

#endif
