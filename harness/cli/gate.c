/* twinbeam gate, and twinbeam mark */
#include "harness/campaign/gate.h"

#include <sched.h>
#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"
#include "harness/campaign/board.h"
#include "harness/campaign/junit.h"
#include "harness/campaign/summary.h"
#include "harness/cli/command.h"
#include "models/common/util.h"

enum { MOST_DEFAULT_JOBS = 4, GIT_SECONDS = 20 };

/* An accepted id covers every fault with that cause, so a count that jumps is worth seeing. */
static void print_check(const gate_t *gate, const check_t *check)
{
    char seen[64] = "";
    if (check->outcome == CHECK_ACCEPTED && check->found)
        text_format(seen, sizeof seen, ", in %s%ju of the runs",
                    verdict_is_unexplained(check->verdict) ? "at least " : "",
                    (uintmax_t)finding_count(check->found, gate->campaign.tally));
    text_print_line(stdout, "%s %s %s%s.", check->command ? "FAIL" : "ok  ", check->verdict->id,
                    check_sentence(check), seen);
    json_t *lines = check->command ? check_lines(check) : NULL, *line;
    size_t index;
    json_array_foreach (lines, index, line)
        printf("   %s\n", json_string_value(line));
    json_decref(lines);
}

static void print_text(const gate_t *gate)
{
    for (size_t i = 0; i < gate->check_count; i++)
        print_check(gate, &gate->checks[i]);
    const char *id;
    json_t *command;
    json_object_foreach (gate->cured, id, command) {
        text_print_line(stdout, "ok   %s failed the run before, and its case no longer shows it.",
                        id);
        printf("     To guard the fix, before the next run: %s\n", json_string_value(command));
    }
    summary_print_unexplained(gate->campaign.tally);
    char verdict[64] = "passed";
    if (gate->failure_count > 0)
        text_format(verdict, sizeof verdict, "failed on %zu finding%s", gate->failure_count,
                    text_plural(gate->failure_count));
    text_print_line(stdout, "The gate %s: %ju run%s, %zu known finding%s in %s%s.", verdict,
                    (uintmax_t)gate->campaign.tally->runs, text_plural(gate->campaign.tally->runs),
                    gate->known.count, text_plural(gate->known.count), gate->known_folder,
                    folder_exists(gate->known_folder) ? "" : ", which does not exist");
}

static bool print_json(const gate_t *gate, problem_t *problem)
{
    json_t *result = result_new(), *checks = json_array();
    for (const check_t *check = gate->checks; check < gate->checks + gate->check_count; check++)
        json_array_append_new(
            checks, json_pack("{s:s, s:s, s:b, s:o, s:o*}", "id", check->verdict->id, "outcome",
                              check_outcome_names[check->outcome], "passed", !check->command,
                              "case", text_json(check->case_path), "command",
                              check->command ? text_json(check->command) : NULL));
    json_object_update_new(result, json_pack("{s:b, s:o, s:O}", "passed", gate->failure_count == 0,
                                             "checks", checks, "cured", gate->cured));
    bool made = summary_to_json(&gate->campaign.keeper, result, problem);
    if (made)
        document_print(result);
    json_decref(result);
    return made;
}

static status_t report(const gate_t *gate, invocation_t *invocation)
{
    const char *junit = field_text(&invocation->options, "junit", NULL);
    if (junit && !junit_save(junit, gate, invocation->problem))
        return STATUS_TROUBLE;
    if (!field_flag(&invocation->options, "json", false))
        print_text(gate);
    else if (!print_json(gate, invocation->problem))
        return STATUS_TROUBLE;
    return gate->failure_count > 0 ? STATUS_BUG : STATUS_CLEAN;
}

/* `git bisect run` would take status 2 for a bad commit, when all we know is that we cannot
   tell. */
static status_t cannot_tell(const problem_t *problem)
{
    const process_t git = {.argv = (const char *const[]){"git", "bisect", "log", NULL}};
    pid_t child = process_start(&git, &(problem_t){0});
    if (child < 0 || process_wait(child, GIT_SECONDS) != 0)
        return STATUS_TROUBLE;
    fprintf(stderr, "twinbeam: %s\n", problem->message);
    return STATUS_SKIP_COMMIT;
}

static int default_jobs(void)
{
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) ? 1
                                                      : MIN(CPU_COUNT(&cores), MOST_DEFAULT_JOBS);
}

static void withdraw_report(invocation_t *invocation)
{
    const char *junit = json_string_value(json_object_get(invocation->options.object, "junit"));
    if (junit)
        junit_withdraw(junit, invocation->problem);
}

