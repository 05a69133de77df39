/* The Z80's unprefixed opcodes, and the same under the DD and FD prefixes.
   Throughout, `hl` is the pair that stands for HL: Z80_HL, Z80_IX or Z80_IY. */
#include "models/sega/z80_alu.h"

// clang-format off
/* With conditions false, and a prefix counted as an opcode of its own. */
static const uint8_t T_STATES[256] = {
    4, 10,  7,  6,  4,  4,  7,  4,  4, 11,  7,  6,  4,  4, 7,  4,
    8, 10,  7,  6,  4,  4,  7,  4,  7, 11,  7,  6,  4,  4, 7,  4,
    7, 10, 16,  6,  4,  4,  7,  4,  7, 11, 16,  6,  4,  4, 7,  4,
    7, 10, 13,  6, 11, 11, 10,  4,  7, 11, 13,  6,  4,  4, 7,  4,
    4,  4,  4,  4,  4,  4,  7,  4,  4,  4,  4,  4,  4,  4, 7,  4,
    4,  4,  4,  4,  4,  4,  7,  4,  4,  4,  4,  4,  4,  4, 7,  4,
    4,  4,  4,  4,  4,  4,  7,  4,  4,  4,  4,  4,  4,  4, 7,  4,
    7,  7,  7,  7,  7,  7,  4,  7,  4,  4,  4,  4,  4,  4, 7,  4,
    4,  4,  4,  4,  4,  4,  7,  4,  4,  4,  4,  4,  4,  4, 7,  4,
    4,  4,  4,  4,  4,  4,  7,  4,  4,  4,  4,  4,  4,  4, 7,  4,
    4,  4,  4,  4,  4,  4,  7,  4,  4,  4,  4,  4,  4,  4, 7,  4,
    4,  4,  4,  4,  4,  4,  7,  4,  4,  4,  4,  4,  4,  4, 7,  4,
    5, 10, 10, 10, 10, 11,  7, 11,  5,  4, 10,  4, 10, 10, 7, 11,
    5, 10, 10, 11, 10, 11,  7, 11,  5,  4, 10, 11, 10,  4, 7, 11,
    5, 10, 10, 19, 10, 11,  7, 11,  5,  4, 10,  4, 10,  4, 7, 11,
    5, 10, 10,  4, 10, 11,  7, 11,  5,  6, 10,  4, 10,  4, 7, 11,
};

/* Case labels for a family of opcodes: every register but (HL) in bits 2-0 or in bits 5-3, every
   value of bits 5-3, and BC, DE and HL in bits 5-4. */
#define SOURCES(op) (op): case (op) + 1: case (op) + 2: case (op) + 3: case (op) + 4: \
    case (op) + 5: case (op) + 7
#define TARGETS(op) (op): case (op) + 0x08: case (op) + 0x10: case (op) + 0x18: case (op) + 0x20: \
    case (op) + 0x28: case (op) + 0x38
#define ALL_EIGHT(op) TARGETS(op): case (op) + 0x30
#define PAIRS(op) (op): case (op) + 0x10: case (op) + 0x20
// clang-format on

enum { JR_TAKEN = 5, RET_TAKEN = 6, CALL_TAKEN = 7, DISPLACEMENT = 8, HIDDEN_BY_OPERAND = 3 };

/* The register in the low three bits of `field`. A prefix makes H and L the halves of an index. */
Z80_INLINE uint8_t *register_of(z80_t *cpu, int field, int hl)
{
    field &= 7;
    return &cpu->reg[(field & 6) == Z80_H ? field - Z80_H + hl : field];
}

/* The address that (HL) means. */
Z80_INLINE uint16_t operand_address(z80_core_t *core, int hl)
{
    z80_t *cpu = &core->cpu;
    if (hl == Z80_HL)
        return z80_pair(cpu, Z80_HL);
    cpu->cycle += DISPLACEMENT;
    cpu->wz = (uint16_t)(z80_pair(cpu, hl) + (int8_t)fetch8(core));
    return cpu->wz;
}

