/* twinbeam gate */
#include "harness/gate/gate.h"

#include <sched.h>
#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/process.h"
#include "harness/campaign/summary.h"
#include "harness/cli/command.h"
#include "harness/gate/deep_plays.h"
#include "harness/gate/junit.h"
#include "harness/search/shared_state.h"
#include "models/common/util.h"

enum { MOST_DEFAULT_JOBS = 4, GIT_SECONDS = 20 };

static void print_check(const gate_t *gate, const check_t *check)
{
    static const char *const labels[] = {
        [ANSWER_CLEAN] = "ok  ", [ANSWER_CANNOT_TELL] = "??  ", [ANSWER_FAILED] = "FAIL"};
    char seen[VERDICT_ID_SIZE + 64] = "";
    const finding_t *found = check->found;
    if (found && strcmp(found->verdict.id, check->verdict->id) != 0)
        text_append(seen, sizeof seen, ", now as %s", found->verdict.id);
    if (found && finding_state(&check->facts) == STATE_ACCEPTED)
        text_append(seen, sizeof seen, ", in %s%ju of the runs",
                    verdict_is_unexplained(check->verdict) ? "at least " : "",
                    (uintmax_t)finding_count(found, gate->campaign.stats));
    text_print_line(stdout, "%s %s %s%s.", labels[finding_answer(&check->facts)],
                    check->verdict->id, check_sentence(check), seen);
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
    summary_print_unexplained(gate->campaign.stats);
    if (gate->foreign_count > 0)
        text_print_line(stdout, "Left out: %zu case%s in %s, kept for another program.",
                        gate->foreign_count, text_plural(gate->foreign_count), gate->known_folder);
    char verdict[64] = "passed";
    const size_t count = gate->failure_count ? gate->failure_count : gate->unreached_count;
    if (count > 0)
        text_format(verdict, sizeof verdict, "%s %zu finding%s",
                    gate->failure_count ? "failed on" : "could not tell of", count,
                    text_plural(count));
    const search_stats_t *stats = gate->campaign.stats;
    const char *reach =
        json_string_value(json_object_get(gate->campaign.writer.store.survey, "sentence"));
    text_print_line(stdout,
                    "The gate %s: %ju run%s and %ju frame pairs, %zu known finding%s in %s%s.%s%s",
                    verdict, (uintmax_t)stats->runs, text_plural(stats->runs),
                    (uintmax_t)frame_counts_total(&stats->frames), gate->known_count,
                    text_plural(gate->known_count), gate->known_folder,
                    folder_exists(gate->known_folder) ? "" : ", which does not exist",
                    reach && *reach ? " " : "", reach ? reach : "");
}

static bool print_json(const gate_t *gate, problem_t *problem)
{
    json_t *result = result_new(), *checks = json_array();
    for (const check_t *check = gate->checks; check < gate->checks + gate->check_count; check++)
        json_array_append_new(
            checks, json_pack("{s:s, s:s, s:b, s:o, s:o*, s:o*}", "id", check->verdict->id,
                              "outcome", check_outcome(check), "passed", !check->command, "case",
                              text_json(check->case_path), "command",
                              check->command ? text_json(check->command) : NULL, "play_command",
                              check->play_command ? text_json(check->play_command) : NULL));
    json_object_update_new(result, json_pack("{s:b, s:o, s:O, s:I}", "passed",
                                             gate->failure_count + gate->unreached_count == 0,
                                             "checks", checks, "cured", gate->cured,
                                             "foreign_cases", (json_int_t)gate->foreign_count));
    bool made = summary_to_json(&gate->campaign.writer, result, problem);
    if (made)
        document_print(result);
    json_decref(result);
    return made;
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

static status_t report(const gate_t *gate, invocation_t *invocation)
{
    const char *junit = field_text(&invocation->options, "junit", NULL);
    if (junit && !junit_save(junit, gate, invocation->problem))
        return STATUS_TROUBLE;
    if (!field_flag(&invocation->options, "json", false))
        print_text(gate);
    else if (!print_json(gate, invocation->problem))
        return STATUS_TROUBLE;
    if (gate->failure_count > 0)
        return STATUS_BUG;
    if (gate->unreached_count == 0)
        return STATUS_CLEAN;
    problem_set(invocation->problem,
                "could not tell, as %s is unreached; its check says what to type",
                gate->checks[0].verdict->id);
    return cannot_tell(invocation->problem);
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
    plan.jobs = field_int(options, "jobs", 1, SHARED_STATE_MAX_JOBS, default_jobs());
    plan.runs = field_number(options, "runs", 1, INT64_MAX / 2, 0);
    if (problem_is_set(invocation->problem))
        return STATUS_TROUBLE;
    target_t *target = invocation_target(invocation);
    if (!target)
        return cannot_tell(invocation->problem);

    json_t *spec = target_spec(target);
    char *default_known = known_default_folder(spec);
    char *default_out = text_new(STORE_HOME "/%s" STORE_GATE_ENDING, target_spec_short_name(spec));
    plan.folder = field_text(options, "out", default_out);
    plan.runs = plan.runs ? plan.runs : target->gate_runs;
    void *starts = invocation_starts(invocation, target, &plan.start_count);
    plan.starts = starts;
    gate_t gate = {0};
    plan.known_folder = field_text(options, "known", NULL);
    const char *known = plan.known_folder ? plan.known_folder : default_known;
    const char *night = field_text(options, "keep-plays", NULL);
    if (night && !problem_is_set(invocation->problem))
        deep_plays_keep(target, night, known, invocation->problem);
    status_t status = !problem_is_set(invocation->problem) &&
                              gate_run(&gate, plan, target, known, invocation->problem)
                          ? report(&gate, invocation)
                          : cannot_tell(invocation->problem);
    gate_close(&gate);
    free(starts);
    free(default_out);
    free(default_known);
    json_decref(spec);
    target_close(target);
    return status;
}

const command_t gate_command = {
    .name = "gate",
    .operands = "TARGET...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Pass or fail a build: replay the marked findings, then do a short, fixed search",
    .example = "twinbeam gate engine.c --known known --junit gate.xml",
    .options =
        (const option_t[]){
            KNOWN_OPTION,
            {"from", OPTION_FILES, "FILE",
             "first play these cases or recordings, or a folder of them, to the end"},
            {"keep-plays", OPTION_FILE, "DIR",
             "keep this campaign's deepest plays, for every later gate to play"},
            {"junit", OPTION_OUTPUT, "FILE", "also write the checks as JUnit XML"},
            {"runs", OPTION_NUMBER, "N", "how many runs to do (the default depends on the target)"},
            {"seed", OPTION_NUMBER, "N", "another seed gives other inputs (default 1)"},
            {"jobs", OPTION_NUMBER, "N",
             "how many processes search; the result is the same (default up to 4)"},
            {"out", OPTION_FILE, "DIR", "where the findings go (default twinbeam-out/TARGET.gate)"},
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .takes_settings = true,
    .prepare = withdraw_report,
    .run = run_gate,
};
