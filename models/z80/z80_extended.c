/* The Z80's CB and ED opcodes, but for the block instructions. */
#include "models/z80/z80_alu.h"

/* Bits 7-6 of a CB opcode. */
enum { CB_SHIFT, CB_BIT, CB_RES, CB_SET };

/* The undocumented flags come from `leak`: the register, or the high byte of the inner address. */
Z80_INLINE void test_bit(z80_t *cpu, uint8_t opcode, uint8_t value, unsigned leak)
{
    unsigned bit = value & 1U << (opcode >> 3 & 7);
    set_flags(cpu, flags(cpu, FLAG_C) | FLAG_H | (leak & FLAGS_XY) | (bit & FLAG_S) |
                       (bit ? 0 : FLAG_Z | FLAG_PV));
}

Z80_INLINE uint8_t change_bits(z80_t *cpu, uint8_t opcode, uint8_t value)
{
    int field = opcode >> 3 & 7;
    if (opcode >> 6 == CB_RES)
        return (uint8_t)(value & ~(1 << field));
    if (opcode >> 6 == CB_SET)
        return (uint8_t)(value | 1 << field);
    unsigned result = shifted(cpu, field, value);
    set_flags(cpu, logic_flags((uint8_t)result) | result >> 8);
    return (uint8_t)result;
}

static void operate_on_memory(z80_core_t *core, uint8_t opcode, uint16_t address)
{
    z80_t *cpu = &core->cpu;
    uint8_t value = read8(core, address);
    if (opcode >> 6 == CB_BIT) {
        cpu->cycle += 4;
        test_bit(cpu, opcode, value, cpu->wz >> 8);
        return;
    }
    cpu->cycle += 7;
    value = change_bits(cpu, opcode, value);
    write8(core, address, value);
    /* Undocumented: an indexed form that names a register copies its result there. */
    if ((opcode & 7) != OPERAND_MEMORY)
        cpu->reg[opcode & 7] = value;
}

void z80_execute_cb(z80_core_t *core)
{
    z80_t *cpu = &core->cpu;
    uint8_t opcode = fetch_opcode(core);
    uint8_t *reg = &cpu->reg[opcode & 7];
    cpu->cycle += 4;
    if ((opcode & 7) == OPERAND_MEMORY)
        operate_on_memory(core, opcode, z80_pair(cpu, Z80_HL));
    else if (opcode >> 6 == CB_BIT)
        test_bit(cpu, opcode, *reg, *reg);
    else
        *reg = change_bits(cpu, opcode, *reg);
}

/* This opcode follows the displacement and is read as data, so R does not count it. */
void z80_execute_indexed_cb(z80_core_t *core, uint16_t address)
{
    operate_on_memory(core, fetch8(core), address);
}

static void in_register(z80_core_t *core, int field)
{
    z80_t *cpu = &core->cpu;
    uint16_t port = z80_pair(cpu, Z80_BC);
    cpu->cycle += 4;
    cpu->wz = (uint16_t)(port + 1);
    uint8_t value = core->hooks.in(core, port);
    if (field != OPERAND_MEMORY)
        cpu->reg[field] = value;
    set_flags(cpu, flags(cpu, FLAG_C) | logic_flags(value));
}

static void out_register(z80_core_t *core, int field)
{
    z80_t *cpu = &core->cpu;
    uint16_t port = z80_pair(cpu, Z80_BC);
    cpu->cycle += 4;
    cpu->wz = (uint16_t)(port + 1);
    core->hooks.out(core, port, field == OPERAND_MEMORY ? 0 : cpu->reg[field]);
}

/* ADC HL,rr and SBC HL,rr. */
static void carry_arithmetic16(z80_t *cpu, uint8_t opcode)
{
    bool subtract = !(opcode & 8);
    unsigned before = z80_pair(cpu, Z80_HL), value = pair_or_sp(cpu, opcode, Z80_HL);
    unsigned carry = flags(cpu, FLAG_C);
    unsigned result = subtract ? before - value - carry : before + value + carry;
    cpu->cycle += 7;
    cpu->wz = (uint16_t)(before + 1);
    z80_set_pair(cpu, Z80_HL, result);
    set_flags(cpu, (result >> 8 & (FLAG_S | FLAGS_XY)) | (result & 0xFFFF ? 0 : FLAG_Z) |
                       carry_flags((before ^ value ^ result) >> 8) | (subtract ? FLAG_N : 0));
}

