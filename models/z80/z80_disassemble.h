/* A Z80 instruction as Zilog's assembly language, such as "ld (ix+$04),a". */
#ifndef MODELS_Z80_Z80_DISASSEMBLE_H
#define MODELS_Z80_Z80_DISASSEMBLE_H

#include "models/z80/z80_decode.h"

typedef struct {
    char text[32];
} z80_text_t;

/* As z80_decode(). `address` is the instruction's own. One that does nothing has no name, and is
   given as "db" with its bytes. */
z80_text_t z80_disassemble(const uint8_t *bytes, size_t size, uint16_t address);

#endif
