/* The Z80's block instructions: LDI, CPI, INI and OUTI, with their falling and repeating forms. */
#include "models/z80/z80_alu.h"

/* The fields of the opcode. */
enum { BLOCK_LOAD, BLOCK_COMPARE, BLOCK_IN, BLOCK_OUT, BLOCK_FALLS = 0x08, BLOCK_REPEATS = 0x10 };
enum { FETCH_T_STATES = 8, ROUND_T_STATES = 8, REPEAT_T_STATES = 5, WRITE_T_STATES = 3 };
enum { PREFIX_ED = 0xED };

/* Returns the pair as it was. */
Z80_INLINE uint16_t advance(z80_t *cpu, int pair, int step)
{
    uint16_t before = z80_pair(cpu, pair);
    z80_set_pair(cpu, pair, (unsigned)(before + step));
    return before;
}

Z80_INLINE unsigned xy_from_bits_3_and_1(unsigned value)
{
    return (value & FLAG_X) | (value << 4 & FLAG_Y);
}

/* This and the next three do one round, and return whether a repeating form has more to do. */
Z80_INLINE bool load(z80_core_t *core, int step)
{
    z80_t *cpu = &core->cpu;
    uint8_t value = read8(core, advance(cpu, Z80_HL, step));
    write8(core, advance(cpu, Z80_DE, step), value);
    bool more = advance(cpu, Z80_BC, -1) != 1;
    set_flags(cpu, flags(cpu, FLAG_S | FLAG_Z | FLAG_C) | (more ? FLAG_PV : 0) |
                       xy_from_bits_3_and_1(cpu->reg[Z80_A] + value));
    return more;
}

static bool compare(z80_core_t *core, int step)
{
    z80_t *cpu = &core->cpu;
    unsigned carry = flags(cpu, FLAG_C);
    uint8_t value = read8(core, advance(cpu, Z80_HL, step));
    unsigned difference = subtract8(cpu, cpu->reg[Z80_A], value, 0);
    bool more = advance(cpu, Z80_BC, -1) != 1;
    cpu->wz = (uint16_t)(cpu->wz + step);
    set_flags(cpu, flags(cpu, FLAG_S | FLAG_Z | FLAG_H | FLAG_N) | carry | (more ? FLAG_PV : 0) |
                       xy_from_bits_3_and_1(difference - (flags(cpu, FLAG_H) != 0)));
    return more && difference != 0;
}

/* The chip adds a register to the byte moved, for nothing but these flags. */
Z80_INLINE bool finish_transfer(z80_t *cpu, uint8_t value, uint8_t addend)
{
    unsigned sum = value + addend;
    uint8_t b = cpu->reg[Z80_B];
    set_flags(cpu, sign_zero_xy(b) | (value >> 6 & FLAG_N) | (sum >> 8) * (FLAG_H | FLAG_C) |
                       even_parity((sum & 7) ^ b));
    return b != 0;
}

static bool input(z80_core_t *core, int step)
{
    z80_t *cpu = &core->cpu;
    uint16_t port = z80_pair(cpu, Z80_BC);
    cpu->wz = (uint16_t)(port + step);
    cpu->cycle -= WRITE_T_STATES;
    uint8_t value = core->hooks.in(core, port);
    cpu->cycle += WRITE_T_STATES;
    write8(core, advance(cpu, Z80_HL, step), value);
    cpu->reg[Z80_B]--;
    return finish_transfer(cpu, value, (uint8_t)(cpu->reg[Z80_C] + step));
}

Z80_INLINE bool output(z80_core_t *core, int step)
{
    z80_t *cpu = &core->cpu;
    uint8_t value = read8(core, advance(cpu, Z80_HL, step));
    uint16_t port = (uint16_t)(--cpu->reg[Z80_B] << 8 | cpu->reg[Z80_C]);
    cpu->wz = (uint16_t)(port + step);
    core->hooks.out(core, port, value);
    return finish_transfer(cpu, value, cpu->reg[Z80_L]);
}

/* While it steps back to repeat a transfer, the chip passes B through the adder once more.
   Only an interrupt can see the result. Found by David Banks in 2018. */
Z80_INLINE void disturb_transfer_flags(z80_t *cpu)
{
    unsigned b = cpu->reg[Z80_B], stepped = b;
    if (flags(cpu, FLAG_C))
        stepped = flags(cpu, FLAG_N) ? b - 1 : b + 1;
    unsigned parity_change = even_parity(stepped & 7) ^ FLAG_PV;
    set_flags(cpu, (flags(cpu, ~FLAG_H) ^ parity_change) | ((b ^ stepped) & FLAG_H));
}

Z80_INLINE void repeat(z80_t *cpu, int kind)
{
    cpu->cycle += REPEAT_T_STATES;
    cpu->pc = (uint16_t)(cpu->pc - 2);
    cpu->wz = (uint16_t)(cpu->pc + 1);
    set_flags(cpu, flags(cpu, ~FLAGS_XY) | (cpu->pc >> 8 & FLAGS_XY));
    if (kind == BLOCK_IN || kind == BLOCK_OUT)
        disturb_transfer_flags(cpu);
}

/* If this very instruction is due again, as a repeat or in an unrolled run, fetches it. */
Z80_INLINE bool fetch_again(z80_core_t *core, uint8_t opcode)
{
    z80_t *cpu = &core->cpu;
    const uint8_t *page = core->code[cpu->pc >> Z80_PAGE_BITS];
    unsigned within = cpu->pc & PAGE_MASK;
    if (cpu->cycle >= core->pause_at || !page || within == PAGE_MASK || page[within] != PREFIX_ED ||
        page[within + 1] != opcode)
        return false;
    core->instruction = cpu->pc;
    cpu->pc = (uint16_t)(cpu->pc + 2);
    cpu->fetches += 2;
    cpu->cycle += FETCH_T_STATES;
    return true;
}

Z80_INLINE void run(z80_core_t *core, uint8_t opcode, int kind)
{
    int step = opcode & BLOCK_FALLS ? -1 : 1;
    do {
        core->cpu.cycle += ROUND_T_STATES;
        bool more = kind == BLOCK_LOAD      ? load(core, step)
                    : kind == BLOCK_COMPARE ? compare(core, step)
                    : kind == BLOCK_IN      ? input(core, step)
                                            : output(core, step);
        if (more && opcode & BLOCK_REPEATS)
            repeat(&core->cpu, kind);
    } while (fetch_again(core, opcode));
}

/* The two that games spend time in get loops of their own. */
void z80_execute_block(z80_core_t *restrict core, uint8_t opcode)
{
    int kind = opcode & 3;
    if (kind == BLOCK_OUT)
        run(core, opcode, BLOCK_OUT);
    else if (kind == BLOCK_LOAD)
        run(core, opcode, BLOCK_LOAD);
    else
        run(core, opcode, kind);
}
