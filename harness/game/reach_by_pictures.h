/* Where a case holds no other evidence, its frame hashes may show that a play got to its fault. */
#ifndef HARNESS_GAME_REACH_BY_PICTURES_H
#define HARNESS_GAME_REACH_BY_PICTURES_H

#include "harness/core/reach.h"

/* Whether the play shows a picture that one side first showed as the harm began, and goes on for
   as long after it as the case did. */
bool shows_telling_picture(const kept_case_t *kept, const void *input);

/* As in reach_kind_t, for a program on a machine that we cannot look into. */
bool arrives_by_pictures(const kept_case_t *kept, const void *input);

#endif
