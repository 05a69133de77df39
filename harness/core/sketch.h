/* A MinHash of a program: the smallest hashes of its short pieces. Two sketches tell a rebuild from
   another program, and neither gives away any of its bytes. */
#ifndef HARNESS_CORE_SKETCH_H
#define HARNESS_CORE_SKETCH_H

#include "harness/base/fields.h"

enum { SKETCH_SIZE = 96 };

/* Starts as {0}. */
typedef struct {
    size_t count;
    uint32_t hashes[SKETCH_SIZE]; /* rising; of 24 bits */
} sketch_t;

/* In percent; both are -1 if either sketch is too small to say. */
typedef struct {
    int shared;    /* of the pieces of both together */
    int contained; /* of the pieces of whichever has fewer, so that a program may grow */
} resemblance_t;

void sketch_add(sketch_t *sketch, uint64_t piece);
/* Leaves out white space, so that the way in which a text was saved makes no difference. */
void sketch_add_bytes(sketch_t *sketch, const uint8_t *bytes, size_t size);
bool sketch_has(const sketch_t *sketch, uint32_t hash);
uint32_t sketch_hash(uint64_t piece);
resemblance_t sketch_compare(const sketch_t *a, const sketch_t *b);

/* Null for an empty one. */
json_t *sketch_to_json(const sketch_t *sketch);
sketch_t sketch_from_field(fields_t *fields, const char *key);

#endif
