#include "models/common/rng.h"

#include <endian.h>
#include <string.h>

rng_t rng_stream(uint64_t seed, uint64_t stream)
{
    rng_t mixer = {seed};
    mixer.state = rng_next(&mixer) ^ stream;
    return (rng_t){rng_next(&mixer)};
}

uint64_t rng_next(rng_t *rng)
{
    uint64_t value = rng->state += 0x9E3779B97F4A7C15u;
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9u;
    value = (value ^ value >> 27) * 0x94D049BB133111EBu;
    return value ^ value >> 31;
}

uint32_t rng_below(rng_t *rng, uint32_t limit)
{
    return (uint32_t)((rng_next(rng) >> 32) * limit >> 32);
}

int rng_between(rng_t *rng, int low, int high)
{
    return low + (int)rng_below(rng, (uint32_t)(high - low + 1));
}

bool rng_one_in(rng_t *rng, uint32_t count)
{
    return rng_below(rng, count) == 0;
}

void rng_fill(rng_t *rng, uint8_t *bytes, size_t size)
{
    for (; size >= 8; bytes += 8, size -= 8) {
        uint64_t word = htole64(rng_next(rng));
        memcpy(bytes, &word, 8);
    }
    if (size > 0) {
        uint64_t word = htole64(rng_next(rng));
        memcpy(bytes, &word, size);
    }
}
