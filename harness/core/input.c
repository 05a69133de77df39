#include "harness/core/input.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/core/target.h"
#include "models/common/util.h"

void *input_new(const target_t *target)
{
    void *input = allocate(1, target->kind->input->size);
    input_decode(target, NULL, 0, input);
    return input;
}

void *input_clone(const target_t *target, const void *input)
{
    return memcpy(allocated(malloc(target->kind->input->size)), input, target->kind->input->size);
}

void input_generate(const target_t *target, uint64_t seed, uint64_t index, void *input)
{
    rng_t rng = rng_stream(seed, index);
    target->kind->input->generate(target, &rng, index, input);
}

void input_decode(const target_t *target, const uint8_t *bytes, size_t size, void *input)
{
    target->kind->input->decode(target, &(reader_t){.bytes = bytes, .size = size}, input);
}

size_t input_encode(const target_t *target, const void *input, uint8_t *bytes)
{
    writer_t writer = {.bytes = bytes, .capacity = target->kind->input->max_encoded_size};
    target->kind->input->encode(target, input, &writer);
    return writer.size;
}

static uint8_t *encoded(const target_t *target, const void *input, size_t *size)
{
    uint8_t *bytes = allocated(malloc(target->kind->input->max_encoded_size));
    *size = input_encode(target, input, bytes);
    return bytes;
}

uint64_t input_hash(const target_t *target, const void *input)
{
    size_t size;
    uint8_t *bytes = encoded(target, input, &size);
    uint64_t hash = hash_bytes(bytes, size);
    free(bytes);
    return hash;
}

int input_order(const target_t *target, const void *a, const void *b)
{
    measure_t x = target->kind->input->measure(target, a),
              y = target->kind->input->measure(target, b);
    const uint64_t pairs[][2] = {{x.frames, y.frames},
                                 {x.operations, y.operations},
                                 {x.sprites, y.sprites},
                                 {x.bytes, y.bytes},
                                 {x.values, y.values}};
    for (size_t i = 0; i < COUNT_OF(pairs); i++)
        if (pairs[i][0] != pairs[i][1])
            return ORDER_OF(pairs[i][0], pairs[i][1]);

    size_t a_size, b_size;
    uint8_t *a_bytes = encoded(target, a, &a_size), *b_bytes = encoded(target, b, &b_size);
    int order = a_size == b_size ? memcmp(a_bytes, b_bytes, a_size) : ORDER_OF(a_size, b_size);
    free(a_bytes);
    free(b_bytes);
    return order;
}

json_t *input_size_json(const target_t *target, const void *input)
{
    measure_t size = target->kind->input->measure(target, input);
    const char *operations = target->kind->input->operation_name;
    return json_pack("{s:I, s:I, s:I, s:I}", "frames", (json_int_t)size.frames, "sprites",
                     (json_int_t)size.sprites, operations ? operations : "operations",
                     (json_int_t)size.operations, "bytes", (json_int_t)size.bytes);
}