Z80_INLINE void store_immediate(z80_core_t *core, int hl)
{
    uint16_t address = operand_address(core, hl);
    if (hl != Z80_HL)
        core->cpu.cycle -= HIDDEN_BY_OPERAND;
    write8(core, address, fetch8(core));
}

Z80_INLINE void step_memory(z80_core_t *core, int hl, bool up)
{
    uint16_t address = operand_address(core, hl);
    uint8_t value = read8(core, address);
    write8(core, address, up ? increment(&core->cpu, value) : decrement(&core->cpu, value));
}

Z80_INLINE void load_a(z80_core_t *core, uint16_t address)
{
    core->cpu.reg[Z80_A] = read8(core, address);
    core->cpu.wz = (uint16_t)(address + 1);
}

Z80_INLINE void store_a(z80_core_t *core, uint16_t address)
{
    write8(core, address, core->cpu.reg[Z80_A]);
    core->cpu.wz = (uint16_t)(core->cpu.reg[Z80_A] << 8 | (uint8_t)(address + 1));
}

Z80_INLINE void add_to_pair(z80_t *cpu, int pair, int amount)
{
    z80_set_pair(cpu, pair, (unsigned)(z80_pair(cpu, pair) + amount));
}

Z80_INLINE void add16(z80_t *cpu, int hl, unsigned value)
{
    unsigned before = z80_pair(cpu, hl), sum = before + value;
    cpu->wz = (uint16_t)(before + 1);
    z80_set_pair(cpu, hl, sum);
    set_flags(cpu, flags(cpu, FLAGS_SZP) | (sum >> 8 & FLAGS_XY) |
                       ((before ^ value ^ sum) >> 8 & FLAG_H) | sum >> 16);
}

Z80_INLINE void rotate_a(z80_t *cpu, int operation)
{
    unsigned result = shifted(cpu, operation, cpu->reg[Z80_A]);
    cpu->reg[Z80_A] = (uint8_t)result;
    set_flags(cpu, flags(cpu, FLAGS_SZP) | (result & FLAGS_XY) | result >> 8);
}

static void decimal_adjust(z80_t *cpu)
{
    uint8_t before = cpu->reg[Z80_A];
    bool carry = flags(cpu, FLAG_C) || before > 0x99;
    int correction = (carry ? 0x60 : 0) | (flags(cpu, FLAG_H) || (before & 15) > 9 ? 6 : 0);
    uint8_t result = (uint8_t)(flags(cpu, FLAG_N) ? before - correction : before + correction);
    cpu->reg[Z80_A] = result;
    set_flags(cpu, logic_flags(result) | ((before ^ result) & FLAG_H) | flags(cpu, FLAG_N) | carry);
}

Z80_INLINE void complement_a(z80_t *cpu)
{
    cpu->reg[Z80_A] ^= 0xFF;
    set_flags(cpu, flags(cpu, FLAGS_SZP | FLAG_C) | (cpu->reg[Z80_A] & FLAGS_XY) | FLAG_H | FLAG_N);
}

/* SCF and CCF. Bits 3 and 5 keep their old ones unless the last instruction computed flags. */
Z80_INLINE void set_carry(z80_t *cpu, unsigned carry_and_half, uint8_t after)
{
    unsigned kept = after & Z80_AFTER_FLAGS ? FLAGS_SZP : FLAGS_SZP | FLAGS_XY;
    set_flags(cpu, flags(cpu, kept) | (cpu->reg[Z80_A] & FLAGS_XY) | carry_and_half);
}

Z80_INLINE void swap_bytes(uint8_t *one, uint8_t *other, int count)
{
    for (int i = 0; i < count; i++) {
        uint8_t kept = one[i];
        one[i] = other[i];
        other[i] = kept;
    }
}

static void exchange_with_stack(z80_core_t *core, int hl)
{
    z80_t *cpu = &core->cpu;
    cpu->wz = pop(core);
    push(core, z80_pair(cpu, hl));
    z80_set_pair(cpu, hl, cpu->wz);
}

