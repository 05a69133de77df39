/* The export BIOS's check of a cartridge's header. */
#include "models/sega/bios.h"

#include <string.h>

#include "models/common/rng.h"
#include "models/common/util.h"
#include "tests/unit.h"

static uint8_t rom[0x100000];

static void make_rom(uint32_t offset, uint8_t codes)
{
    rng_fill(&(rng_t){offset + codes}, rom, sizeof rom);
    memcpy(rom + offset, "TMR SEGA", HEADER_SPARE);
    rom[offset + HEADER_CODES] = codes;
}

static bios_check_t check(uint32_t size)
{
    return bios_check((cartridge_t){rom, size, MAPPER_SEGA});
}

static bios_check_t repair(uint32_t size, bios_answer_t refusal)
{
    bios_check_t before = check(size);
    assert_int_equal(before.answer, refusal);
    memcpy(rom + before.offset, before.right, HEADER_SIZE);
    assert_int_equal(check(MAX(size, before.offset + HEADER_SIZE)).answer, BIOS_ACCEPTS);
    return before;
}

static void each_size_code_has_its_range_wherever_the_header_is(void **state)
{
    (void)state;
    static const uint32_t ranges[][3] = {
        {0xA, 0x1FEF, 0}, {0xB, 0x3FEF, 0},  {0xC, 0x7FEF, 0},  {0xD, 0xBFEF, 0},  {0xE, 0x7FEF, 3},
        {0xF, 0x7FEF, 7}, {0x0, 0x7FEF, 15}, {0x1, 0x7FEF, 31}, {0x2, 0x7FEF, 63},
    };
    for (uint32_t offset = 0x1FF0; offset <= 0x7FF0; offset = 2 * offset + HEADER_SIZE) {
        for (size_t i = 0; i < COUNT_OF(ranges); i++) {
            make_rom(offset, (uint8_t)(0x40 | ranges[i][0]));
            bios_check_t refused = repair(sizeof rom, BIOS_WRONG_CHECKSUM);
            unsigned sum = 0;
            for (uint32_t at = 0; at < sizeof rom; at++)
                if (at <= ranges[i][1] || (at >= 0x8000 && at / 0x4000 <= ranges[i][2]))
                    sum += rom[at];
            assert_int_equal(rom[offset + 10] | rom[offset + 11] << 8, sum & 0xFFFF);
            assert_memory_equal(refused.found + 12, refused.right + 12, 4);
            if (offset > ranges[i][1])
                assert_memory_equal(refused.found, refused.right, HEADER_CHECKSUM);
        }
    }
}

static void every_refusal_comes_with_its_cure(void **state)
{
    (void)state;
    make_rom(0x7FF0, 0x3C);
    assert_int_equal(repair(0x8000, BIOS_WRONG_REGION).right[HEADER_CODES], 0x4C);
    make_rom(0x3FF0, 0x45);
    assert_int_equal(repair(0x8000, BIOS_WRONG_SIZE_CODE).right[HEADER_CODES], 0x4B);
    make_rom(0x7FF0, 0x40);
    assert_true(repair(0x8000, BIOS_WRONG_CHECKSUM).sums_past_end);

    static const uint32_t places[][2] = {{3479, 0x1FF0}, {0x4000, 0x3FF0}, {32747, 0x7FF0}};
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        memset(rom, 0xFF, sizeof rom);
        rng_fill(&(rng_t){1}, rom, places[i][0]);
        assert_int_equal(repair(places[i][0], BIOS_NO_HEADER).offset, places[i][1]);
    }
}

static void the_first_header_found_decides(void **state)
{
    (void)state;
    make_rom(0x1FF0, 0x4A);
    repair(0x8000, BIOS_WRONG_CHECKSUM);
    memcpy(rom + 0x7FF0, "TMR SEGA\0\0\0\0\0\0\0\x4C", HEADER_SIZE);
    assert_int_equal(repair(0x8000, BIOS_WRONG_CHECKSUM).offset, 0x7FF0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_size_code_has_its_range_wherever_the_header_is),
        cmocka_unit_test(every_refusal_comes_with_its_cure),
        cmocka_unit_test(the_first_header_found_decides),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
