/* The other instructions that only move data: addresses, several registers, the status register. */
#include "models/m68k/handlers.h"

void m68k_moveq(m68k_t *cpu, unsigned opcode)
{
    cpu->reg.r[upper_register(opcode)] = extend(opcode, BYTE);
    set_logic_flags(cpu, opcode, BYTE);
    prefetch(cpu);
}

void m68k_movep(m68k_t *cpu, unsigned opcode)
{
    int size = opcode & 0x40 ? LONG : WORD;
    uint32_t address = effective_address(cpu, DISPLACED, opcode & 7, size);
    uint32_t *data = &cpu->reg.r[upper_register(opcode)];
    for (int shift = 8 * size - 8; shift >= 0; shift -= 8, address += 2) {
        if (opcode & 0x80)
            write_memory(cpu, address, BYTE, *data >> shift);
        else
            *data = (*data & ~(0xFFu << shift)) | read_memory(cpu, address, BYTE) << shift;
    }
    prefetch(cpu);
}

void m68k_exg(m68k_t *cpu, unsigned opcode)
{
    uint32_t *a = &cpu->reg.r[upper_register(opcode) + ((opcode & 0xF8) == 0x48 ? M68K_A0 : 0)];
    uint32_t *b = &cpu->reg.r[opcode & 15];
    uint32_t old = *a;
    *a = *b;
    *b = old;
    prefetch(cpu);
    idle(cpu, 2);
}

/* LEA, or PEA. SWAP lies in PEA's place for a data register. */
M68K_INLINE void take_address(m68k_t *cpu, unsigned opcode, int mode, bool pushes)
{
    unsigned reg = opcode & 7;
    if (pushes && mode == DATA_REG) {
        cpu->reg.r[reg] = cpu->reg.r[reg] << 16 | cpu->reg.r[reg] >> 16;
        set_logic_flags(cpu, cpu->reg.r[reg], LONG);
    } else if (!allows(cpu, CONTROL_MODES, opcode, mode)) {
        return;
    } else {
        uint32_t address = effective_address(cpu, mode, reg, LONG);
        if (mode == INDEXED || (mode == OTHER && reg == PC_INDEXED))
            idle(cpu, 2);
        if (pushes)
            push(cpu, LONG, address);
        else
            cpu->reg.r[M68K_A0 + upper_register(opcode)] = address;
    }
    prefetch(cpu);
}

/* MOVEM to memory. EXT lies in its place for a data register. */
M68K_INLINE void store_multiple(m68k_t *cpu, unsigned opcode, int mode, int size)
{
    unsigned reg = opcode & 7;
    if (mode == DATA_REG) {
        set_register(cpu, reg, size, extend(cpu->reg.r[reg], size / 2));
        set_logic_flags(cpu, cpu->reg.r[reg], size);
    } else if (!allows(cpu, (CONTROL_MODES & ALTERABLE_MODES) | 1 << PREDECREMENT, opcode, mode)) {
        return;
    } else if (mode == PREDECREMENT) {
        uint32_t address = cpu->reg.r[M68K_A0 + reg];
        for (uint32_t list = next_word(cpu); list; list &= list - 1)
            write_downwards(cpu, address -= size, size, cpu->reg.r[15 - __builtin_ctz(list)]);
        cpu->reg.r[M68K_A0 + reg] = address;
    } else {
        uint32_t list = next_word(cpu);
        uint32_t address = effective_address(cpu, mode, reg, size);
        for (; list; list &= list - 1, address += size)
            write_memory(cpu, address, size, cpu->reg.r[__builtin_ctz(list)]);
    }
    prefetch(cpu);
}

M68K_INLINE void load_multiple(m68k_t *cpu, unsigned opcode, int mode, int size)
{
    if (!allows(cpu, CONTROL_MODES | 1 << POSTINCREMENT, opcode, mode))
        return;
    uint32_t list = next_word(cpu);
    uint32_t address =
        effective_address(cpu, mode == POSTINCREMENT ? INDIRECT : mode, opcode & 7, size);
    for (; list; list &= list - 1, address += size)
        cpu->reg.r[__builtin_ctz(list)] = extend(read_memory(cpu, address, size), size);
    read_as(cpu, address, WORD, M68K_ACCESS_DISCARDED);
    if (mode == POSTINCREMENT)
        cpu->reg.r[M68K_A0 + (opcode & 7)] = address;
    prefetch(cpu);
}

M68K_INLINE void from_status(m68k_t *cpu, unsigned opcode, int mode, int size)
{
    if (!allows(cpu, DATA_ALTERABLE_MODES, opcode, mode))
        return;
    m68k_operand_t to = begin_update(cpu, opcode, mode, size, M68K_ACCESS_DISCARDED);
    to.value = m68k_sr(cpu);
    end_update(cpu, to, mode, size, 2);
}

/* A byte is the condition codes alone. */
M68K_INLINE void to_status(m68k_t *cpu, unsigned opcode, int mode, int size)
{
    if (!allows(cpu, DATA_MODES, opcode, mode) || (size == WORD && !is_privileged(cpu)))
        return;
    uint32_t value = read_operand(cpu, opcode, mode, WORD);
    m68k_set_sr(cpu, (m68k_sr(cpu) & ~size_mask(size)) | (value & size_mask(size)));
    idle(cpu, 4);
    jump(cpu, cpu->reg.pc);
}

// clang-format off
M68K_DEFINE(lea, take_address, false)
M68K_DEFINE(pea, take_address, true)
M68K_DEFINE(store_multiple_w, store_multiple, WORD)
M68K_DEFINE(store_multiple_l, store_multiple, LONG)
M68K_DEFINE(load_multiple_w, load_multiple, WORD)
M68K_DEFINE(load_multiple_l, load_multiple, LONG)
M68K_DEFINE(from_sr, from_status, WORD)
M68K_DEFINE(to_ccr, to_status, BYTE)
M68K_DEFINE(to_sr, to_status, WORD)
