/* Private to the Z80: how instructions reach memory, the stack and other instructions. */
#ifndef MODELS_Z80_Z80_ACCESS_H
#define MODELS_Z80_Z80_ACCESS_H

#include "models/z80/z80.h"

/* A call costs as much as most instructions, and would keep an opcode from being a constant. */
#ifdef TWINBEAM_SANITIZE
#define Z80_INLINE static inline /* their checks, inlined, take half a minute to compile */
#else
#define Z80_INLINE static inline __attribute__((always_inline))
#endif
#define Z80_USUALLY(condition) __builtin_expect(!!(condition), 1)

enum { PAGE_MASK = Z80_PAGE_SIZE - 1 };
enum { OPERAND_MEMORY = 6 }; /* in an opcode's register field */

/* Runs instructions, at least one, until cpu.cycle reaches pause_at. It takes no interrupts. */
void z80_execute(z80_core_t *core);
/* The rest of an instruction whose prefix has been fetched and paid for. */
void z80_execute_cb(z80_core_t *core);
void z80_execute_indexed_cb(z80_core_t *core, uint16_t address);
void z80_execute_ed(z80_core_t *core);
void z80_execute_block(z80_core_t *core, uint8_t opcode);

Z80_INLINE uint8_t fetch_from_bus(z80_core_t *core)
{
    uint16_t address = core->cpu.pc++;
    const uint8_t *page = core->code[address >> Z80_PAGE_BITS];
    return Z80_USUALLY(page) ? page[address & PAGE_MASK] : core->hooks.fetch(core, address);
}

/* In z80_opcodes.c the dispatch has found the operands already, and PC is past them. */
Z80_INLINE uint8_t fetch8(z80_core_t *core)
{
#ifdef Z80_DISPATCH_FINDS_OPERANDS
    return *core->operands++;
#else
    return fetch_from_bus(core);
#endif
}

Z80_INLINE uint8_t fetch_opcode(z80_core_t *core)
{
    core->cpu.fetches++;
    return fetch_from_bus(core);
}

Z80_INLINE uint16_t fetch16(z80_core_t *core)
{
    uint8_t low = fetch8(core);
    return (uint16_t)(fetch8(core) << 8 | low);
}

Z80_INLINE bool is_plain_ram(const z80_core_t *core, uint16_t address)
{
    const unsigned cell = address & core->ram_mask;
    return core->mixed_pages >> (address >> Z80_PAGE_BITS) & 1 &&
           core->plain_ram[cell / 8] >> cell % 8 & 1;
}

Z80_INLINE uint8_t read8(z80_core_t *core, uint16_t address)
{
    const uint8_t *page = core->readable[address >> Z80_PAGE_BITS];
    if (Z80_USUALLY(page))
        return page[address & PAGE_MASK];
    if (is_plain_ram(core, address))
        return core->ram[address & core->ram_mask];
    const uint8_t value = core->hooks.read(core, address);
    core->has_strayed = true;
    return value;
}

Z80_INLINE void store(z80_core_t *core, uint8_t *byte, uint8_t value)
{
    core->disturbed |= *byte ^ value;
    *byte = value;
}

Z80_INLINE void write8(z80_core_t *core, uint16_t address, uint8_t value)
{
    uint8_t *page = core->writable[address >> Z80_PAGE_BITS];
    if (Z80_USUALLY(page)) {
        store(core, page + (address & PAGE_MASK), value);
    } else if (is_plain_ram(core, address)) {
        store(core, core->ram + (address & core->ram_mask), value);
    } else {
        core->hooks.write(core, address, value);
        core->has_strayed = true;
    }
}

static __attribute__((noinline, unused)) uint16_t read16_by_bytes(z80_core_t *core,
                                                                  uint16_t address)
{
    uint8_t low = read8(core, address);
    return (uint16_t)(read8(core, (uint16_t)(address + 1)) << 8 | low);
}

