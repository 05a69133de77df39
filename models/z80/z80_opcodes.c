/* The Z80's opcode map, and the dispatch from one instruction to the next.

   Each opcode gets a handler of its own, which ends by jumping to the next one's. A processor
   guesses those hundreds of jumps far better than the one jump of a switch, and that is most of the
   cost of an instruction. PC and the clock pass from handler to handler in registers. */
#include "models/z80/z80_instructions.h"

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

/* In octal, as the chip decodes them. DD and FD, 0335 and 0375, are left to the dispatch. */
#define OPCODES(X) \
    ROW(X, 000, nop,      ld_rr_nn, store_a,  step_rr,  step_r,   step_r,   ld_r_n,   rotate_a) \
    ROW(X, 001, ex_af,    add_hl,   load_a,   step_rr,  step_r,   step_r,   ld_r_n,   rotate_a) \
    ROW(X, 002, djnz,     ld_rr_nn, store_a,  step_rr,  step_r,   step_r,   ld_r_n,   rotate_a) \
    ROW(X, 003, jr,       add_hl,   load_a,   step_rr,  step_r,   step_r,   ld_r_n,   rotate_a) \
    ROW(X, 004, jr,       ld_rr_nn, store_hl, step_rr,  step_r,   step_r,   ld_r_n,   daa     ) \
    ROW(X, 005, jr,       add_hl,   load_hl,  step_rr,  step_r,   step_r,   ld_r_n,   cpl     ) \
    ROW(X, 006, jr,       ld_rr_nn, store_a,  step_rr,  step_m,   step_m,   ld_m_n,   scf_ccf ) \
    ROW(X, 007, jr,       add_hl,   load_a,   step_rr,  step_r,   step_r,   ld_r_n,   scf_ccf ) \
    ROW(X, 010, ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_m,   ld_r_r  ) \
    ROW(X, 011, ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_m,   ld_r_r  ) \
    ROW(X, 012, ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_m,   ld_r_r  ) \
    ROW(X, 013, ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_m,   ld_r_r  ) \
    ROW(X, 014, ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_m,   ld_r_r  ) \
    ROW(X, 015, ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_m,   ld_r_r  ) \
    ROW(X, 016, ld_m_r,   ld_m_r,   ld_m_r,   ld_m_r,   ld_m_r,   ld_m_r,   halt,     ld_m_r  ) \
    ROW(X, 017, ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_r,   ld_r_m,   ld_r_r  ) \
    ROW(X, 020, alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_m,    alu_r   ) \
    ROW(X, 021, alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_m,    alu_r   ) \
    ROW(X, 022, alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_m,    alu_r   ) \
    ROW(X, 023, alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_m,    alu_r   ) \
    ROW(X, 024, alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_m,    alu_r   ) \
    ROW(X, 025, alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_m,    alu_r   ) \
    ROW(X, 026, alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_m,    alu_r   ) \
    ROW(X, 027, alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_r,    alu_m,    alu_r   ) \
    ROW(X, 030, ret,      pop_rr,   jp,       jp,       call_nn,  push_rr,  alu_n,    rst     ) \
    ROW(X, 031, ret,      ret,      jp,       page_cb,  call_nn,  call_nn,  alu_n,    rst     ) \
    ROW(X, 032, ret,      pop_rr,   jp,       out_a,    call_nn,  push_rr,  alu_n,    rst     ) \
    ROW(X, 033, ret,      exx,      jp,       in_a,     call_nn,  nop,      alu_n,    rst     ) \
    ROW(X, 034, ret,      pop_rr,   jp,       ex_sp_hl, call_nn,  push_rr,  alu_n,    rst     ) \
    ROW(X, 035, ret,      jp_hl,    jp,       ex_de_hl, call_nn,  page_ed,  alu_n,    rst     ) \
    ROW(X, 036, ret,      pop_af,   jp,       di,       call_nn,  push_af,  alu_n,    rst     ) \
    ROW(X, 037, ret,      ld_sp_hl, jp,       ei,       call_nn,  nop,      alu_n,    rst     )

