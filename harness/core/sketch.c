#include "harness/core/sketch.h"

#include <ctype.h>
#include <string.h>

#include "harness/base/hash.h"
#include "models/common/util.h"

enum { HASH_BYTES = 3, FEWEST_TO_COMPARE = 24 };

uint32_t sketch_hash(uint64_t piece)
{
    return (uint32_t)(hash_bytes(&piece, sizeof piece) >> (64 - 8 * HASH_BYTES));
}

static void insert(sketch_t *sketch, uint32_t hash)
{
    size_t place = sketch->count;
    while (place > 0 && sketch->hashes[place - 1] >= hash)
        place--;
    if (place == SKETCH_SIZE || (place < sketch->count && sketch->hashes[place] == hash))
        return;
    sketch->count = MIN(sketch->count + 1, SKETCH_SIZE);
    memmove(sketch->hashes + place + 1, sketch->hashes + place,
            (sketch->count - place - 1) * sizeof hash);
    sketch->hashes[place] = hash;
}

void sketch_add(sketch_t *sketch, uint64_t piece)
{
    insert(sketch, sketch_hash(piece));
}

void sketch_add_bytes(sketch_t *sketch, const uint8_t *bytes, size_t size)
{
    uint64_t last_eight = 0;
    for (size_t i = 0; i < size; i++) {
        if (isspace(bytes[i]))
            continue;
        last_eight = last_eight << 8 | bytes[i];
        sketch_add(sketch, last_eight);
    }
}

bool sketch_has(const sketch_t *sketch, uint32_t hash)
{
    for (size_t i = 0; i < sketch->count; i++)
        if (sketch->hashes[i] == hash)
            return true;
    return false;
}

/* A full sketch knows nothing of the hashes past its last. */
static uint32_t known_up_to(const sketch_t *sketch)
{
    return sketch->count == SKETCH_SIZE ? sketch->hashes[SKETCH_SIZE - 1] : UINT32_MAX;
}

resemblance_t sketch_compare(const sketch_t *a, const sketch_t *b)
{
    if (MIN(a->count, b->count) < FEWEST_TO_COMPARE)
        return (resemblance_t){-1, -1};
    const uint32_t limit = MIN(known_up_to(a), known_up_to(b));
    int in_a = 0, in_b = 0, in_both = 0;
    for (; in_a < (int)a->count && a->hashes[in_a] <= limit; in_a++)
        in_both += sketch_has(b, a->hashes[in_a]);
    while (in_b < (int)b->count && b->hashes[in_b] <= limit)
        in_b++;
    return (resemblance_t){100 * in_both / MAX(in_a + in_b - in_both, 1),
                           100 * in_both / MAX(MIN(in_a, in_b), 1)};
}

json_t *sketch_to_json(const sketch_t *sketch)
{
    char text[2 * HASH_BYTES * SKETCH_SIZE + 1] = "";
    for (size_t i = 0; i < sketch->count; i++)
        text_append(text, sizeof text, "%06x", sketch->hashes[i]);
    return sketch->count ? json_string(text) : NULL;
}

sketch_t sketch_from_field(fields_t *fields, const char *key)
{
    uint8_t bytes[HASH_BYTES * SKETCH_SIZE];
    size_t size = field_bytes(fields, key, bytes, sizeof bytes);
    sketch_t sketch = {0};
    for (size_t i = 0; i + HASH_BYTES <= size; i += HASH_BYTES)
        insert(&sketch, (uint32_t)(bytes[i] << 16 | bytes[i + 1] << 8 | bytes[i + 2]));
    return sketch;
}
