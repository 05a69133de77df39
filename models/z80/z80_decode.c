#include "models/z80/z80_decode.h"

#include <string.h>

#include "models/common/util.h"

enum { PREFIX_BITS = 0xCB, PREFIX_IX = 0xDD, PREFIX_EXTENDED = 0xED, PREFIX_IY = 0xFD };

static bool is_index_prefix(uint8_t byte)
{
    return byte == PREFIX_IX || byte == PREFIX_IY;
}

static void classify_flow(z80_instruction_t *instruction, uint8_t op)
{
    instruction->ends_flow = op == 0x18 || op == 0xC3 || op == 0xC9 || op == 0xE9;
    instruction->conditional = op == 0x10 || (op & 0xE7) == 0x20 || (op & 0xC7) == 0xC0 ||
                               (op & 0xC7) == 0xC2 || (op & 0xC7) == 0xC4;
    instruction->branches =
        instruction->ends_flow || instruction->conditional || op == 0xCD || (op & 0xC7) == 0xC7;
}

z80_instruction_t z80_decode(const uint8_t *bytes, size_t size)
{
    uint8_t code[5] = {0};
    memcpy(code, bytes, MIN(size, sizeof code));
    z80_instruction_t instruction = {.length = 1, .opcode = code[0]};
    bool indexed = is_index_prefix(code[0]);
    if (indexed && (is_index_prefix(code[1]) || code[1] == PREFIX_EXTENDED))
        return instruction; /* the later prefix overrides it */
    uint8_t op = code[indexed];
    int at = 1 + indexed;
    instruction.opcode = indexed ? (uint32_t)code[0] << 8 | op : op;
    if (op == PREFIX_BITS || op == PREFIX_EXTENDED) {
        at += indexed;
        uint8_t second = code[at++];
        instruction.opcode = instruction.opcode << 8 | second;
        if (op == PREFIX_EXTENDED && (second & 0xC7) == 0x43)
            instruction.operand_kind = Z80_OPERAND_WORD;
        instruction.branches = instruction.ends_flow =
            op == PREFIX_EXTENDED && (second & 0xC7) == 0x45;
    } else {
        at += indexed && z80_names_memory(op);
        instruction.operand_kind = z80_operand_of(op);
        classify_flow(&instruction, op);
    }
    if (instruction.operand_kind == Z80_OPERAND_WORD) {
        instruction.operand = code[at] | code[at + 1] << 8;
        at += 2;
    } else if (instruction.operand_kind != Z80_OPERAND_NONE) {
        int byte = code[at++];
        bool is_negative = instruction.operand_kind == Z80_OPERAND_RELATIVE && byte >= 0x80;
        instruction.operand = is_negative ? byte - 0x100 : byte;
    }
    instruction.length = at;
    return instruction;
}