#define ROW(X, row, f0, f1, f2, f3, f4, f5, f6, f7) \
    X(row##0, f0) X(row##1, f1) X(row##2, f2) X(row##3, f3) \
    X(row##4, f4) X(row##5, f5) X(row##6, f6) X(row##7, f7)
// clang-format on

enum { PREFIX_IX = 0xDD, PREFIX_IY = 0xFD };

/* `pc` is past the opcode. Without `restrict`, every write to memory might have changed it. */
#define HANDLER(name)                                                                              \
    void name(z80_core_t *restrict core, unsigned pc, int32_t cycle, int index UNUSED)
typedef HANDLER(handler_t);

/* The opcodes that can name H, L or (HL), the prefixes, and a few more. Sharing the handlers of the
   rest shortens the build. */
#define IS_H_L_OR_M(field) ((field) % 8 >= 4 && (field) % 8 <= 6)
#define PREFIX_MAY_MATTER(op)                                                                      \
    (((op) < 0200 && IS_H_L_OR_M((op) / 8)) || ((op) >= 0100 && (op) < 0300 && IS_H_L_OR_M(op)) || \
     (op) % 020 == 011 || (op) / 8 == 034 || (op) == 0313 || (op) == PREFIX_IX ||                  \
     (op) == PREFIX_IY)

#define DECLARE(op, family) static handler_t plain_##op, indexed_##op;
#define LIST_PLAIN(op, family) plain_##op,
#define LIST_INDEXED(op, family) PREFIX_MAY_MATTER(op) ? indexed_##op : plain_##op,
OPCODES(DECLARE)
static handler_t *const PLAIN[256] = {OPCODES(LIST_PLAIN)};
static handler_t *const INDEXED[256] = {OPCODES(LIST_INDEXED)};

/* Out of line, so that handlers need save no registers for its call. */
static __attribute__((noinline)) void dispatch_slowly(z80_core_t *core, handler_t *const *handlers,
                                                      int index)
{
    uint8_t opcode = fetch_opcode(core);
    handlers[opcode](core, core->cpu.pc, core->cpu.cycle, index);
}

Z80_INLINE void dispatch(z80_core_t *core, handler_t *const *handlers, int index)
{
    unsigned pc = core->cpu.pc;
    const uint8_t *page = core->code[pc >> Z80_PAGE_BITS];
    if (!Z80_USUALLY(page)) {
        dispatch_slowly(core, handlers, index);
        return;
    }
    core->cpu.fetches++;
    handlers[page[pc & PAGE_MASK]](core, pc + 1, core->cpu.cycle, index);
}

Z80_INLINE bool is_index_prefix(uint8_t op)
{
    return op == PREFIX_IX || op == PREFIX_IY;
}

/* Only SCF and CCF look back at the last instruction, and they see past a prefix. */
Z80_INLINE void begin(z80_core_t *core, uint8_t op, unsigned pc, int32_t cycle)
{
    core->cpu.pc = (uint16_t)pc;
    core->cpu.cycle = cycle + T_STATES[op];
    if (op != 0x37 && op != 0x3F && !is_index_prefix(op))
        core->cpu.after = 0;
}

/* The later of two prefixes wins. It starts a new step, or a memory full of them would never end
   one. */
Z80_INLINE void put_back(z80_t *cpu, uint8_t prefix)
{
    cpu->pc--;
    cpu->fetches--;
    cpu->cycle -= T_STATES[prefix];
    cpu->after = Z80_AFTER_PREFIX;
}

/* If the compiler makes these calls rather than jumps, the length of a burst bounds their depth. */
Z80_INLINE void go_on(z80_core_t *core, uint8_t op, bool indexed)
{
    if (is_index_prefix(op) && !indexed) {
        dispatch(core, INDEXED, op == PREFIX_IX ? Z80_IX : Z80_IY);
        return;
    }
    if (is_index_prefix(op))
        put_back(&core->cpu, op);
    if (Z80_USUALLY(core->cpu.cycle < core->pause_at)) {
        core->instruction = core->cpu.pc;
        dispatch(core, PLAIN, Z80_HL);
    }
}

#define DEFINE(op, family)                                                                         \
    static HANDLER(plain_##op)                                                                     \
    {                                                                                              \
        begin(core, op, pc, cycle);                                                                \
        family(core, op, Z80_HL);                                                                  \
        go_on(core, op, false);                                                                    \
    }                                                                                              \
    static HANDLER(indexed_##op)                                                                   \
    {                                                                                              \
        if (index != Z80_IX && index != Z80_IY)                                                    \
            __builtin_unreachable();                                                               \
        begin(core, op, pc, cycle);                                                                \
        family(core, op, index);                                                                   \
        go_on(core, op, true);                                                                     \
    }
OPCODES(DEFINE)

void z80_execute(z80_core_t *core)
{
    core->instruction = core->cpu.pc;
    dispatch(core, PLAIN, Z80_HL);
}
