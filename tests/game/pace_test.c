/* Judging tick by tick, and at a loose pace, on runs written as one letter a picture. */
#include <stdlib.h>
#include <string.h>

#include "harness/game/pace.h"
#include "tests/unit.h"

enum { MOST = 32, EXACT = false, LOOSE = true };

/* Checks what is seen, as "kind@frame". */
static void expect(bool loose, controls_t held, const char *a, const char *b, const char *expected)
{
    frame_record_t records[2][MOST] = {0};
    controls_t controls[MOST];
    const int frames = (int)strlen(a);
    for (int i = 0; i < frames; i++) {
        records[0][i].picture = (uint64_t)a[i];
        records[1][i].picture = (uint64_t)b[i];
        controls[i] = held;
    }
    judge_t judge = {
        {records[0], records[1]}, frames, {50, .lasting = 3, .lag = 2}, .last_frame = frames};
    pace_t pace = {.loose_frames = loose, .settling = 4};
    judge_at_pace(&judge, controls, &pace);
    char seen[128] = "";
    if (judge.worst.differing)
        text_append(seen, sizeof seen, "%s@%d ", judge_difference(&judge).symptom,
                    judge.worst.first);
    if (pace.lost.first)
        text_append(seen, sizeof seen, "lost@%d ", pace.lost.first);
    assert_string_equal(seen, expected);
    free(pace.in_step);
}

static void only_a_lasting_difference_is_a_bug(void **state)
{
    (void)state;
    expect(EXACT, 0, "abcdefghij", "abcdefghij", "");
    expect(EXACT, 0, "abXYefghij", "abcdefghij", "flicker@3 ");
    expect(EXACT, 0, "abXYZfghij", "abcdefghij", "picture@3 ");
}

static void a_picture_that_is_only_late_agrees(void **state)
{
    (void)state;
    expect(EXACT, 0, "abbbcdefghijjj", "abcdefghijjjjj", "");
    expect(EXACT, 0, "abbbbcdefghijj", "abcdefghijjjjj", "picture@3 ");
}

static void what_blinks_adds_up(void **state)
{
    (void)state;
    expect(EXACT, 0, "aaXaXaXaXa", "aaaaaaaaaa", "picture@3 ");
    expect(EXACT, 0, "aXaaaaaaXaaaaaaXaaa", "aaaaaaaaaaaaaaaaaaa", "picture@2 ");
}

static void at_a_loose_pace_a_slower_side_is_no_bug(void **state)
{
    (void)state;
    expect(LOOSE, 0, "abcdefghijklmn", "aabbccddeeffgg", "lost@4 ");
    expect(LOOSE, 0, "aaaaaaaabcdefg", "XXXYaaaabcdefg", "");
    expect(LOOSE, 0, "aabcdefgXYZUVW", "Xabcdefghijklm", "picture@9 ");
    expect(LOOSE, CONTROL_LEFT, "aabcdefgXYZUVW", "Xabcdefghijklm", "lost@9 ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_lasting_difference_is_a_bug),
        cmocka_unit_test(a_picture_that_is_only_late_agrees),
        cmocka_unit_test(what_blinks_adds_up),
        cmocka_unit_test(at_a_loose_pace_a_slower_side_is_no_bug),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
