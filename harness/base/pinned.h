/* Holds a campaign to the build that it began on. Once pinning has started, the first reading of
   each of the user's files is kept, and every later one gets the same bytes, in this process and
   in its workers. Until then these functions go straight to the disk. */
#ifndef HARNESS_BASE_PINNED_H
#define HARNESS_BASE_PINNED_H

#include <sys/types.h>

#include "harness/base/problem.h"

void pinned_start(void);
/* Gives a descriptor that holds all that is pinned, for the caller to close; or -1. */
int pinned_export(problem_t *problem);
/* Starts pinning with what another process has exported and still holds open. */
bool pinned_import(pid_t process, int descriptor, problem_t *problem);

/* As file_read() and file_exists(). */
uint8_t *pinned_read(const char *path, size_t limit, size_t *size, problem_t *problem);
bool pinned_exists(const char *path);
/* As folder_list(), and then the names that lead to pinned files but have gone. */
json_t *pinned_list(const char *folder);
/* The pinned files in a folder and in those inside it, as paths that start from it. */
json_t *pinned_under(const char *folder);
/* For a file that another program reads: its own path while it is unchanged, and then that of a
   copy. The result lasts as long as `path`. */
const char *pinned_path(const char *path);
/* The path of a pinned file whose contents have changed; or null. */
const char *pinned_changed(void);

/* For what is made from the user's files, under a name that is no path. Recalling gives a copy
   that ends with a zero byte, for the caller to free; or null. */
void pinned_keep(const char *name, const void *bytes, size_t size);
uint8_t *pinned_recall(const char *name, size_t *size);

#endif
