/* libFuzzer's entry points. $TWINBEAM_PARSER names the parser; without it, they are listed. */
#include <stdlib.h>
#include <string.h>

#include "fuzz/parsers/parsers.h"
#include "models/common/util.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t size, size_t capacity);

static const parser_t *chosen;

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const parser_t *const tables[] = {file_parsers, atari_parsers, input_parsers, setting_parsers,
                                      emulator_parsers};
    const char *name = getenv("TWINBEAM_PARSER");
    for (size_t i = 0; i < COUNT_OF(tables); i++) {
        for (const parser_t *parser = tables[i]; parser->name; parser++) {
            if (!name)
                puts(parser->name);
            else if (strcmp(name, parser->name) == 0)
                chosen = parser;
        }
    }
    if (name && !chosen)
        text_print_line(stderr, "%s: there is no such parser; see scripts/fuzz-parsers --list",
                        name);
    if (!chosen)
        exit(name ? 2 : 0);
    if (chosen->prepare)
        chosen->prepare(chosen->argument);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    chosen->parse(bytes, size);
    return 0;
}

/* Changing bytes seldom leaves JSON well formed, and then only Jansson is tested. */
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t size, size_t capacity, unsigned seed)
{
    rng_t rng = rng_stream(seed, 0);
    size_t mutated = 0;
    if (chosen->is_json && !rng_one_in(&rng, 4))
        mutated = mutate_json(bytes, size, capacity, &rng);
    return mutated ? mutated : LLVMFuzzerMutate(bytes, size, capacity);
}
