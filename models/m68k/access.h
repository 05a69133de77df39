/* How instructions reach the bus and their operands. An instruction's time is never looked up: it
   is the sum of the accesses and idle cycles that it makes, in the chip's order. */
#ifndef MODELS_M68K_ACCESS_H
#define MODELS_M68K_ACCESS_H

#include <endian.h>
#include <string.h>

#include "models/m68k/m68k.h"

/* Sizes and modes are constants in each handler, and fold away once these are inlined. A sanitized
   build would take minutes to do that. */
#ifdef TWINBEAM_SANITIZE
#define M68K_INLINE static inline
#else
#define M68K_INLINE static inline __attribute__((always_inline))
#endif
#define M68K_LIKELY(condition) __builtin_expect(!!(condition), 1)

enum { BYTE = 1, WORD = 2, LONG = 4 };
enum { DATA_REG, ADDRESS_REG, INDIRECT, POSTINCREMENT, PREDECREMENT, DISPLACED, INDEXED, OTHER };
/* The register field of mode OTHER. */
enum { ABSOLUTE_WORD, ABSOLUTE_LONG, PC_DISPLACED, PC_INDEXED, IMMEDIATE };

/* Sets of addressing modes: a bit for each of the first seven, then for each form of OTHER. */
enum {
    ANY_MODE = 0xFFF,
    DATA_MODES = 0xFFD,
    ALTERABLE_MODES = 0x1FF,
    DATA_ALTERABLE_MODES = 0x1FD,
    MEMORY_ALTERABLE_MODES = 0x1FC,
    CONTROL_MODES = 0x7E4,
};

uint32_t m68k_read_slowly(m68k_t *cpu, uint32_t address, int size, unsigned access);
void m68k_write_slowly(m68k_t *cpu, uint32_t address, int size, uint32_t value);
_Noreturn void m68k_address_error(m68k_t *cpu, uint32_t address, unsigned access);
/* Enters a handler, which will return to `return_address`. */
void m68k_exception(m68k_t *cpu, unsigned vector, uint32_t return_address);
/* The same in place of the instruction, which is not run or traced. */
void m68k_refuse(m68k_t *cpu, unsigned vector);

M68K_INLINE uint32_t size_mask(int size)
{
    return size == LONG ? UINT32_MAX : (1u << 8 * size) - 1;
}

M68K_INLINE bool sign_of(uint32_t value, int size)
{
    return value >> (8 * size - 1) & 1;
}

M68K_INLINE uint32_t extend(uint32_t value, int size)
{
    return size == BYTE ? (uint32_t)(int8_t)value : size == WORD ? (uint32_t)(int16_t)value : value;
}

/* Two idle cycles cost four, unless they pair with two that came just before. */
M68K_INLINE void idle(m68k_t *cpu, unsigned cycles)
{
    bool pairs = cpu->slack_at == cpu->cycle;
    cpu->cycle += cycles & ~3u;
    if (cycles & 2) {
        cpu->cycle += pairs ? 0 : 4;
        cpu->waits += pairs ? -2u : 2u;
        cpu->slack_at = pairs ? -1 : cpu->cycle;
    } else if (pairs) {
        cpu->slack_at = cpu->cycle;
    }
}

M68K_INLINE uint32_t load_big_endian(const uint8_t *bytes, int size)
{
    uint16_t word;
    uint32_t pair;
    if (size == BYTE)
        return *bytes;
    if (size == WORD) {
        memcpy(&word, bytes, sizeof word);
        return be16toh(word);
    }
    memcpy(&pair, bytes, sizeof pair);
    return be32toh(pair);
}

M68K_INLINE bool is_fast(const m68k_t *cpu, uint32_t address, int size, unsigned bits)
{
    bits &= cpu->bus.pages[address >> M68K_PAGE_SHIFT];
    if (size == LONG)
        bits &= cpu->bus.pages[(address + 2) >> M68K_PAGE_SHIFT];
    return bits && (size == BYTE || !(address & 1));
}

