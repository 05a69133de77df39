/* Every instruction reads as libz80ex's disassembler has it. */
#include "models/z80/z80_disassemble.h"
#include "tests/unit.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <z80ex/z80ex_dasm.h>

enum { START = 0x4000 };

static Z80EX_BYTE read_byte(Z80EX_WORD address, void *bytes)
{
    return ((const uint8_t *)bytes)[(address - START) % 4];
}

static void respell(char *text)
{
    char *prefix = strstr(text, "0x");
    if (prefix) {
        memmove(prefix, prefix + 1, strlen(prefix));
        *prefix = '#';
    }
    for (; *text; text++)
        *text = (char)(*text == '#' ? '$' : tolower((unsigned char)*text));
}

static void expect_text(const char *bytes, const char *wanted)
{
    assert_string_equal(z80_disassemble((const uint8_t *)bytes, strlen(bytes), START).text, wanted);
}

/* Gives whether the other has a name for it. */
static bool compare(uint8_t bytes[4])
{
    char theirs[64];
    int times[2];
    z80ex_dasm(theirs, sizeof theirs, 0, &times[0], &times[1], read_byte, START, bytes);
    z80_text_t ours = z80_disassemble(bytes, 4, START);
    respell(theirs);
    respell(ours.text);
    /* It has its own spelling for what Zilog never named, and for JP (HL). */
    if (strncmp(ours.text, "jp (", 4) == 0 || strstr(theirs, "nop*") || strstr(theirs, "_") ||
        (bytes[1] == 0xCB && strncmp(theirs, "ld ", 3) == 0 && (bytes[0] | 0x20) == 0xFD))
        return false;
    if (strcmp(ours.text, theirs) != 0)
        fail_msg("%02X %02X %02X %02X: %s, not %s", bytes[0], bytes[1], bytes[2], bytes[3],
                 ours.text, theirs);
    return true;
}

static void all_named_instructions(void **state)
{
    (void)state;
    int compared = 0;
    for (int i = 0; i < 256; i++) {
        const uint8_t op = (uint8_t)i;
        uint8_t forms[][4] = {{op, 0x12, 0x34, 0x56}, {0xCB, op},
                              {0xED, op, 0x12, 0x34}, {0xDD, op, 0x12, 0x34},
                              {0xFD, op, 0x12, 0x34}, {0xDD, 0xCB, 0x12, op}};
        for (size_t form = 0; form < sizeof forms / sizeof *forms; form++)
            compared += compare(forms[form]);
    }
    assert_true(compared > 800);
}

static void the_rest(void **state)
{
    (void)state;
    expect_text("\xDD\x77\xFE", "ld (ix-$02),a");
    expect_text("\x18\xFE", "jr $4000");
    expect_text("\xFD\xCB\x03\xC0", "set 0,(iy+$03),b");
    expect_text("\xDD\xE9", "jp (ix)");
    expect_text("\xED\x70", "in f,(c)");
    expect_text("\xED\xFF", "db $ED,$FF");
    expect_text("\xDD\xFD", "db $DD");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(all_named_instructions),
                                       cmocka_unit_test(the_rest)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
