/* Cheats, on small programs that end in a HALT. The cheat is on $C010. */
#include "models/sega/console.h"
#include "tests/unit.h"

#include <string.h>

#define CLEAR_RAM 0x21, 0x00, 0xC0, 0x11, 0x01, 0xC0, 0x01, 0xFF, 0x07, 0x36, 0x00, 0xED, 0xB0
#define PUT(value) 0x3E, value, 0x32, 0x10, 0xC0
#define COPY_TO(cell) 0x3A, 0x10, 0xC0, 0x32, cell, 0xC0
#define INCREMENT 0x21, 0x10, 0xC0, 0x34
#define RUN(size, value, held, ...)                                                                \
    run((const uint8_t[0x400]){__VA_ARGS__, 0x76}, size, value, held)

static const uint8_t *run(const uint8_t *rom, int size, uint32_t value, bool held)
{
    static console_t ran, stepped;
    console_power_on(&ran, (cartridge_t){rom, 0x400, MAPPER_NONE}, 0, false, NULL);
    cheats_add(&ran.cheats, 0x10, size, value, held);
    stepped = ran;
    for (int frame = 0; frame < 4; frame++) {
        console_run_frame(&ran, NULL, NULL);
        while (!console_step(&stepped, NULL, NULL, &(console_trace_t){0}))
            continue;
    }
    assert_true(ran.cpu.halted);
    assert_memory_equal(ran.cells, stepped.cells, CONSOLE_RAM_SIZE);
    return ran.cells;
}

static void a_set_value_replaces_the_start_and_then_moves_on(void **state)
{
    (void)state;
    const uint8_t *ram =
        RUN(1, 7, false, CLEAR_RAM, PUT(1), COPY_TO(1), INCREMENT, COPY_TO(2), PUT(1), COPY_TO(3));
    assert_memory_equal(ram + 1, ((uint8_t[]){7, 8, 1}), 3);
    assert_int_equal(ram[0x11], 0); /* the LDIR has not spread it */
}

static void a_start_far_from_any_read_does_not_end_it(void **state)
{
    (void)state;
    assert_int_equal(RUN(1, 7, false, CLEAR_RAM, COPY_TO(1), CLEAR_RAM, CLEAR_RAM, CLEAR_RAM,
                         PUT(1), COPY_TO(2))[2],
                     7);
}

static void a_held_value_stays(void **state)
{
    (void)state;
    assert_int_equal(RUN(1, 7, true, CLEAR_RAM, INCREMENT, INCREMENT, COPY_TO(1))[1], 7);
}

static void a_word_ends_as_a_whole(void **state)
{
    (void)state;
#define INCREMENT_WORD 0x2A, 0x10, 0xC0, 0x23, 0x22, 0x10, 0xC0
    const uint8_t *ram = RUN(2, 0x12FF, false, CLEAR_RAM, INCREMENT_WORD, INCREMENT_WORD);
    assert_memory_equal(ram + 0x10, ((uint8_t[]){0x01, 0x13}), 2);
}

static void what_was_never_written_is_left(void **state)
{
    (void)state;
    assert_int_equal(RUN(1, 7, true, COPY_TO(1))[1], 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_set_value_replaces_the_start_and_then_moves_on),
        cmocka_unit_test(a_start_far_from_any_read_does_not_end_it),
        cmocka_unit_test(a_held_value_stays),
        cmocka_unit_test(a_word_ends_as_a_whole),
        cmocka_unit_test(what_was_never_written_is_left),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
