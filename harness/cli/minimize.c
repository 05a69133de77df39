/* twinbeam minimize */
#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/outputs.h"
#include "harness/cli/command.h"
#include "harness/core/input.h"
#include "harness/core/shrink.h"

/* The finding asked for; else the case's own; else its first bug; else its first note. */
static const verdict_t *choose_verdict(const replay_t *replay, const char *id)
{
    if (!id && replay->shown)
        return replay->shown;
    const verdict_t *chosen = NULL;
    for (size_t i = 0; i < replay->verdicts.count; i++) {
        const verdict_t *verdict = &replay->verdicts.items[i];
        if (id ? strcmp(id, verdict->id) == 0 : !chosen || verdict->severity > chosen->severity)
            chosen = verdict;
    }
    return chosen;
}

static void print_counts(const char *label, json_t *counts)
{
    printf("%-8s", label);
    const char *name, *separator = "";
    json_t *count;
    json_object_foreach (counts, name, count) {
        printf("%s%s %lld", separator, name, json_integer_value(count));
        separator = ", ";
    }
    puts(json_object_size(counts) ? "" : "none");
}

static void report(invocation_t *invocation, const case_t *opened, const verdict_t *verdict,
                   const char *output, json_t *before, json_t *passes)
{
    json_t *finding = finding_to_json(opened->target, opened->input, verdict);
    if (!field_flag(&invocation->options, "json", false)) {
        print_counts("Before:", before);
        print_counts("Passes:", passes);
        print_counts("After:", json_object_get(finding, "size"));
        text_print_line(stdout, "Wrote %s, which shows %s.", output, verdict->id);
        json_decref(finding);
        return;
    }
    json_object_update_new(finding, json_pack("{s:i, s:o}", "count", 1, "case", text_json(output)));
    json_t *result = result_new();
    json_object_update_new(result, json_pack("{s:i, s:I, s:O, s:[o]}", "runs", 1, "frame_pairs",
                                             (json_int_t)target_frame_pairs(opened->target),
                                             "passes", passes, "findings", finding));
    document_print(result);
    json_decref(result);
}

static char *output_path(invocation_t *invocation, const char *case_path)
{
    const char *given = field_text(&invocation->options, "output", NULL);
    bool is_bundled = !file_exists(invocation->operands[0]);
    const char *path = is_bundled ? basename(case_path) : case_path;
    size_t stem = strlen(path) - (text_ends_with(path, ".json") ? strlen(".json") : 0);
    return given ? text_new("%s", given) : text_new("%.*s.min.json", (int)stem, path);
}

/* A case may be shrunk in place. */
static void declare_output(invocation_t *invocation)
{
    char *case_path = case_path_from_word(invocation->operands[0]);
    char *output = output_path(invocation, case_path);
    outputs_declare(output);
    outputs_allow(case_path);
    free(output);
    free(case_path);
}

/* In one write, since the output may be the only copy of the comment. */
static bool save(invocation_t *invocation, const case_t *opened, const verdict_t *verdict,
                 const char *output)
{
    json_t *old = document_load(invocation->case_path, invocation->problem);
    json_t *document = case_with_reach(opened->target, opened->input, verdict);
    json_t *comment = json_object_get(old, "comment");
    if (comment)
        json_object_set(document, "comment", comment);
    bool saved = old && target_is_sound(opened->target, invocation->problem) &&
                 case_write(output, document, invocation->problem);
    json_decref(document);
    json_decref(old);
    return saved;
}

static status_t minimize(invocation_t *invocation, case_t *opened, verdict_t verdict)
{
    json_t *before = input_size_json(opened->target, opened->input), *passes = json_object();
    shrink(opened->target, opened->input, &verdict, passes);
    char *output = output_path(invocation, invocation->case_path);
    bool saved = save(invocation, opened, &verdict, output);
    if (saved)
        report(invocation, opened, &verdict, output, before, passes);
    free(output);
    json_decref(before);
    json_decref(passes);
    if (!saved)
        return STATUS_TROUBLE;
    return verdict.severity == SEVERITY_BUG ? STATUS_BUG : STATUS_CLEAN;
}

static status_t report_nothing(invocation_t *invocation)
{
    if (!field_flag(&invocation->options, "json", false)) {
        puts("The two sides agree, so there is nothing to shrink.");
        return STATUS_CLEAN;
    }
    json_t *result = result_new();
    json_object_set_new(result, "findings", json_array());
    document_print(result);
    json_decref(result);
    return STATUS_CLEAN;
}

static status_t run(invocation_t *invocation)
{
    const char *id = field_text(&invocation->options, "finding", NULL);
    case_t opened;
    replay_t *replay = allocate(1, sizeof *replay);
    status_t status = STATUS_TROUBLE;
    declare_output(invocation);
    if (invocation_case(invocation, &opened) && case_replay(&opened, replay, invocation->problem)) {
        const verdict_t *verdict = choose_verdict(replay, id);
        if (verdict && !id && opened.expects_verdict && !replay->shown && opened.target_changed)
            problem_set(invocation->problem,
                        "%s: no longer shows %s; give --target the build that did, or --finding %s",
                        invocation->operands[0], opened.expected.id, verdict->id);
        else if (verdict)
            status = minimize(invocation, &opened, *verdict);
        else if (id)
            problem_set(invocation->problem, "%s: does not show %s; replay lists what it shows",
                        invocation->operands[0], id);
        else if (replay_status(invocation, &opened, replay) == STATUS_CLEAN)
            status = report_nothing(invocation);
    }
    free(replay);
    case_close(&opened);
    return status;
}

const command_t minimize_command = {
    .name = "minimize",
    .operands = "CASE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Make a case smaller, as long as it still shows the same fault",
    .example = "twinbeam minimize case.json -o small.json",
    .options =
        (const option_t[]){
            {"output", OPTION_OUTPUT, "FILE",
             "where to write it (default NAME.min.json, for NAME.json)"},
            {"finding", OPTION_TEXT, "ID", "which finding to keep, when the case shows several"},
            CASE_TARGET_OPTION,
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .run = run,
};
