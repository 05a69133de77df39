/* Judging, on records written as one letter a picture; and the input's codec. */
#include <string.h>

#include "harness/atari/emulators/judge.h"
#include "harness/base/memory.h"
#include "tests/unit.h"

static const hatari_setup_t exact = {.by_tick = true, .by_variable = true, .lasting = 3};
static const hatari_setup_t by_vbl = {.by_variable = true, .lasting = 3};

/* Checks all that is seen, as "kind@tick". */
static void expect(const hatari_setup_t *setup, uint8_t stick, const char *a, const char *b,
                   const char *expected)
{
    record_t *record = allocate(1, sizeof *record);
    record->ticks = record->recorded = (int)strlen(a);
    for (int tick = 1; tick <= record->ticks; tick++) {
        uint64_t first = (uint64_t)a[tick - 1], second = (uint64_t)b[tick - 1];
        record->moments[tick] = (moment_t){{first, second}, {first, second}, {0}, {100, 0, 8, 8}};
    }
    const steering_t play = {.hold_count = 1, .holds = {{record->ticks, stick}}};
    judgement_t judgement = judge_record(setup, &play, record);
    char seen[128] = "";
    for (symptom_kind_t kind = 0; kind < SYMPTOM_KINDS; kind++)
        if (judgement.symptoms[kind].tick)
            text_append(seen, sizeof seen, "%s@%d ", symptom_name(kind),
                        judgement.symptoms[kind].tick);
    assert_string_equal(seen, expected);
    free(record);
}

static void only_a_lasting_difference_is_a_bug(void **state)
{
    (void)state;
    expect(&exact, 0, "abcdefghij", "abcdefghij", "");
    expect(&exact, 0, "abXYefghij", "abcdefghij", "flicker@3 ");
    expect(&exact, 0, "abXYZfghij", "abcdefghij", "picture@3 ");
    expect(&exact, 0, "aXcdefXYZj", "abcdefghij", "picture@7 flicker@2 ");
}

static void a_picture_that_is_only_late_agrees(void **state)
{
    (void)state;
    expect(&exact, 0, "abbbcdefghijjj", "abcdefghijjjjj", "");
    expect(&exact, 0, "abbbbcdefghijj", "abcdefghijjjjj", "picture@3 ");
}

static void a_fault_in_one_buffer_of_a_still_scene_counts(void **state)
{
    (void)state;
    expect(&exact, 0, "aaXaXaXaXa", "aaaaaaaaaa", "picture@3 ");
}

static void by_vbl_a_slower_side_is_no_bug(void **state)
{
    (void)state;
    expect(&by_vbl, 0, "abcdefghijklmn", "aabbccddeeffgg", "");
    expect(&by_vbl, 0, "aaaaaaaabcdefg", "XXXXXXYabcdefg", "");
    expect(&by_vbl, 0, "aabcdefgXYZUVW", "Xabcdefghijklm", "picture@9 ");
    expect(&by_vbl, STICK_LEFT, "aabcdefgXYZUVW", "Xabcdefghijklm", "");
}

static void a_stall_of_both_sides_is_a_doubt(void **state)
{
    (void)state;
    static record_t record = {.ticks = 5, .recorded = 5};
    static const steering_t play = {.hold_count = 1, .holds = {{20, 0}}};
    assert_null(judge_record(&exact, &play, &record).doubt);
    record.endings[0] = record.endings[1] = (ending_t){.kind = ENDING_STALL, .tick = 5};
    assert_non_null(strstr(judge_record(&exact, &play, &record).doubt, "waits for a key"));
}

static void plays_survive_both_codecs(void **state)
{
    (void)state;
    static steering_t play, donor, copy;
    static uint8_t bytes[STEERING_ENCODED_SIZE];
    rng_t rng = rng_stream(1, 0);
    for (int i = 0; i < 300; i++) {
        steering_generate(&donor, &rng, 250, true);
        steering_mutate(&play, &rng, i % 2 ? &donor : NULL, 250, true);
        assert_int_equal(steering_ticks(&play), 250);
        writer_t writer = {bytes, sizeof bytes, 0};
        steering_encode(NULL, &play, &writer);
        steering_decode(NULL, &(reader_t){bytes, writer.size, 0}, &copy);

        json_t *json = steering_to_json(NULL, &copy);
        problem_t problem = {0};
        fields_t fields = fields_of_file(json, "case", &problem);
        steering_from_json(NULL, &fields, &copy);
        assert_true(fields_close(&fields));
        json_decref(json);
        assert_int_equal(copy.fill, play.fill);
        assert_int_equal(copy.fill_seed, play.fill_seed);
        for (int tick = 1; tick <= 250; tick++)
            assert_int_equal(steering_stick(&copy, tick), steering_stick(&play, tick));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_lasting_difference_is_a_bug),
        cmocka_unit_test(a_picture_that_is_only_late_agrees),
        cmocka_unit_test(a_fault_in_one_buffer_of_a_still_scene_counts),
        cmocka_unit_test(by_vbl_a_slower_side_is_no_bug),
        cmocka_unit_test(a_stall_of_both_sides_is_a_doubt),
        cmocka_unit_test(plays_survive_both_codecs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
