#include "harness/base/problem.h"

#include <stdarg.h>
#include <stdio.h>

bool problem_set(problem_t *problem, const char *format, ...)
{
    if (problem_is_set(problem))
        return false;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(problem->message, sizeof problem->message, format, arguments);
    va_end(arguments);
    text_make_safe(problem->message);
    return false;
}
