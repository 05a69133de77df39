/* Machines by name, and what each side of a pair is given. */
#include <string.h>

#include "models/sega/quirks.h"
#include "tests/unit.h"

static quirk_set_t differences(const char *a, const char *b, quirk_set_t opted_in)
{
    sega_machine_t pair[2];
    assert_null(sega_machine_parse(a, &pair[0]));
    assert_null(sega_machine_parse(b, &pair[1]));
    quirk_set_t sides[2];
    sega_machine_pair_quirks(pair, opted_in, sides);
    return sides[0] ^ sides[1];
}

static void names_parse_or_point_at_the_wrong_word(void **state)
{
    (void)state;
    sega_machine_t machine;
    assert_null(sega_machine_parse("PBC+no-mask-collision+Sprite-Zoom", &machine));
    assert_int_equal(sega_machine_quirks(machine) ^
                         sega_machine_quirks((sega_machine_t){.model = MACHINE_PBC}),
                     QUIRK_BIT(QUIRK_MASK_COLLISION) | QUIRK_BIT(QUIRK_SPRITE_ZOOM));
    assert_string_equal(sega_machine_parse("sms3+mode5", &machine), "sms3+mode5");
    assert_string_equal(sega_machine_parse("sms2+mode+vram", &machine), "mode+vram");
    assert_string_equal(sega_machine_parse("sms2+", &machine), "");
    assert_string_equal(sega_machine_parse("sms2+no-", &machine), "no-");
    assert_string_equal(sega_machine_parse("sms2+mode5+no-mode5", &machine), "no-mode5");
}

static void unknown_behaviour_differs_only_on_request(void **state)
{
    (void)state;
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        if (!quirk_table[quirk].unknown_on)
            continue;
        assert_false(differences("sms2", "pbc", 0) & QUIRK_BIT(quirk));
        assert_false(differences("sms1", "sms2", 0) & QUIRK_BIT(quirk));
        quirk_set_t opted_in = differences("sms2", "pbc", QUIRK_BIT(quirk)) |
                               differences("sms1", "sms2", QUIRK_BIT(quirk));
        assert_true(opted_in & QUIRK_BIT(quirk));
    }
    assert_true(differences("sms1", "pbc", 0) & QUIRK_BIT(QUIRK_LOST_WRITES));
    assert_int_equal(differences("sms2", "sms2+gap-pattern", 0), QUIRK_BIT(QUIRK_GAP_PATTERN));
}

static void no_side_of_a_pair_loses_writes_at_26_cycles_unasked(void **state)
{
    (void)state;
    for (unsigned other = MACHINE_SMS1; other <= MACHINE_PBC; other <<= 1) {
        quirk_set_t sides[2];
        sega_machine_pair_quirks((sega_machine_t[]){{.model = MACHINE_SMS1}, {.model = other}}, 0,
                                 sides);
        assert_true(sides[0] & QUIRK_BIT(QUIRK_LOST_WRITES));
        assert_false((sides[0] | sides[1]) & QUIRK_BIT(QUIRK_LOST_WRITES_AT_26));
    }
}

static void every_row_is_complete_and_found_by_name(void **state)
{
    (void)state;
    for (quirk_t quirk = 0; quirk < QUIRK_COUNT; quirk++) {
        const quirk_info_t *row = &quirk_table[quirk];
        assert_true(row->name && row->summary && row->source && row->advice);
        assert_int_equal(quirk_find(row->name, strlen(row->name)), quirk);
        assert_int_equal(row->suspected_on & ~row->unknown_on, 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_parse_or_point_at_the_wrong_word),
        cmocka_unit_test(unknown_behaviour_differs_only_on_request),
        cmocka_unit_test(no_side_of_a_pair_loses_writes_at_26_cycles_unasked),
        cmocka_unit_test(every_row_is_complete_and_found_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
