/* A set of parts. A switch such as "memory is not cleared" has one part per byte. */
#ifndef HARNESS_CORE_PARTS_H
#define HARNESS_CORE_PARTS_H

#include <stdbool.h>
#include <stdint.h>

enum { PART_COUNT = 1 << 16 };

typedef struct {
    uint8_t bits[PART_COUNT / 8];
} parts_t;

static inline bool parts_has(const parts_t *parts, uint32_t part)
{
    return parts->bits[part / 8] >> part % 8 & 1;
}

static inline void parts_add(parts_t *parts, uint32_t part)
{
    parts->bits[part / 8] |= (uint8_t)(1 << part % 8);
}

#endif
