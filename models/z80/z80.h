/* An NMOS Z80: every opcode, the undocumented flags, exact T-states and interrupts. */
#ifndef MODELS_Z80_Z80_H
#define MODELS_Z80_Z80_H

#include <stdbool.h>
#include <stdint.h>

/* In the order that opcodes number them. F stands where an opcode means (HL). */
typedef enum {
    Z80_B,
    Z80_C,
    Z80_D,
    Z80_E,
    Z80_H,
    Z80_L,
    Z80_F,
    Z80_A,
    Z80_IXH,
    Z80_IXL,
    Z80_IYH,
    Z80_IYL,
    Z80_REGISTERS
} z80_register_t;

/* A pair is named by its high register. */
enum { Z80_BC = Z80_B, Z80_DE = Z80_D, Z80_HL = Z80_H, Z80_IX = Z80_IXH, Z80_IY = Z80_IYH };

/* What an instruction leaves behind for the next one, or for an interrupt that follows it. */
enum {
    Z80_AFTER_FLAGS = 1,   /* it computed flags: SCF and CCF then set bits 3 and 5 differently */
    Z80_AFTER_EI = 2,      /* no maskable interrupt yet */
    Z80_AFTER_LD_A_IR = 4, /* a maskable interrupt now clears the parity flag */
    Z80_AFTER_PREFIX = 8   /* a DD or FD that another prefix overrode: no interrupt at all yet */
};

/* Registers whose first value a program may come to depend on. */
enum { Z80_BOOT_SP = 1, Z80_BOOT_R = 2 };

/* The whole state of the chip. All zero is a valid one. */
typedef struct {
    uint8_t reg[Z80_REGISTERS];
    uint8_t shadow[Z80_A + 1];
    uint16_t pc, sp;
    uint16_t wz; /* MEMPTR, which leaks into the flags of BIT n,(HL) */
    uint8_t i;
    uint8_t r_top; /* bit 7 of R, which does not count */
    uint8_t interrupt_mode;
    bool iff1, iff2, halted;
    uint8_t after;
    uint8_t boot_unset; /* Z80_BOOT_ registers that have not been loaded */
    uint8_t boot_used;  /* those that were used in that state */
    bool nmi_pending;

    /* These move on even while the program idles. */
    int32_t cycle;    /* T-states; the owner may move the origin */
    uint32_t fetches; /* the low seven bits are those of R */

    bool r_touched; /* R has been read or loaded; the owner may clear this */
    /* For experiments. Unless it is 0, each LD A,R reads the next of a fixed series, so that a
       program's random numbers no longer depend on how many instructions it has run. */
    uint8_t r_series;
} z80_t;

enum { Z80_PAGE_BITS = 10, Z80_PAGE_SIZE = 1 << Z80_PAGE_BITS, Z80_PAGES = 64 };

typedef struct z80_core z80_core_t;

/* The slow side of the bus. During `in` and `out`, cpu.cycle is the end of the I/O cycle. */
typedef struct {
    uint8_t (*fetch)(z80_core_t *core, uint16_t address);
    uint8_t (*read)(z80_core_t *core, uint16_t address);
    void (*write)(z80_core_t *core, uint16_t address, uint8_t value);
    uint8_t (*in)(z80_core_t *core, uint16_t port);
    void (*out)(z80_core_t *core, uint16_t port, uint8_t value);
    /* An interrupt is taken. Gives the byte on the bus: an RST in mode 0, the vector in mode 2. */
    uint8_t (*acknowledge)(z80_core_t *core);
    void (*jumped_to_zero)(z80_core_t *core);
    /* Optional, and only without `edges`: the origins of each branch and of where it led. */
    void (*branched)(z80_core_t *core, uint32_t from, uint32_t to);
} z80_hooks_t;

/* What two bytes of the stack are used for. An interrupt is popped as a return. */
typedef enum {
    Z80_STACK_PAIR,
    Z80_STACK_AF,
    Z80_STACK_EXCHANGE,
    Z80_STACK_RETURN,
    Z80_STACK_IRQ,
    Z80_STACK_NMI,
} z80_stack_use_t;

