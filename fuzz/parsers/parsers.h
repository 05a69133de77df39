/* Every parser that twinbeam has, as something to fuzz. Besides surviving the sanitizers, each must
   either succeed or say why not, and what it has read must be fit for use. */
#ifndef FUZZ_PARSERS_PARSERS_H
#define FUZZ_PARSERS_PARSERS_H

#include "harness/core/target.h"

typedef struct {
    const char *name;
    void (*parse)(const uint8_t *bytes, size_t size);
    bool is_json;
    /* Optional: runs once, in the folder that scripts/fuzz-parsers has prepared. */
    void (*prepare)(const char *argument);
    const char *argument;
} parser_t;

/* Each ends with a null name. */
extern const parser_t file_parsers[], atari_parsers[], input_parsers[], setting_parsers[],
    emulator_parsers[];

/* Aborts, which is how libFuzzer learns of a fault. */
void insist(bool holds, const char *claim);
/* Passes `succeeded` on, after checking that the problem tells the same story. */
bool outcome(bool succeeded, const problem_t *problem);

/* Null if it is no JSON. */
json_t *parse_document(const uint8_t *bytes, size_t size);
/* For a parser that reads files by itself. Unlike file_write(), it does not wait for the disk. */
void replace_file(const char *path, const uint8_t *bytes, size_t size);
target_t *open_target(const char *name);

/* Changes one value of a document. Gives the new size, or 0 if that cannot be done. */
size_t mutate_json(uint8_t *bytes, size_t size, size_t capacity, rng_t *rng);

#endif