M68K_INLINE uint32_t read_as(m68k_t *cpu, uint32_t address, int size, unsigned access)
{
    uint32_t place = address & M68K_ADDRESS_MASK;
    if (!M68K_LIKELY(is_fast(cpu, place, size, cpu->bus.fast_read)))
        return m68k_read_slowly(cpu, address, size, access);
    cpu->cycle += size == LONG ? 8 : 4;
    return load_big_endian(cpu->bus.ram + place, size);
}

M68K_INLINE uint32_t read_memory(m68k_t *cpu, uint32_t address, int size)
{
    return read_as(cpu, address, size, 0);
}

M68K_INLINE void write_memory(m68k_t *cpu, uint32_t address, int size, uint32_t value)
{
    uint32_t place = address & M68K_ADDRESS_MASK;
    if (!M68K_LIKELY(is_fast(cpu, place, size, cpu->bus.fast_write))) {
        m68k_write_slowly(cpu, address, size, value);
        return;
    }
    cpu->cycle += size == LONG ? 8 : 4;
    uint16_t word = htobe16((uint16_t)value);
    uint32_t pair = htobe32(value);
    if (size == BYTE)
        cpu->bus.ram[place] = (uint8_t)value;
    else if (size == WORD)
        memcpy(cpu->bus.ram + place, &word, sizeof word);
    else
        memcpy(cpu->bus.ram + place, &pair, sizeof pair);
}

/* Below a predecremented address, the low word of a long goes first. */
M68K_INLINE void write_downwards(m68k_t *cpu, uint32_t address, int size, uint32_t value)
{
    if (size != LONG || is_fast(cpu, address & M68K_ADDRESS_MASK, LONG, cpu->bus.fast_write)) {
        write_memory(cpu, address, size, value);
    } else {
        m68k_write_slowly(cpu, address + 2, WORD, value);
        m68k_write_slowly(cpu, address, WORD, value >> 16);
    }
}

M68K_INLINE void fill_queue(m68k_t *cpu, uint32_t pc)
{
    cpu->reg.pc = pc;
    if (M68K_LIKELY(pc < cpu->bus.ram_size)) {
        cpu->reg.irc = (uint16_t)load_big_endian(cpu->bus.ram + pc, WORD);
        cpu->cycle += 4;
    } else {
        cpu->reg.irc = (uint16_t)m68k_read_slowly(cpu, pc, WORD, M68K_ACCESS_FETCH);
    }
}

M68K_INLINE uint32_t next_word(m68k_t *cpu)
{
    uint32_t word = cpu->reg.irc;
    fill_queue(cpu, cpu->reg.pc + 2);
    return word;
}

M68K_INLINE uint32_t next_immediate(m68k_t *cpu, int size)
{
    uint32_t word = next_word(cpu);
    return size == LONG ? word << 16 | next_word(cpu) : word & size_mask(size);
}

/* Every instruction does this once, to bring up the next opcode. */
M68K_INLINE void prefetch(m68k_t *cpu)
{
    cpu->reg.ir = (uint16_t)next_word(cpu);
}

M68K_INLINE void cover(m68k_t *cpu, uint32_t target)
{
    if (cpu->bus.edges)
        cpu->bus.edges[(cpu->instruction * 0x9E3779B1u >> 16 ^ target >> 1) % M68K_EDGES] = 1;
}

M68K_INLINE void jump(m68k_t *cpu, uint32_t target)
{
    if (target & 1)
        m68k_address_error(cpu, target, M68K_ACCESS_FETCH);
    fill_queue(cpu, target);
    prefetch(cpu);
}

M68K_INLINE void push(m68k_t *cpu, int size, uint32_t value)
{
    cpu->reg.r[M68K_SP] -= size;
    write_memory(cpu, cpu->reg.r[M68K_SP], size, value);
}

M68K_INLINE uint32_t pop(m68k_t *cpu, int size)
{
    uint32_t value = read_memory(cpu, cpu->reg.r[M68K_SP], size);
    cpu->reg.r[M68K_SP] += size;
    return value;
}

M68K_INLINE void set_register(m68k_t *cpu, unsigned number, int size, uint32_t value)
{
    cpu->reg.r[number] = (cpu->reg.r[number] & ~size_mask(size)) | (value & size_mask(size));
}

