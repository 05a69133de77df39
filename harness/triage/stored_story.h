/* A finding's story as a campaign stored it, for showing the finding without running it. */
#ifndef HARNESS_TRIAGE_STORED_STORY_H
#define HARNESS_TRIAGE_STORED_STORY_H

#include <jansson.h>

/* Null if the folder has none that can be read. Every picture that the result names is whole. A
   message on each file that is left out is appended to `damage`. */
json_t *stored_story_load(const char *folder, json_t *damage);

#endif
