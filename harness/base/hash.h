/* XXH3, the one hash of frames, inputs and files. */
#ifndef HARNESS_BASE_HASH_H
#define HARNESS_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    char digits[17];
} hash_text_t;

uint64_t hash_bytes(const void *bytes, size_t size);
/* Continues from an earlier hash. */
uint64_t hash_more(uint64_t earlier, const void *bytes, size_t size);
hash_text_t hash_text(uint64_t hash);

#endif
