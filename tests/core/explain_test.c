/* Naming causes by experiment, on a made-up target whose sides show which faults are at work. */
#include <string.h>

#include "harness/core/examine.h"
#include "tests/unit.h"

enum { A = 1, B = 2, C = 4, RAM = 8, FOREIGN = 16 };

/* It shows when all of its switches are on, and all of its bytes hold junk. */
typedef struct {
    switches_t needs;
    severity_t severity;
    uint32_t bytes[2];  /* 0 for none */
    uint32_t all_up_to; /* it also needs each byte from 1 to this */
} planted_fault_t;

typedef struct {
    planted_fault_t faults[3];
} made_up_t;

static bool shows(const planted_fault_t *fault, switches_t on, const parts_t *parts)
{
    for (int i = 0; i < 2 && parts; i++)
        if (fault->bytes[i] && !parts_has(parts, fault->bytes[i]))
            return false;
    for (uint32_t part = 1; part <= fault->all_up_to && parts; part++)
        if (!parts_has(parts, part))
            return false;
    return (on & fault->needs) == fault->needs;
}

/* Side B has every switch on, and one more that the table lacks. */
static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    const made_up_t *made_up = input;
    difference_t difference = {.symptom = "", .consulted = target->flippable};
    for (uint32_t part = 1; part < 200 && trial->parts_read; part++)
        parts_add(trial->parts_read, part);
    for (int i = 3; i-- > 0;) {
        const planted_fault_t *fault = &made_up->faults[i];
        if (fault->needs && fault->severity >= difference.severity &&
            shows(fault, trial->flipped, trial->parts) !=
                shows(fault, trial->against_a ? 0 : ~0U, NULL)) {
            difference.severity = fault->severity;
            difference.symptom = "picture";
            difference.frame = i + 1;
        }
    }
    return difference;
}

static void name_parts(target_t *target, const void *input, size_t row, verdict_t *verdict,
                       parts_t *group)
{
    (void)target, (void)input, (void)row, (void)group;
    for (size_t i = 0; i < verdict->part_count; i++) {
        char cause[VERDICT_WORD_SIZE];
        text_format(cause, sizeof cause, "ram:%u", verdict->parts[i]);
        verdict_add_cause(verdict, cause);
    }
}

static void expect(bool is_game, made_up_t input, const char *expected)
{
    static const switch_t switches[] = {
        {.name = "a"}, {.name = "b"}, {.name = "c"}, {.name = "ram"}};
    static const input_format_t format = {.size = sizeof input};
    static const target_kind_t kind = {
        .input = &format, .compare = compare, .name_parts = name_parts};
    static verdicts_t verdicts;
    target_t target = {.kind = &kind,
                       .switches = switches,
                       .switch_count = 4,
                       .flippable = A | B | C | RAM,
                       .is_game = is_game,
                       .with_parts = is_game ? RAM : 0,
                       .harmless = C};
    examine(&target, &input, NULL, &verdicts);
    char found[256] = "";
    for (size_t i = 0; i < verdicts.count; i++)
        text_append(found, sizeof found, "%s%s ", verdicts.items[i].id,
                    verdicts.items[i].severity == SEVERITY_NOTE ? "/note" : "");
    if (verdicts.doubt && text_starts_with(verdicts.doubt, DOUBT_NEEDS))
        text_append(found, sizeof found, "cannot tell");
    assert_string_equal(found, expected);
}

#define BUG(switches)                                                                              \
    {                                                                                              \
        .needs = (switches), .severity = SEVERITY_BUG                                              \
    }
#define JUNK(...)                                                                                  \
    {                                                                                              \
        .needs = RAM, .severity = SEVERITY_BUG, .bytes = { __VA_ARGS__ }                           \
    }

static void only_the_switches_that_are_needed_are_causes(void **state)
{
    (void)state;
    expect(false, (made_up_t){0}, "");
    expect(false, (made_up_t){{BUG(B)}}, "b ");
    expect(false, (made_up_t){{BUG(C), BUG(A)}}, "a c ");
    expect(false, (made_up_t){{BUG(B | C)}}, "b ");
}

static void a_known_cause_hides_no_new_one(void **state)
{
    (void)state;
    expect(false, (made_up_t){{BUG(A), BUG(FOREIGN)}}, "unexplained-picture ");
}

static void a_game_has_a_finding_for_each_cause(void **state)
{
    (void)state;
    expect(true, (made_up_t){{BUG(A), BUG(B)}}, "a b ");
    expect(true, (made_up_t){{BUG(A | B)}}, "a+b ");
    expect(true, (made_up_t){{BUG(B), {.needs = A, .severity = SEVERITY_NOTE}}}, "b a/note ");
    expect(true, (made_up_t){{BUG(C)}}, "c/note ");
}

static void junk_is_narrowed_to_its_bytes(void **state)
{
    (void)state;
    expect(true, (made_up_t){{JUNK(77)}}, "ram:77 ");
    expect(true, (made_up_t){{JUNK(150), JUNK(9)}}, "ram:9 ram:150 ");
    expect(true, (made_up_t){{JUNK(20, 140)}}, "ram:20+ram:140 ");
}

static void harm_from_too_many_bytes_to_name_is_no_pass(void **state)
{
    (void)state;
    planted_fault_t fault = {RAM, SEVERITY_BUG, .all_up_to = VERDICT_MAX_PARTS + 1};
    expect(true, (made_up_t){{fault}}, "cannot tell");
    fault.severity = SEVERITY_NOTE;
    expect(true, (made_up_t){{fault}}, "");
}

static void a_note_hides_no_bug_with_its_cause(void **state)
{
    (void)state;
    static verdicts_t verdicts;
    verdict_t note = verdict_make(SEVERITY_NOTE, "picture", 1, -1);
    verdict_add_cause(&note, "a");
    verdict_t bug = note;
    bug.severity = SEVERITY_BUG;
    text_format(bug.site, sizeof bug.site, "here");
    verdicts_add(&verdicts, &note);
    assert_null(verdicts_find(&verdicts, &bug));
    verdicts_add(&verdicts, &bug);
    assert_ptr_equal(verdicts_find(&verdicts, &bug), &verdicts.items[1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_the_switches_that_are_needed_are_causes),
        cmocka_unit_test(a_known_cause_hides_no_new_one),
        cmocka_unit_test(a_game_has_a_finding_for_each_cause),
        cmocka_unit_test(junk_is_narrowed_to_its_bytes),
        cmocka_unit_test(harm_from_too_many_bytes_to_name_is_no_pass),
        cmocka_unit_test(a_note_hides_no_bug_with_its_cause),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
