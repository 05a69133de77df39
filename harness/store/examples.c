#include "harness/store/examples.h"

#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/examine.h"
#include "harness/core/input.h"
#include "harness/core/shrink.h"
#include "harness/report/finding_files.h"
#include "harness/store/store.h"

static const char shrunk_prefix[] = CASE_EXAMPLE_PREFIX, original_prefix[] = CASE_ORIGINAL_PREFIX;

example_t example_as_it_is(const target_t *target, const void *input, const verdict_t *verdict)
{
    example_t example = {.verdict = *verdict, .original_verdict = *verdict, .examined = true};
    example.input = input_clone(target, input);
    example.original = input_clone(target, input);
    settle_id(target, input, &example.original_verdict);
    return example;
}

example_t example_by_shrinking(target_t *target, const void *input, const verdict_t *verdict)
{
    example_t example = example_as_it_is(target, input, verdict);
    shrink(target, example.input, &example.verdict, NULL);
    return example;
}

void example_free(example_t *example)
{
    free(example->input);
    free(example->original);
    example->input = example->original = NULL;
}

void examples_free(examples_t *examples)
{
    while (examples->count > 0)
        example_free(&examples->items[--examples->count]);
}

static int example_order(const target_t *target, const example_t *a, const example_t *b)
{
    if (a->verdict.severity != b->verdict.severity)
        return a->verdict.severity > b->verdict.severity ? -1 : 1;
    return input_order(target, a->input, b->input);
}

bool examples_offer(examples_t *examples, const target_t *target, const example_t *example)
{
    size_t place = 0;
    int order = 1;
    while (place < examples->count &&
           (order = example_order(target, example, &examples->items[place])) > 0)
        place++;
    example_t *item = &examples->items[place];
    if (place == MAX_EXAMPLES ||
        (order == 0 && input_order(target, example->original, item->original) >= 0))
        return false;
    if (order == 0) {
        example_free(item);
    } else {
        if (examples->count == MAX_EXAMPLES)
            example_free(&examples->items[--examples->count]);
        memmove(item + 1, item, (examples->count++ - place) * sizeof *item);
    }
    *item = *example;
    item->input = input_clone(target, example->input);
    item->original = input_clone(target, example->original);
    return true;
}

/* An original that is missing, after a kill or by the user's hand, is no loss to the finding. */
static void load_example(examples_t *examples, target_t *target, const char *path,
                         const char *original_path, problem_t *problem)
{
    case_t shrunk = {0}, original = {0};
    bool has_original = original_path && file_exists(original_path);
    if (case_open(&shrunk, path, target, problem) &&
        case_open(&original, has_original ? original_path : path, target, problem)) {
        example_t example = {shrunk.input, original.input, shrunk.expected, original.expected,
                             .saved = has_original};
        examples_offer(examples, target, &example);
    }
    case_close(&original);
    case_close(&shrunk);
}

static const char *after_prefix(const char *name, const char *prefix)
{
    return text_starts_with(name, prefix) ? name + strlen(prefix) : NULL;
}

bool examples_load(examples_t *examples, target_t *target, const char *folder, problem_t *problem)
{
    json_t *names = folder_list(folder), *name;
    size_t index;
    json_array_foreach (names, index, name) {
        const char *ending = after_prefix(json_string_value(name), shrunk_prefix);
        if (!ending || !text_ends_with(ending, ".json"))
            continue;
        char *path = path_join(folder, json_string_value(name));
        char *original_path = text_new("%s/%s%s", folder, original_prefix, ending);
        load_example(examples, target, path, original_path, problem);
        free(original_path);
        free(path);
    }
    json_decref(names);
    char *case_path = path_join(folder, FINDING_CASE);
    if (examples->count == 0 && file_exists(case_path))
        load_example(examples, target, case_path, NULL, problem);
    free(case_path);
    return !problem_is_set(problem);
}

static bool save_case(target_t *target, const example_t *example, const char *prefix,
                      const char *draft, problem_t *problem)
{
    char *path = text_new("%s/%s%s.json", draft, prefix,
                          hash_text(input_hash(target, example->input)).digits);
    bool saved =
        prefix == original_prefix
            ? case_save(path, target, example->original, &example->original_verdict, problem)
            : case_save(path, target, example->input, &example->verdict, problem);
    free(path);
    return saved;
}

bool example_examine(target_t *target, example_t *example, problem_t *problem)
{
    verdicts_t verdicts;
    examine(target, example->input, NULL, &verdicts);
    const verdict_t *shown = same_verdict(&verdicts, &example->verdict);
    if (!shown)
        return problem_set(problem,
                           "%s: its case no longer shows it; run twinbeam recheck on the "
                           "folder that it came from",
                           example->verdict.id);
    verdict_t verdict = *shown;
    memcpy(verdict.id, example->verdict.id, sizeof verdict.id);
    verdict.origin = example->verdict.origin;
    example->verdict = verdict;
    example->examined = true;
    return true;
}

static bool save_best(target_t *target, example_t *best, const char *draft, problem_t *problem)
{
    if (!best->examined && !example_examine(target, best, problem))
        return false;
    char *path = path_join(draft, FINDING_CASE);
    json_t *document = case_with_reach(target, best->input, &best->verdict);
    bool saved = target_is_sound(target, problem) && case_write(path, document, problem) &&
                 finding_save_files(draft, target, best->input, &best->verdict, problem);
    json_decref(document);
    free(path);
    return saved;
}

static void remove_displaced(const examples_t *examples, const target_t *target, const char *folder)
{
    json_t *names = folder_list(folder), *name;
    size_t index;
    json_array_foreach (names, index, name) {
        const char *text = json_string_value(name), *ending = after_prefix(text, shrunk_prefix);
        if (!ending)
            ending = after_prefix(text, original_prefix);
        bool kept = !ending;
        for (size_t i = 0; i < examples->count && !kept; i++)
            kept = after_prefix(ending,
                                hash_text(input_hash(target, examples->items[i].input)).digits);
        char *path = path_join(folder, text);
        if (!kept)
            unlink(path);
        free(path);
    }
    json_decref(names);
}

bool examples_save(examples_t *examples, target_t *target, const char *folder, const char *draft,
                   problem_t *problem)
{
    bool saved = folder_make(draft, problem) &&
                 (examples->items[0].saved || save_best(target, examples->items, draft, problem));
    for (size_t i = 0; i < examples->count && saved; i++)
        saved = examples->items[i].saved ||
                (save_case(target, &examples->items[i], shrunk_prefix, draft, problem) &&
                 save_case(target, &examples->items[i], original_prefix, draft, problem));
    saved = saved && folder_publish(draft, folder, FINDING_CASE, problem);
    if (saved)
        remove_displaced(examples, target, folder);
    folder_remove(draft);
    return saved;
}
