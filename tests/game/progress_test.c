/* Which changes in RAM count as progress. */
#include "harness/game/progress.h"

#include <string.h>

#include "tests/unit.h"

enum { CELL = 0x1234 };

/* Takes one byte's value at the end of each segment, a digit each, and marks those that climb. */
static void assert_climbs(const char *values, const char *expected)
{
    static progress_t progress;
    static uint8_t ram[WATCHED_RAM_SIZE];
    uint8_t features[PROGRESS_FEATURES] = {0};
    memset(&progress, 0, sizeof progress);
    const segment_t segment = {.end.ram = ram};
    int climbs = 0;
    for (size_t i = 0; values[i]; i++) {
        ram[CELL] = (uint8_t)(values[i] - '0');
        progress_note(&progress, &segment, features);
        climbs += expected[i] == '^';
        int set = 0;
        for (size_t feature = 0; feature < PROGRESS_FEATURES; feature++)
            set += features[feature];
        assert_int_equal(set, climbs);
    }
}

static void each_new_level_counts_once(void **state)
{
    (void)state;
    assert_climbs("0011122001122233", "   ^  ^        ^");
}

static void clocks_and_leaps_do_not_count(void **state)
{
    (void)state;
    assert_climbs("0123456789", "          ");
    assert_climbs("0055119977", "          ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_new_level_counts_once),
        cmocka_unit_test(clocks_and_leaps_do_not_count),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
