/* Bits 3 to 15 of an opcode choose its handler. Each instruction is written once, as an inline
   function of (cpu, opcode, mode, ...), and M68K_DEFINE makes a handler of it for each of the eight
   addressing modes in bits 3 to 5. opcodes.c lays them out as the opcode map. */
#ifndef MODELS_M68K_HANDLERS_H
#define MODELS_M68K_HANDLERS_H

#include "models/m68k/access.h"

typedef void m68k_handler_t(m68k_t *cpu, unsigned opcode);

#define M68K_DEFINE_MODE(name, mode, function, ...)                                                \
    void m68k_##name##_##mode(m68k_t *cpu, unsigned opcode)                                        \
    {                                                                                              \
        function(cpu, opcode, mode, __VA_ARGS__);                                                  \
    }
#define M68K_DEFINE(name, ...)                                                                     \
    M68K_DEFINE_MODE(name, 0, __VA_ARGS__)                                                         \
    M68K_DEFINE_MODE(name, 1, __VA_ARGS__)                                                         \
    M68K_DEFINE_MODE(name, 2, __VA_ARGS__)                                                         \
    M68K_DEFINE_MODE(name, 3, __VA_ARGS__)                                                         \
    M68K_DEFINE_MODE(name, 4, __VA_ARGS__)                                                         \
    M68K_DEFINE_MODE(name, 5, __VA_ARGS__)                                                         \
    M68K_DEFINE_MODE(name, 6, __VA_ARGS__)                                                         \
    M68K_DEFINE_MODE(name, 7, __VA_ARGS__)
/* The size becomes the last argument. */
#define M68K_DEFINE_SIZES(name, ...)                                                               \
    M68K_DEFINE(name##_b, __VA_ARGS__, BYTE)                                                       \
    M68K_DEFINE(name##_w, __VA_ARGS__, WORD)                                                       \
    M68K_DEFINE(name##_l, __VA_ARGS__, LONG)

/* Lists of handlers, to declare them here and to place them in the map. */
#define MODES(name)                                                                                \
    m68k_##name##_0, m68k_##name##_1, m68k_##name##_2, m68k_##name##_3, m68k_##name##_4,           \
        m68k_##name##_5, m68k_##name##_6, m68k_##name##_7
#define SIZES(name) MODES(name##_b), MODES(name##_w), MODES(name##_l)
#define MOVES(size)                                                                                \
    MODES(move0_##size), MODES(move1_##size), MODES(move2_##size), MODES(move3_##size),            \
        MODES(move4_##size), MODES(move5_##size), MODES(move6_##size), MODES(move7_##size)

/* moves.c */
m68k_handler_t MOVES(b), MOVES(w), MOVES(l);
/* transfers.c */
m68k_handler_t MODES(lea), MODES(pea), MODES(store_multiple_w), MODES(store_multiple_l),
    MODES(load_multiple_w), MODES(load_multiple_l), MODES(from_sr), MODES(to_ccr),
    MODES(to_sr), m68k_moveq, m68k_movep, m68k_exg;
/* arithmetic.c */
m68k_handler_t SIZES(or), SIZES(and), SIZES(sub), SIZES(add), SIZES(cmp), SIZES(or_to),
    SIZES(and_to), SIZES(sub_to), SIZES(add_to), SIZES(eor_to), MODES(suba_w), MODES(suba_l),
    MODES(adda_w), MODES(adda_l), MODES(cmpa_w), MODES(cmpa_l);
/* immediates.c */
m68k_handler_t SIZES(ori), SIZES(andi), SIZES(subi), SIZES(addi), SIZES(eori), SIZES(cmpi),
    SIZES(addq), SIZES(subq), SIZES(negx), SIZES(clr), SIZES(neg), SIZES(not ), SIZES(tst);
/* bits.c */
m68k_handler_t MODES(btst), MODES(bchg), MODES(bclr), MODES(bset), MODES(tas), SIZES(shift_right),
    SIZES(shift_left), m68k_shift_memory;
/* multiply.c */
m68k_handler_t m68k_multiply, m68k_divide, m68k_chk, m68k_decimal, m68k_nbcd;
/* flow.c */
m68k_handler_t MODES(branch_low), MODES(branch_high), MODES(scc), MODES(jmp),
    MODES(jsr), m68k_trap, m68k_link, m68k_unlk, m68k_move_usp, m68k_control, m68k_illegal;

extern m68k_handler_t *const m68k_handlers[1 << 13];

#endif
