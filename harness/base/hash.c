#include "harness/base/hash.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

#ifdef __x86_64__
#include <xxh_x86dispatch.h> /* the widest SIMD that this processor has; same digests */
#endif

uint64_t hash_bytes(const void *bytes, size_t size)
{
    return XXH3_64bits(bytes, size);
}

uint64_t hash_more(uint64_t earlier, const void *bytes, size_t size)
{
    return XXH3_64bits_withSeed(bytes, size, earlier);
}

hash_text_t hash_text(uint64_t hash)
{
    hash_text_t text;
    snprintf(text.digits, sizeof text.digits, "%016" PRIx64, hash);
    return text;
}
