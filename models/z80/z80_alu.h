/* Private to the Z80: arithmetic and logic, and the flags that they set. */
#ifndef MODELS_Z80_Z80_ALU_H
#define MODELS_Z80_Z80_ALU_H

#include "models/z80/z80_access.h"

enum {
    FLAG_C = 0x01,
    FLAG_N = 0x02,
    FLAG_PV = 0x04,
    FLAG_X = 0x08,
    FLAG_H = 0x10,
    FLAG_Y = 0x20,
    FLAG_Z = 0x40,
    FLAG_S = 0x80,
    FLAGS_XY = FLAG_X | FLAG_Y, /* undocumented: most often copies of the result's bits */
    FLAGS_SZP = FLAG_S | FLAG_Z | FLAG_PV
};

/* Bits 5-3 of the opcodes that use them. */
enum { ALU_ADD, ALU_ADC, ALU_SUB, ALU_SBC, ALU_AND, ALU_XOR, ALU_OR, ALU_CP };
enum { SHIFT_RLC, SHIFT_RRC, SHIFT_RL, SHIFT_RR, SHIFT_SLA, SHIFT_SRA, SHIFT_SLL, SHIFT_SRL };

Z80_INLINE unsigned flags(const z80_t *cpu, unsigned mask)
{
    return cpu->reg[Z80_F] & mask;
}

Z80_INLINE void set_flags(z80_t *cpu, unsigned value)
{
    cpu->reg[Z80_F] = (uint8_t)value;
    cpu->after = Z80_AFTER_FLAGS;
}

/* Flags by an 8-bit result, which are quicker to look up than to work out. See z80_flags.c. */
typedef struct {
    uint8_t plain[256], logic[256], incremented[256], decremented[256];
    uint8_t carries[32]; /* by bits 8 to 4 of the carries */
} z80_flag_tables_t;
extern const z80_flag_tables_t z80_flag_tables __attribute__((visibility("hidden")));

Z80_INLINE unsigned sign_zero_xy(uint8_t result)
{
    return z80_flag_tables.plain[result];
}

Z80_INLINE unsigned logic_flags(uint8_t result)
{
    return z80_flag_tables.logic[result];
}

Z80_INLINE unsigned even_parity(uint8_t value)
{
    return logic_flags(value) & FLAG_PV;
}

/* H, V and C, from the carries into each bit: a ^ b ^ result, for a sum and a difference alike. */
Z80_INLINE unsigned carry_flags(unsigned carries)
{
    return z80_flag_tables.carries[carries >> 4 & 31];
}

Z80_INLINE uint8_t add8(z80_t *cpu, unsigned a, unsigned b, unsigned carry)
{
    unsigned sum = a + b + carry;
    set_flags(cpu, sign_zero_xy((uint8_t)sum) | carry_flags(a ^ b ^ sum));
    return (uint8_t)sum;
}

Z80_INLINE uint8_t subtract8(z80_t *cpu, unsigned a, unsigned b, unsigned carry)
{
    unsigned difference = a - b - carry;
    set_flags(cpu, sign_zero_xy((uint8_t)difference) | carry_flags(a ^ b ^ difference) | FLAG_N);
    return (uint8_t)difference;
}

Z80_INLINE uint8_t logic8(z80_t *cpu, uint8_t result, unsigned half_carry)
{
    set_flags(cpu, logic_flags(result) | half_carry);
    return result;
}

Z80_INLINE void alu(z80_t *cpu, int operation, uint8_t value)
{
    uint8_t *a = &cpu->reg[Z80_A];
    switch (operation) {
    case ALU_ADD:
        *a = add8(cpu, *a, value, 0);
        break;
    case ALU_ADC:
        *a = add8(cpu, *a, value, flags(cpu, FLAG_C));
        break;
    case ALU_SUB:
        *a = subtract8(cpu, *a, value, 0);
        break;
    case ALU_SBC:
        *a = subtract8(cpu, *a, value, flags(cpu, FLAG_C));
        break;
    case ALU_AND:
        *a = logic8(cpu, *a & value, FLAG_H);
        break;
    case ALU_XOR:
        *a = logic8(cpu, *a ^ value, 0);
        break;
    case ALU_OR:
        *a = logic8(cpu, *a | value, 0);
        break;
    default:
        subtract8(cpu, *a, value, 0);
        set_flags(cpu, flags(cpu, ~FLAGS_XY) | (value & FLAGS_XY));
    }
}

Z80_INLINE uint8_t increment(z80_t *cpu, uint8_t value)
{
    uint8_t result = (uint8_t)(value + 1);
    set_flags(cpu, flags(cpu, FLAG_C) | z80_flag_tables.incremented[result]);
    return result;
}

Z80_INLINE uint8_t decrement(z80_t *cpu, uint8_t value)
{
    uint8_t result = (uint8_t)(value - 1);
    set_flags(cpu, flags(cpu, FLAG_C) | z80_flag_tables.decremented[result]);
    return result;
}

/* The result, with the bit shifted out as bit 8. */
Z80_INLINE unsigned shifted(const z80_t *cpu, int operation, unsigned value)
{
    unsigned right = value >> 1 | (value & 1) << 8;
    switch (operation) {
    case SHIFT_RLC:
        return value << 1 | value >> 7;
    case SHIFT_RRC:
        return right | (value & 1) << 7;
    case SHIFT_RL:
        return value << 1 | flags(cpu, FLAG_C);
    case SHIFT_RR:
        return right | flags(cpu, FLAG_C) << 7;
    case SHIFT_SLA:
        return value << 1;
    case SHIFT_SRA:
        return right | (value & 0x80);
    case SHIFT_SLL:
        return value << 1 | 1;
    default:
        return right;
    }
}

#endif
