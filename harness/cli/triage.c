/* twinbeam triage */
#include "harness/triage/triage.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/outputs.h"
#include "harness/cli/command.h"
#include "harness/marks/mark.h"
#include "harness/triage/listing.h"
#include "harness/triage/page.h"

/* A page on several folders is not the first one's own report. The caller frees the path. */
static char *page_path(invocation_t *invocation)
{
    const char *output = field_text(&invocation->options, "output", NULL);
    const char *name = invocation->operand_count == 1 ? "report.html" : "combined-report.html";
    return output ? text_new("%s", output) : path_join(invocation->operands[0], name);
}

/* Triage opens no target, and so cannot know its symbols and headers. None of them is a page. */
static bool check_page(const char *page, problem_t *problem)
{
    char *real = realpath(page, NULL);
    if (real && file_has_contents(real) && !text_ends_with(real, ".html") &&
        !file_starts_with(real, "<!doctype html>"))
        problem_set(problem, "%s: is no page, and may be an input; give the output another name",
                    page);
    free(real);
    return !problem_is_set(problem);
}

static bool open_folders(triage_t *triage, invocation_t *invocation)
{
    problem_t *problem = invocation->problem;
    char *page = page_path(invocation);
    outputs_declare(page);
    bool opened = triage_open(triage, invocation->operands, invocation->operand_count,
                              field_text(&invocation->options, "known", NULL), problem) &&
                  outputs_are_safe(problem) && check_page(page, problem);
    free(page);
    return opened;
}

static const entry_t *find_entry(const triage_t *triage, const char *id, problem_t *problem)
{
    const entry_t *found = NULL;
    for (size_t i = 0; i < triage->entry_count; i++) {
        const entry_t *entry = &triage->entries[i];
        if (strcasecmp(entry->finding.verdict.id, id) != 0 &&
            strcasecmp(basename(entry->finding.folder), id) != 0)
            continue;
        if (found && entry_group(entry) == GROUP_FIXED && entry_group(found) != GROUP_FIXED)
            continue;
        if (found) {
            problem_set(problem, "%s: is a finding of both %s and %s; name one folder", id,
                        found->source->store.folder, entry->source->store.folder);
            return NULL;
        }
        found = entry;
    }
    if (!found)
        problem_set(problem, "%s: no such finding; run triage without --mark to list them", id);
    return found;
}

/* Sets the mark that the options ask for, if they ask for one. */
static bool set_mark(invocation_t *invocation)
{
    fields_t *options = &invocation->options;
    problem_t *problem = invocation->problem;
    const char *id = field_text(options, "mark", NULL), *state = field_text(options, "as", NULL);
    decision_t decision = {.state =
                               (known_state_t)field_choice(options, "as", known_state_names, 0),
                           .reason = field_text(options, "reason", NULL),
                           .duplicate_of = field_text(options, "of", NULL)};
    if (!id && !state && !decision.reason && !decision.duplicate_of)
        return true;
    if (!id || !state || !decision.reason)
        return problem_set(problem, "a mark needs all of --mark ID, --as STATE and --reason TEXT");
    if (problem_is_set(problem))
        return false;

    triage_t triage;
    const entry_t *entry =
        open_folders(&triage, invocation) ? find_entry(&triage, id, problem) : NULL;
    bool marked = entry && mark_case(&(marking_t){entry->source->known_folder,
                                                  entry->finding.case_path, .decision = decision},
                                     problem);
    triage_close(&triage);
    return marked;
}

static void print_json(const triage_t *triage, const char *page)
{
    json_t *findings = json_array(), *fixed = json_array(), *result = result_new();
    uint64_t runs = 0, frame_pairs = 0;
    for (size_t i = 0; i < triage->source_count; i++) {
        runs += source_runs(triage, &triage->sources[i]);
        frame_pairs += frame_counts_total(&triage->sources[i].total.frames);
    }
    for (size_t i = 0; i < triage->entry_count; i++)
        json_array_append_new(entry_group(&triage->entries[i]) == GROUP_FIXED ? fixed : findings,
                              entry_to_json(&triage->entries[i]));
    json_object_update_new(result,
                           json_pack("{s:I, s:I, s:o, s:o, s:o}", "runs", (json_int_t)runs,
                                     "frame_pairs", (json_int_t)frame_pairs, "report",
                                     text_json(page), "findings", findings, "fixed", fixed));
    json_object_set_new(result, "damaged", triage_damage(triage));
    document_print(result);
    json_decref(result);
}

static status_t answer(const triage_t *triage, problem_t *problem)
{
    const entry_t *end = triage->entries + triage->entry_count;
    for (const entry_t *it = triage->entries; it < end; it++)
        if (finding_answer(&it->facts) == ANSWER_FAILED)
            return STATUS_BUG;
    for (const entry_t *it = triage->entries; it < end; it++)
        if (finding_answer(&it->facts) == ANSWER_CANNOT_TELL)
            problem_set(problem, "could not tell, as %s is unreached", it->finding.verdict.id);
    if (json_array_size(triage->damage) > 0)
        problem_set(problem, "could not tell, as a damaged file may hide a bug");
    for (const source_t *it = triage->sources; it < triage->sources + triage->source_count; it++) {
        const doubts_t doubts = source_doubts(triage, it);
        if (doubts.caution[0])
            problem_set(problem, "%s: could not tell, as %s", it->store.folder, doubts.caution);
    }
    return problem_is_set(problem) ? STATUS_TROUBLE : STATUS_CLEAN;
}

static status_t report(const triage_t *triage, invocation_t *invocation)
{
    char *page = page_path(invocation);
    bool saved = page_save(page, triage, invocation->problem);
    if (saved && field_flag(&invocation->options, "json", false)) {
        print_json(triage, page);
    } else if (saved) {
        listing_print(stdout, triage);
        text_print_line(stdout, "Report: %s", page);
    }
    free(page);
    fflush(stdout);
    json_t *damage = triage_damage(triage);
    for (size_t i = 0; saved && i < json_array_size(damage); i++)
        text_print_line(stderr, "Left out: %s", json_string_value(json_array_get(damage, i)));
    json_decref(damage);
    return saved ? answer(triage, invocation->problem) : STATUS_TROUBLE;
}

static status_t run(invocation_t *invocation)
{
    static char home[] = STORE_HOME, *const only_home[] = {home};
    if (invocation->operand_count == 0) {
        invocation->operands = only_home;
        invocation->operand_count = 1;
    }
    triage_t triage = {0};
    bool ready = set_mark(invocation) && open_folders(&triage, invocation);
    status_t status = ready ? report(&triage, invocation) : STATUS_TROUBLE;
    triage_close(&triage);
    return status;
}

const command_t triage_command = {
    .name = "triage",
    .operands = "[DIR...]",
    .max_operands = ANY_NUMBER,
    .summary = "List the findings of campaigns, and write an HTML report on them",
    .example = "twinbeam triage twinbeam-out/sms",
    .options =
        (const option_t[]){
            {"output", OPTION_OUTPUT, "FILE",
             "the page to write (default DIR/report.html; for several, combined-report.html)"},
            {"known", OPTION_FILE, "DIR", "the folder of marked findings (default: the gate's)"},
            {"mark", OPTION_TEXT, "ID", "first mark this finding, with --as and --reason"},
            {"as", OPTION_TEXT, "STATE", "accepted, fixed or duplicate"},
            {"of", OPTION_TEXT, "ID", "the finding that a duplicate repeats"},
            {"reason", OPTION_TEXT, "TEXT", "why you mark it so"},
            {"json", OPTION_FLAG, NULL, "print the list as JSON"},
            {0},
        },
    .run = run,
};
