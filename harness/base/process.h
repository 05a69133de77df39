/* Child processes. No shell is involved, and no child outlives its parent. */
#ifndef HARNESS_BASE_PROCESS_H
#define HARNESS_BASE_PROCESS_H

#include <sys/types.h>

#include "harness/base/problem.h"

enum { PROCESS_TIMED_OUT = -1 };

typedef struct {
    const char *const *argv;        /* ends with null; argv[0] is looked up on PATH */
    const char *const *environment; /* "NAME=value" sets, "NAME" removes; may be null */
    const char *folder;             /* where it runs; null for here */
    int streams[3];                 /* its standard streams; 0 stands for /dev/null */
} process_t;

/* The child leads a process group of its own, so Ctrl-C reaches only us. Gives -1 on failure. */
pid_t process_start(const process_t *process, problem_t *problem);
/* The exit status, or 128 plus a signal. After `seconds`, unless that is 0, kills the child's
   group and gives PROCESS_TIMED_OUT. */
int process_wait(pid_t child, int seconds);
/* Kills the child's group, and reaps the child. */
void process_kill(pid_t child);
/* A program's path, from PATH or Debian's folder for games; or null. The caller frees it. */
char *process_find(const char *program);

#endif