Z80_INLINE void pop_af(z80_core_t *core)
{
    uint16_t value = pop(core);
    core->cpu.reg[Z80_A] = (uint8_t)(value >> 8);
    core->cpu.reg[Z80_F] = (uint8_t)value;
}

/* NZ, Z, NC, C, PO, PE, P or M, from the low three bits. */
Z80_INLINE bool holds(const z80_t *cpu, int condition)
{
    static const uint8_t TESTED[4] = {FLAG_Z, FLAG_C, FLAG_PV, FLAG_S};
    return (flags(cpu, TESTED[condition >> 1 & 3]) != 0) == (condition & 1);
}

Z80_INLINE uint32_t origin_of(const z80_core_t *core, uint16_t address)
{
    return core->origin[address >> Z80_PAGE_BITS] + (address & PAGE_MASK);
}

/* Records the step from this instruction to the next. */
Z80_INLINE void cover(z80_core_t *core)
{
    if (!core->edges)
        return;
    uint32_t from = origin_of(core, core->instruction) * 0x9E3779B1U >> 8;
    core->edges[(from ^ origin_of(core, core->cpu.pc)) & core->edge_mask] = 1;
}

Z80_INLINE void jump_relative_if(z80_core_t *core, bool taken)
{
    uint8_t distance = fetch8(core);
    if (taken) {
        core->cpu.cycle += JR_TAKEN;
        jump(core, (uint16_t)(core->cpu.pc + (int8_t)distance));
    }
    cover(core);
}

Z80_INLINE void jump_if(z80_core_t *core, bool taken)
{
    core->cpu.wz = fetch16(core);
    if (taken)
        go_to(core, core->cpu.wz);
    cover(core);
}

Z80_INLINE void call_if(z80_core_t *core, bool taken)
{
    core->cpu.wz = fetch16(core);
    if (taken) {
        core->cpu.cycle += CALL_TAKEN;
        call(core, core->cpu.wz);
    }
    cover(core);
}

/* Coverage leaves out where a return leads: after an interrupt that is anywhere at all. */
Z80_INLINE void return_if(z80_core_t *core, bool taken)
{
    if (taken) {
        core->cpu.pc = core->instruction;
        cover(core);
        core->cpu.cycle += RET_TAKEN;
        jump(core, pop(core));
    } else {
        cover(core);
    }
}

Z80_INLINE void in_a(z80_core_t *core)
{
    uint16_t port = (uint16_t)(core->cpu.reg[Z80_A] << 8 | fetch8(core));
    core->cpu.wz = (uint16_t)(port + 1);
    core->cpu.reg[Z80_A] = core->hooks.in(core, port);
}

Z80_INLINE void out_a(z80_core_t *core)
{
    uint8_t a = core->cpu.reg[Z80_A], port = fetch8(core);
    core->cpu.wz = (uint16_t)(a << 8 | (uint8_t)(port + 1));
    core->hooks.out(core, (uint16_t)(a << 8 | port), a);
}

Z80_INLINE void enable_interrupts(z80_core_t *core)
{
    core->cpu.iff1 = core->cpu.iff2 = true;
    core->cpu.after = Z80_AFTER_EI;
    if (core->irq)
        pause(core);
}

Z80_INLINE void halt(z80_core_t *core)
{
    core->cpu.halted = true;
    pause(core);
}

Z80_INLINE void execute_cb(z80_core_t *core, int hl)
{
    if (hl == Z80_HL)
        z80_execute_cb(core);
    else
        z80_execute_indexed_cb(core, operand_address(core, hl));
}

