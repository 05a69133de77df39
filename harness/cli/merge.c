/* twinbeam merge */
#include "harness/store/merge.h"

#include "harness/base/document.h"
#include "harness/base/memory.h"
#include "harness/campaign/summary.h"
#include "harness/cli/command.h"
#include "harness/store/doubt.h"

static status_t report(const store_writer_t *writer, invocation_t *invocation)
{
    if (field_flag(&invocation->options, "json", false)) {
        json_t *result = result_new();
        if (summary_to_json(writer, result, invocation->problem))
            document_print(result);
        json_decref(result);
    } else {
        summary_print(writer);
    }
    if (problem_is_set(invocation->problem))
        return STATUS_TROUBLE;
    if (store_bugs(&writer->store) > 0)
        return STATUS_BUG;
    return search_is_conclusive(writer, invocation->problem) ? STATUS_CLEAN : STATUS_TROUBLE;
}

static status_t run(invocation_t *invocation)
{
    problem_t *problem = invocation->problem;
    const char *out = field_text(&invocation->options, "out", NULL);
    if (!out) {
        problem_set(problem, "merge needs --out DIR, the folder to merge into");
        return STATUS_TROUBLE;
    }
    size_t count = invocation->operand_count + store_exists(out);
    store_t *stores = allocate(count, sizeof *stores);
    for (size_t i = 0; i < count && !problem_is_set(problem); i++)
        store_open(&stores[i], i < invocation->operand_count ? invocation->operands[i] : out,
                   problem);
    target_t *target = problem_is_set(problem) ? NULL : merge_open_target(stores, count, problem);

    store_writer_t writer = {0};
    status_t status = STATUS_TROUBLE;
    if (target && store_writer_open(&writer, out, target, problem) &&
        merge(&writer, stores, count, problem))
        status = report(&writer, invocation);
    store_writer_close(&writer);
    target_close(target);
    for (size_t i = 0; i < count; i++)
        store_close(&stores[i]);
    free(stores);
    return status;
}

const command_t merge_command = {
    .name = "merge",
    .operands = "DIR...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Combine several campaigns on one target into one",
    .example = "twinbeam merge shard-* --out twinbeam-out/game.sms",
    .options =
        (const option_t[]){
            {"out", OPTION_FILE, "DIR", "the folder to merge into, which may hold a campaign"},
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .run = run,
};
