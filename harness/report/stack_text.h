/* A story's call stacks and traces, for a terminal. */
#ifndef HARNESS_REPORT_STACK_TEXT_H
#define HARNESS_REPORT_STACK_TEXT_H

#include "harness/core/story.h"

void stacks_print(FILE *stream, const story_t *story);
/* `sides` are the machines' names. Gives whether there was any. */
bool traces_print(FILE *stream, const story_t *story, const char *const sides[2]);

#endif
