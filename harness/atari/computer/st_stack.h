/* A moment's call stack and trace, as a story has them. */
#ifndef HARNESS_ATARI_COMPUTER_ST_STACK_H
#define HARNESS_ATARI_COMPUTER_ST_STACK_H

#include "harness/atari/computer/moment.h"

/* The machine is still running the program that the moment is of. A trace also shows the values of
   `twin`, which is the same moment on the other side, or this one again. */
void st_tell_moment(const computer_machine_t *machine, story_role_t role, const st_moment_t *moment,
                    const st_moment_t *twin, story_t *story);

#endif
