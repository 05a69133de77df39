/* The watch, on a few bytes of machine code. Each program leaves its result in B. */
#include "models/sega/console.h"
#include "tests/unit.h"

#include <string.h>

enum { CODE = 0x100, ROUTINE = 0x200, HANDLER = 0x38, PADDING = 0x1000 };

#define WORD(value) ((value)&0xFF), ((value) >> 8)
#define LD_A(value) 0x3E, (value)
#define LD_HL(value) 0x21, WORD(value)
#define LD_M(value) 0x36, (value)
#define LD_SP(value) 0x31, WORD(value)
#define LOAD(address) 0x3A, WORD(address)
#define STORE(address) 0x32, WORD(address)
#define CALL(address) 0xCD, WORD(address)
#define CONTROL(value) LD_A(value), 0xD3, 0xBF
#define DATA(value) LD_A(value), 0xD3, 0xBE
#define STATUS 0xDB, 0xBF
#define FRAME_POINTER 0xDD, 0xE5, 0xDD, 0x21, 0, 0, 0xDD, 0x39
#define LEAVE 0xDD, 0xF9, 0xDD, 0xE1, RET
#define LD_B_LOCAL(offset) 0xDD, 0x46, (offset)&0xFF
#define SPIN 0x18, 0xFE
enum { PUSH_AF = 0xF5, POP_AF = 0xF1, PUSH_HL = 0xE5, POP_HL = 0xE1, POP_BC = 0xC1, RET = 0xC9 };
enum { LD_B_A = 0x47, LD_B_M = 0x46, ADD_HL_SP = 0x39, LD_SP_HL = 0xF9, INC_SP = 0x33 };
enum { POP_DE = 0xD1, PUSH_DE = 0xD5, PUSH_BC = 0xC5, EI = 0xFB, HALT = 0x76, JP_HL = 0xE9 };
#define AT(address, ...)                                                                           \
    memcpy(rom + (address), (const uint8_t[]){__VA_ARGS__}, sizeof(const uint8_t[]){__VA_ARGS__})

static uint8_t rom[2 * CARTRIDGE_BANK_SIZE];
static console_t console;
static hazards_t hazards;

static int erase(void **state)
{
    (void)state;
    memset(rom, 0xFF, sizeof rom);
    AT(0, 0xED, 0x56, LD_SP(0xDFF0), 0xC3, WORD(CODE));
    return 0;
}

/* Gives B. */
static int run_without(quirk_set_t lacking)
{
    console_power_on(&console, (cartridge_t){rom, sizeof rom, MAPPER_SEGA},
                     sega_machine_quirks((sega_machine_t){.model = MACHINE_SMS2}) & ~lacking, false,
                     NULL);
    console.watch.on = true;
    hazards.count = 0;
    for (int frame = 0; frame < 2; frame++)
        console_run_frame(&console, NULL, &(console_probe_t){.hazards = &hazards});
    return console.cpu.reg[Z80_B];
}

static void assert_sound(void)
{
    run_without(0);
    assert_int_equal(console.vdp.quirks.consulted & QUIRKS_OF_WATCH, 0);
    assert_int_equal(console.signs, 0);
}

static void assert_twin_gives(quirk_t quirk, int real, int twin)
{
    assert_int_equal(run_without(QUIRK_BIT(quirk)), twin);
    assert_int_equal(run_without(0), real);
    assert_int_equal(console.vdp.quirks.consulted & QUIRKS_OF_WATCH, QUIRK_BIT(quirk));
    assert_int_equal(hazards.count, 1);
}

static void the_twin_keeps_a_variable_from_the_stack(void **state)
{
    (void)state;
    AT(CODE, LD_A(7), STORE(0xDFEC), CALL(ROUTINE), LD_HL(0xDFEC), LD_B_M, SPIN);
    AT(ROUTINE, LD_HL(0x1234), PUSH_HL, POP_HL, RET);
    assert_twin_gives(QUIRK_STACK_OVERFLOW, 0x34, 7);
    assert_int_equal(hazards.entries[0].address, 0xDFEC);
    assert_int_equal(hazards.entries[0].culprit.address, ROUTINE);

    AT(CODE, CALL(ROUTINE), LD_A(7), STORE(0xDFEC), LD_HL(0xDFEC), LD_B_M, SPIN);
    assert_sound();
}

