/* The disassembler is held to the processor for every opcode, and to some known texts. */
#include "models/m68k/disassemble.h"
#include "tests/m68k/flat_m68k.h"
#include "tests/unit.h"

enum { START = 0x1000, SOMEWHERE = 0x8000 };

static void texts_are_motorolas(void **state)
{
    static const struct {
        uint8_t bytes[M68K_LONGEST_INSTRUCTION];
        const char *text;
    } cases[] = {
        {{0x23, 0xFC, 0x12, 0x34, 0x56, 0x78, 0, 7, 0x80, 0}, "move.l #$12345678,$078000"},
        {{0x32, 0x28, 0xFF, 0xFC}, "move.w -4(a0),d1"},
        {{0x26, 0x73, 0x10, 0x02}, "movea.l 2(a3,d1.w),a3"},
        {{0x48, 0xE7, 0xE0, 0x22}, "movem.l d0-d2/a2/a6,-(a7)"},
        {{0x4C, 0xDF, 0x01, 0x80}, "movem.l (a7)+,d7/a0"},
        {{0x08, 0xB8, 0x00, 0x06, 0xFA, 0x11}, "bclr #$6,$FFFA11.w"},
        {{0x41, 0xFA, 0x00, 0x10}, "lea $001012(pc),a0"},
        {{0x66, 0xFC}, "bne $000FFE"},
        {{0x51, 0xCB, 0xFF, 0xFE}, "dbf d3,$001000"},
        {{0xE1, 0x49}, "lsl.w #8,d1"},
        {{0x70, 0xFF}, "moveq #-1,d0"},
        {{0xA0, 0x0A}, "dc.w $A00A"},
    };
    (void)state;
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        assert_string_equal(m68k_disassemble(cases[i].bytes, START).text, cases[i].text);
}

static void lengths_are_the_processors(void **state)
{
    (void)state;
    for (unsigned opcode = 0; opcode <= UINT16_MAX; opcode++) {
        memset(flat_ram + START, 0, M68K_LONGEST_INSTRUCTION);
        flat_write(NULL, START, (uint16_t)opcode, 0);
        const m68k_text_t text = m68k_disassemble(flat_ram + START, START);
        m68k_t cpu = flat_m68k(true);
        cpu.reg = (m68k_registers_t){.pc = START + 2, .ir = (uint16_t)opcode, .supervisor = true};
        for (int i = 0; i < 16; i++)
            cpu.reg.r[i] = SOMEWHERE;
        m68k_run(&cpu, 1);
        const unsigned vector = cpu.fault.vector;
        const bool is_refused =
            vector == M68K_ILLEGAL || vector == M68K_LINE_A || vector == M68K_LINE_F;
        if (is_refused != (strstr(text.text, "dc.w") || opcode == M68K_ILLEGAL_OPCODE))
            fail_msg("$%04X is given as %s", opcode, text.text);
        const bool may_branch =
            opcode >> 12 == 6 || opcode >> 8 == 0x4E || (opcode & 0xF0F8) == 0x50C8;
        if (!vector && !may_branch && m68k_pc(&cpu) != START + text.length)
            fail_msg("$%04X, %s, is not %u bytes long", opcode, text.text, text.length);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(texts_are_motorolas),
        cmocka_unit_test(lengths_are_the_processors),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
