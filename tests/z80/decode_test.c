/* What the decoder says of each instruction is what the Z80 does with it. */
#include "models/z80/z80_decode.h"
#include "tests/unit.h"
#include "tests/z80/flat_z80.h"

#include <string.h>

enum { START = 0x4000, STACK = 0x9000 };

/* Gives where the instruction goes with these flags. Counters are 1, so that nothing repeats. */
static int next_address(const uint8_t bytes[4], uint8_t flags, uint8_t b)
{
    static flat_z80_t flat;
    flat.core = (z80_core_t){.cpu = {.pc = START, .sp = STACK}};
    flat.core.cpu.reg[Z80_F] = flags;
    flat.core.cpu.reg[Z80_B] = b;
    flat.core.cpu.reg[Z80_C] = !b;
    flat_connect(&flat);
    memcpy(flat.memory + START, bytes, 4);
    z80_step(&flat.core);
    return flat.core.cpu.pc;
}

static void check(const uint8_t bytes[4])
{
    const z80_instruction_t instruction = z80_decode(bytes, 4);
    const int after = START + instruction.length;
    int goes_on = 0;
    for (int i = 0; i < 4; i++)
        goes_on += next_address(bytes, i & 1 ? 0xFF : 0, i / 2) == after;
    if (instruction.ends_flow || (instruction.branches && !instruction.conditional))
        assert_int_equal(goes_on, 0);
    else if (instruction.conditional)
        assert_int_equal(goes_on, 2);
    else /* a block instruction repeats under the other counter */
        assert_true(goes_on == 4 || (goes_on == 2 && bytes[0] == 0xED && bytes[1] >= 0xB0));
}

static void lengths_and_branches_are_the_processors(void **state)
{
    (void)state;
    for (int i = 0; i < 256; i++) {
        const uint8_t opcode = (uint8_t)i;
        check((uint8_t[]){0xCB, opcode, 0, 0});
        check((uint8_t[]){0xED, opcode, 0x34, 0x12});
        check((uint8_t[]){0xDD, 0xCB, 0x12, opcode});
        if (opcode == 0xDD || opcode == 0xED || opcode == 0xFD || opcode == 0x76)
            continue;
        check((uint8_t[]){opcode, 0x34, 0x12, 0});
        check((uint8_t[]){0xFD, opcode, 0x34, 0x12});
    }
}

static void operands_are_read(void **state)
{
    (void)state;
    z80_instruction_t load = z80_decode((uint8_t[]){0x3A, 0xD7, 0xC1}, 3);
    assert_int_equal(load.operand_kind, Z80_OPERAND_WORD);
    assert_int_equal(load.operand, 0xC1D7);
    z80_instruction_t loop = z80_decode((uint8_t[]){0x10, 0xFE}, 2);
    assert_int_equal(loop.operand_kind, Z80_OPERAND_RELATIVE);
    assert_int_equal(loop.operand, -2);
    assert_int_equal(z80_decode((uint8_t[]){0x21, 0x05}, 2).operand, 5);
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(lengths_and_branches_are_the_processors),
                                       cmocka_unit_test(operands_are_read)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
