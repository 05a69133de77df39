/* A campaign's folder: what it keeps, and what it gives back. */
#include <sys/wait.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/core/examine.h"
#include "harness/store/store_writer.h"
#include "tests/game/toy_game.h"

static target_t *target;
static char *folder;
static store_writer_t writer;
static problem_t problem;

static int open_store(void **unused)
{
    (void)unused;
    problem = (problem_t){0};
    target = open_toy("{\"red-from\": 5, \"as-builds\": true}");
    folder = folder_make_temporary(&problem);
    assert_true(store_writer_open(&writer, folder, target, &problem));
    store_writer_adopt_target(&writer);
    return !store_save(&writer.store, &problem);
}

static int close_store(void **unused)
{
    (void)unused;
    store_writer_close(&writer);
    folder_remove(folder);
    free(folder);
    target_close(target);
    return 0;
}

/* An example of so many frames, as it is. */
static void offer(int frames, const char *site)
{
    static verdicts_t verdicts;
    play_t *play = toy_walk(target, frames, 1, 10);
    examine(target, play, NULL, &verdicts);
    assert_true(verdicts_have_bug(&verdicts));
    example_t example = {play, play, verdicts.items[0], verdicts.items[0], true, false};
    text_format(example.verdict.site, sizeof example.verdict.site, "%s", site);
    store_writer_name(&writer, &example.verdict);
    assert_true(store_writer_offer(&writer, &example, &problem));
    free(play);
}

static void the_smallest_examples_are_kept_in_any_order(void **state)
{
    (void)state;
    static const int frames[] = {70, 50, 90, 50, 60, 80};
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++)
        offer(frames[i], "");
    store_t store;
    assert_true(store_open(&store, folder, &problem));
    assert_int_equal(store.finding_count, 1);
    examples_t examples = {0};
    assert_true(examples_load(&examples, target, store.findings[0].folder, &problem));
    assert_int_equal(examples.count, MAX_EXAMPLES);
    for (int i = 0; i < MAX_EXAMPLES; i++)
        assert_int_equal(((play_t *)examples.items[i].input)->frames, 50 + 10 * i);
    case_t best;
    assert_true(case_open(&best, store.findings[0].case_path, target, &problem));
    assert_int_equal(((play_t *)best.input)->frames, 50);
    case_close(&best);
    examples_free(&examples);
    store_close(&store);
}

static void a_second_fault_with_one_cause_is_another_finding(void **state)
{
    (void)state;
    offer(60, "here");
    offer(60, "there");
    offer(50, "here");
    assert_int_equal(writer.store.finding_count, 2);
    assert_string_equal(store_find(&writer.store, "changed-picture")->verdict.site, "here");
    assert_string_equal(store_find(&writer.store, "changed-picture.2")->verdict.site, "there");
}

static void a_folder_has_one_writer_and_one_target(void **state)
{
    (void)state;
    const pid_t rival = fork();
    if (rival == 0)
        _exit(store_writer_open(&(store_writer_t){0}, folder, target, &problem));
    int status;
    assert_int_equal(waitpid(rival, &status, 0), rival);
    assert_int_equal(status, 0);
    target_t *other = open_toy("{\"logo\": 3}");
    assert_true(store_fits_target(&writer.store, target, &problem));
    assert_false(store_fits_target(&writer.store, other, &problem));
    target_close(other);
}

static void a_damaged_case_is_named_and_costs_a_report_only_itself(void **state)
{
    (void)state;
    offer(60, "here");
    offer(60, "there");
    const char *damaged = writer.store.findings[0].case_path;
    assert_true(file_write(damaged, "{", 1, &problem));
    store_t store;
    assert_false(store_open(&store, folder, &problem));
    assert_non_null(strstr(problem.message, damaged));
    store_close(&store);
    json_t *damage = json_array();
    assert_true(store_salvage(&store, folder, damage, &(problem_t){0}));
    assert_int_equal(store.finding_count, 1);
    assert_int_equal(json_array_size(damage), 1);
    json_decref(damage);
    store_close(&store);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(the_smallest_examples_are_kept_in_any_order, open_store,
                                        close_store),
        cmocka_unit_test_setup_teardown(a_second_fault_with_one_cause_is_another_finding,
                                        open_store, close_store),
        cmocka_unit_test_setup_teardown(a_folder_has_one_writer_and_one_target, open_store,
                                        close_store),
        cmocka_unit_test_setup_teardown(a_damaged_case_is_named_and_costs_a_report_only_itself,
                                        open_store, close_store),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
