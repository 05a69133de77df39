/* twinbeam scorecard: a libretro core against every Sega case in some folders. */
#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/cli/command.h"
#include "harness/cli/table.h"
#include "harness/sega/emulators/scorecard.h"

enum { DEEPEST_FOLDER = 8 };

typedef struct {
    json_t *settings, *rows;
    size_t totals[SCORE_KINDS];
    char sides[2][64];
    problem_t *problem;
} card_t;

static const char *const score_words[SCORE_KINDS] = {"agrees", "differs", "not judged"};

static void add_case(card_t *card, const char *path, const char *shown_as)
{
    score_t score = {0};
    if (!score_case(path, card->settings, &score, card->problem) || !score.applies)
        return;
    if (score.sides[0][0])
        memcpy(card->sides, score.sides, sizeof card->sides);
    card->totals[score.kind]++;
    json_array_append_new(card->rows,
                          json_pack("{s:o, s:s, s:o}", "case", text_json(shown_as), "result",
                                    score_words[score.kind], "detail", text_json(score.detail)));
}

static void add_path(card_t *card, const char *path, const char *shown_as, int depth)
{
    json_t *names = folder_list(path);
    if (json_array_size(names) == 0 && text_ends_with(path, ".json"))
        add_case(card, path, shown_as);
    for (size_t i = 0; depth < DEEPEST_FOLDER && i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        char *inner = path_join(path, name);
        char *inner_shown = *shown_as ? path_join(shown_as, name) : text_new("%s", name);
        if (!problem_is_set(card->problem))
            add_path(card, inner, inner_shown, depth + 1);
        free(inner_shown);
        free(inner);
    }
    json_decref(names);
}

static void add_bundled(card_t *card, const char *name)
{
    char *corpus = path_beside_program("share/twinbeam/corpus"), *folder = path_join(corpus, name);
    add_path(card, folder, name, 0);
    free(folder);
    free(corpus);
}

static void add_operands(card_t *card, const invocation_t *invocation)
{
    if (invocation->operand_count == 0) {
        add_bundled(card, "alf");
        add_bundled(card, "sms");
    }
    for (size_t i = 0; i < invocation->operand_count; i++) {
        char *path = case_path_from_word(invocation->operands[i]);
        size_t before = json_array_size(card->rows);
        add_path(card, path, invocation->operands[i], 0);
        if (json_array_size(card->rows) == before)
            problem_set(card->problem, "%s: %s; give Sega case files, or folders of them", path,
                        file_exists(path) ? "holds no case that a core can play" : "no such file");
        free(path);
    }
}

static void print_card(const card_t *card, bool as_json)
{
    const size_t *totals = card->totals;
    if (!as_json) {
        table_print((const char *const[]){"case", "result", "detail", NULL}, card->rows);
        if (card->sides[0][0]) /* some case was played */
            text_print_line(
                stdout, "As a %s, the %s agrees on %zu of %zu cases; %zu differ%s, %zu not judged.",
                card->sides[0], card->sides[1], totals[SCORE_AGREES], json_array_size(card->rows),
                totals[SCORE_DIFFERS], totals[SCORE_DIFFERS] == 1 ? "s" : "",
                totals[SCORE_NOT_JUDGED]);
        return;
    }
    json_t *result = result_new();
    json_object_update_new(
        result,
        json_pack("{s:o, s:o, s:i, s:i, s:i, s:i, s:O}", "machine", text_json(card->sides[0]),
                  "core", text_json(card->sides[1]), "total", (int)json_array_size(card->rows),
                  "agrees", (int)totals[SCORE_AGREES], "differs", (int)totals[SCORE_DIFFERS],
                  "not_judged", (int)totals[SCORE_NOT_JUDGED], "cases", card->rows));
    document_print(result);
    json_decref(result);
}

static status_t run(invocation_t *invocation)
{
    bool as_json = field_flag(&invocation->options, "json", false);
    card_t card = {.settings = json_copy(invocation->options.object),
                   .rows = json_array(),
                   .problem = invocation->problem};
    json_object_del(card.settings, "json");
    if (json_object_get(card.settings, "core"))
        add_operands(&card, invocation);
    else
        problem_set(card.problem, "scorecard needs --core FILE; give a libretro core");
    status_t status = STATUS_TROUBLE;
    if (!problem_is_set(card.problem)) {
        print_card(&card, as_json);
        if (card.totals[SCORE_DIFFERS] || card.totals[SCORE_AGREES])
            status = card.totals[SCORE_DIFFERS] ? STATUS_BUG : STATUS_CLEAN;
        else
            problem_set(card.problem, "could not tell, as no case was judged; give other cases");
    }
    json_decref(card.rows);
    json_decref(card.settings);
    return status;
}

const command_t scorecard_command = {
    .name = "scorecard",
    .operands = "[CASE|DIR]...",
    .max_operands = ANY_NUMBER,
    .summary = "Score a libretro core against the bundled cases, or your own",
    .example = "twinbeam scorecard --core my_libretro.so --machine sms2",
    .options =
        (const option_t[]){
            CORE_OPTIONS,
            SEGA_PAL_OPTION,
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .run = run,
};
