/* What the scroll tests share. */
#ifndef TESTS_ATARI_SCROLLER_HELPERS_H
#define TESTS_ATARI_SCROLLER_HELPERS_H

#include "harness/atari/scroller/scroll.h"
#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/core/input.h"
#include "tests/unit.h"

/* JSON with single quotes, which C strings hold more easily. */
static inline json_t *parse(const char *text)
{
    char *quoted = text_new("%s", text);
    for (char *quote = quoted; (quote = strchr(quote, '\''));)
        *quote = '"';
    json_t *value = json_loads(quoted, 0, NULL);
    free(quoted);
    return allocated(value);
}

static inline target_t *open_scroller(const char *name, const char *settings)
{
    problem_t problem = {0};
    json_t *spec = json_pack("{s:s, s:[s], s:o}", "kind", "scroll", "names", name, "settings",
                             parse(settings));
    target_t *target = target_open(spec, NULL, &problem);
    json_decref(spec);
    assert_string_equal(problem.message, "");
    return allocated(target);
}

/* Takes over the JSON. */
static inline scroll_play_t *read_play(const target_t *target, json_t *object)
{
    problem_t problem = {0};
    scroll_play_t *play = input_new(target);
    fields_t fields = fields_of_file(object, "the test", &problem);
    target->kind->input->from_json(target, &fields, play);
    fields_close(&fields);
    assert_string_equal(problem.message, "");
    json_decref(object);
    return play;
}

#endif
