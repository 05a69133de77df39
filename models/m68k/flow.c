/* Branches, calls, returns and traps. */
#include "models/m68k/handlers.h"

enum { BSR_CONDITION = 1 };
enum { RESET, NOP, STOP, RTE, RTS = 5, TRAPV, RTR };

/* An odd condition is the opposite of the even one before it. */
M68K_INLINE bool holds(const m68k_registers_t *reg, unsigned condition)
{
    bool even = true;
    switch (condition >> 1) {
    case 1:
        even = !reg->c && !reg->z;
        break;
    case 2:
        even = !reg->c;
        break;
    case 3:
        even = !reg->z;
        break;
    case 4:
        even = !reg->v;
        break;
    case 5:
        even = !reg->n;
        break;
    case 6:
        even = reg->n == reg->v;
        break;
    case 7:
        even = reg->n == reg->v && !reg->z;
        break;
    default:
        break;
    }
    return even != (condition & 1);
}

void m68k_jump(m68k_t *cpu, uint32_t target)
{
    cover(cpu, target);
    jump(cpu, target);
}

void m68k_call(m68k_t *cpu, uint32_t target, uint32_t return_address)
{
    push(cpu, LONG, return_address);
    cpu->calls[cpu->call_depth++ % M68K_CALLS] =
        (m68k_call_t){return_address, cpu->reg.r[M68K_SP], cpu->instruction, target};
    cover(cpu, target);
    jump(cpu, target);
}

/* A return is matched by its place on the stack, because programs drop return addresses, and use
   RTS as a jump. */
static void leave_routine(m68k_t *cpu)
{
    for (uint32_t level = 1; level <= M68K_CALLS && level <= cpu->call_depth; level++)
        if (cpu->calls[(cpu->call_depth - level) % M68K_CALLS].stack == cpu->reg.r[M68K_SP]) {
            cpu->call_depth -= level;
            return;
        }
}

void m68k_rts(m68k_t *cpu)
{
    leave_routine(cpu);
    jump(cpu, pop(cpu, LONG));
}

/* RTE, or RTR, which restores only a byte of the status. */
static void return_with_status(m68k_t *cpu, int size)
{
    leave_routine(cpu);
    uint32_t status = pop(cpu, WORD);
    uint32_t target = pop(cpu, LONG);
    m68k_set_sr(cpu, (m68k_sr(cpu) & ~size_mask(size)) | (status & size_mask(size)));
    jump(cpu, target);
}

void m68k_rte(m68k_t *cpu)
{
    return_with_status(cpu, WORD);
}

/* Here the eight handlers are for eight conditions. */
M68K_INLINE void branch(m68k_t *cpu, unsigned opcode, unsigned condition, unsigned first_condition)
{
    bool is_short = opcode & 0xFF;
    uint32_t pc = cpu->reg.pc;
    uint32_t target = pc + (is_short ? extend(opcode, BYTE) : extend(cpu->reg.irc, WORD));
    condition += first_condition;
    if (condition == BSR_CONDITION) {
        idle(cpu, 2);
        m68k_call(cpu, target, is_short ? pc : pc + 2);
    } else if (holds(&cpu->reg, condition)) {
        idle(cpu, 2);
        cover(cpu, target);
        jump(cpu, target);
    } else {
        cpu->cycle += 4;
        cover(cpu, pc);
        if (!is_short)
            next_word(cpu);
        prefetch(cpu);
    }
}

M68K_INLINE void decrement_and_branch(m68k_t *cpu, unsigned reg, bool done)
{
    idle(cpu, done ? 4 : 2);
    if (!done) {
        uint32_t target = cpu->reg.pc + extend(cpu->reg.irc, WORD);
        if (target & 1)
            m68k_address_error(cpu, target, M68K_ACCESS_FETCH);
        set_register(cpu, reg, WORD, cpu->reg.r[reg] - 1);
        if ((uint16_t)cpu->reg.r[reg] != 0xFFFF) {
            cover(cpu, target);
            jump(cpu, target);
            return;
        }
        cpu->cycle += 4; /* it had begun to fetch from the target */
    }
    cover(cpu, cpu->reg.pc + done);
    jump(cpu, cpu->reg.pc + 2);
}

/* DBcc lies in the place of an address register. */
M68K_INLINE void set_by_condition(m68k_t *cpu, unsigned opcode, int mode, int size)
{
    unsigned condition = opcode >> 8 & 15;
    bool met = holds(&cpu->reg, condition);
    if (mode == ADDRESS_REG) {
        decrement_and_branch(cpu, opcode & 7, met);
    } else if (allows(cpu, DATA_ALTERABLE_MODES, opcode, mode)) {
        m68k_operand_t to = begin_update(cpu, opcode, mode, size, M68K_ACCESS_DISCARDED);
        to.value = met ? 0xFF : 0;
        end_update(cpu, to, mode, size, met ? 2 : 0);
    }
}

