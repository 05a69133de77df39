/* Which verdicts are dropped because they only repeat another. */
#include "tests/unit.h"

#include <stdlib.h>

#include "harness/core/input.h"
#include "harness/sega/console/conclude.h"

enum { FRAMES = 40 };

static target_t *target;
static play_t *play;
static verdicts_t verdicts;

/* The game is sound, so only the verdicts that a test adds are there. */
static int open_game(void **state)
{
    (void)state;
    problem_t problem = {0};
    char *name = "alf";
    json_t *settings = json_pack("{s:s}", "pair", "sms2,pbc");
    json_t *spec = target_spec_from_names(&name, 1, settings, &problem);
    target = target_open(spec, NULL, &problem);
    json_decref(spec);
    json_decref(settings);
    if (!target)
        return -1;
    play = input_new(target);
    play_reset(play, &console_play_format, FRAMES);
    return 0;
}

static int close_game(void **state)
{
    (void)state;
    free(play);
    target_close(target);
    return 0;
}

static void add(quirk_t quirk, severity_t severity, const char *symptom)
{
    verdict_t verdict = verdict_make(severity, symptom, FRAMES, -1);
    verdict.switches = QUIRK_BIT(quirk);
    verdict_add_cause(&verdict, quirk_table[quirk].name);
    verdicts_add(&verdicts, &verdict);
}

static void expect_kept(const char *wanted)
{
    char ids[128] = "";
    rom_conclude(target, play, &verdicts);
    for (size_t i = 0; i < verdicts.count; i++)
        text_append(ids, sizeof ids, "%s%s", i ? " " : "", verdicts.items[i].id);
    verdicts.count = 0;
    assert_string_equal(ids, wanted);
}

static void an_sms1_fault_gives_way_to_one_as_severe_on_a_genesis(void **state)
{
    (void)state;
    add(QUIRK_SPRITE_ZOOM, SEVERITY_BUG, "picture");
    add(QUIRK_ZOOM_WIDTH_LIMIT, SEVERITY_BUG, "picture");
    expect_kept("sprite-zoom");
    add(QUIRK_SPRITE_ZOOM, SEVERITY_NOTE, "flicker");
    add(QUIRK_ZOOM_WIDTH_LIMIT, SEVERITY_BUG, "picture");
    expect_kept("sprite-zoom zoom-width-limit");
}

static void an_sms1_note_is_dropped_alone_only_if_unfinished(void **state)
{
    (void)state;
    add(QUIRK_ZOOM_WIDTH_LIMIT, SEVERITY_NOTE, "unfinished");
    add(QUIRK_TALL_TEXT_MODE, SEVERITY_NOTE, "unfinished");
    expect_kept("");
    add(QUIRK_ZOOM_WIDTH_LIMIT, SEVERITY_NOTE, "flicker");
    expect_kept("zoom-width-limit");
    add(QUIRK_SPRITE_ZOOM, SEVERITY_NOTE, "unfinished");
    expect_kept("sprite-zoom");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_sms1_fault_gives_way_to_one_as_severe_on_a_genesis),
        cmocka_unit_test(an_sms1_note_is_dropped_alone_only_if_unfinished),
    };
    return cmocka_run_group_tests(tests, open_game, close_game);
}