static void the_twin_keeps_a_return_address_from_a_variable(void **state)
{
    (void)state;
    AT(CODE, CALL(ROUTINE), 0x06, 1, SPIN, 0x06, 2, SPIN);
    AT(ROUTINE, LD_A(7), STORE(0xDFEE), RET);
    assert_twin_gives(QUIRK_STACK_OVERFLOW, 2, 1);
    assert_int_equal(console.signs, 1 << SIGN_BROKEN_RETURN);

    AT(ROUTINE, LD_HL(0), ADD_HL_SP, 0x36, 7, RET); /* on purpose */
    assert_sound();
}

static void a_stray_read_of_cleared_ram_is_no_overflow(void **state)
{
    (void)state;
    AT(ROUTINE, LD_HL(0x1234), PUSH_HL, POP_HL, RET);
    AT(CODE, LD_HL(0xDFEC), LD_M(0), CALL(ROUTINE), LD_HL(0xDFEC), LD_B_M, SPIN);
    assert_sound();

    AT(CODE + 11, LOAD(0xDFEC), LD_B_A, SPIN); /* it has a name */
    assert_twin_gives(QUIRK_STACK_OVERFLOW, 0x34, 0);
    AT(CODE, LD_A(7), STORE(0xDFC0), LD_HL(0xDFEC), LD_M(0), CALL(ROUTINE), LD_HL(0xDFEC), LD_B_M,
       SPIN); /* it has a neighbour */
    assert_twin_gives(QUIRK_STACK_OVERFLOW, 0x34, 0);
    AT(CODE, CALL(ROUTINE + 5), LD_HL(0xDFEC), LD_M(0), LD_B_M, CALL(ROUTINE), LD_HL(0xDFEC),
       LD_B_M, SPIN); /* it was in use */
    assert_twin_gives(QUIRK_STACK_OVERFLOW, 0x34, 0);
}

static void a_frame_of_most_of_the_ram_is_no_other_stack(void **state)
{
    (void)state;
    AT(CODE, LD_A(7), STORE(0xC7EC), CALL(ROUTINE), LOAD(0xC7EC), LD_B_A, SPIN);
    AT(ROUTINE, FRAME_POINTER, LD_HL(0xE800), ADD_HL_SP, LD_SP_HL, LD_HL(0), ADD_HL_SP, LD_M(9),
       LEAVE);
    assert_twin_gives(QUIRK_STACK_OVERFLOW, 9, 7);
    assert_int_equal(hazards.entries[0].extent, 0x1800);
}

static void a_fill_by_push_is_no_stack(void **state)
{
    (void)state;
    AT(CODE, LD_A(7), STORE(0xDFE0), CALL(ROUTINE), LD_SP(0xDFE2), PUSH_HL, LD_SP(0xDFF0),
       CALL(ROUTINE), LOAD(0xDFE0), SPIN);
    AT(ROUTINE, RET);
    assert_sound();
}

static void arguments_of_the_first_call_are_on_the_stack(void **state)
{
    (void)state;
    AT(CODE, LD_HL(1), PUSH_HL, CALL(ROUTINE), POP_HL, LD_HL(2), PUSH_HL, CALL(ROUTINE), SPIN);
    AT(ROUTINE, LD_HL(2), ADD_HL_SP, LD_B_M, RET);
    assert_sound();
}

static void each_way_of_making_room_leaves_locals_unset(void **state)
{
    (void)state;
    AT(CODE, LD_A(5), CALL(ROUTINE), SPIN);
    AT(ROUTINE, FRAME_POINTER, PUSH_AF, PUSH_AF, LD_B_LOCAL(-3), LEAVE);
    assert_twin_gives(QUIRK_UNSET_LOCAL, 5, 0);
    assert_int_equal(hazards.entries[0].culprit.address, ROUTINE + 8);
    assert_int_equal(hazards.entries[0].extent, 4);

    AT(ROUTINE, FRAME_POINTER, LD_HL(0xFFF0), ADD_HL_SP, LD_SP_HL, LD_B_LOCAL(-9), LEAVE);
    assert_twin_gives(QUIRK_UNSET_LOCAL, 0, 0xFF);
    AT(ROUTINE, PUSH_AF, LD_HL(1), ADD_HL_SP, LD_B_M, POP_AF, RET);
    assert_twin_gives(QUIRK_UNSET_LOCAL, 5, 0);
}

static void set_locals_arguments_and_saved_registers_are_sound(void **state)
{
    (void)state;
    AT(CODE, LD_A(5), CALL(ROUTINE), SPIN);
    AT(ROUTINE, FRAME_POINTER, PUSH_AF, 0xDD, 0x77, 0xFF, LD_B_LOCAL(-1), LEAVE);
    assert_sound();
    AT(ROUTINE, FRAME_POINTER, PUSH_AF, INC_SP, LD_B_LOCAL(-1), LEAVE);
    assert_sound();
    AT(ROUTINE, PUSH_AF, 0x00, POP_BC, RET);
    assert_sound();
    AT(ROUTINE, PUSH_AF, PUSH_HL, LD_HL(3), ADD_HL_SP, LD_B_M, POP_HL, POP_AF, RET);
    assert_sound();
}