static status_t run_gate(invocation_t *invocation)
{
    fields_t *options = &invocation->options;
    plan_t plan = {.seed = field_number(options, "seed", 0, INT64_MAX, 1)};
    plan.jobs = field_int(options, "jobs", 1, BOARD_MAX_JOBS, default_jobs());
    plan.runs = field_number(options, "runs", 1, INT64_MAX / 2, 0);
    if (problem_is_set(invocation->problem))
        return STATUS_TROUBLE;
    target_t *target = invocation_target(invocation);
    if (!target)
        return cannot_tell(invocation->problem);

    json_t *spec = target_spec(target);
    char *default_known = known_default_folder(spec);
    char *default_out = text_new(STORE_HOME "/%s.gate", target_spec_short_name(spec));
    plan.folder = field_text(options, "out", default_out);
    plan.runs = plan.runs ? plan.runs : target->gate_runs;
    gate_t gate;
    const char *known = field_text(options, "known", default_known);
    status_t status = gate_run(&gate, plan, target, known, invocation->problem)
                          ? report(&gate, invocation)
                          : cannot_tell(invocation->problem);
    gate_close(&gate);
    free(default_out);
    free(default_known);
    json_decref(spec);
    target_close(target);
    return status;
}

#define KNOWN_OPTION                                                                               \
    {                                                                                              \
        "known", OPTION_FILE, "DIR", "the known findings (twinbeam-known/TARGET)"                  \
    }

const command_t gate_command = {
    .name = "gate",
    .operands = "TARGET...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Pass or fail a build: replay the known findings, then search a fixed budget",
    .example = "twinbeam gate engine.c --known known --junit gate.xml",
    .options =
        (const option_t[]){
            KNOWN_OPTION,
            {"junit", OPTION_OUTPUT, "FILE", "also write the checks as JUnit XML"},
            {"runs", OPTION_NUMBER, "N", "the budget, in place of the target's own"},
            {"seed", OPTION_NUMBER, "N", "the seed of the search (1)"},
            {"jobs", OPTION_NUMBER, "N", "processes, which never change the result (up to 4)"},
            {"out", OPTION_FILE, "DIR", "where the findings go (twinbeam-out/TARGET.gate)"},
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .takes_settings = true,
    .prepare = withdraw_report,
    .run = run_gate,
};

static bool read_decision(invocation_t *invocation, decision_t *decision)
{
    const char *state = invocation->operands[1];
    size_t index = 0;
    while (known_state_names[index] && strcmp(known_state_names[index], state) != 0)
        index++;
    *decision = (decision_t){(known_state_t)index, field_text(&invocation->options, "reason", NULL),
                             field_text(&invocation->options, "of", NULL)};
    if (!known_state_names[index])
        return problem_set(invocation->problem, "%s: is no mark; give accepted, fixed or duplicate",
                           state);
    return decision->reason ||
           problem_set(invocation->problem, "mark needs --reason TEXT, for whoever reviews it");
}

static status_t run_mark(invocation_t *invocation)
{
    const char *path = invocation->case_path = case_path_from_word(invocation->operands[0]);
    decision_t decision;
    verdict_t verdict;
    json_t *document = read_decision(invocation, &decision)
                           ? case_load_finding(path, &verdict, invocation->problem)
                           : NULL;
    if (!document)
        return STATUS_TROUBLE;
    char *default_folder = known_default_folder(json_object_get(document, "target"));
    const char *folder = field_text(&invocation->options, "known", default_folder);
    bool marked = known_mark(folder, path, decision, invocation->problem);
    if (marked)
        text_print_line(stdout, "Marked %s as %s. Commit %s with your code.", verdict.id,
                        known_state_names[decision.state], folder);
    if (marked && decision.state == KNOWN_ACCEPTED)
        text_print_line(stdout, "The gate will pass every fault that gets the id %s, new ones too.",
                        verdict.id);
    free(default_folder);
    json_decref(document);
    return marked ? STATUS_CLEAN : STATUS_TROUBLE;
}

const command_t mark_command = {
    .name = "mark",
    .operands = "CASE accepted|fixed|duplicate",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Keep a finding's case among the known findings, with what was decided",
    .example = "twinbeam mark twinbeam-out/engine.c/findings/buffer-fold/case.json fixed --reason "
               "'The clean-up is clipped now'",
    .options =
        (const option_t[]){
            {"reason", OPTION_TEXT, "TEXT", "why it is so marked"},
            {"of", OPTION_TEXT, "ID", "the known finding that a duplicate repeats"},
            KNOWN_OPTION,
            {0},
        },
    .run = run_mark,
};
