/* What a Z80 instruction is, from its bytes alone. */
#ifndef MODELS_Z80_Z80_DECODE_H
#define MODELS_Z80_Z80_DECODE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    Z80_OPERAND_NONE,
    Z80_OPERAND_BYTE,
    Z80_OPERAND_WORD,     /* most often an address */
    Z80_OPERAND_RELATIVE, /* from the next instruction */
} z80_operand_t;

typedef struct {
    int length;
    uint32_t opcode; /* with its prefixes, and without a displacement or an operand */
    z80_operand_t operand_kind;
    int operand;
    bool branches;    /* a jump, a call or a return */
    bool conditional; /* it may also go on to the next instruction */
    bool ends_flow;   /* the next instruction never follows it: JP, JR or RET */
} z80_instruction_t;

/* Bytes past `size` count as zeros. */
z80_instruction_t z80_decode(const uint8_t *bytes, size_t size);

#endif
