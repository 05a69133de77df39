/* Single bits, shifts and rotations. */
#include "models/m68k/handlers.h"

enum { BIT_TEST, BIT_CHANGE, BIT_CLEAR, BIT_SET };
enum { ARITHMETIC, LOGICAL, ROTATE_WITH_EXTEND, ROTATE };

/* MOVEP lies in the place of an address register. */
M68K_INLINE void single_bit(m68k_t *cpu, unsigned opcode, int mode, int operation)
{
    bool by_register = opcode & 0x100;
    if (mode == ADDRESS_REG && by_register) {
        m68k_movep(cpu, opcode);
        return;
    }
    unsigned readable = by_register ? DATA_MODES : DATA_MODES & ~(1 << (OTHER + IMMEDIATE));
    if (!allows(cpu, operation == BIT_TEST ? readable : DATA_ALTERABLE_MODES, opcode, mode))
        return;
    int size = mode == DATA_REG ? LONG : BYTE;
    uint32_t number = by_register ? cpu->reg.r[upper_register(opcode)] : next_word(cpu);
    uint32_t bit = 1u << (number & (8 * size - 1));
    if (operation == BIT_TEST) {
        cpu->reg.z = !(read_operand(cpu, opcode, mode, size) & bit);
        prefetch(cpu);
        if (mode == DATA_REG || is_immediate(mode, opcode))
            idle(cpu, 2);
        return;
    }
    m68k_operand_t to = begin_update(cpu, opcode, mode, size, 0);
    cpu->reg.z = !(to.value & bit);
    to.value = operation == BIT_CHANGE  ? to.value ^ bit
               : operation == BIT_CLEAR ? to.value & ~bit
                                        : to.value | bit;
    end_update(cpu, to, mode, size, (operation == BIT_CLEAR ? 4 : 2) + (bit >> 16 ? 2 : 0));
}

M68K_INLINE void test_and_set(m68k_t *cpu, unsigned opcode, int mode, int size)
{
    if (opcode == M68K_ILLEGAL_OPCODE && cpu->bus.illegal && cpu->bus.illegal(cpu->bus.context))
        return;
    if (!allows(cpu, DATA_ALTERABLE_MODES, opcode, mode))
        return;
    m68k_operand_t to = begin_update(cpu, opcode, mode, size, 0);
    set_logic_flags(cpu, to.value, size);
    to.value |= 0x80;
    if (mode != DATA_REG)
        idle(cpu, 2);
    end_update(cpu, to, mode, size, 0);
}

/* Rotates the low `width` bits, up to 33. */
M68K_INLINE uint64_t rotate(uint64_t bits, unsigned width, bool left, unsigned count)
{
    count = left ? count % width : width - count % width;
    return (bits << count | bits >> (width - count)) & ((UINT64_C(1) << width) - 1);
}

M68K_INLINE uint32_t shift(m68k_t *cpu, int kind, bool left, uint32_t value, unsigned count,
                           int size)
{
    unsigned width = 8 * size;
    int64_t with_sign = (int32_t)extend(value, size);
    uint64_t result;
    bool carry, overflow = false;
    if (kind == ROTATE_WITH_EXTEND) {
        result = rotate((uint64_t)cpu->reg.x << width | value, width + 1, left, count);
        carry = result >> width;
    } else if (kind == ROTATE) {
        result = rotate(value, width, left, count);
        carry = count && (left ? result & 1 : sign_of((uint32_t)result, size));
    } else if (left) {
        result = (uint64_t)value << count;
        carry = result >> width & 1;
        overflow = kind == ARITHMETIC &&
                   (int64_t)(int32_t)extend((uint32_t)result, size) >> count != with_sign;
        overflow |= kind == ARITHMETIC && count >= width && value;
    } else {
        int64_t doubled = 2 * (kind == ARITHMETIC ? with_sign : (int64_t)value) >> count;
        result = (uint64_t)(doubled >> 1);
        carry = doubled & 1;
    }
    set_logic_flags(cpu, (uint32_t)result, size);
    cpu->reg.v = overflow;
    cpu->reg.c = carry;
    if (kind != ROTATE && count)
        cpu->reg.x = carry;
    return (uint32_t)result;
}

/* Here the mode's bits give the kind, and whether a register holds the count. */
M68K_INLINE void shift_register(m68k_t *cpu, unsigned opcode, int mode, bool left, int size)
{
    unsigned field = upper_register(opcode);
    unsigned count = mode & 4 ? cpu->reg.r[field] & 63 : ((field - 1) & 7) + 1;
    m68k_operand_t to = begin_update(cpu, opcode, DATA_REG, size, 0);
    to.value = shift(cpu, mode & 3, left, to.value, count, size);
    end_update(cpu, to, DATA_REG, size, (size == LONG ? 4 : 2) + 2 * count);
}

void m68k_shift_memory(m68k_t *cpu, unsigned opcode)
{
    int mode = mode_of(opcode);
    if (!allows(cpu, opcode & 0x800 ? 0 : MEMORY_ALTERABLE_MODES, opcode, mode))
        return;
    m68k_operand_t to = begin_update(cpu, opcode, mode, WORD, 0);
    to.value = shift(cpu, (int)upper_register(opcode) & 3, opcode & 0x100, to.value, 1, WORD);
    end_update(cpu, to, mode, WORD, 0);
}

// clang-format off
M68K_DEFINE(btst, single_bit, BIT_TEST)
M68K_DEFINE(bchg, single_bit, BIT_CHANGE)
M68K_DEFINE(bclr, single_bit, BIT_CLEAR)
M68K_DEFINE(bset, single_bit, BIT_SET)
M68K_DEFINE(tas, test_and_set, BYTE)
M68K_DEFINE_SIZES(shift_right, shift_register, false)
M68K_DEFINE_SIZES(shift_left, shift_register, true)
