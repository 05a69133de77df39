/* A 68000 with its prefetch queue and exceptions, timed as in an ST, where every bus access starts
   on a multiple of four cycles. */
#ifndef MODELS_M68K_M68K_H
#define MODELS_M68K_M68K_H

#include <setjmp.h>
#include <stdbool.h>
#include <stdint.h>

enum {
    M68K_ADDRESS_MASK = 0xFFFFFF,
    M68K_PAGE_SHIFT = 8,
    M68K_PAGE_SIZE = 1 << M68K_PAGE_SHIFT,
    M68K_PAGES = (1 << (24 - M68K_PAGE_SHIFT)) + 1, /* a long can reach past the last */
    M68K_EDGES = 1 << 15,
    M68K_CALLS = 16,
    M68K_A0 = 8,
    M68K_SP = 15,
    M68K_SUPERVISOR = 0x2000,
    M68K_ILLEGAL_OPCODE = 0x4AFC,
};

typedef enum {
    M68K_BUS_ERROR = 2,
    M68K_ADDRESS_ERROR,
    M68K_ILLEGAL,
    M68K_ZERO_DIVIDE,
    M68K_CHK,
    M68K_TRAPV,
    M68K_PRIVILEGE,
    M68K_TRACE,
    M68K_LINE_A,
    M68K_LINE_F,
    M68K_AUTOVECTOR = 24, /* plus the level */
    M68K_TRAP = 32,       /* plus the number */
} m68k_vector_t;

/* Flags that describe an access. With none it is a read of a data word. */
enum {
    M68K_ACCESS_BYTE = 1,
    M68K_ACCESS_WRITE = 2,
    M68K_ACCESS_FETCH = 4,
    M68K_ACCESS_DISCARDED = 8, /* a read whose value is not used, as CLR makes */
};

/* What the processor is wired to. A read goes straight to `ram` if its page has one of the bits of
   `fast_read`, a write likewise, and a fetch if it is below `ram_size`. The rest go to the
   functions, which may add waits to the processor's `cycle` or call m68k_bus_error(). */
typedef struct {
    uint8_t *ram;
    const uint8_t *pages; /* M68K_PAGES of them */
    uint32_t ram_size;
    uint8_t fast_read, fast_write;
    void *context;
    uint16_t (*read)(void *context, uint32_t address, unsigned access);
    void (*write)(void *context, uint32_t address, uint16_t value, unsigned access);

    /* Each of these may be null. */
    bool (*illegal)(void *context); /* sees ILLEGAL first, and says whether it dealt with it */
    void (*reset)(void *context);
    void (*compare)(void *context, uint32_t a, uint32_t b, int size);
    uint8_t *edges; /* M68K_EDGES bytes; each way that a branch or jump goes sets one to 1 */

    jmp_buf *abort; /* m68k_run()'s own */
} m68k_bus_t;

/* An interrupt is from its own return address. `to` is 0 for any exception. */
typedef struct {
    uint32_t return_address, stack, from, to;
} m68k_call_t;

typedef struct {
    uint32_t r[16];    /* d0-d7, a0-a7 */
    uint32_t other_sp; /* the stack pointer that is not a7 */
    uint32_t pc;       /* of `irc`; between instructions, `ir` is the opcode before it */
    uint16_t ir, irc;
    bool v, c, n, z, x, supervisor, trace;
    uint8_t mask;
} m68k_registers_t;

typedef struct {
    m68k_registers_t reg;
    uint32_t instruction; /* the address of the one that runs, or ran last */
    uint16_t opcode;
    bool stopped, halted, trace_due, in_fault;
    uint8_t interrupt_level, interrupt_vector;

    int64_t cycle;    /* always a multiple of 4 */
    int64_t deadline; /* a bus function may lower it, to end m68k_run() after this instruction */
    int64_t slack_at; /* equals `cycle` while its last two are a wait that idle cycles can use */
    uint32_t waits;   /* the cycles that rounding has added */

    /* The last exception that was no interrupt. `address` is that of a bus or address error. */
    struct {
        uint32_t vector, instruction, address, access;
    } fault;
    m68k_call_t calls[M68K_CALLS]; /* a ring of the subroutines and handlers not yet left */
    uint32_t call_depth;

    m68k_bus_t bus;
} m68k_t;

/* Runs whole instructions until `cycle` reaches `until`. It comes back early when the processor
   stops, halts or lowers its interrupt mask, and after an interrupt or a fault has been entered.
   So an `until` of `cycle` + 1 is one step. */
void m68k_run(m68k_t *cpu, int64_t until);
/* The next m68k_run() starts by taking this interrupt. The caller has checked the mask. */
void m68k_interrupt(m68k_t *cpu, int level, int vector);

uint16_t m68k_sr(const m68k_t *cpu);
void m68k_set_sr(m68k_t *cpu, unsigned sr);
/* The address of the next instruction. */
static inline uint32_t m68k_pc(const m68k_t *cpu)
{
    return cpu->reg.pc - 2;
}
/* Where the running routine returns to, or with a `level` of 1 its caller, and so on; or 0. */
uint32_t m68k_return_address(const m68k_t *cpu, uint32_t level);

/* For the bus functions only, since a fault in one of these abandons the instruction. They take
   the time that the processor would. A size is 1, 2 or 4. */
_Noreturn void m68k_bus_error(m68k_t *cpu, uint32_t address, unsigned access);
uint32_t m68k_read(m68k_t *cpu, uint32_t address, int size);
void m68k_write(m68k_t *cpu, uint32_t address, int size, uint32_t value);
void m68k_push(m68k_t *cpu, int size, uint32_t value);
uint32_t m68k_pop(m68k_t *cpu, int size);
void m68k_jump(m68k_t *cpu, uint32_t target);
void m68k_call(m68k_t *cpu, uint32_t target, uint32_t return_address);
void m68k_rts(m68k_t *cpu);
void m68k_rte(m68k_t *cpu);

#endif
