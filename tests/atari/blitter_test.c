/* The blitter's registers, and small blits whose results were worked out on paper. */
#include <string.h>

#include "models/atari/blitter.h"
#include "tests/unit.h"

enum { FROM = 0x100, TO = 0x200, COPY = 3, SOURCE = 2 };

static uint8_t ram[0x400];
static const blitter_memory_t memory = {.ram = ram, .ram_size = sizeof ram};
static blitter_t blitter;

static void put(uint32_t address, uint16_t value)
{
    ram[address] = (uint8_t)(value >> 8);
    ram[address + 1] = (uint8_t)value;
}

static unsigned word_at(uint32_t address)
{
    return (unsigned)ram[address] << 8 | ram[address + 1];
}

static void set(uint32_t address, int value)
{
    blitter_write_word(&blitter, address, (uint16_t)value);
}

/* A plain copy between lines of 16 bytes. */
static void prepare(int words, int lines)
{
    blitter = (blitter_t){0};
    memset(ram, 0, sizeof ram);
    set(TWINBEAM_BLIT_SOURCE + 2, FROM);
    set(TWINBEAM_BLIT_DESTINATION + 2, TO);
    set(TWINBEAM_BLIT_SOURCE_X_STEP, 2);
    set(TWINBEAM_BLIT_DESTINATION_X_STEP, 2);
    set(TWINBEAM_BLIT_SOURCE_Y_STEP, 18 - 2 * words);
    set(TWINBEAM_BLIT_DESTINATION_Y_STEP, 18 - 2 * words);
    for (uint32_t mask = TWINBEAM_BLIT_FIRST_MASK; mask <= TWINBEAM_BLIT_LAST_MASK; mask += 2)
        set(mask, 0xFFFF);
    set(TWINBEAM_BLIT_WORDS, words);
    set(TWINBEAM_BLIT_LINES, lines);
    set(TWINBEAM_BLIT_SELECT, SOURCE << 8 | COPY);
}

static uint32_t blit(int control, int skew)
{
    set(TWINBEAM_BLIT_CONTROL, (BLITTER_BUSY | BLITTER_HOG | control) << 8 | skew);
    return blitter_run(&blitter, &memory, UINT32_MAX);
}

static void copies_and_leaves_its_registers_where_they_got_to(void **state)
{
    (void)state;
    prepare(2, 2);
    put(FROM + 2, 0x1234);
    put(FROM + 16, 0x5678);
    put(FROM + 4, 0x9999);
    assert_int_equal(blit(0, 0), 8);
    assert_int_equal(word_at(TO + 2), 0x1234);
    assert_int_equal(word_at(TO + 4), 0);
    assert_int_equal(word_at(TO + 16), 0x5678);
    assert_int_equal(blitter_read_word(&blitter, TWINBEAM_BLIT_SOURCE + 2), FROM + 32);
    assert_int_equal(blitter_read_word(&blitter, TWINBEAM_BLIT_DESTINATION + 2), TO + 32);
    assert_int_equal(blitter_read_word(&blitter, TWINBEAM_BLIT_WORDS), 2);
    assert_int_equal(blitter_read_word(&blitter, TWINBEAM_BLIT_LINES), 0);
    assert_int_equal(blitter_read_byte(&blitter, TWINBEAM_BLIT_CONTROL), 2);
    assert_int_equal(blit(0, 0), 0);
    assert_false(blitter_busy(&blitter));
}

static void an_operation_is_its_truth_table(void **state)
{
    (void)state;
    static const uint8_t accesses[16] = {1, 3, 3, 2, 3, 2, 3, 3, 3, 3, 2, 3, 2, 3, 3, 1};
    for (uint8_t operation = 0; operation < 16; operation++) {
        prepare(1, 1);
        put(FROM, 0x3333);
        put(TO, 0x5555);
        blitter_write_byte(&blitter, TWINBEAM_BLIT_OPERATION, operation);
        assert_int_equal(blit(0, 0), accesses[operation]);
        assert_int_equal(word_at(TO), operation * 0x1111);
    }
}