static void transfer16(z80_core_t *core, uint8_t opcode)
{
    z80_t *cpu = &core->cpu;
    cpu->cycle += 12;
    if (!(opcode & 8))
        store_absolute16(core, pair_or_sp(cpu, opcode, Z80_HL));
    else
        load_pair_or_sp(core, opcode, Z80_HL, load_absolute16(core));
}

/* RETN and RETI differ only to peripherals that watch the bus. */
static void return_from_interrupt(z80_core_t *core)
{
    core->cpu.cycle += 6;
    core->cpu.iff1 = core->cpu.iff2;
    return_to_caller(core);
    if (core->irq)
        end_burst(core);
}

static void load_a_from_special(z80_t *cpu, uint8_t value)
{
    cpu->cycle++;
    cpu->reg[Z80_A] = value;
    set_flags(cpu, flags(cpu, FLAG_C) | sign_zero_xy(value) | (cpu->iff2 ? FLAG_PV : 0));
    cpu->after |= Z80_AFTER_LD_A_IR;
}

static void rotate_digits(z80_core_t *core, bool left)
{
    z80_t *cpu = &core->cpu;
    uint16_t address = z80_pair(cpu, Z80_HL);
    uint8_t value = read8(core, address), a = cpu->reg[Z80_A];
    cpu->cycle += 10;
    cpu->wz = (uint16_t)(address + 1);
    write8(core, address, (uint8_t)(left ? value << 4 | (a & 15) : a << 4 | value >> 4));
    cpu->reg[Z80_A] = (uint8_t)((a & 0xF0) | (left ? value >> 4 : value & 15));
    set_flags(cpu, flags(cpu, FLAG_C) | logic_flags(cpu->reg[Z80_A]));
}

/* ED 47 to ED 7F, in steps of 8. R moves by itself, so a loop that touches it is not idle. */
static void execute_special(z80_core_t *core, uint8_t opcode)
{
    z80_t *cpu = &core->cpu;
    switch (opcode) {
    case 0x47:
        cpu->cycle++;
        cpu->i = cpu->reg[Z80_A];
        break;
    case 0x4F:
        cpu->cycle++;
        cpu->boot_unset &= (uint8_t)~Z80_BOOT_R;
        cpu->r_touched = true;
        core->disturbed = true;
        z80_set_r(cpu, cpu->reg[Z80_A]);
        break;
    case 0x57:
        load_a_from_special(cpu, cpu->i);
        break;
    case 0x5F:
        cpu->boot_used |= cpu->boot_unset & Z80_BOOT_R;
        cpu->r_touched = true;
        core->disturbed = true;
        if (cpu->r_series) { /* a shift register that visits 1 to 255 */
            cpu->r_series = (uint8_t)(cpu->r_series >> 1 ^ (cpu->r_series & 1 ? 0xB8 : 0));
            z80_set_r(cpu, cpu->r_series & 0x7F);
        }
        load_a_from_special(cpu, z80_r(cpu));
        break;
    case 0x67:
    case 0x6F:
        rotate_digits(core, opcode == 0x6F);
        break;
    default:
        break;
    }
}

void z80_execute_ed(z80_core_t *core)
{
    static const uint8_t INTERRUPT_MODES[4] = {0, 0, 1, 2};
    z80_t *cpu = &core->cpu;
    uint8_t opcode = fetch_opcode(core);
    int field = opcode >> 3 & 7;
    cpu->cycle += 4;
    if ((opcode & 0xE4) == 0xA0) {
        z80_execute_block(core, opcode);
        return;
    }
    if (opcode >> 6 != 1)
        return; /* the rest of the page does nothing */
    switch (opcode & 7) {
    case 0:
        in_register(core, field);
        break;
    case 1:
        out_register(core, field);
        break;
    case 2:
        carry_arithmetic16(cpu, opcode);
        break;
    case 3:
        transfer16(core, opcode);
        break;
    case 4:
        cpu->reg[Z80_A] = subtract8(cpu, 0, cpu->reg[Z80_A], 0);
        break;
    case 5:
        return_from_interrupt(core);
        break;
    case 6:
        cpu->interrupt_mode = INTERRUPT_MODES[field & 3];
        break;
    default:
        execute_special(core, opcode);
    }
}