M68K_INLINE uint32_t index_offset(const m68k_t *cpu, uint32_t extension)
{
    uint32_t index = cpu->reg.r[extension >> 12];
    return (extension & 0x800 ? index : extend(index, WORD)) + extend(extension, BYTE);
}

/* The stack pointer stays even. */
M68K_INLINE uint32_t step_of(unsigned reg, int size)
{
    return size == BYTE && reg == 7 ? WORD : size;
}

/* For the modes that name memory. */
M68K_INLINE uint32_t effective_address(m68k_t *cpu, int mode, unsigned reg, int size)
{
    uint32_t *base = &cpu->reg.r[M68K_A0 + reg];
    uint32_t from = mode == OTHER ? cpu->reg.pc : *base;
    if (mode == POSTINCREMENT)
        *base += step_of(reg, size);
    if (mode == PREDECREMENT) {
        idle(cpu, 2);
        return *base -= step_of(reg, size);
    }
    if (mode < DISPLACED)
        return from;
    if (mode == OTHER && reg == ABSOLUTE_LONG)
        return next_immediate(cpu, LONG);
    if (mode == INDEXED || (mode == OTHER && reg == PC_INDEXED)) {
        idle(cpu, 2);
        return from + index_offset(cpu, next_word(cpu));
    }
    return (mode == OTHER && reg == ABSOLUTE_WORD ? 0 : from) + extend(next_word(cpu), WORD);
}

M68K_INLINE bool is_immediate(int mode, unsigned opcode)
{
    return mode == OTHER && (opcode & 7) == IMMEDIATE;
}

/* These take the operand's register from the opcode's low bits. */
M68K_INLINE uint32_t read_operand(m68k_t *cpu, unsigned opcode, int mode, int size)
{
    if (mode <= ADDRESS_REG)
        return cpu->reg.r[8 * mode + (opcode & 7)] & size_mask(size);
    if (is_immediate(mode, opcode))
        return next_immediate(cpu, size);
    return read_memory(cpu, effective_address(cpu, mode, opcode & 7, size), size);
}

typedef struct {
    uint32_t address, value;
} m68k_operand_t;

M68K_INLINE m68k_operand_t begin_update(m68k_t *cpu, unsigned opcode, int mode, int size,
                                        unsigned access)
{
    if (mode == DATA_REG)
        return (m68k_operand_t){opcode & 7, cpu->reg.r[opcode & 7] & size_mask(size)};
    uint32_t address = effective_address(cpu, mode, opcode & 7, size);
    return (m68k_operand_t){address, read_as(cpu, address, size, access)};
}

/* Ends the instruction. Only a register takes the idle cycles. */
M68K_INLINE void end_update(m68k_t *cpu, m68k_operand_t operand, int mode, int size,
                            unsigned idle_cycles)
{
    prefetch(cpu);
    if (mode != DATA_REG) {
        write_downwards(cpu, operand.address, size, operand.value);
        return;
    }
    set_register(cpu, operand.address, size, operand.value);
    if (idle_cycles)
        idle(cpu, idle_cycles);
}

/* Otherwise the instruction is illegal, and that exception has been entered. */
M68K_INLINE bool allows(m68k_t *cpu, unsigned modes, unsigned opcode, int mode)
{
    if (modes >> (mode == OTHER ? OTHER + (opcode & 7) : (unsigned)mode) & 1)
        return true;
    m68k_refuse(cpu, M68K_ILLEGAL);
    return false;
}

M68K_INLINE bool is_privileged(m68k_t *cpu)
{
    if (cpu->reg.supervisor)
        return true;
    m68k_refuse(cpu, M68K_PRIVILEGE);
    return false;
}

M68K_INLINE int mode_of(unsigned opcode)
{
    return (int)(opcode >> 3 & 7);
}

M68K_INLINE unsigned upper_register(unsigned opcode)
{
    return opcode >> 9 & 7;
}

M68K_INLINE void set_logic_flags(m68k_t *cpu, uint32_t result, int size)
{
    cpu->reg.n = sign_of(result, size);
    cpu->reg.z = (result & size_mask(size)) == 0;
    cpu->reg.v = cpu->reg.c = false;
}

#endif