static void shifts_a_sprite_between_masks(void **state)
{
    (void)state;
    prepare(3, 1);
    put(FROM, 0x1234);
    put(FROM + 2, 0x5678);
    memset(ram + TO, 0xEE, 6);
    set(TWINBEAM_BLIT_FIRST_MASK, 0x0FFF);
    set(TWINBEAM_BLIT_LAST_MASK, 0xF000);
    assert_int_equal(blit(0, BLITTER_NO_LAST_READ | 4), 7);
    assert_memory_equal(ram + TO, "\xE1\x23\x45\x67\x8E\xEE", 6);
    assert_int_equal(blitter.source.address, FROM + 14);
}

static void an_extra_first_read_shifts_left(void **state)
{
    (void)state;
    prepare(1, 1);
    put(FROM, 0x1234);
    put(FROM + 2, 0x5678);
    assert_int_equal(blit(0, BLITTER_EXTRA_FIRST_READ | 12), 3);
    assert_int_equal(word_at(TO), 0x2345);
}

static void a_backward_source_fills_the_buffer_from_above(void **state)
{
    (void)state;
    prepare(1, 1);
    set(TWINBEAM_BLIT_SOURCE_X_STEP, -2);
    put(FROM - 2, 0x1234);
    put(FROM, 0x5678);
    blit(0, BLITTER_EXTRA_FIRST_READ | 4);
    assert_int_equal(word_at(TO), 0x4567);
}

static void the_halftone_follows_the_line_or_the_source(void **state)
{
    (void)state;
    prepare(1, 2);
    for (int i = 0; i < 16; i++)
        set(TWINBEAM_BLIT_HALFTONE + 2 * i, 0xA0 + i);
    blitter_write_byte(&blitter, TWINBEAM_BLIT_SELECT, 1);
    set(TWINBEAM_BLIT_DESTINATION_Y_STEP, -16);
    assert_int_equal(blit(0, 0), 2);
    assert_int_equal(word_at(TO), 0xA0);
    assert_int_equal(word_at(TO - 16), 0xAF);
    put(FROM, 0x0037);
    set(TWINBEAM_BLIT_LINES, 1);
    blit(BLITTER_SMUDGE, 0);
    assert_int_equal(word_at(TO - 32), 0xA7);
}

static void stops_at_a_limit_and_goes_on(void **state)
{
    (void)state;
    prepare(8, 8);
    memset(ram + FROM, 0x77, 128);
    blitter_write_byte(&blitter, TWINBEAM_BLIT_CONTROL, BLITTER_BUSY);
    assert_int_equal(blitter_run(&blitter, &memory, 70), 70);
    assert_int_equal(word_at(TO + 68), 0x7777);
    assert_int_equal(word_at(TO + 70), 0);
    assert_int_equal(blitter_run(&blitter, &memory, 70), 58);
    assert_memory_equal(ram + TO, ram + FROM, 130);
}

static void keeps_only_the_bits_that_exist_and_stays_in_ram(void **state)
{
    (void)state;
    prepare(0, 1);
    set(TWINBEAM_BLIT_SOURCE, 0xFFFF);
    set(TWINBEAM_BLIT_SOURCE + 2, 0xFFFF);
    blitter_write_byte(&blitter, TWINBEAM_BLIT_FIRST_MASK, 0);
    assert_int_equal(blitter.source.address, 0xFFFFFE);
    assert_int_equal(blitter_read_word(&blitter, TWINBEAM_BLIT_FIRST_MASK), 0xFFFF);
    assert_int_equal(blit(0, 0), 2 * 0x10000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(copies_and_leaves_its_registers_where_they_got_to),
        cmocka_unit_test(an_operation_is_its_truth_table),
        cmocka_unit_test(shifts_a_sprite_between_masks),
        cmocka_unit_test(an_extra_first_read_shifts_left),
        cmocka_unit_test(a_backward_source_fills_the_buffer_from_above),
        cmocka_unit_test(the_halftone_follows_the_line_or_the_source),
        cmocka_unit_test(stops_at_a_limit_and_goes_on),
        cmocka_unit_test(keeps_only_the_bits_that_exist_and_stays_in_ram),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
