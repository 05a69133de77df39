/* twinbeam recheck */
#include "harness/marks/recheck.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/campaign/summary.h"
#include "harness/cli/command.h"

static size_t count_of(const json_t *outcomes, const char *wanted)
{
    size_t index, count = 0;
    json_t *outcome;
    json_array_foreach (outcomes, index, outcome)
        count += strcmp(json_string_value(json_object_get(outcome, "outcome")), wanted) == 0;
    return count;
}

static bool report(const store_writer_t *writer, json_t *outcomes, invocation_t *invocation)
{
    if (!field_flag(&invocation->options, "json", false)) {
        recheck_print(stdout, outcomes);
        printf("%zu fixed, %zu remaining, %zu split, %zu returned", count_of(outcomes, "fixed"),
               count_of(outcomes, "remains"), count_of(outcomes, "split"),
               count_of(outcomes, "returned"));
        if (count_of(outcomes, "unreached") > 0)
            printf(", %zu unreached", count_of(outcomes, "unreached"));
        puts(".");
        summary_print_caution(writer->target);
        return true;
    }
    json_t *result = result_new();
    json_object_set(result, "rechecked", outcomes);
    bool made = summary_to_json(writer, result, invocation->problem);
    if (made)
        document_print(result);
    json_decref(result);
    return made;
}

static target_t *open_target_of(invocation_t *invocation)
{
    store_t store;
    target_t *target = NULL;
    if (store_open(&store, invocation->operands[0], invocation->problem)) {
        invocation_retarget(invocation, store.spec);
        target = target_open(store.spec, store.path, invocation->problem);
    }
    if (target && strcmp(target->title, store.title) != 0)
        text_print_line(stderr, "note: this campaign was on %s, and now follows %s", store.title,
                        target->title);
    store_close(&store);
    return target;
}

static status_t recheck_folder(store_writer_t *writer, invocation_t *invocation)
{
    store_t *store = &writer->store;
    problem_t *problem = invocation->problem;
    const char *given = field_text(&invocation->options, "known", NULL);
    if (given) {
        free(store->known);
        store->known = path_relative(store->folder, given);
    }
    char *folder = given ? text_new("%s", given) : recheck_known_folder(store);
    json_t *outcomes = json_array();
    known_t known;
    bool done = known_open(&known, folder, problem) &&
                recheck(writer, &known, folder, outcomes, problem) &&
                report(writer, outcomes, invocation);
    known_close(&known);
    json_decref(outcomes);
    free(folder);
    if (done && store_bugs(store) > 0)
        return STATUS_BUG;
    if (done && store_unreached_bugs(store) > 0)
        problem_set(problem, "%s: could not tell, as no play got to where a bug was",
                    store->folder);
    return problem_is_set(problem) ? STATUS_TROUBLE : STATUS_CLEAN;
}

static status_t run(invocation_t *invocation)
{
    target_t *target = open_target_of(invocation);
    store_writer_t writer = {0};
    status_t status = STATUS_TROUBLE;
    if (target && store_writer_open(&writer, invocation->operands[0], target, invocation->problem))
        status = recheck_folder(&writer, invocation);
    store_writer_close(&writer);
    target_close(target);
    return status;
}

const command_t recheck_command = {
    .name = "recheck",
    .operands = "DIR",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Replay a campaign's findings on a new build, and say which are fixed",
    .example = "twinbeam recheck twinbeam-out/game.sms",
    .options =
        (const option_t[]){
            {"target", OPTION_FILES, "FILE", "use this build or copy of the program from now on"},
            KNOWN_OPTION,
            CASE_SYMBOLS_OPTION,
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .run = run,
};
