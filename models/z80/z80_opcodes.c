/* The Z80's opcode map, and the dispatch from one instruction to the next.

   Each opcode gets a handler of its own, which ends by jumping to the next one's. A processor
   guesses those hundreds of jumps far better than the one jump of a switch, and that is most of the
   cost of an instruction. PC, the clock and a pointer to the code pass from handler to handler in
   registers. Unless an instruction jumps or calls a hook, the next is known to lie right behind it,
   so no page is looked up. If it keeps to the Z80's own registers, PC and the clock are not even
   stored. */
#define Z80_DISPATCH_FINDS_OPERANDS
#include "models/z80/z80_decode.h"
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

enum { PREFIX_IX = 0xDD, PREFIX_IY = 0xFD, PREFIX_CB = 0xCB, MOST_OPERANDS = 2 };

/* `pc` and `code` are past the opcode, and its operands lie at `code`. So do those of any later
   opcode below `limit`. Without `restrict`, every write to memory might have changed the core. */
#define HANDLER(name)                                                                              \
    void name(z80_core_t *restrict core, unsigned pc, int32_t cycle, int index,                    \
              const uint8_t *code, const uint8_t *limit)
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

Z80_INLINE bool is_index_prefix(uint8_t op)
{
    return op == PREFIX_IX || op == PREFIX_IY;
}

/* With a displacement, and without whatever follows CB or ED. */
Z80_INLINE unsigned operand_count(uint8_t op, bool indexed)
{
    const z80_operand_t operand = z80_operand_of(op);
    return (operand == Z80_OPERAND_WORD ? 2 : operand != Z80_OPERAND_NONE) +
           (indexed && (z80_names_memory(op) || op == PREFIX_CB));
}

/* It calls no hook, goes on to the next instruction, and leaves PC, SP and the clock alone. */
Z80_INLINE bool keeps_to_registers(uint8_t op)
{
    const int column = op & 7;
    if (z80_names_memory(op) || op == 0166)
        return false;
    if (op >= 0300)
        return column == 6 || op == 0331 || op == 0353 || op == 0363;
    return op >= 0100 || op == 0 || op == 010 ||
           (column != 0 && column != 2 && op != 061 && op != 063 && op != 073);
}

/* It calls hooks and jumps only through z80_access.h, which notes that it has. */
Z80_INLINE bool may_go_straight_on(uint8_t op)
{
    return op != 0313 && op != 0355 && op != 0323 && op != 0333 && !is_index_prefix(op);
}

static const uint8_t *fetch_operands(z80_core_t *core, unsigned count)
{
    for (unsigned i = 0; i < count; i++)
        core->fetched_operands[i] = fetch_from_bus(core);
    return core->fetched_operands;
}

/* For code that is in no page, or at the very end of one. It is out of line, so that handlers need
   save no registers for its call. */
static __attribute__((noinline)) void dispatch_slowly(z80_core_t *core, handler_t *const *handlers,
                                                      int index)
{
    const uint8_t opcode = fetch_opcode(core);
    const unsigned pc = core->cpu.pc;
    const uint8_t *code = fetch_operands(core, operand_count(opcode, handlers == INDEXED));
    handlers[opcode](core, pc, core->cpu.cycle, index, code, code);
}

Z80_INLINE void dispatch(z80_core_t *core, handler_t *const *handlers, int index)
{
    const unsigned pc = core->cpu.pc, offset = pc & PAGE_MASK;
    const uint8_t *page = core->code[pc >> Z80_PAGE_BITS];
    if (!Z80_USUALLY(page) || !Z80_USUALLY(offset < Z80_PAGE_SIZE - MOST_OPERANDS)) {
        dispatch_slowly(core, handlers, index);
        return;
    }
    core->cpu.fetches++;
    handlers[page[offset]](core, pc + 1, core->cpu.cycle, index, page + offset + 1,
                           page + Z80_PAGE_SIZE - MOST_OPERANDS);
}

/* Only SCF and CCF look back at the last instruction, and they see past a prefix. */
Z80_INLINE void forget_last(z80_core_t *core, uint8_t op)
{
    if (op != 0x37 && op != 0x3F && !is_index_prefix(op))
        core->cpu.after = 0;
}

Z80_INLINE void store_place(z80_core_t *core, unsigned pc, int32_t cycle)
{
    core->cpu.pc = (uint16_t)pc;
    core->cpu.cycle = cycle;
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
Z80_INLINE void go_on(z80_core_t *core)
{
    if (Z80_USUALLY(core->cpu.cycle < core->pause_at)) {
        core->instruction = core->cpu.pc;
        dispatch(core, PLAIN, Z80_HL);
    }
}

static __attribute__((noinline)) void go_on_slowly(z80_core_t *core)
{
    go_on(core);
}

Z80_INLINE HANDLER(go_straight_on)
{
    if (!Z80_USUALLY(cycle < core->pause_at) || !Z80_USUALLY(code < limit)) {
        store_place(core, pc, cycle);
        go_on_slowly(core);
        return;
    }
    core->instruction = (uint16_t)pc;
    core->cpu.fetches++;
    PLAIN[*code](core, pc + 1, cycle, index, code + 1, limit);
}

Z80_INLINE HANDLER(go_on_indexed)
{
    if (!Z80_USUALLY(code < limit)) {
        store_place(core, pc, cycle);
        dispatch_slowly(core, INDEXED, index);
        return;
    }
    core->cpu.fetches++;
    INDEXED[*code](core, pc + 1, cycle, index, code + 1, limit);
}

#define RUN(op, family, indexed, hl)                                                               \
    const unsigned count = operand_count(op, indexed);                                             \
    pc += count;                                                                                   \
    cycle += T_STATES[op];                                                                         \
    if (count)                                                                                     \
        core->operands = code;                                                                     \
    forget_last(core, op);                                                                         \
    if (is_index_prefix(op) && !(indexed)) {                                                       \
        go_on_indexed(core, pc, cycle, (op) == PREFIX_IX ? Z80_IX : Z80_IY, code, limit);          \
    } else if (keeps_to_registers(op)) {                                                           \
        family(core, op, hl);                                                                      \
        go_straight_on(core, pc, cycle, index, code + count, limit);                               \
    } else {                                                                                       \
        store_place(core, pc, cycle);                                                              \
        if (may_go_straight_on(op))                                                                \
            core->has_strayed = false;                                                             \
        family(core, op, hl);                                                                      \
        if (is_index_prefix(op))                                                                   \
            put_back(&core->cpu, op);                                                              \
        if (may_go_straight_on(op) && !core->has_strayed)                                          \
            go_straight_on(core, pc, core->cpu.cycle, index, code + count, limit);                 \
        else                                                                                       \
            go_on(core);                                                                           \
    }

#define DEFINE(op, family)                                                                         \
    static HANDLER(plain_##op)                                                                     \
    {                                                                                              \
        RUN(op, family, false, Z80_HL)                                                             \
    }                                                                                              \
    static HANDLER(indexed_##op)                                                                   \
    {                                                                                              \
        if (index != Z80_IX && index != Z80_IY)                                                    \
            __builtin_unreachable();                                                               \
        RUN(op, family, true, index)                                                               \
    }
OPCODES(DEFINE)

void z80_execute(z80_core_t *core)
{
    core->instruction = core->cpu.pc;
    dispatch(core, PLAIN, Z80_HL);
}
