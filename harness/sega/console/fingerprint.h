/* Finds a place in the code again after a rebuild. A fingerprint is a short, lossy hash of each
   instruction around the place, without addresses, so it survives code and variables that move.
   It is looked for by local alignment, so it survives edits too. */
#ifndef HARNESS_SEGA_CONSOLE_FINGERPRINT_H
#define HARNESS_SEGA_CONSOLE_FINGERPRINT_H

#include "harness/core/sketch.h"
#include "models/sega/cartridge.h"
#include "models/z80/z80_decode.h"

enum { FINGERPRINT_SIDE = 16, FINGERPRINT_TEXT_SIZE = 4 * FINGERPRINT_SIDE + 5 };

typedef struct {
    uint16_t anchor;                     /* the instruction itself */
    uint16_t sides[2][FINGERPRINT_SIDE]; /* before and after it, the nearest first */
    int lengths[2];
} fingerprint_t;

typedef struct {
    char text[FINGERPRINT_TEXT_SIZE];
} fingerprint_text_t;

/* Offsets in a ROM, from `first` up to but not including `end`. */
typedef struct {
    uint32_t first, end;
} rom_range_t;

typedef enum {
    LOCATED_NOWHERE,
    LOCATED_GAP,    /* the instruction has gone from between its neighbours */
    LOCATED_INTACT, /* though its constant may differ */
} located_t;

typedef struct {
    located_t how;
    uint32_t offset;
} location_t;

/* A ROM, decoded at every offset. Free it with free(). */
typedef struct code_index code_index_t;

z80_instruction_t rom_instruction(const cartridge_t *cartridge, uint32_t offset);
fingerprint_t fingerprint_take(const cartridge_t *cartridge, uint32_t offset);
fingerprint_text_t fingerprint_text(const fingerprint_t *print);
bool fingerprint_parse(const char *text, fingerprint_t *print);

code_index_t *code_index_new(const cartridge_t *cartridge);
/* `likely` is where symbols say that the routine is now; it may be empty. */
location_t fingerprint_locate(const code_index_t *index, const fingerprint_t *print,
                              rom_range_t likely);
/* Whether nothing falls through, jumps or points to the code that leads to this instruction, but
   for other such code close by. */
bool code_is_dead(const cartridge_t *cartridge, uint32_t offset);

void rom_sketch(const cartridge_t *cartridge, sketch_t *sketch);

#endif
