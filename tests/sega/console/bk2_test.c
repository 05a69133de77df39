/* BizHawk movies: what its two Master System cores write, what we write, and what we refuse. */
#include "harness/base/archive.h"
#include "harness/sega/formats/bk2.h"
#include "models/common/rng.h"
#include "tests/unit.h"

#include <stdlib.h>
#include <string.h>

#define SMSHAWK_KEY                                                                                \
    "LogKey:#Reset|Pause|#P1 Up|P1 Down|P1 Left|P1 Right|P1 B1|P1 B2|"                             \
    "#P2 Up|P2 Down|P2 Left|P2 Right|P2 B1|P2 B2|\r\n"
#define IDLE "|..|......|......|\r\n"

static bool parse(const char *header, const char *log, movie_t *movie, problem_t *problem)
{
    const archive_member_t members[] = {{"Header.txt", header}, {"Input Log.txt", log}};
    size_t size;
    uint8_t *bytes = archive_pack(members, log ? 2 : 1, &size);
    bool parsed = bk2_parse("run.bk2", bytes, size, movie, problem);
    free(bytes);
    return parsed;
}

static void expect_second_frame(const char *log, buttons_t wanted)
{
    movie_t movie;
    problem_t problem = {0};
    assert_true(parse("Platform SMS\r\n", log, &movie, &problem));
    assert_true(movie.count == 2 && movie.frames[0] == 0 && !movie.pal);
    assert_int_equal(movie.frames[1], wanted);
    free(movie.frames);
}

static void the_log_key_names_the_columns(void **state)
{
    (void)state;
    expect_second_frame("[Input]\r\n" SMSHAWK_KEY IDLE "|.p|U....2|..L...|\r\n[/Input]\r\n",
                        BUTTON_PAUSE | BUTTON_UP | BUTTON_2 | BUTTON_LEFT << SECOND_PAD_SHIFT);
    expect_second_frame("\xEF\xBB\xBFLogKey:#Power|#P1 B2|P1 B1|P1 Right|\n|P|...|\n\n|.|.1R|",
                        BUTTON_1 | BUTTON_RIGHT);
}

static void reading_undoes_writing(void **state)
{
    (void)state;
    buttons_t frames[500];
    rng_t rng = rng_stream(2, 0);
    for (size_t i = 0; i < 500; i++)
        frames[i] = (buttons_t)rng_next(&rng) & BUTTONS_ALL;
    movie_t written = {frames, 500, .pal = true}, read;
    problem_t problem = {0};
    size_t size;
    uint8_t *bytes = bk2_pack(&written, "Bats\nPlatform NES", &size);
    assert_true(bk2_parse("run.bk2", bytes, size, &read, &problem));
    assert_true(read.count == 500 && read.pal);
    assert_memory_equal(read.frames, frames, sizeof frames);
    free(read.frames);
    free(bytes);
}

static void expect_refusal(const char *header, const char *log, const char *reason)
{
    movie_t movie;
    problem_t problem = {0};
    assert_false(parse(header, log, &movie, &problem));
    if (!strstr(problem.message, "run.bk2: ") || !strstr(problem.message, reason))
        fail_msg("'%s' lacks '%s'", problem.message, reason);
}

static void what_would_play_wrongly_is_refused(void **state)
{
    (void)state;
    expect_refusal("Platform GG\n", SMSHAWK_KEY IDLE, "for 'GG'");
    expect_refusal("StartsFromSavestate True\n", SMSHAWK_KEY IDLE, "saved state");
    expect_refusal("", NULL, "holds no 'Input Log.txt'");
    expect_refusal("", IDLE, "no LogKey");
    expect_refusal("", SMSHAWK_KEY, "no frames");
    expect_refusal("", "LogKey:#P1 A|P1 B|\n|..|\n", "no 'P1 B1'");
    expect_refusal("", SMSHAWK_KEY IDLE "|..|...\n", "line 3 of Input Log.txt has 5 columns");
    expect_refusal("", SMSHAWK_KEY IDLE "|r.|......|......|\n", "frame 2 presses 'Reset'");
}

static void a_movie_has_a_longest_length(void **state)
{
    (void)state;
    char *log = malloc(3 * BK2_MAX_FRAMES + 100), *end = stpcpy(log, "LogKey:#P1 B1|\n");
    for (int i = 0; i <= BK2_MAX_FRAMES; i++)
        end = stpcpy(end, "|.\n");
    expect_refusal("", log, "more than 1000000 frames");
    free(log);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_log_key_names_the_columns),
        cmocka_unit_test(reading_undoes_writing),
        cmocka_unit_test(what_would_play_wrongly_is_refused),
        cmocka_unit_test(a_movie_has_a_longest_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
