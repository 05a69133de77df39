/* Lines 8, 9, B, C and D: an operation between a register and any operand. */
#include "models/m68k/alu.h"
#include "models/m68k/handlers.h"

/* A long from memory overlaps half of the work with its second read. */
M68K_INLINE unsigned long_idle_cycles(unsigned opcode, int mode, m68k_alu_t operation)
{
    return operation != ALU_CMP && (mode <= ADDRESS_REG || is_immediate(mode, opcode)) ? 4 : 2;
}

M68K_INLINE void to_register(m68k_t *cpu, unsigned opcode, int mode, m68k_alu_t operation, int size)
{
    if (!allows(cpu, size == BYTE || operation <= ALU_EOR ? DATA_MODES : ANY_MODE, opcode, mode))
        return;
    uint32_t from = read_operand(cpu, opcode, mode, size);
    unsigned reg = upper_register(opcode);
    uint32_t result = operate(cpu, operation, cpu->reg.r[reg] & size_mask(size), from, size);
    if (operation != ALU_CMP)
        set_register(cpu, reg, size, result);
    prefetch(cpu);
    if (size == LONG)
        idle(cpu, long_idle_cycles(opcode, mode, operation));
}

M68K_INLINE void to_address(m68k_t *cpu, unsigned opcode, int mode, m68k_alu_t operation, int size)
{
    if (!allows(cpu, ANY_MODE, opcode, mode))
        return;
    uint32_t from = extend(read_operand(cpu, opcode, mode, size), size);
    uint32_t *to = &cpu->reg.r[M68K_A0 + upper_register(opcode)];
    if (operation == ALU_CMP)
        operate(cpu, ALU_CMP, *to, from, LONG);
    else
        *to += operation == ALU_ADD ? from : -from;
    prefetch(cpu);
    idle(cpu, long_idle_cycles(opcode, size == WORD ? DATA_REG : mode, operation));
}

M68K_INLINE void with_extend(m68k_t *cpu, unsigned opcode, int mode, m68k_alu_t operation, int size)
{
    if (mode == DATA_REG) {
        uint32_t from = read_operand(cpu, opcode, DATA_REG, size);
        update(cpu, upper_register(opcode), DATA_REG, operation, from, size);
        return;
    }
    idle(cpu, 2);
    uint32_t from = read_predecremented(cpu, opcode & 7, size).value;
    m68k_operand_t to = read_predecremented(cpu, upper_register(opcode), size);
    to.value = operate(cpu, operation, to.value, from, size);
    end_update(cpu, to, PREDECREMENT, size, 0);
}

M68K_INLINE void compare_memory(m68k_t *cpu, unsigned opcode, int size)
{
    uint32_t from = read_operand(cpu, opcode, POSTINCREMENT, size);
    uint32_t to = read_operand(cpu, upper_register(opcode), POSTINCREMENT, size);
    operate(cpu, ALU_CMP, to, from, size);
    prefetch(cpu);
}

/* Other instructions lie in the places where the destination would be a register. */
M68K_INLINE void to_operand(m68k_t *cpu, unsigned opcode, int mode, m68k_alu_t operation, int size)
{
    if (mode > ADDRESS_REG || (operation == ALU_EOR && mode == DATA_REG)) {
        if (allows(cpu, DATA_ALTERABLE_MODES, opcode, mode))
            update(cpu, opcode, mode, operation,
                   cpu->reg.r[upper_register(opcode)] & size_mask(size), size);
    } else if (operation == ALU_EOR) {
        compare_memory(cpu, opcode, size);
    } else if (operation == ALU_ADD || operation == ALU_SUB) {
        with_extend(cpu, opcode, mode, operation == ALU_ADD ? ALU_ADDX : ALU_SUBX, size);
    } else if (size == BYTE) {
        m68k_decimal(cpu, opcode);
    } else if (operation == ALU_AND && (size == WORD || mode == ADDRESS_REG)) {
        m68k_exg(cpu, opcode);
    } else {
        m68k_illegal(cpu, opcode);
    }
}

// clang-format off
M68K_DEFINE_SIZES(or, to_register, ALU_OR)
M68K_DEFINE_SIZES(and, to_register, ALU_AND)
M68K_DEFINE_SIZES(sub, to_register, ALU_SUB)
M68K_DEFINE_SIZES(add, to_register, ALU_ADD)
M68K_DEFINE_SIZES(cmp, to_register, ALU_CMP)
M68K_DEFINE_SIZES(or_to, to_operand, ALU_OR)
M68K_DEFINE_SIZES(and_to, to_operand, ALU_AND)
M68K_DEFINE_SIZES(sub_to, to_operand, ALU_SUB)
M68K_DEFINE_SIZES(add_to, to_operand, ALU_ADD)
M68K_DEFINE_SIZES(eor_to, to_operand, ALU_EOR)
M68K_DEFINE(suba_w, to_address, ALU_SUB, WORD)
M68K_DEFINE(suba_l, to_address, ALU_SUB, LONG)
M68K_DEFINE(adda_w, to_address, ALU_ADD, WORD)
M68K_DEFINE(adda_l, to_address, ALU_ADD, LONG)
M68K_DEFINE(cmpa_w, to_address, ALU_CMP, WORD)
M68K_DEFINE(cmpa_l, to_address, ALU_CMP, LONG)
