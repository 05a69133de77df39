/* The opcode map. A line is the top four bits; its eight rows are bits 9 to 11, which are often a
   register; a row has eight operations, by bits 6 to 8, of eight modes each. */
#include "models/m68k/handlers.h"

#define EIGHT(...)                                                                                 \
    __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__,     \
        __VA_ARGS__
#define ANY(name) EIGHT(m68k_##name)
#define NONE ANY(illegal)

#define BIT_OPERATIONS MODES(btst), MODES(bchg), MODES(bclr), MODES(bset)
#define CHK_AND_LEA NONE, NONE, ANY(chk), MODES(lea)
#define FOUR(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define BRANCH(half, condition) FOUR(ANY(branch_##half##_##condition))
#define EIGHT_BRANCHES(half)                                                                       \
    BRANCH(half, 0), BRANCH(half, 1), BRANCH(half, 2), BRANCH(half, 3), BRANCH(half, 4),           \
        BRANCH(half, 5), BRANCH(half, 6), BRANCH(half, 7)

// clang-format off
m68k_handler_t *const m68k_handlers[1 << 13] = {
    /* 0 */
    SIZES(ori), NONE, BIT_OPERATIONS,
    SIZES(andi), NONE, BIT_OPERATIONS,
    SIZES(subi), NONE, BIT_OPERATIONS,
    SIZES(addi), NONE, BIT_OPERATIONS,
    BIT_OPERATIONS, BIT_OPERATIONS,
    SIZES(eori), NONE, BIT_OPERATIONS,
    SIZES(cmpi), NONE, BIT_OPERATIONS,
    FOUR(NONE), BIT_OPERATIONS,
    /* 1 to 3 */
    EIGHT(MOVES(b)),
    EIGHT(MOVES(l)),
    EIGHT(MOVES(w)),
    /* 4 */
    SIZES(negx), MODES(from_sr), CHK_AND_LEA,
    SIZES(clr), NONE, CHK_AND_LEA,
    SIZES(neg), MODES(to_ccr), CHK_AND_LEA,
    SIZES(not), MODES(to_sr), CHK_AND_LEA,
    ANY(nbcd), MODES(pea), MODES(store_multiple_w), MODES(store_multiple_l), CHK_AND_LEA,
    SIZES(tst), MODES(tas), CHK_AND_LEA,
    NONE, NONE, MODES(load_multiple_w), MODES(load_multiple_l), CHK_AND_LEA,
    NONE,
        m68k_trap, m68k_trap, m68k_link, m68k_unlk, m68k_move_usp, m68k_move_usp, m68k_control,
        m68k_illegal,
        MODES(jsr), MODES(jmp), CHK_AND_LEA,
    /* 5 to 7 */
    EIGHT(SIZES(addq), MODES(scc), SIZES(subq), MODES(scc)),
    EIGHT_BRANCHES(low), EIGHT_BRANCHES(high),
    EIGHT(FOUR(ANY(moveq)), FOUR(NONE)),
    /* 8 to F */
    EIGHT(SIZES(or), ANY(divide), SIZES(or_to), ANY(divide)),
    EIGHT(SIZES(sub), MODES(suba_w), SIZES(sub_to), MODES(suba_l)),
    EIGHT(EIGHT(NONE)),
    EIGHT(SIZES(cmp), MODES(cmpa_w), SIZES(eor_to), MODES(cmpa_l)),
    EIGHT(SIZES(and), ANY(multiply), SIZES(and_to), ANY(multiply)),
    EIGHT(SIZES(add), MODES(adda_w), SIZES(add_to), MODES(adda_l)),
    EIGHT(SIZES(shift_right), ANY(shift_memory), SIZES(shift_left), ANY(shift_memory)),
    EIGHT(EIGHT(NONE)),
};
// clang-format on
