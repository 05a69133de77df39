/* An input format: how inputs of one shape are made, varied, stored and shrunk. Several kinds of
   target may share one. */
#ifndef HARNESS_CORE_INPUT_H
#define HARNESS_CORE_INPUT_H

#include "harness/base/bytes.h"
#include "harness/core/verdict.h"
#include "models/common/rng.h"

typedef struct target target_t;

typedef struct {
    const uint16_t *items;
    size_t count;
} feature_list_t;

/* How large an input is. Shrinking orders inputs by these in turn, then by their encoding. */
typedef struct {
    uint64_t frames, operations, sprites, bytes, values;
} measure_t;

typedef enum { OFFER_MADE, OFFER_SKIPPED, OFFER_EXHAUSTED } offer_t;

/* One way to simplify an input. `offer` edits `input`, a copy of the best so far, for step 0, 1,
   2... until it is exhausted. A step whose offer is taken is asked for again. Offers that are no
   smaller are dropped unrun, so a pass need not check. */
typedef struct {
    const char *name;
    offer_t (*offer)(const target_t *target, const verdict_t *verdict, size_t step, void *input);
} shrink_pass_t;

/* An input is a plain struct of `size` bytes, copied with memcpy. Every function is deterministic.
   Those marked optional may be null. */
typedef struct {
    size_t size, max_encoded_size;
    /* Input `index` of a campaign. The first few may be fixed probes. */
    void (*generate)(const target_t *target, rng_t *rng, uint64_t index, void *input);
    /* `donor` is another input to take pieces from, or null. */
    void (*mutate)(const target_t *target, rng_t *rng, const void *donor, void *input);
    /* Optional: `input` was the first to reach `new_features`. Makes its expansion number `step`,
       which goes on from where it did so; or gives false when there are no more. */
    bool (*expand)(const target_t *target, rng_t *rng, feature_list_t new_features, size_t step,
                   void *input);
    const struct explorer_kind *explorer; /* optional: see explorer.h */
    /* Any bytes decode to a valid input, and decoding undoes encoding. */
    void (*encode)(const target_t *target, const void *input, writer_t *writer);
    void (*decode)(const target_t *target, reader_t *reader, void *input);
    json_t *(*to_json)(const target_t *target, const void *input);
    /* Reports through the fields, which the caller closes. */
    void (*from_json)(const target_t *target, fields_t *fields, void *input);
    /* Optional: reads a recording in some other program's format. */
    bool (*import)(const target_t *target, const char *path, void *input, problem_t *problem);

    const char *operation_name; /* the key under which results give measure_t.operations */
    measure_t (*measure)(const target_t *target, const void *input);
    /* Optional: the frames that must be run to compare `input` just after `earlier`. */
    uint64_t (*cost)(const target_t *target, const void *earlier, const void *input);
    const shrink_pass_t *passes; /* ends with a null name */
    /* Optional: a hash of what a shrunk, unexplained input makes use of, leaving out positions
       and values that are incidental. Equal signatures and symptoms make one finding. */
    uint64_t (*signature)(const target_t *target, const void *input);
    /* Optional, and asked first: names what sets off such an input's difference, and gives true, if
       that makes one finding whatever the symptom. */
    bool (*trigger)(const target_t *target, const void *input, char *name, size_t size);
} input_format_t;

/* The empty input; free it with free(). */
void *input_new(const target_t *target);
void *input_clone(const target_t *target, const void *input);
/* Input `index` of the campaign with this seed. */
void input_generate(const target_t *target, uint64_t seed, uint64_t index, void *input);
void input_decode(const target_t *target, const uint8_t *bytes, size_t size, void *input);
/* `bytes` has room for the format's max_encoded_size. Gives the size used. */
size_t input_encode(const target_t *target, const void *input, uint8_t *bytes);
uint64_t input_hash(const target_t *target, const void *input);
/* The total order of shrinking: negative when `a` is simpler, 0 when they are the same. */
int input_order(const target_t *target, const void *a, const void *b);
/* The `size` object of results. */
json_t *input_size_json(const target_t *target, const void *input);

#endif
