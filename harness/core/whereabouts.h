/* Lets a stored target follow its project. A file names the target's files by absolute path, which
   survives a copy of that file alone, and also records the way to each from its own folder, which
   survives a move or a copy of the whole project. */
#ifndef HARNESS_CORE_WHEREABOUTS_H
#define HARNESS_CORE_WHEREABOUTS_H

#include <jansson.h>

/* Adds those ways to a target's spec that is about to be saved in the file `path`. */
void whereabouts_record(json_t *spec, const char *path);
/* Takes them out of a spec read from `path`, and makes it name the files that they lead to. */
void whereabouts_follow(json_t *spec, const char *path);

typedef struct {
    const char *from, *to;
} folder_move_t;
/* For a case that goes into a repository, where this machine's paths mean nothing: makes its spec
   name each file by the way from its new folder alone. */
void whereabouts_make_relative(json_t *spec, folder_move_t move);

#endif
