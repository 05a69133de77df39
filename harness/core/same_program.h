/* Whether a stored target and an open one are builds of one program. The name says little: many
   games are called game.sms. */
#ifndef HARNESS_CORE_SAME_PROGRAM_H
#define HARNESS_CORE_SAME_PROGRAM_H

#include "harness/core/sketch.h"

typedef enum {
    PROGRAM_SAME,
    PROGRAM_REPLACED, /* in the same place, and with little in common */
    PROGRAM_SIMILAR,  /* in another place, with as much in common as one library may give */
    PROGRAM_OTHER,
} program_match_t;

/* Each spec's relative paths start from the folder of its origin, which may be null. */
program_match_t program_match(json_t *stored, const char *stored_origin, json_t *spec,
                              const char *origin);
/* The hash of a spec's build; 0 for a bundled target. */
uint64_t spec_build(json_t *spec);

#endif
