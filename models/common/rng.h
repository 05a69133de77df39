/* SplitMix64: a seeded generator that its caller owns. */
#ifndef MODELS_COMMON_RNG_H
#define MODELS_COMMON_RNG_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t state;
} rng_t;

/* Streams of one seed are independent, so input i can be made from (seed, i) alone. */
rng_t rng_stream(uint64_t seed, uint64_t stream);

/* C leaves the order of arguments, operands and initialisers open: draw once per statement, or
   gcc and clang will make different inputs from one seed. */
uint64_t rng_next(rng_t *rng);
/* 0 to limit - 1. The limit must not be 0. */
uint32_t rng_below(rng_t *rng, uint32_t limit);
/* low to high, both included. */
int rng_between(rng_t *rng, int low, int high);
bool rng_one_in(rng_t *rng, uint32_t count);
void rng_fill(rng_t *rng, uint8_t *bytes, size_t size);

#endif
