/* MOVE and MOVEA, with a handler for each pair of modes. */
#include "models/m68k/handlers.h"

M68K_INLINE void move(m68k_t *cpu, unsigned opcode, int mode, int to_mode, int size)
{
    unsigned to = upper_register(opcode);
    unsigned lacking = size == BYTE ? 1 << ADDRESS_REG : 0;
    if (!allows(cpu, ANY_MODE & ~lacking, opcode, mode) ||
        !allows(cpu, ALTERABLE_MODES & ~lacking, to, to_mode))
        return;
    uint32_t value = read_operand(cpu, opcode, mode, size);
    if (to_mode == ADDRESS_REG) {
        cpu->reg.r[M68K_A0 + to] = extend(value, size);
        prefetch(cpu);
        return;
    }
    set_logic_flags(cpu, value, size);
    if (to_mode == PREDECREMENT) {
        prefetch(cpu);
        write_downwards(cpu, cpu->reg.r[M68K_A0 + to] -= step_of(to, size), size, value);
        return;
    }
    if (to_mode == DATA_REG)
        set_register(cpu, to, size, value);
    else
        write_memory(cpu, effective_address(cpu, to_mode, to, size), size, value);
    prefetch(cpu);
}

// clang-format off
M68K_DEFINE_SIZES(move0, move, DATA_REG)
M68K_DEFINE_SIZES(move1, move, ADDRESS_REG)
M68K_DEFINE_SIZES(move2, move, INDIRECT)
M68K_DEFINE_SIZES(move3, move, POSTINCREMENT)
M68K_DEFINE_SIZES(move4, move, PREDECREMENT)
M68K_DEFINE_SIZES(move5, move, DISPLACED)
M68K_DEFINE_SIZES(move6, move, INDEXED)
M68K_DEFINE_SIZES(move7, move, OTHER)
