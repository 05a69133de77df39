/* Whole files and folders. Every returned string is the caller's to free. */
#ifndef HARNESS_BASE_FILES_H
#define HARNESS_BASE_FILES_H

#include <stdint.h>

#include "harness/base/problem.h"

/* The contents, followed by a zero byte that `size` leaves out; or null. A file longer than
   `limit` is refused unread, and so is one of the command's outputs (see outputs.h). */
uint8_t *file_read(const char *path, size_t limit, size_t *size, problem_t *problem);
/* The file is whole or untouched, even after a kill, a full disk or a power cut. A link or a device
   is written through instead, without that promise. */
bool file_write(const char *path, const void *bytes, size_t size, problem_t *problem);
/* For telling what an output would replace, so this does not make the file an input. */
bool file_starts_with(const char *path, const char *start);
bool file_exists(const char *path);
/* It is a regular file, and not empty. */
bool file_has_contents(const char *path);
bool folder_exists(const char *path);

/* With any missing parents. */
bool folder_make(const char *path, problem_t *problem);
/* A new, private folder under $TMPDIR; or null. */
char *folder_make_temporary(problem_t *problem);
/* Makes a finished draft the folder `path`, in one step. If that folder exists, moves the draft's
   files into it one by one instead, and the one named `last` last. */
bool folder_publish(const char *draft, const char *path, const char *last, problem_t *problem);
/* With all that it holds. */
void folder_remove(const char *path);
/* The names in a folder, sorted, without those that start with a dot; empty if there is none. */
json_t *folder_list(const char *path);

/* `path` itself if it is absolute. */
char *path_join(const char *folder, const char *path);
char *path_folder(const char *path);
/* Follows no links, so the file need not exist. */
char *path_absolute(const char *path);
/* The same, without "." or "..". */
char *path_normal(const char *path);
/* That as one word for a shell, so that a command means the same in any folder. */
char *path_shell_word(const char *path);
/* How to get from a folder to a path. Neither need exist. */
char *path_relative(const char *folder, const char *path);
/* A file that ships with the program, such as "share/twinbeam/NAME" or a fuzzer. They lie around
   the program in the same way in the build and when installed. */
char *path_beside_program(const char *name);

#endif
