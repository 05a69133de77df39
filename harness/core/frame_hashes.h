/* The hashes of both sides' frames, as a case stores them: one string for each stretch of frames
   in which neither changes, "FIRST-LAST HASH_A HASH_B". */
#ifndef HARNESS_CORE_FRAME_HASHES_H
#define HARNESS_CORE_FRAME_HASHES_H

#include "harness/core/target.h"

json_t *frame_hashes_of(target_t *target, const void *input);
/* The array under a key, checked; or null. */
json_t *field_frame_hashes(fields_t *fields, const char *key);
/* Of one side's frame; 0 if the array has none. */
uint64_t frame_hash_at(const json_t *stretches, int frame, int side);
bool frame_hashes_equal(const json_t *a, const json_t *b);

#endif
