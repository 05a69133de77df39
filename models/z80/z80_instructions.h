/* Private to the Z80: what the unprefixed opcodes do, one function for each family of them.

   `op` is the opcode, which is a constant wherever one of these is used, so decoding it is free.
   `hl` is the pair that stands for HL: Z80_HL, or under a prefix Z80_IX or Z80_IY. */
#ifndef MODELS_Z80_Z80_INSTRUCTIONS_H
#define MODELS_Z80_Z80_INSTRUCTIONS_H

#include "models/z80/z80_alu.h"

#define UNUSED __attribute__((unused))
#define INSTRUCTION(name)                                                                          \
    Z80_INLINE void name(z80_core_t *core UNUSED, uint8_t op UNUSED, int hl UNUSED)

/* T-states beyond those of the table in z80_opcodes.c. */
enum { JR_TAKEN = 5, RET_TAKEN = 6, CALL_TAKEN = 7, DISPLACEMENT = 8, HIDDEN_BY_OPERAND = 3 };

/* Operands */

Z80_INLINE int middle_field(uint8_t op)
{
    return op >> 3 & 7;
}

/* A prefix makes H and L the halves of an index register. */
Z80_INLINE uint8_t *register_of(z80_core_t *core, int field, int hl)
{
    return &core->cpu.reg[(field & 6) == Z80_H ? field - Z80_H + hl : field];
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

/* Loads */

INSTRUCTION(ld_r_r)
{
    *register_of(core, middle_field(op), hl) = *register_of(core, op & 7, hl);
}

INSTRUCTION(ld_r_n)
{
    *register_of(core, middle_field(op), hl) = fetch8(core);
}

/* Beside (IX+d), H and L are themselves. */
INSTRUCTION(ld_r_m)
{
    core->cpu.reg[middle_field(op)] = read8(core, operand_address(core, hl));
}

INSTRUCTION(ld_m_r)
{
    write8(core, operand_address(core, hl), core->cpu.reg[op & 7]);
}

INSTRUCTION(ld_m_n)
{
    uint16_t address = operand_address(core, hl);
    if (hl != Z80_HL)
        core->cpu.cycle -= HIDDEN_BY_OPERAND;
    write8(core, address, fetch8(core));
}

/* (BC), (DE) or (nn). */
Z80_INLINE uint16_t address_for_a(z80_core_t *core, uint8_t op)
{
    return op & 0x20 ? fetch16(core) : z80_pair(&core->cpu, pair_of(op, Z80_HL));
}

INSTRUCTION(load_a)
{
    uint16_t address = address_for_a(core, op);
    core->cpu.reg[Z80_A] = read8(core, address);
    core->cpu.wz = (uint16_t)(address + 1);
}

INSTRUCTION(store_a)
{
    uint16_t address = address_for_a(core, op);
    core->cpu.wz = (uint16_t)(core->cpu.reg[Z80_A] << 8 | (uint8_t)(address + 1));
    write8(core, address, core->cpu.reg[Z80_A]);
}

INSTRUCTION(ld_rr_nn)
{
    load_pair_or_sp(core, op, hl, fetch16(core));
}

INSTRUCTION(ld_sp_hl)
{
    move_sp(core, z80_pair(&core->cpu, hl), Z80_SP_COPIED);
}

INSTRUCTION(load_hl)
{
    z80_set_pair(&core->cpu, hl, load_absolute16(core));
}

INSTRUCTION(store_hl)
{
    store_absolute16(core, z80_pair(&core->cpu, hl));
}

/* The stack and exchanges */

INSTRUCTION(push_rr)
{
    push(core, z80_pair(&core->cpu, pair_of(op, hl)), Z80_STACK_PAIR);
}

INSTRUCTION(push_af)
{
    push(core, (uint16_t)(core->cpu.reg[Z80_A] << 8 | core->cpu.reg[Z80_F]), Z80_STACK_AF);
}

INSTRUCTION(pop_rr)
{
    z80_set_pair(&core->cpu, pair_of(op, hl), pop(core, Z80_STACK_PAIR));
}

INSTRUCTION(pop_af)
{
    uint16_t value = pop(core, Z80_STACK_AF);
    core->cpu.reg[Z80_A] = (uint8_t)(value >> 8);
    core->cpu.reg[Z80_F] = (uint8_t)value;
}

Z80_INLINE void swap_bytes(uint8_t *one, uint8_t *other, int count)
{
    for (int i = 0; i < count; i++) {
        uint8_t kept = one[i];
        one[i] = other[i];
        other[i] = kept;
    }
}

INSTRUCTION(ex_af)
{
    swap_bytes(core->cpu.reg + Z80_F, core->cpu.shadow + Z80_F, 2);
}

INSTRUCTION(exx)
{
    swap_bytes(core->cpu.reg, core->cpu.shadow, 6);
}

INSTRUCTION(ex_de_hl)
{
    swap_bytes(core->cpu.reg + Z80_DE, core->cpu.reg + Z80_HL, 2);
}

INSTRUCTION(ex_sp_hl)
{
    core->cpu.wz = pop(core, Z80_STACK_EXCHANGE);
    push(core, z80_pair(&core->cpu, hl), Z80_STACK_EXCHANGE);
    z80_set_pair(&core->cpu, hl, core->cpu.wz);
}

/* Arithmetic and logic */

INSTRUCTION(alu_r)
{
    alu(&core->cpu, middle_field(op), *register_of(core, op & 7, hl));
}

INSTRUCTION(alu_m)
{
    alu(&core->cpu, middle_field(op), read8(core, operand_address(core, hl)));
}

INSTRUCTION(alu_n)
{
    alu(&core->cpu, middle_field(op), fetch8(core));
}

/* INC, or DEC if bit 0 is set. */
INSTRUCTION(step_r)
{
    uint8_t *reg = register_of(core, middle_field(op), hl);
    *reg = op & 1 ? decrement(&core->cpu, *reg) : increment(&core->cpu, *reg);
}

INSTRUCTION(step_m)
{
    uint16_t address = operand_address(core, hl);
    uint8_t value = read8(core, address);
    write8(core, address, op & 1 ? decrement(&core->cpu, value) : increment(&core->cpu, value));
}

/* INC, or DEC if bit 3 is set. */
INSTRUCTION(step_rr)
{
    z80_t *cpu = &core->cpu;
    int step = op & 8 ? -1 : 1;
    if (names_sp(op))
        move_sp(core, (uint16_t)(cpu->sp + step), Z80_SP_STEPPED);
    else
        z80_set_pair(cpu, pair_of(op, hl), (unsigned)(z80_pair(cpu, pair_of(op, hl)) + step));
}

INSTRUCTION(add_hl)
{
    z80_t *cpu = &core->cpu;
    unsigned before = z80_pair(cpu, hl), value = pair_or_sp(cpu, op, hl), sum = before + value;
    cpu->wz = (uint16_t)(before + 1);
    z80_set_pair(cpu, hl, sum);
    set_flags(cpu, flags(cpu, FLAGS_SZP) | (sum >> 8 & FLAGS_XY) |
                       ((before ^ value ^ sum) >> 8 & FLAG_H) | sum >> 16);
}

INSTRUCTION(rotate_a)
{
    z80_t *cpu = &core->cpu;
    unsigned result = shifted(cpu, middle_field(op), cpu->reg[Z80_A]);
    cpu->reg[Z80_A] = (uint8_t)result;
    set_flags(cpu, flags(cpu, FLAGS_SZP) | (result & FLAGS_XY) | result >> 8);
}

INSTRUCTION(daa)
{
    z80_t *cpu = &core->cpu;
    uint8_t before = cpu->reg[Z80_A];
    bool carry = flags(cpu, FLAG_C) || before > 0x99;
    int correction = (carry ? 0x60 : 0) | (flags(cpu, FLAG_H) || (before & 15) > 9 ? 6 : 0);
    uint8_t result = (uint8_t)(flags(cpu, FLAG_N) ? before - correction : before + correction);
    cpu->reg[Z80_A] = result;
    set_flags(cpu, logic_flags(result) | ((before ^ result) & FLAG_H) | flags(cpu, FLAG_N) | carry);
}

INSTRUCTION(cpl)
{
    z80_t *cpu = &core->cpu;
    cpu->reg[Z80_A] ^= 0xFF;
    set_flags(cpu, flags(cpu, FLAGS_SZP | FLAG_C) | (cpu->reg[Z80_A] & FLAGS_XY) | FLAG_H | FLAG_N);
}

/* Bits 3 and 5 keep their old ones unless the last instruction computed flags. */
INSTRUCTION(scf_ccf)
{
    z80_t *cpu = &core->cpu;
    unsigned kept = cpu->after & Z80_AFTER_FLAGS ? FLAGS_SZP : FLAGS_SZP | FLAGS_XY;
    unsigned carry_or_half = op & 8 && flags(cpu, FLAG_C) ? FLAG_H : FLAG_C;
    set_flags(cpu, flags(cpu, kept) | (cpu->reg[Z80_A] & FLAGS_XY) | carry_or_half);
}

/* Jumps, calls and returns */

/* NZ, Z, NC, C, PO, PE, P or M. */
Z80_INLINE bool holds(const z80_core_t *core, int condition)
{
    static const uint8_t TESTED[4] = {FLAG_Z, FLAG_C, FLAG_PV, FLAG_S};
    return (flags(&core->cpu, TESTED[condition >> 1]) != 0) == (condition & 1);
}

Z80_INLINE void jump_relative_if(z80_core_t *core, bool taken)
{
    uint8_t distance = fetch8(core);
    if (taken) {
        core->cpu.cycle += JR_TAKEN;
        jump(core, (uint16_t)(core->cpu.pc + (int8_t)distance));
    }
    cover(core, core->cpu.pc);
}

INSTRUCTION(jr)
{
    jump_relative_if(core, op == 0x18 || holds(core, middle_field(op) & 3));
}

INSTRUCTION(djnz)
{
    jump_relative_if(core, --core->cpu.reg[Z80_B] != 0);
}

/* In these three families bit 0 is set in the form that has no condition. */
INSTRUCTION(jp)
{
    core->cpu.wz = fetch16(core);
    if (op & 1 || holds(core, middle_field(op)))
        go_to(core, core->cpu.wz);
    cover(core, core->cpu.pc);
}

INSTRUCTION(call_nn)
{
    core->cpu.wz = fetch16(core);
    if (op & 1 || holds(core, middle_field(op))) {
        core->cpu.cycle += CALL_TAKEN;
        call(core, core->cpu.wz);
    }
    cover(core, core->cpu.pc);
}

/* Coverage leaves out where a return leads: after an interrupt that is anywhere at all. */
INSTRUCTION(ret)
{
    bool taken = op & 1 || holds(core, middle_field(op));
    if (!(op & 1))
        cover(core, taken ? core->instruction : core->cpu.pc);
    if (taken) {
        core->cpu.cycle += RET_TAKEN;
        return_to_caller(core);
    }
}

INSTRUCTION(jp_hl)
{
    go_to(core, z80_pair(&core->cpu, hl));
    report_jump(core);
    cover(core, core->cpu.pc);
}

INSTRUCTION(rst)
{
    call(core, op & 0x38);
}

/* Ports and control */

INSTRUCTION(in_a)
{
    uint16_t port = (uint16_t)(core->cpu.reg[Z80_A] << 8 | fetch8(core));
    core->cpu.wz = (uint16_t)(port + 1);
    core->cpu.reg[Z80_A] = core->hooks.in(core, port);
}

INSTRUCTION(out_a)
{
    uint8_t a = core->cpu.reg[Z80_A], port = fetch8(core);
    core->cpu.wz = (uint16_t)(a << 8 | (uint8_t)(port + 1));
    core->hooks.out(core, (uint16_t)(a << 8 | port), a);
}

INSTRUCTION(nop)
{
}

INSTRUCTION(halt)
{
    core->cpu.halted = true;
    end_burst(core);
}

INSTRUCTION(di)
{
    core->cpu.iff1 = core->cpu.iff2 = false;
}

INSTRUCTION(ei)
{
    core->cpu.iff1 = core->cpu.iff2 = true;
    core->cpu.after = Z80_AFTER_EI;
    if (core->irq)
        end_burst(core);
}

INSTRUCTION(page_cb)
{
    if (hl == Z80_HL)
        z80_execute_cb(core);
    else
        z80_execute_indexed_cb(core, operand_address(core, hl));
}

INSTRUCTION(page_ed)
{
    z80_execute_ed(core);
}

#endif