static void a_word_that_is_parked_in_registers_is_neither_read_nor_set(void **state)
{
    (void)state;
    AT(CODE, CALL(ROUTINE));
    AT(ROUTINE, LD_HL(0xFFF0), ADD_HL_SP, LD_SP_HL, POP_DE, POP_BC, PUSH_HL, PUSH_DE, SPIN);
    assert_sound();
    AT(ROUTINE + 9, POP_BC, PUSH_BC, SPIN);
    assert_twin_gives(QUIRK_UNSET_LOCAL, 0, 0xFF);
    assert_int_equal(hazards.entries[0].instruction.address, ROUTINE + 9);
}

static void the_twin_gets_its_video_address_back(void **state)
{
    (void)state;
    AT(HANDLER, STATUS, CONTROL(0x20), CONTROL(0x40), DATA(1), RET);
    AT(CODE, CONTROL(0x10), CONTROL(0x40), EI, HALT, DATA(9), SPIN);
    run_without(0);
    assert_int_equal(console.vdp.vram[0x21], 9);
    assert_int_equal(hazards.entries[0].address, 0x10);
    assert_false(hazards.entries[0].split);
    run_without(QUIRK_BIT(QUIRK_INTERRUPT_RACE));
    assert_int_equal(console.vdp.vram[0x10], 9);

    AT(CODE, EI, HALT, CONTROL(0x10), CONTROL(0x40), DATA(9), SPIN);
    assert_sound();
    AT(CODE, CONTROL(0x10), CONTROL(0x40), EI, HALT, DATA(9), SPIN);
    AT(HANDLER, STATUS, CONTROL(0x20), CONTROL(0x40), RET); /* it is meant for the program */
    assert_sound();
}

static void the_twin_gets_half_a_command_back(void **state)
{
    (void)state;
    AT(HANDLER, STATUS, RET);
    AT(CODE, CONTROL(0x10), EI, HALT, CONTROL(0x41), DATA(9), SPIN);
    run_without(0);
    assert_int_equal(console.vdp.vram[0x110], 0);
    assert_true(hazards.entries[0].split);
    assert_int_equal(hazards.entries[0].culprit.address, HANDLER);
    run_without(QUIRK_BIT(QUIRK_INTERRUPT_RACE));
    assert_int_equal(console.vdp.vram[0x110], 9);
}

static void padding_and_the_stack_are_no_code_but_a_copy_in_ram_is(void **state)
{
    (void)state;
    AT(CODE, LD_HL(PADDING), JP_HL);
    run_without(0);
    assert_true(console.signs & 1 << SIGN_RAN_PADDING);
    assert_int_equal(console.sign_places[SIGN_RAN_PADDING].address, CODE + 3);

    AT(CODE, CALL(ROUTINE));
    AT(ROUTINE, LD_HL(0xFE18), PUSH_HL, 0xC3, WORD(0xDFEC));
    run_without(0);
    assert_int_equal(console.signs, 1 << SIGN_RAN_DATA);

    AT(CODE, LD_A(RET), STORE(0xC100), CALL(0xC100), SPIN);
    assert_sound();
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup(the_twin_keeps_a_variable_from_the_stack, erase),
        cmocka_unit_test_setup(the_twin_keeps_a_return_address_from_a_variable, erase),
        cmocka_unit_test_setup(a_stray_read_of_cleared_ram_is_no_overflow, erase),
        cmocka_unit_test_setup(a_word_that_is_parked_in_registers_is_neither_read_nor_set, erase),
        cmocka_unit_test_setup(a_frame_of_most_of_the_ram_is_no_other_stack, erase),
        cmocka_unit_test_setup(a_fill_by_push_is_no_stack, erase),
        cmocka_unit_test_setup(arguments_of_the_first_call_are_on_the_stack, erase),
        cmocka_unit_test_setup(each_way_of_making_room_leaves_locals_unset, erase),
        cmocka_unit_test_setup(set_locals_arguments_and_saved_registers_are_sound, erase),
        cmocka_unit_test_setup(the_twin_gets_its_video_address_back, erase),
        cmocka_unit_test_setup(the_twin_gets_half_a_command_back, erase),
        cmocka_unit_test_setup(padding_and_the_stack_are_no_code_but_a_copy_in_ram_is, erase),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