/* The last word of the address is used where it lies, since the queue is about to be refilled. */
M68K_INLINE void jump_to_operand(m68k_t *cpu, unsigned opcode, int mode, bool calls)
{
    if (!allows(cpu, CONTROL_MODES, opcode, mode))
        return;
    unsigned reg = opcode & 7;
    uint32_t target = mode == OTHER ? cpu->reg.pc : cpu->reg.r[M68K_A0 + reg];
    if (mode == OTHER && reg == ABSOLUTE_LONG) {
        target = next_word(cpu) << 16;
        target |= cpu->reg.irc;
    } else if (mode == INDEXED || (mode == OTHER && reg == PC_INDEXED)) {
        idle(cpu, 6);
        target += index_offset(cpu, cpu->reg.irc);
    } else if (mode != INDIRECT) {
        idle(cpu, 2);
        target = (mode == OTHER && reg == ABSOLUTE_WORD ? 0 : target) + extend(cpu->reg.irc, WORD);
    }
    if (calls && !(target & 1))
        m68k_call(cpu, target, cpu->reg.pc + (mode == INDIRECT ? 0 : 2));
    else
        m68k_jump(cpu, target);
}

void m68k_trap(m68k_t *cpu, unsigned opcode)
{
    idle(cpu, 4);
    m68k_exception(cpu, M68K_TRAP + (opcode & 15), cpu->reg.pc);
}

void m68k_link(m68k_t *cpu, unsigned opcode)
{
    uint32_t *frame = &cpu->reg.r[M68K_A0 + (opcode & 7)];
    uint32_t offset = extend(next_word(cpu), WORD);
    push(cpu, LONG, *frame);
    *frame = cpu->reg.r[M68K_SP];
    cpu->reg.r[M68K_SP] += offset;
    prefetch(cpu);
}

void m68k_unlk(m68k_t *cpu, unsigned opcode)
{
    uint32_t *frame = &cpu->reg.r[M68K_A0 + (opcode & 7)];
    uint32_t outer = read_memory(cpu, *frame, LONG);
    cpu->reg.r[M68K_SP] = *frame + LONG;
    *frame = outer;
    prefetch(cpu);
}

void m68k_move_usp(m68k_t *cpu, unsigned opcode)
{
    if (!is_privileged(cpu))
        return;
    if (opcode & 8)
        cpu->reg.r[M68K_A0 + (opcode & 7)] = cpu->reg.other_sp;
    else
        cpu->reg.other_sp = cpu->reg.r[M68K_A0 + (opcode & 7)];
    prefetch(cpu);
}

static void privileged_control(m68k_t *cpu, unsigned operation)
{
    if (!is_privileged(cpu))
        return;
    if (operation == RTE) {
        m68k_rte(cpu);
    } else if (operation == STOP) {
        m68k_set_sr(cpu, cpu->reg.irc);
        cpu->stopped = true;
        cpu->cycle += 4;
        cpu->deadline = 0;
    } else {
        if (cpu->bus.reset)
            cpu->bus.reset(cpu->bus.context);
        idle(cpu, 128);
        prefetch(cpu);
    }
}

/* $4E70 to $4E77. */
void m68k_control(m68k_t *cpu, unsigned opcode)
{
    unsigned operation = opcode & 7;
    if (operation == RTS) {
        m68k_rts(cpu);
    } else if (operation == NOP || operation == TRAPV) {
        prefetch(cpu);
        if (operation == TRAPV && cpu->reg.v)
            m68k_exception(cpu, M68K_TRAPV, m68k_pc(cpu));
    } else if (operation == RTR) {
        return_with_status(cpu, BYTE);
    } else if (operation <= RTE) {
        privileged_control(cpu, operation);
    } else {
        m68k_illegal(cpu, opcode);
    }
}

void m68k_illegal(m68k_t *cpu, unsigned opcode)
{
    unsigned line = opcode >> 12;
    m68k_refuse(cpu, line == 0xA ? M68K_LINE_A : line == 0xF ? M68K_LINE_F : M68K_ILLEGAL);
}

// clang-format off
M68K_DEFINE(branch_low, branch, 0)
M68K_DEFINE(branch_high, branch, 8)
M68K_DEFINE(scc, set_by_condition, BYTE)
M68K_DEFINE(jmp, jump_to_operand, false)
M68K_DEFINE(jsr, jump_to_operand, true)
