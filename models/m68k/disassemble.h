/* A 68000 instruction in Motorola's assembly language, such as "move.w 4(a0),d1". */
#ifndef MODELS_M68K_DISASSEMBLE_H
#define MODELS_M68K_DISASSEMBLE_H

#include <stdbool.h>
#include <stdint.h>

enum { M68K_LONGEST_INSTRUCTION = 10 };

typedef struct {
    char text[80];
    uint32_t length;
    uint32_t operand; /* the last address that it names outright; or 0 */
    bool jumps;       /* it is a BRA, a Bcc or a JMP */
} m68k_text_t;

/* `address` is the instruction's own. A word that is no instruction is given as "dc.w". */
m68k_text_t m68k_disassemble(const uint8_t bytes[M68K_LONGEST_INSTRUCTION], uint32_t address);

#endif