Z80_INLINE uint16_t word_at(const uint8_t *bytes)
{
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

Z80_INLINE uint16_t read16(z80_core_t *core, uint16_t address)
{
    const uint8_t *page = core->readable[address >> Z80_PAGE_BITS];
    const unsigned offset = address & PAGE_MASK;
    if (Z80_USUALLY(offset != PAGE_MASK)) {
        if (Z80_USUALLY(page))
            return word_at(page + offset);
        if (is_plain_ram(core, address) && is_plain_ram(core, (uint16_t)(address + 1)))
            return word_at(core->ram + (address & core->ram_mask));
    }
    const uint16_t value = read16_by_bytes(core, address);
    core->has_strayed = true;
    return value;
}

/* LD rr,(nn) and LD (nn),rr. */
Z80_INLINE uint16_t load_absolute16(z80_core_t *core)
{
    uint16_t address = fetch16(core);
    core->cpu.wz = (uint16_t)(address + 1);
    return read16(core, address);
}

Z80_INLINE void store_absolute16(z80_core_t *core, uint16_t value)
{
    uint16_t address = fetch16(core);
    core->cpu.wz = (uint16_t)(address + 1);
    write8(core, address, (uint8_t)value);
    write8(core, core->cpu.wz, (uint8_t)(value >> 8));
}

Z80_INLINE uint16_t use_sp(z80_t *cpu)
{
    if (!Z80_USUALLY(!(cpu->boot_unset & Z80_BOOT_SP)))
        cpu->boot_used |= Z80_BOOT_SP;
    return cpu->sp;
}

Z80_INLINE void move_sp(z80_core_t *core, uint16_t value, z80_sp_move_t move)
{
    uint16_t from = core->cpu.sp;
    if (move != Z80_SP_STEPPED)
        core->cpu.boot_unset &= (uint8_t)~Z80_BOOT_SP;
    core->cpu.sp = value;
    if (core->watcher) {
        core->watcher->moved_sp(core, from, move);
        core->has_strayed = true;
    }
}

Z80_INLINE void push(z80_core_t *core, uint16_t value, z80_stack_use_t use)
{
    uint16_t top = (uint16_t)(use_sp(&core->cpu) - 2);
    core->cpu.sp = top;
    if (core->watcher) {
        core->watcher->push(core, value, use);
        core->has_strayed = true;
        return;
    }
    write8(core, (uint16_t)(top + 1), (uint8_t)(value >> 8));
    write8(core, top, (uint8_t)value);
}

Z80_INLINE uint16_t pop(z80_core_t *core, z80_stack_use_t use)
{
    uint16_t top = use_sp(&core->cpu);
    core->cpu.sp = (uint16_t)(top + 2);
    if (!core->watcher)
        return read16(core, top);
    const uint16_t value = core->watcher->pop(core, top, use);
    core->has_strayed = true;
    return value;
}

/* The pair that bits 5-4 of an opcode name, where `hl` stands for HL, IX or IY. */
Z80_INLINE int pair_of(uint8_t opcode, int hl)
{
    int pair = opcode >> 3 & 6;
    return pair == Z80_HL ? hl : pair;
}

Z80_INLINE bool names_sp(uint8_t opcode)
{
    return (opcode & 0x30) == 0x30;
}

Z80_INLINE uint16_t pair_or_sp(z80_t *cpu, uint8_t opcode, int hl)
{
    return names_sp(opcode) ? use_sp(cpu) : z80_pair(cpu, pair_of(opcode, hl));
}

Z80_INLINE void load_pair_or_sp(z80_core_t *core, uint8_t opcode, int hl, uint16_t value)
{
    if (names_sp(opcode))
        move_sp(core, value, Z80_SP_LOADED);
    else
        z80_set_pair(&core->cpu, pair_of(opcode, hl), value);
}

Z80_INLINE uint32_t origin_of(const z80_core_t *core, unsigned address)
{
    return core->origin[address >> Z80_PAGE_BITS] + (address & PAGE_MASK);
}

static __attribute__((noinline, cold, unused)) void report_branch(z80_core_t *core,
                                                                  uint16_t address)
{
    core->hooks.branched(core, origin_of(core, core->instruction), origin_of(core, address));
}

/* Records that the current instruction led to an address. */
Z80_INLINE void cover(z80_core_t *core, uint16_t address)
{
    if (!core->edges) {
        if (core->hooks.branched) {
            report_branch(core, address);
            core->has_strayed = true;
        }
        return;
    }
    uint32_t from = origin_of(core, core->instruction) * 0x9E3779B1U >> 8;
    core->edges[(from ^ origin_of(core, address)) & core->edge_mask] = 1;
}

Z80_INLINE void go_to(z80_core_t *core, uint16_t address)
{
    core->has_strayed = true;
    core->cpu.pc = address;
    if (!Z80_USUALLY(address))
        core->hooks.jumped_to_zero(core);
}

Z80_INLINE void jump(z80_core_t *core, uint16_t address)
{
    core->cpu.wz = address;
    go_to(core, address);
}

Z80_INLINE void report_jump(z80_core_t *core)
{
    if (core->watcher)
        core->watcher->jumped(core);
}

Z80_INLINE void call(z80_core_t *core, uint16_t address)
{
    push(core, core->cpu.pc, Z80_STACK_RETURN);
    jump(core, address);
    report_jump(core);
}

Z80_INLINE void return_to_caller(z80_core_t *core)
{
    jump(core, pop(core, Z80_STACK_RETURN));
    report_jump(core);
}

/* Makes z80_execute() return, so that interrupts are looked at. */
Z80_INLINE void end_burst(z80_core_t *core)
{
    core->pause_at = INT32_MIN;
}

#endif
