#include "bench/power/hunt.h"

#include <sys/resource.h>

#include "bench/power/truth.h"
#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"

static double seconds_of_children(void)
{
    struct rusage usage;
    getrusage(RUSAGE_CHILDREN, &usage);
    return (double)(usage.ru_utime.tv_sec + usage.ru_stime.tv_sec) +
           (double)(usage.ru_utime.tv_usec + usage.ru_stime.tv_usec) / 1e6;
}

static void add_option(json_t *words, const char *name, json_t *value)
{
    json_array_append_new(words, json_string(name));
    json_array_append_new(words, value);
}

static json_t *fuzz_command(const hunt_t *hunt, const subject_t *subject, const char *out)
{
    char *program = path_beside_program("twinbeam");
    json_t *words = json_pack("[s, s, s, s, s, s, s, s]", program, "fuzz", subject->name, "--json",
                              "--fuzzer", hunt->fuzzer, "--out", out);
    add_option(words, "--seed", json_sprintf("%d", hunt->seed));
    add_option(words, "--time", json_sprintf("%ds", hunt->seconds));
    for (size_t i = 0; i < json_array_size(subject->defines); i++)
        add_option(words, "--define", json_incref(json_array_get(subject->defines, i)));
    /* The sound game and engine have no bug, and the sound chip only explained ones. */
    if (__builtin_popcount(hunt->planted) == 1)
        add_option(words, "--until",
                   json_string(hunt->family == FAMILY_VDP ? CAUSE_UNEXPLAINED : "any"));
    free(program);
    return words;
}

static json_t *run_campaign(const hunt_t *hunt, const subject_t *subject, const char *out,
                            problem_t *problem)
{
    char *result_path = text_new("%s.result", out);
    folder_remove(out);
    double before = seconds_of_children();
    int status = command_run(fuzz_command(hunt, subject, out), result_path, problem);
    double seconds = seconds_of_children() - before;
    if (status != 0 && status != 1)
        problem_set(problem, "%s: the campaign ended with status %d", out, status);
    json_t *result = problem_is_set(problem) ? NULL : document_load(result_path, problem);
    json_t *record = result ? json_pack("{s:s, s:i, s:I, s:O, s:f, s:O}", "fuzzer", hunt->fuzzer,
                                        "seed", hunt->seed, "planted", (json_int_t)hunt->planted,
                                        "runs", json_object_get(result, "runs"), "seconds", seconds,
                                        "findings", json_object_get(result, "findings"))
                            : NULL;
    json_decref(result);
    remove(result_path);
    free(result_path);
    return record;
}

json_t *hunt_run(const hunt_t *hunt, const char *folder, problem_t *problem)
{
    char *out =
        text_new("%s/campaigns/%08x-%s-%d", folder, hunt->planted, hunt->fuzzer, hunt->seed);
    subject_t subject;
    json_t *record = NULL;
    if (subject_make(&subject, hunt->family, hunt->planted, folder, problem))
        record = run_campaign(hunt, &subject, out, problem);
    if (record && !ground_findings(json_object_get(record, "findings"), hunt->family, hunt->planted,
                                   folder, problem)) {
        json_decref(record);
        record = NULL;
    }
    subject_free(&subject);
    free(out);
    return record;
}
