/* The run loop, the slow way to the bus, and exceptions. */
#include "models/m68k/handlers.h"

enum {
    TRACE_BIT = 0x8000,
    /* Before the frame is pushed. An ST acknowledges slowly: 56 cycles in all, or 60 for the MFP.
     */
    AUTOVECTOR_CYCLES = 24,
    VECTORED_CYCLES = 28,
};

uint16_t m68k_sr(const m68k_t *cpu)
{
    const m68k_registers_t *reg = &cpu->reg;
    return (uint16_t)(reg->trace << 15 | reg->supervisor << 13 | reg->mask << 8 | reg->x << 4 |
                      reg->n << 3 | reg->z << 2 | reg->v << 1 | reg->c);
}

void m68k_set_sr(m68k_t *cpu, unsigned sr)
{
    m68k_registers_t *reg = &cpu->reg;
    if (reg->supervisor != !!(sr & M68K_SUPERVISOR)) {
        uint32_t sp = reg->r[M68K_SP];
        reg->r[M68K_SP] = reg->other_sp;
        reg->other_sp = sp;
    }
    if ((sr >> 8 & 7) < reg->mask || sr & TRACE_BIT)
        cpu->deadline = 0;
    reg->trace = sr & TRACE_BIT;
    reg->supervisor = sr & M68K_SUPERVISOR;
    reg->mask = sr >> 8 & 7;
    reg->x = sr & 16;
    reg->n = sr & 8;
    reg->z = sr & 4;
    reg->v = sr & 2;
    reg->c = sr & 1;
}

uint32_t m68k_return_address(const m68k_t *cpu, uint32_t level)
{
    if (level >= cpu->call_depth || level >= M68K_CALLS)
        return 0;
    return cpu->calls[(cpu->call_depth - 1 - level) % M68K_CALLS].return_address;
}

static void note_fault(m68k_t *cpu, unsigned vector, uint32_t address, unsigned access)
{
    cpu->fault.vector = vector;
    cpu->fault.instruction = cpu->instruction;
    cpu->fault.address = address;
    cpu->fault.access = access;
}

static _Noreturn void abandon(m68k_t *cpu, unsigned vector, uint32_t address, unsigned access)
{
    if (!cpu->in_fault)
        note_fault(cpu, vector, address, access);
    longjmp(*cpu->bus.abort, 1);
}

void m68k_bus_error(m68k_t *cpu, uint32_t address, unsigned access)
{
    abandon(cpu, M68K_BUS_ERROR, address, access);
}

void m68k_address_error(m68k_t *cpu, uint32_t address, unsigned access)
{
    abandon(cpu, M68K_ADDRESS_ERROR, address, access);
}

static uint32_t read_once(m68k_t *cpu, uint32_t address, unsigned access)
{
    uint32_t value = cpu->bus.read(cpu->bus.context, address & M68K_ADDRESS_MASK, access);
    cpu->cycle += 4;
    return value;
}

static void write_once(m68k_t *cpu, uint32_t address, uint16_t value, unsigned access)
{
    cpu->bus.write(cpu->bus.context, address & M68K_ADDRESS_MASK, value,
                   access | M68K_ACCESS_WRITE);
    cpu->cycle += 4;
}

uint32_t m68k_read_slowly(m68k_t *cpu, uint32_t address, int size, unsigned access)
{
    if (size == BYTE)
        return read_once(cpu, address, access | M68K_ACCESS_BYTE);
    if (address & 1)
        m68k_address_error(cpu, address, access);
    uint32_t word = read_once(cpu, address, access);
    return size == WORD ? word : word << 16 | read_once(cpu, address + 2, access);
}

void m68k_write_slowly(m68k_t *cpu, uint32_t address, int size, uint32_t value)
{
    if (size == BYTE) {
        write_once(cpu, address, (uint8_t)value, M68K_ACCESS_BYTE);
        return;
    }
    if (address & 1)
        m68k_address_error(cpu, address, M68K_ACCESS_WRITE);
    if (size == LONG)
        write_once(cpu, address, (uint16_t)(value >> 16), 0);
    write_once(cpu, address + size - 2, (uint16_t)value, 0);
}

uint32_t m68k_read(m68k_t *cpu, uint32_t address, int size)
{
    return read_memory(cpu, address, size);
}

void m68k_write(m68k_t *cpu, uint32_t address, int size, uint32_t value)
{
    write_memory(cpu, address, size, value);
}