/* Returns the pair that a DD or FD prefix selects, and Z80_HL after any other opcode. */
Z80_INLINE int execute(z80_core_t *core, uint8_t op, int hl)
{
    z80_t *cpu = &core->cpu;
    uint8_t *reg = cpu->reg, after = cpu->after;
    cpu->after = 0;
    cpu->cycle += T_STATES[op];
    // clang-format off
    switch (op) {
    /* 8-bit loads. Beside (IX+d), H and L are themselves. */
    case SOURCES(0x40): case SOURCES(0x48): case SOURCES(0x50): case SOURCES(0x58):
    case SOURCES(0x60): case SOURCES(0x68): case SOURCES(0x78):
        *register_of(cpu, op >> 3, hl) = *register_of(cpu, op, hl); break;
    case TARGETS(0x06): *register_of(cpu, op >> 3, hl) = fetch8(core); break;
    case TARGETS(0x46): reg[op >> 3 & 7] = read8(core, operand_address(core, hl)); break;
    case SOURCES(0x70): write8(core, operand_address(core, hl), reg[op & 7]); break;
    case 0x36: store_immediate(core, hl); break;
    case 0x0A: case 0x1A: load_a(core, z80_pair(cpu, pair_of(op, hl))); break;
    case 0x02: case 0x12: store_a(core, z80_pair(cpu, pair_of(op, hl))); break;
    case 0x3A: load_a(core, fetch16(core)); break;
    case 0x32: store_a(core, fetch16(core)); break;

    /* 16-bit loads, the stack and exchanges. */
    case PAIRS(0x01): z80_set_pair(cpu, pair_of(op, hl), fetch16(core)); break;
    case 0x31: load_sp(cpu, fetch16(core)); break;
    case 0xF9: load_sp(cpu, z80_pair(cpu, hl)); break;
    case 0x2A: z80_set_pair(cpu, hl, load_absolute16(core)); break;
    case 0x22: store_absolute16(core, z80_pair(cpu, hl)); break;
    case PAIRS(0xC5): push(core, z80_pair(cpu, pair_of(op, hl))); break;
    case 0xF5: push(core, (uint16_t)(reg[Z80_A] << 8 | reg[Z80_F])); break;
    case PAIRS(0xC1): z80_set_pair(cpu, pair_of(op, hl), pop(core)); break;
    case 0xF1: pop_af(core); break;
    case 0x08: swap_bytes(reg + Z80_F, cpu->shadow + Z80_F, 2); break;
    case 0xD9: swap_bytes(reg, cpu->shadow, 6); break;
    case 0xEB: swap_bytes(reg + Z80_DE, reg + Z80_HL, 2); break;
    case 0xE3: exchange_with_stack(core, hl); break;

    /* 8-bit arithmetic and logic. */
    case SOURCES(0x80): alu(cpu, ALU_ADD, *register_of(cpu, op, hl)); break;
    case SOURCES(0x88): alu(cpu, ALU_ADC, *register_of(cpu, op, hl)); break;
    case SOURCES(0x90): alu(cpu, ALU_SUB, *register_of(cpu, op, hl)); break;
    case SOURCES(0x98): alu(cpu, ALU_SBC, *register_of(cpu, op, hl)); break;
    case SOURCES(0xA0): alu(cpu, ALU_AND, *register_of(cpu, op, hl)); break;
    case SOURCES(0xA8): alu(cpu, ALU_XOR, *register_of(cpu, op, hl)); break;
    case SOURCES(0xB0): alu(cpu, ALU_OR, *register_of(cpu, op, hl)); break;
    case SOURCES(0xB8): alu(cpu, ALU_CP, *register_of(cpu, op, hl)); break;
    case ALL_EIGHT(0x86): alu(cpu, op >> 3 & 7, read8(core, operand_address(core, hl))); break;
    case 0xC6: alu(cpu, ALU_ADD, fetch8(core)); break;
    case 0xCE: alu(cpu, ALU_ADC, fetch8(core)); break;
    case 0xD6: alu(cpu, ALU_SUB, fetch8(core)); break;
    case 0xDE: alu(cpu, ALU_SBC, fetch8(core)); break;
    case 0xE6: alu(cpu, ALU_AND, fetch8(core)); break;
    case 0xEE: alu(cpu, ALU_XOR, fetch8(core)); break;
    case 0xF6: alu(cpu, ALU_OR, fetch8(core)); break;
    case 0xFE: alu(cpu, ALU_CP, fetch8(core)); break;
    case TARGETS(0x04): reg = register_of(cpu, op >> 3, hl); *reg = increment(cpu, *reg); break;
    case TARGETS(0x05): reg = register_of(cpu, op >> 3, hl); *reg = decrement(cpu, *reg); break;
    case 0x34: step_memory(core, hl, true); break;
    case 0x35: step_memory(core, hl, false); break;
    case 0x07: rotate_a(cpu, SHIFT_RLC); break;
    case 0x0F: rotate_a(cpu, SHIFT_RRC); break;
    case 0x17: rotate_a(cpu, SHIFT_RL); break;
    case 0x1F: rotate_a(cpu, SHIFT_RR); break;
    case 0x27: decimal_adjust(cpu); break;
    case 0x2F: complement_a(cpu); break;
    case 0x37: set_carry(cpu, FLAG_C, after); break;
    case 0x3F: set_carry(cpu, flags(cpu, FLAG_C) ? FLAG_H : FLAG_C, after); break;

    /* 16-bit arithmetic. */
    case PAIRS(0x03): add_to_pair(cpu, pair_of(op, hl), 1); break;
    case PAIRS(0x0B): add_to_pair(cpu, pair_of(op, hl), -1); break;
    case 0x33: cpu->sp++; break;
    case 0x3B: cpu->sp--; break;
    case PAIRS(0x09): add16(cpu, hl, z80_pair(cpu, pair_of(op, hl))); break;
    case 0x39: add16(cpu, hl, use_sp(cpu)); break;

    /* Jumps, calls and returns. */
    case 0x18: jump_relative_if(core, true); break;
    case 0x20: jump_relative_if(core, !flags(cpu, FLAG_Z)); break;
    case 0x28: jump_relative_if(core, flags(cpu, FLAG_Z)); break;
    case 0x30: jump_relative_if(core, !flags(cpu, FLAG_C)); break;
    case 0x38: jump_relative_if(core, flags(cpu, FLAG_C)); break;
    case 0x10: jump_relative_if(core, --reg[Z80_B] != 0); break;
    case 0xC3: jump_if(core, true); break;
    case ALL_EIGHT(0xC2): jump_if(core, holds(cpu, op >> 3)); break;
    case 0xE9: go_to(core, z80_pair(cpu, hl)); cover(core); break;
    case 0xCD: call_if(core, true); break;
    case ALL_EIGHT(0xC4): call_if(core, holds(cpu, op >> 3)); break;
    case ALL_EIGHT(0xC7): call(core, op & 0x38); break;
    case 0xC9: cpu->cycle += RET_TAKEN; jump(core, pop(core)); break;
    case ALL_EIGHT(0xC0): return_if(core, holds(cpu, op >> 3)); break;

    /* Ports, control and prefixes. */
    case 0xDB: in_a(core); break;
    case 0xD3: out_a(core); break;
    case 0x00: break;
    case 0x76: halt(core); break;
    case 0xF3: cpu->iff1 = cpu->iff2 = false; break;
    case 0xFB: enable_interrupts(core); break;
    case 0xCB: execute_cb(core, hl); break;
    case 0xED: z80_execute_ed(core); break;
    case 0xDD: cpu->after = after; return Z80_IX;
    case 0xFD: cpu->after = after; return Z80_IY;
    }
    // clang-format on
    return Z80_HL;
}

static __attribute__((noinline)) void execute_indexed(z80_core_t *core, int index)
{
    z80_t *cpu = &core->cpu;
    uint8_t opcode = fetch_opcode(core);
    if (opcode != 0xDD && opcode != 0xFD) {
        execute(core, opcode, index);
        return;
    }
    /* The later prefix wins. It starts a new step, or memory full of them would never end one. */
    cpu->pc--;
    cpu->fetches--;
    cpu->after = Z80_AFTER_PREFIX;
}

void z80_execute(z80_core_t *core)
{
    do {
        core->instruction = core->cpu.pc;
        int index = execute(core, fetch_opcode(core), Z80_HL);
        if (index != Z80_HL)
            execute_indexed(core, index);
    } while (core->cpu.cycle < core->pause_at);
}
