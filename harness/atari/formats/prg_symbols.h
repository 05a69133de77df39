/* The names and source lines of an Atari program: from its own file, or from the ELF file or the
   unstripped program that it was made from. */
#ifndef HARNESS_ATARI_FORMATS_PRG_SYMBOLS_H
#define HARNESS_ATARI_FORMATS_PRG_SYMBOLS_H

#include "harness/source/source_map.h"

/* All zero has no symbols. */
typedef struct {
    source_map_t map;
    uint32_t base; /* the map's address for the start of the text */
    uint8_t *code; /* as the file has it, from there on */
    size_t code_size;
} prg_symbols_t;

/* Free them whatever this gives. */
bool prg_symbols_parse(prg_symbols_t *symbols, const uint8_t *bytes, size_t size,
                       const char *origin, problem_t *problem);
void prg_symbols_free(prg_symbols_t *symbols);
/* How many words of their code differ in this text, whose addresses count from `address`. */
size_t prg_symbols_count_unlike(const prg_symbols_t *symbols, const uint8_t *text, size_t size,
                                uint32_t address);

#endif
