/* How far into its room a state is, whatever way it came. */
#include <string.h>

#include "harness/game/distance.h"
#include "tests/unit.h"

enum { STRIDE = 32, VIEW = 64 };

static world_map_t map;

/* A leg that ends with the camera at x. Every part of the scenery scrolls, unless it repeats. */
static int go(bearings_t *bearings, int level, int x, bool repeats)
{
    sight_t sight = {.scroll = {(uint8_t)x}};
    for (int i = 0; i < 4; i++)
        sight.scenery[i] = 1 + level * 100000 + (repeats ? 0 : x) * 4 + i;
    distance_follow(&map, bearings, &sight, 0, false);
    return bearings->distance / VIEW_DISTANCE;
}

static bearings_t begin(void)
{
    bearings_t bearings = {0};
    memset(&map, 0, sizeof map);
    go(&bearings, 1, 0, false);
    return bearings;
}

static void a_view_keeps_its_distance_whoever_comes(void **state)
{
    (void)state;
    bearings_t runner = begin(), dawdler = runner;
    for (int x = STRIDE; x <= 10 * VIEW; x += STRIDE)
        go(&runner, 1, x, false);
    assert_int_equal(go(&runner, 1, 10 * VIEW, false), 11);
    for (int x = STRIDE / 4; x <= 10 * VIEW; x += STRIDE / 4)
        go(&dawdler, 1, x, false);
    assert_int_equal(go(&dawdler, 1, 10 * VIEW, false), 11);
    for (int x = 10 * VIEW; x > 4 * VIEW; x -= STRIDE)
        go(&runner, 1, x, false);
    assert_int_equal(go(&runner, 1, 4 * VIEW, false), 5);
}

static void a_blank_screen_starts_it_afresh(void **state)
{
    (void)state;
    bearings_t bearings = begin();
    for (int x = STRIDE; x <= 10 * VIEW; x += STRIDE)
        go(&bearings, 1, x, false);
    distance_follow(&map, &bearings, &(sight_t){.is_blank = true}, 0, false);
    assert_int_equal(go(&bearings, 2, STRIDE, false), 1);
    assert_true(bearings.is_new);
}

static void a_backdrop_that_goes_round_leads_nowhere(void **state)
{
    (void)state;
    bearings_t bearings = begin();
    for (int x = STRIDE; x <= 100 * VIEW; x += STRIDE)
        assert_in_range(go(&bearings, 1, x, true), 1, 9);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_view_keeps_its_distance_whoever_comes),
        cmocka_unit_test(a_blank_screen_starts_it_afresh),
        cmocka_unit_test(a_backdrop_that_goes_round_leads_nowhere),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
