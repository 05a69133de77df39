/* Multiplying, dividing, CHK and decimal arithmetic: too slow or rare for a handler a mode. */
#include "models/m68k/alu.h"
#include "models/m68k/handlers.h"

static bool read_word_operand(m68k_t *cpu, unsigned opcode, uint32_t *value)
{
    int mode = mode_of(opcode);
    if (!allows(cpu, DATA_MODES, opcode, mode))
        return false;
    *value = read_operand(cpu, opcode, mode, WORD);
    return true;
}

void m68k_multiply(m68k_t *cpu, unsigned opcode)
{
    uint32_t by;
    if (!read_word_operand(cpu, opcode, &by))
        return;
    uint32_t *to = &cpu->reg.r[upper_register(opcode)];
    bool is_signed = opcode & 0x100;
    *to = is_signed ? extend(*to, WORD) * extend(by, WORD) : (*to & 0xFFFF) * by;
    set_logic_flags(cpu, *to, LONG);
    prefetch(cpu);
    /* It adds once for each 1, or with a sign for each change between neighbouring bits. */
    idle(cpu, 34 + 2 * __builtin_popcount(is_signed ? (by ^ by << 1) & 0xFFFF : by));
}

/* The chip shifts and subtracts, and each of the three ways through a step has its own time. */
static unsigned unsigned_division_cycles(uint32_t rest, uint32_t divisor)
{
    unsigned cycles = 72;
    for (int step = 0; step < 15; step++) {
        bool carried = rest >> 31;
        rest <<= 1;
        bool fits = carried || rest >= divisor << 16;
        cycles += carried ? 0 : fits ? 2 : 4;
        rest -= fits ? divisor << 16 : 0;
    }
    return cycles;
}

static void set_quotient(m68k_t *cpu, uint32_t *to, bool fits, int64_t quotient, int64_t remainder)
{
    if (fits)
        *to = (uint32_t)remainder << 16 | (uint16_t)quotient;
    set_logic_flags(cpu, fits ? *to : 0x8000, WORD);
    cpu->reg.v = !fits;
}

static void divide_signed(m68k_t *cpu, uint32_t *to, int64_t divisor)
{
    int64_t dividend = (int32_t)*to;
    int64_t quotient = dividend / divisor;
    int64_t magnitude = quotient < 0 ? -quotient : quotient;
    unsigned cycles = dividend < 0 ? 14 : 12;
    if (magnitude <= 0xFFFF)
        cycles += (divisor < 0    ? 106
                   : dividend < 0 ? 108
                                  : 104) +
                  2 * __builtin_popcount(~(unsigned)magnitude & 0xFFFE);
    idle(cpu, cycles);
    set_quotient(cpu, to, quotient == (int16_t)quotient, quotient, dividend % divisor);
}

void m68k_divide(m68k_t *cpu, unsigned opcode)
{
    uint32_t by;
    if (!read_word_operand(cpu, opcode, &by))
        return;
    uint32_t *to = &cpu->reg.r[upper_register(opcode)];
    if (by == 0) {
        set_logic_flags(cpu, opcode & 0x100 ? 0 : *to >> 16, WORD);
        idle(cpu, 8);
        m68k_exception(cpu, M68K_ZERO_DIVIDE, cpu->reg.pc);
        return;
    }
    if (opcode & 0x100) {
        divide_signed(cpu, to, (int16_t)by);
    } else {
        bool fits = *to >> 16 < by;
        idle(cpu, fits ? unsigned_division_cycles(*to, by) : 6);
        set_quotient(cpu, to, fits, *to / by, *to % by);
    }
    prefetch(cpu);
}

void m68k_chk(m68k_t *cpu, unsigned opcode)
{
    uint32_t word;
    if (!read_word_operand(cpu, opcode, &word))
        return;
    int value = (int16_t)cpu->reg.r[upper_register(opcode)], bound = (int16_t)word;
    set_logic_flags(cpu, (uint32_t)value, WORD);
    if (value >= 0 && value <= bound) {
        idle(cpu, 6);
        prefetch(cpu);
        return;
    }
    /* The first test is on the difference, whose overflow counts as too high. */
    idle(cpu, value > bound || bound - value > INT16_MAX ? 8 : 10);
    m68k_exception(cpu, M68K_CHK, cpu->reg.pc);
}

/* A binary sum, and then a correction of 6 for each digit that carried or passed 9. */
static uint32_t decimal(m68k_t *cpu, bool adds, uint32_t to, uint32_t from)
{
    uint32_t binary = adds ? to + from + cpu->reg.x : to - from - cpu->reg.x;
    uint32_t carries = (to ^ from ^ binary) & 0x110;
    if (adds)
        carries |= ((binary & 15) > 9 ? 0x10 : 0) | (binary > 0x99 ? 0x100 : 0);
    uint32_t correction = (carries >> 4) * 6;
    uint32_t result = adds ? binary + correction : binary - correction;
    cpu->reg.x = cpu->reg.c = carries >> 8 || result > 0xFF;
    cpu->reg.v = sign_of(adds ? ~binary & result : binary & ~result, BYTE);
    cpu->reg.n = sign_of(result, BYTE);
    cpu->reg.z = cpu->reg.z && (result & 0xFF) == 0;
    return result;
}

/* ABCD and SBCD. */
void m68k_decimal(m68k_t *cpu, unsigned opcode)
{
    int mode = opcode & 8 ? PREDECREMENT : DATA_REG;
    uint32_t from = read_operand(cpu, opcode, mode, BYTE);
    m68k_operand_t to = mode == DATA_REG ? begin_update(cpu, upper_register(opcode), mode, BYTE, 0)
                                         : read_predecremented(cpu, upper_register(opcode), BYTE);
    to.value = decimal(cpu, opcode & 0x4000, to.value, from);
    end_update(cpu, to, mode, BYTE, 2);
}

void m68k_nbcd(m68k_t *cpu, unsigned opcode)
{
    int mode = mode_of(opcode);
    if (!allows(cpu, DATA_ALTERABLE_MODES, opcode, mode))
        return;
    m68k_operand_t to = begin_update(cpu, opcode, mode, BYTE, 0);
    to.value = decimal(cpu, false, 0, to.value);
    end_update(cpu, to, mode, BYTE, 2);
}