void m68k_push(m68k_t *cpu, int size, uint32_t value)
{
    push(cpu, size, value);
}

uint32_t m68k_pop(m68k_t *cpu, int size)
{
    return pop(cpu, size);
}

static void push_frame(m68k_t *cpu, uint32_t from, uint32_t return_address)
{
    unsigned status = m68k_sr(cpu);
    m68k_set_sr(cpu, (status | M68K_SUPERVISOR) & ~TRACE_BIT);
    cpu->stopped = false;
    push(cpu, LONG, return_address);
    push(cpu, WORD, status);
    cpu->calls[cpu->call_depth++ % M68K_CALLS] =
        (m68k_call_t){return_address, cpu->reg.r[M68K_SP], from, 0};
}

static void enter_handler(m68k_t *cpu, unsigned vector)
{
    uint32_t handler = read_memory(cpu, 4 * vector, LONG);
    idle(cpu, 2);
    cpu->slack_at = -1; /* those two lie between the fetches */
    jump(cpu, handler);
}

void m68k_exception(m68k_t *cpu, unsigned vector, uint32_t return_address)
{
    note_fault(cpu, vector, 0, 0);
    cover(cpu, 4 * vector);
    push_frame(cpu, cpu->instruction, return_address);
    enter_handler(cpu, vector);
}

void m68k_refuse(m68k_t *cpu, unsigned vector)
{
    cpu->trace_due = false;
    idle(cpu, 4);
    m68k_exception(cpu, vector, cpu->instruction);
}

/* A bus or address error. Another while this one is being entered halts the processor. */
static void enter_fault(m68k_t *cpu)
{
    cpu->trace_due = false;
    if (cpu->in_fault) {
        cpu->halted = true;
        return;
    }
    cpu->in_fault = true;
    unsigned access = cpu->fault.access;
    unsigned function = (cpu->reg.supervisor ? 4 : 0) | (access & M68K_ACCESS_FETCH ? 2 : 1);
    idle(cpu, 12);
    push_frame(cpu, cpu->instruction, cpu->reg.pc);
    push(cpu, WORD, cpu->opcode);
    push(cpu, LONG, cpu->fault.address);
    push(cpu, WORD, (cpu->opcode & ~31u) | (access & M68K_ACCESS_WRITE ? 0 : 16) | function);
    enter_handler(cpu, cpu->fault.vector);
    cpu->in_fault = false;
}

void m68k_interrupt(m68k_t *cpu, int level, int vector)
{
    cpu->interrupt_level = (uint8_t)level;
    cpu->interrupt_vector = (uint8_t)vector;
}

/* A stopped processor has not yet moved past its STOP. */
static uint32_t resume_address(const m68k_t *cpu)
{
    return m68k_pc(cpu) + (cpu->stopped ? 4 : 0);
}

static void enter_interrupt(m68k_t *cpu)
{
    uint8_t level = cpu->interrupt_level;
    cpu->interrupt_level = 0;
    cpu->cycle +=
        cpu->interrupt_vector == M68K_AUTOVECTOR + level ? AUTOVECTOR_CYCLES : VECTORED_CYCLES;
    push_frame(cpu, resume_address(cpu), resume_address(cpu));
    cpu->reg.mask = level;
    enter_handler(cpu, cpu->interrupt_vector);
}

/* Apart from setjmp(), which would keep the loop's values out of registers. */
static __attribute__((noinline)) void run_instructions(m68k_t *cpu)
{
    do {
        unsigned opcode = cpu->opcode = cpu->reg.ir;
        cpu->instruction = m68k_pc(cpu);
        m68k_handlers[opcode >> 3](cpu, opcode);
    } while (cpu->cycle < cpu->deadline);
}

void m68k_run(m68k_t *cpu, int64_t until)
{
    jmp_buf abort;
    cpu->bus.abort = &abort;
    if (setjmp(abort)) {
        enter_fault(cpu);
    } else if (cpu->trace_due) {
        cpu->trace_due = false;
        idle(cpu, 4);
        m68k_exception(cpu, M68K_TRACE, resume_address(cpu));
    } else if (cpu->interrupt_level) {
        enter_interrupt(cpu);
    } else if (!cpu->stopped && !cpu->halted) {
        cpu->trace_due = cpu->reg.trace;
        cpu->deadline = cpu->reg.trace ? 0 : until;
        run_instructions(cpu);
    }
    cpu->bus.abort = NULL;
    cpu->deadline = 0;
}
