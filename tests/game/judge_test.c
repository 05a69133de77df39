/* Bug or note, on made-up runs whose pictures are numbers. */
#include "tests/unit.h"

#include "harness/game/judge.h"

enum { FRAMES = 900, JUNK = 100000 };

enum { FOREIGN_MODE = 1, GARBLING_MODE = 2, OTHER_SWITCH = 4 };

static judge_rules_t rules(void)
{
    judge_rules_t usual = judge_usual_rules(60);
    usual.garbling = GARBLING_MODE;
    return usual;
}

static frame_record_t runs[2][FRAMES];

/* Side 1 shows each picture `lag` frames after side 0. A picture lasts ten frames. */
static void animate(int lag)
{
    for (int i = 0; i < FRAMES; i++) {
        runs[0][i] = (frame_record_t){.picture = i / 10, .alive = true};
        runs[1][i] = (frame_record_t){.picture = i < lag ? 0 : (i - lag) / 10, .alive = true};
    }
}

static void spoil(int first, int last)
{
    for (int frame = first; frame <= last; frame++)
        runs[1][frame - 1].picture += JUNK;
}

static difference_t judged(int first_press, switches_t differing)
{
    judge_t judge = {.sides = {runs[0], runs[1]},
                     .frames = FRAMES,
                     .rules = rules(),
                     .first_press = first_press,
                     .differing = differing};
    for (int available = 1; available <= FRAMES; available++)
        judge_advance(&judge, available);
    assert_true(judge.done);
    return judge_difference(&judge);
}

static void expect(difference_t difference, severity_t severity, const char *symptom, int frame)
{
    assert_string_equal(difference.symptom, symptom);
    assert_int_equal(difference.severity, severity);
    assert_int_equal(difference.frame, frame);
}

static void a_second_makes_a_bug(void **state)
{
    (void)state;
    animate(0);
    expect(judged(0, 0), SEVERITY_NONE, "", 0);
    spoil(301, 359);
    expect(judged(0, 0), SEVERITY_NOTE, "flicker", 301);
    spoil(360, 360);
    expect(judged(0, 0), SEVERITY_BUG, "picture", 301);
}

static void what_blinks_adds_up(void **state)
{
    (void)state;
    animate(0);
    for (int first = 301; first < 600; first += 60)
        spoil(first, first + 29);
    expect(judged(0, 0), SEVERITY_BUG, "picture", 301);
}

static void a_flicker_is_not_the_onset(void **state)
{
    (void)state;
    animate(0);
    spoil(281, 283);
    spoil(301, 400);
    judge_t judge = {.sides = {runs[0], runs[1]}, .frames = FRAMES, .rules = rules()};
    judge_advance(&judge, FRAMES);
    assert_int_equal(judge.frame, 281);
    assert_int_equal(judge.worst.onset, 301);
}

static void start_up_ends_at_three_seconds(void **state)
{
    (void)state;
    animate(0);
    spoil(1, 180);
    expect(judged(0, 0), SEVERITY_NOTE, "start-up", 1);
    spoil(181, 181);
    expect(judged(0, 0), SEVERITY_BUG, "picture", 1);
}

static void late_pictures_are_a_note(void **state)
{
    (void)state;
    animate(JUDGE_LAG_FRAMES);
    expect(judged(0, 0), SEVERITY_NOTE, "lag", 11);
    animate(200);
    assert_int_equal(judged(0, 0).severity, SEVERITY_BUG);
}

static void lag_excuses_only_what_follows_a_press(void **state)
{
    (void)state;
    animate(1);
    spoil(402, FRAMES);
    assert_int_equal(judged(0, 0).severity, SEVERITY_BUG);
    assert_int_equal(judged(500, 0).severity, SEVERITY_BUG);
    assert_string_equal(judged(300, 0).symptom, "drift");
    animate(0);
    spoil(401, FRAMES);
    expect(judged(300, 0), SEVERITY_BUG, "picture", 401);
}

static void a_mode_counts_only_where_the_machines_differ(void **state)
{
    (void)state;
    animate(0);
    runs[1][4].events = FOREIGN_MODE;
    expect(judged(0, OTHER_SWITCH), SEVERITY_NONE, "", 0);
    expect(judged(0, FOREIGN_MODE), SEVERITY_BUG, "video-mode", 5);
}

static void a_garbled_picture_is_a_bug_if_it_stays_on_the_screen(void **state)
{
    (void)state;
    animate(0);
    runs[1][4].events = GARBLING_MODE;
    expect(judged(0, GARBLING_MODE), SEVERITY_NOTE, "start-up", 5);
    for (int frame = 4; frame < FRAMES; frame++)
        runs[1][frame].events = GARBLING_MODE;
    expect(judged(0, GARBLING_MODE), SEVERITY_BUG, "video-mode", 5);
    expect(judged(0, OTHER_SWITCH), SEVERITY_NONE, "", 0);
}

static void an_ignored_flag_is_a_note(void **state)
{
    (void)state;
    animate(0);
    runs[1][70].flags_read = 1;
    expect(judged(0, 0), SEVERITY_NOTE, "flag", 71);
}

static void crashes_and_hangs_are_fatal(void **state)
{
    (void)state;
    animate(0);
    for (int i = 400; i < FRAMES; i++)
        runs[1][i] = (frame_record_t){.picture = runs[1][399].picture};
    expect(judged(0, 0), SEVERITY_BUG, "hang", 401);
    assert_true(judged(0, 0).fatal);
    runs[1][400].crash_signs = 1;
    expect(judged(0, 0), SEVERITY_BUG, "crash", 401);
}

/* Side 0 stops on frame 100, and side 1 so many frames later. */
static const char *ending(stop_t first, stop_t second, int later)
{
    animate(0);
    for (int i = 99; i < FRAMES; i++) {
        runs[0][i].stop = (uint8_t)first;
        runs[1][i].stop = i < 99 + later ? STOP_NONE : (uint8_t)second;
    }
    judge_t judge = {{runs[0], runs[1]}, FRAMES, .rules = rules()};
    judge.rules.stop_slack = 4;
    for (int available = 1; available <= judge_frames_needed(&judge); available++)
        judge_advance(&judge, available);
    return judge_difference(&judge).symptom;
}

static void sides_that_stop_together_agree_unless_they_crash(void **state)
{
    (void)state;
    assert_string_equal(ending(STOP_QUIT, STOP_QUIT, 4), "");
    assert_string_equal(ending(STOP_QUIT, STOP_QUIT, 5), "exit");
    assert_string_equal(ending(STOP_HUNG, STOP_NONE, 0), "hang");
    assert_string_equal(ending(STOP_HUNG, STOP_HUNG, 2), "stall");
    assert_string_equal(ending(STOP_CRASHED, STOP_CRASHED, 0), "crash");
    assert_string_equal(ending(STOP_BROKEN, STOP_CRASHED, 0), "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_second_makes_a_bug),
        cmocka_unit_test(what_blinks_adds_up),
        cmocka_unit_test(a_flicker_is_not_the_onset),
        cmocka_unit_test(start_up_ends_at_three_seconds),
        cmocka_unit_test(late_pictures_are_a_note),
        cmocka_unit_test(lag_excuses_only_what_follows_a_press),
        cmocka_unit_test(a_mode_counts_only_where_the_machines_differ),
        cmocka_unit_test(a_garbled_picture_is_a_bug_if_it_stays_on_the_screen),
        cmocka_unit_test(an_ignored_flag_is_a_note),
        cmocka_unit_test(sides_that_stop_together_agree_unless_they_crash),
        cmocka_unit_test(crashes_and_hangs_are_fatal),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
