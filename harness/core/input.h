/* Inputs of any target, as memory and as the bytes that fuzzers keep. */
#ifndef HARNESS_CORE_INPUT_H
#define HARNESS_CORE_INPUT_H

#include "harness/core/target.h"

/* The empty input; free it with free(). */
void *input_new(const target_t *target);
void *input_clone(const target_t *target, const void *input);
/* Input `index` of the campaign with this seed. */
void input_generate(const target_t *target, uint64_t seed, uint64_t index, void *input);
void input_decode(const target_t *target, const uint8_t *bytes, size_t size, void *input);
/* `bytes` has room for the kind's max_encoded_size. Gives the size used. */
size_t input_encode(const target_t *target, const void *input, uint8_t *bytes);
uint64_t input_hash(const target_t *target, const void *input);
/* The total order of shrinking: negative when `a` is simpler, 0 when they are the same. */
int input_order(const target_t *target, const void *a, const void *b);
/* The `size` object of results. */
json_t *input_size_json(const target_t *target, const void *input);

#endif
