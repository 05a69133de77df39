/* Keeps a command from writing over a file that it needs. The command declares its outputs before
   it reads anything, and from then on reading one of them fails. Files are told apart by device
   and inode, so links and other spellings make no difference. */
#ifndef HARNESS_BASE_OUTPUTS_H
#define HARNESS_BASE_OUTPUTS_H

#include "harness/base/problem.h"

void outputs_declare(const char *path);
/* Lets this one input be replaced after all. */
void outputs_allow(const char *path);
/* Fails if the file is an output. file_read() calls this; call it for an input that is only named,
   or that another program reads. */
bool outputs_check_input(const char *path, problem_t *problem);
/* Fails if any input has been refused, even one that its reader could do without. */
bool outputs_are_safe(problem_t *problem);

#endif
