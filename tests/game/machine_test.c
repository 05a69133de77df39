/* What a machine gets for its two functions: search, shrinking, the cache, re-timing and builds. */
#include <string.h>

#include "harness/base/files.h"
#include "harness/core/examine.h"
#include "harness/core/proof.h"
#include "harness/core/shrink.h"
#include "harness/game/visits.h"
#include "tests/game/toy_game.h"

static verdicts_t verdicts;

static void expect_found_and_shrunk(const char *settings, const char *id, int frames)
{
    target_t *target = open_toy(settings);
    play_t *play = input_new(target);
    verdicts.count = 0;
    for (uint64_t i = 0; i < 50 && !verdicts_have_bug(&verdicts); i++) {
        input_generate(target, 1, i, play);
        examine(target, play, NULL, &verdicts);
    }
    assert_true(verdicts_have_bug(&verdicts));
    shrink(target, play, &verdicts.items[0], NULL);
    assert_string_equal(verdicts.items[0].id, id);
    assert_int_equal(play->frames, frames);
    assert_int_equal(play->press_count, 1);
    assert_int_equal(play->presses[0].held, CONTROL_RIGHT);
    free(play);
    target_close(target);
}

/* 40 steps and a second in red, after the 9 frames by which a case must bear being early. */
static void a_fault_is_found_and_shrunk(void **state)
{
    (void)state;
    expect_found_and_shrunk("{\"red-from\": 40}", "unexplained-picture", 58);
    expect_found_and_shrunk("{\"red-from\": 40, \"as-builds\": true}", "changed-picture", 58);
}

static void the_cache_serves_a_program_again_and_never_another(void **state)
{
    (void)state;
    for (int same = 0; same < 2; same++) {
        target_t *target = open_toy(same ? "{}" : "{\"red-from\": 5}");
        const toy_game_t *toy = target->state;
        play_t *play = toy_walk(target, 100, 1, 10);
        for (int round = 0; round < 2; round++) {
            const difference_t difference = game_compare(target, play, &(trial_t){0});
            assert_int_equal(difference.severity, same ? SEVERITY_NONE : SEVERITY_BUG);
            assert_int_equal(toy->sides[0].frames_run, 100);
            assert_int_equal(toy->sides[1].frames_run, same ? 0 : 100);
        }
        free(play);
        target_close(target);
    }
}

static void a_kept_case_is_re_timed_past_a_longer_logo(void **state)
{
    (void)state;
    target_t *target = open_toy("{\"red-from\": 5, \"logo\": 90}");
    play_t *kept = toy_walk(target, 60, 1, 10), *play = input_clone(target, kept);
    size_t step = 0;
    while (game_compare(target, play, &(trial_t){0}).severity != SEVERITY_BUG) {
        *play = *kept;
        assert_int_equal(
            target->reach->attempt(&(kept_case_t){.target = target, .input = kept}, step++, play),
            OFFER_MADE);
    }
    assert_true(play->presses[0].frame > 85);
    free(kept);
    free(play);
    target_close(target);
}

static void a_survey_says_when_a_play_can_be_no_longer(void **state)
{
    (void)state;
    target_t *target = open_toy("{}");
    for (int is_full = 0; is_full < 2; is_full++) {
        survey_t survey = {.figures = json_object()};
        survey.visits = allocate(visits_size_for(game_of(target)->machines[0]), 1);
        survey.visits->highest[VISIT_LONGEST_PLAY] = PLAY_MAX_FRAMES - (is_full ? 4 : 600);
        game_survey(target, &(play_t){0}, 0, &survey);
        assert_int_equal(strstr(survey.sentence, "No play can be longer") != NULL, is_full);
        json_decref(survey.figures);
        free(survey.visits);
    }
    target_close(target);
}

/* With a play, first keeps that beside the case, as its author would. */
static proof_result_t prove_on(const char *settings, uint64_t build, const char *folder,
                               bool with_play)
{
    problem_t problem = {0};
    target_t *target = open_toy(settings);
    target->hash = build;
    char *path = path_join(folder, FINDING_CASE), *play_path = path_join(folder, CASE_PLAY);
    prover_t prover;
    assert_true(prover_open(&prover, path, target, &problem));
    if (with_play) {
        play_t *play = toy_walk(target, 100, 1, 20);
        json_t *document = prover_adopt(&prover, play);
        assert_true(case_write(play_path, document, &problem));
        json_decref(document);
        free(play);
        prover_close(&prover);
        assert_true(prover_open(&prover, path, target, &problem));
    }
    proof_t proof = prove(&prover, NULL, 0);
    proof_free(&proof);
    prover_close(&prover);
    free(play_path);
    free(path);
    target_close(target);
    return proof.result;
}

static void an_authors_play_settles_what_pictures_cannot(void **state)
{
    (void)state;
    problem_t problem = {0};
    char *folder = folder_make_temporary(&problem), *path = path_join(folder, FINDING_CASE);
    target_t *target = open_toy("{\"red-from\": 5}");
    target->hash = 1;
    play_t *play = toy_walk(target, 100, 1, 10);
    examine(target, play, NULL, &verdicts);
    verdicts.items[0].frame = 30; /* the dot has stood still for a while */
    assert_true(case_save(path, target, play, &verdicts.items[0], &problem));

    assert_int_equal(prove_on("{}", 2, folder, false), PROOF_UNREACHED);
    assert_int_equal(prove_on("{}", 2, folder, true), PROOF_GONE);
    assert_int_equal(prove_on("{}", 3, folder, false), PROOF_GONE);
    assert_int_equal(prove_on("{\"logo\": 1000}", 4, folder, false), PROOF_UNREACHED);
    assert_int_equal(prove_on("{\"red-from\": 5}", 5, folder, false), PROOF_SHOWN);
    folder_remove(folder);
    free(play);
    free(path);
    free(folder);
    target_close(target);
}

static void a_later_key_replaces_an_earlier_and_both_codecs_keep_them(void **state)
{
    (void)state;
    target_t *target = open_toy("{}");
    play_t *play = toy_walk(target, 4, 1, 4), *copy = input_new(target);
    play_press(play, 1, 4, KEY_A | 1ULL << 40);
    play_press(play, 2, 1, KEY_B | CONTROL_LEFT | CONTROL_FIRE);
    play_tidy(play);
    controls_t *held = play_controls(play);
    assert_string_equal(controls_text(&toy_format, held[0]).text, "right+key-a+far");
    assert_string_equal(controls_text(&toy_format, held[1]).text, "left+key-b+far");
    assert_int_equal(held[2], held[0]);

    static uint8_t bytes[PLAY_MAX_ENCODED_SIZE];
    input_decode(target, bytes, input_encode(target, play, bytes), copy);
    json_t *json = play_to_json(target, copy);
    fields_t fields = fields_of_file(json, "case", &(problem_t){0});
    play_from_json(target, &fields, copy);
    assert_true(fields_close(&fields));
    assert_int_equal(input_order(target, play, copy), 0);
    json_decref(json);
    free(held);
    free(copy);
    free(play);
    target_close(target);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_fault_is_found_and_shrunk),
        cmocka_unit_test(a_survey_says_when_a_play_can_be_no_longer),
        cmocka_unit_test(the_cache_serves_a_program_again_and_never_another),
        cmocka_unit_test(a_kept_case_is_re_timed_past_a_longer_logo),
        cmocka_unit_test(an_authors_play_settles_what_pictures_cannot),
        cmocka_unit_test(a_later_key_replaces_an_earlier_and_both_codecs_keep_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
