/* The operations that take two operands, with their flags. */
#ifndef MODELS_M68K_ALU_H
#define MODELS_M68K_ALU_H

#include "models/m68k/access.h"

typedef enum { ALU_OR, ALU_AND, ALU_EOR, ALU_ADD, ALU_SUB, ALU_CMP, ALU_ADDX, ALU_SUBX } m68k_alu_t;

/* Both operands are already cut to the size. */
M68K_INLINE uint32_t operate(m68k_t *cpu, m68k_alu_t operation, uint32_t to, uint32_t from,
                             int size)
{
    if (operation <= ALU_EOR) {
        to = operation == ALU_OR ? to | from : operation == ALU_AND ? to & from : to ^ from;
        set_logic_flags(cpu, to, size);
        return to;
    }
    bool adds = operation == ALU_ADD || operation == ALU_ADDX;
    bool extended = operation >= ALU_ADDX;
    uint64_t amount = (uint64_t)from + (extended && cpu->reg.x);
    uint64_t wide = adds ? to + amount : to - amount;
    uint32_t result = (uint32_t)wide & size_mask(size);
    cpu->reg.c = wide >> 8 * size & 1;
    cpu->reg.v = sign_of((adds ? ~(to ^ from) : to ^ from) & (to ^ result), size);
    cpu->reg.n = sign_of(result, size);
    cpu->reg.z = result == 0 && (!extended || cpu->reg.z);
    if (operation != ALU_CMP)
        cpu->reg.x = cpu->reg.c;
    else if (cpu->bus.compare)
        cpu->bus.compare(cpu->bus.context, to, from, size);
    return result;
}

/* Operates on the opcode's operand in place, and ends the instruction. */
M68K_INLINE void update(m68k_t *cpu, unsigned opcode, int mode, m68k_alu_t operation, uint32_t from,
                        int size)
{
    m68k_operand_t to = begin_update(cpu, opcode, mode, size, 0);
    to.value = operate(cpu, operation, to.value, from, size);
    end_update(cpu, to, mode, size, size == LONG ? 4 : 0);
}

/* An operand of ADDX, SUBX, ABCD or SBCD in memory. */
M68K_INLINE m68k_operand_t read_predecremented(m68k_t *cpu, unsigned reg, int size)
{
    uint32_t address = cpu->reg.r[M68K_A0 + reg] -= step_of(reg, size);
    if (size != LONG)
        return (m68k_operand_t){address, read_memory(cpu, address, size)};
    uint32_t low = read_memory(cpu, address + 2, WORD);
    return (m68k_operand_t){address, read_memory(cpu, address, WORD) << 16 | low};
}

#endif