/* By INC or DEC, from another register, or from the instruction or memory. */
typedef enum { Z80_SP_STEPPED, Z80_SP_COPIED, Z80_SP_LOADED } z80_sp_move_t;

/* For an owner that follows the stack. It makes the accesses of each push and pop itself, and SP
   has its new value by then. */
typedef struct {
    void (*push)(z80_core_t *core, uint16_t value, z80_stack_use_t use);
    uint16_t (*pop)(z80_core_t *core, uint16_t address, z80_stack_use_t use);
    void (*moved_sp)(z80_core_t *core, uint16_t from, z80_sp_move_t move);
    void (*jumped)(z80_core_t *core); /* by a call, a return, an interrupt or JP (HL) */
} z80_watcher_t;

/* A Z80 wired to a machine for the length of a run. It holds pointers, so it is not the thing to
   snapshot: `cpu` is. To give the hooks more to work with, make it the first member of a struct. */
struct z80_core {
    z80_t cpu;
    uint16_t instruction; /* where the current instruction began */
    bool irq;             /* the level of the interrupt line; a hook uses z80_set_irq */

    /* The run ends with the first instruction that reaches `until`; a hook may bring it nearer. */
    int32_t until;
    int32_t pause_at; /* private: the next look at anything but instructions */

    const uint8_t *operands;     /* private: the rest of the current instruction, */
    uint8_t fetched_operands[2]; /* which is here if it had to be fetched byte by byte */
    bool has_strayed; /* private: it has jumped, or called a hook that may have moved the pages */

    /* A loop that changes nothing is skipped over. A hook that changes anything, or whose answer
       may be another next time, must therefore set `disturbed`. One whose answer holds until a
       known cycle may lower `steady_until` to it instead. */
    uint8_t disturbed;
    int32_t steady_until;

    /* Optional coverage: each decision sets one byte, chosen by a hash of where it was and led. */
    uint8_t *edges;
    uint32_t edge_mask;
    uint32_t origin[Z80_PAGES]; /* what tells banks apart in that hash, such as a ROM offset */

    /* The fast side of the bus. An access to a null page goes to its hook. */
    const uint8_t *code[Z80_PAGES];
    const uint8_t *readable[Z80_PAGES];
    uint8_t *writable[Z80_PAGES];
    /* Optional: in the null pages with a bit here, the bytes of `ram` that have a bit in
       `plain_ram` need no hook either. An address is masked to find them. */
    uint64_t mixed_pages;
    uint8_t *ram;
    const uint8_t *plain_ram;
    unsigned ram_mask;
    z80_hooks_t hooks;
    const z80_watcher_t *watcher; /* optional */
};

typedef enum { Z80_RAN_INSTRUCTION, Z80_RAN_HALTED, Z80_TOOK_IRQ, Z80_TOOK_NMI } z80_step_t;

/* One instruction, one round of a repeating one, four T-states of HALT, or one interrupt taken. */
z80_step_t z80_step(z80_core_t *core);
/* The same as stepping while cpu.cycle is below `until`, but faster. */
void z80_run(z80_core_t *core, int32_t until);

static inline void z80_set_irq(z80_core_t *core, bool level)
{
    if (level && !core->irq)
        core->pause_at = INT32_MIN;
    core->irq = level;
}

static inline void z80_end_run_by(z80_core_t *core, int32_t cycle)
{
    if (cycle < core->until)
        core->until = cycle;
    if (cycle < core->pause_at)
        core->pause_at = cycle;
}

static inline uint16_t z80_pair(const z80_t *cpu, int pair)
{
    return (uint16_t)(cpu->reg[pair] * 256U | cpu->reg[pair + 1]);
}

static inline void z80_set_pair(z80_t *cpu, int pair, unsigned value)
{
    cpu->reg[pair] = (uint8_t)(value >> 8);
    cpu->reg[pair + 1] = (uint8_t)value;
}

static inline uint8_t z80_r(const z80_t *cpu)
{
    return (uint8_t)(cpu->r_top | (cpu->fetches & 0x7F));
}

static inline void z80_set_r(z80_t *cpu, uint8_t value)
{
    cpu->r_top = value & 0x80;
    cpu->fetches = value & 0x7F;
}

#endif
