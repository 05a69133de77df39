/* Operations between an operand and a constant: one that follows the opcode, one inside it, or 0.
 */
#include "models/m68k/alu.h"
#include "models/m68k/handlers.h"

static void change_status(m68k_t *cpu, m68k_alu_t operation, int size)
{
    if (size == WORD && !is_privileged(cpu))
        return;
    uint32_t old = m68k_sr(cpu);
    uint32_t result = operate(cpu, operation, old, next_word(cpu), WORD);
    m68k_set_sr(cpu, (old & ~size_mask(size)) | (result & size_mask(size)));
    idle(cpu, 8);
    jump(cpu, cpu->reg.pc);
}

M68K_INLINE void immediate(m68k_t *cpu, unsigned opcode, int mode, m68k_alu_t operation, int size)
{
    if (operation <= ALU_EOR && size != LONG && is_immediate(mode, opcode)) {
        change_status(cpu, operation, size);
        return;
    }
    if (!allows(cpu, DATA_ALTERABLE_MODES, opcode, mode))
        return;
    uint32_t from = next_immediate(cpu, size);
    if (operation != ALU_CMP) {
        update(cpu, opcode, mode, operation, from, size);
        return;
    }
    operate(cpu, ALU_CMP, read_operand(cpu, opcode, mode, size), from, size);
    prefetch(cpu);
    if (size == LONG && mode == DATA_REG)
        idle(cpu, 2);
}

M68K_INLINE void quick(m68k_t *cpu, unsigned opcode, int mode, m68k_alu_t operation, int size)
{
    if (!allows(cpu, size == BYTE ? DATA_ALTERABLE_MODES : ALTERABLE_MODES, opcode, mode))
        return;
    uint32_t amount = ((upper_register(opcode) - 1) & 7) + 1;
    if (mode != ADDRESS_REG) {
        update(cpu, opcode, mode, operation, amount, size);
        return;
    }
    cpu->reg.r[M68K_A0 + (opcode & 7)] += operation == ALU_ADD ? amount : -amount;
    prefetch(cpu);
    idle(cpu, 4);
}

/* NEG and NEGX subtract from 0, CLR is an AND with 0, and NOT an EOR with all ones. */
M68K_INLINE void unary(m68k_t *cpu, unsigned opcode, int mode, m68k_alu_t operation, int size)
{
    if (!allows(cpu, DATA_ALTERABLE_MODES, opcode, mode))
        return;
    m68k_operand_t to =
        begin_update(cpu, opcode, mode, size, operation == ALU_AND ? M68K_ACCESS_DISCARDED : 0);
    to.value = operate(cpu, operation, operation == ALU_EOR ? size_mask(size) : 0, to.value, size);
    end_update(cpu, to, mode, size, size == LONG ? 2 : 0);
}

M68K_INLINE void test(m68k_t *cpu, unsigned opcode, int mode, unsigned modes, int size)
{
    if (!allows(cpu, modes, opcode, mode))
        return;
    set_logic_flags(cpu, read_operand(cpu, opcode, mode, size), size);
    prefetch(cpu);
}

// clang-format off
M68K_DEFINE_SIZES(ori, immediate, ALU_OR)
M68K_DEFINE_SIZES(andi, immediate, ALU_AND)
M68K_DEFINE_SIZES(subi, immediate, ALU_SUB)
M68K_DEFINE_SIZES(addi, immediate, ALU_ADD)
M68K_DEFINE_SIZES(eori, immediate, ALU_EOR)
M68K_DEFINE_SIZES(cmpi, immediate, ALU_CMP)
M68K_DEFINE_SIZES(addq, quick, ALU_ADD)
M68K_DEFINE_SIZES(subq, quick, ALU_SUB)
M68K_DEFINE_SIZES(negx, unary, ALU_SUBX)
M68K_DEFINE_SIZES(clr, unary, ALU_AND)
M68K_DEFINE_SIZES(neg, unary, ALU_SUB)
M68K_DEFINE_SIZES(not, unary, ALU_EOR)
M68K_DEFINE_SIZES(tst, test, DATA_ALTERABLE_MODES)
