/* twinbeam fuzz, and the worker that it starts for `random` */
#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/campaign/campaign.h"
#include "harness/campaign/summary.h"
#include "harness/cli/command.h"
#include "harness/hosts/hosts.h"
#include "harness/search/worker.h"
#include "harness/store/doubt.h"

enum { DEFAULT_MILLISECONDS = 60000 };

static void read_budget(fields_t *options, plan_t *plan)
{
    plan->runs = field_number(options, "runs", 1, INT64_MAX / 2, 0);
    plan->is_shard = field_value(options, "first-run") != NULL;
    plan->first_run = field_number(options, "first-run", 0, INT64_MAX / 2, 0);
    const char *time = field_text(options, "time", NULL);
    plan->milliseconds = time ? duration_parse(time) : plan->runs ? 0 : DEFAULT_MILLISECONDS;
    if (time && !plan->milliseconds)
        field_refuse(options, "time", "\"%.40s\" is no length of time; write it as 90s, 20m or 8h",
                     time);
}

static plan_t read_plan(fields_t *options)
{
    plan_t plan = {.folder = field_text(options, "out", NULL)};
    plan.fuzzer = (fuzzer_t)field_choice(options, "fuzzer", fuzzer_names, FUZZER_LIBFUZZER);
    plan.seed = field_number(options, "seed", 0, INT64_MAX, 1);
    size_t least_jobs = plan.fuzzer == FUZZER_BOTH ? 2 : 1;
    plan.jobs = field_int(options, "jobs", (int)least_jobs, SHARED_STATE_MAX_JOBS, (int)least_jobs);
    plan.until = field_texts(options, "until", ANY_NUMBER);
    plan.hosts = field_text(options, "hosts", NULL);
    plan.run_elsewhere = hosts_run;
    plan.corpus_folder = field_text(options, "corpus", NULL);
    if (plan.corpus_folder && !folder_exists(plan.corpus_folder))
        field_refuse(options, "corpus", "%s: no such folder; name a campaign's",
                     plan.corpus_folder);
    read_budget(options, &plan);
    return plan;
}

static bool print_json(const campaign_t *campaign, problem_t *problem)
{
    const plan_t *plan = &campaign->plan;
    json_t *result = result_new();
    json_object_update_new(result, json_pack("{s:s, s:I}", "fuzzer", fuzzer_names[plan->fuzzer],
                                             "seed", (json_int_t)plan->seed));
    bool made = summary_to_json(&campaign->writer, result, problem);
    json_object_update_new(result,
                           json_pack("{s:I, s:I}", "restarts", (json_int_t)campaign->restarts,
                                     "lost_inputs", (json_int_t)campaign->lost_inputs));
    if (made)
        document_print(result);
    json_decref(result);
    return made;
}

static status_t conclude(const campaign_t *campaign, invocation_t *invocation)
{
    if (!field_flag(&invocation->options, "json", false))
        summary_print(&campaign->writer);
    else if (!print_json(campaign, invocation->problem))
        return STATUS_TROUBLE;
    if (store_bugs(&campaign->writer.store) > 0)
        return STATUS_BUG;
    return search_is_conclusive(&campaign->writer, invocation->problem) ? STATUS_CLEAN
                                                                        : STATUS_TROUBLE;
}

static status_t run_fuzz(invocation_t *invocation)
{
    plan_t plan = read_plan(&invocation->options);
    target_t *target = problem_is_set(invocation->problem) ? NULL : invocation_target(invocation);
    if (!target)
        return STATUS_TROUBLE;
    if (target->slow && !field_value(&invocation->options, "fuzzer"))
        plan.fuzzer = FUZZER_RANDOM;
    char *default_folder = text_new(STORE_HOME "/%s", basename(target_name(target, 0)));
    if (!plan.folder)
        plan.folder = default_folder;
    void *starts = invocation_starts(invocation, target, &plan.start_count);
    plan.starts = starts;

    campaign_t campaign = {0};
    status_t status = STATUS_TROUBLE;
    if (!problem_is_set(invocation->problem) && (!plan.hosts || hosts_check(invocation->problem)) &&
        campaign_run(&campaign, &plan, target, invocation->problem))
        status = conclude(&campaign, invocation);
    campaign_close(&campaign);
    free(starts);
    free(default_folder);
    target_close(target);
    return status;
}

const command_t fuzz_command = {
    .name = "fuzz",
    .operands = "TARGET...",
    .min_operands = 1,
    .max_operands = ANY_NUMBER,
    .summary = "Search for bugs, and save a small case and an explanation for each",
    .example = "twinbeam fuzz game.sms --time 20m --jobs 4",
    .options =
        (const option_t[]){
            {"time", OPTION_TEXT, "90s|20m|8h",
             "search for this long (default 60s, unless you give --runs)"},
            {"runs", OPTION_NUMBER, "N",
             "stop after N runs, counting earlier ones with this fuzzer and seed"},
            {"until", OPTION_TEXTS, "ID",
             "stop once this bug is found; \"any\" takes any bug, and ID/note a note too"},
            {"seed", OPTION_NUMBER, "N", "another seed gives other inputs (default 1)"},
            {"jobs", OPTION_NUMBER, "N", "how many processes search at once (default 1)"},
            {"fuzzer", OPTION_TEXT, "NAME", "libfuzzer (the default), afl, both or random"},
            {"from", OPTION_FILES, "FILE",
             "start from these cases or recordings, or a folder of them"},
            {"corpus", OPTION_FILE, "DIR", "also start from the inputs that another campaign kept"},
            {"out", OPTION_FILE, "DIR", "the campaign's folder (default twinbeam-out/TARGET)"},
            {"hosts", OPTION_TEXT, "LOGINS",
             "search on these computers, written as for GNU parallel's --sshlogin"},
            {"first-run", OPTION_NUMBER, "N",
             "do one part of a larger search: the runs from number N on"},
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .takes_settings = true,
    .run = run_fuzz,
};

static status_t run_worker(invocation_t *invocation)
{
    worker_t *worker = worker_open(invocation->problem);
    if (!worker)
        return STATUS_TROUBLE;
    worker_run_random(worker);
    worker_close(worker);
    return STATUS_CLEAN;
}

const command_t worker_command = {
    .name = "worker", .operands = "", .example = "twinbeam worker", .run = run_worker};
