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

/* Whether an opcode names (HL), which an index prefix gives a displacement. */
static inline bool z80_names_memory(uint8_t op)
{
    bool from = op >= 0x40 && op < 0xC0 && (op & 7) == 6, to = (op & 0xF8) == 0x70;
    return from != to || (op >= 0x34 && op <= 0x36);
}

static inline z80_operand_t z80_operand_of(uint8_t op)
{
    if ((op & 0xC7) == 0x06 || (op & 0xC7) == 0xC6 || (op & 0xF7) == 0xD3)
        return Z80_OPERAND_BYTE;
    if ((op & 0xC7) == 0 && op >= 0x10)
        return Z80_OPERAND_RELATIVE;
    bool is_word = (op & 0xCF) == 0x01 || (op & 0xE7) == 0x22 || (op & 0xC7) == 0xC2 ||
                   (op & 0xC7) == 0xC4 || op == 0xC3 || op == 0xCD;
    return is_word ? Z80_OPERAND_WORD : Z80_OPERAND_NONE;
}

#endif
