/* The benchmark of finding power. scripts/bench-power builds and runs it. */
#include <getopt.h>
#include <string.h>

#include "bench/power/hunt.h"
#include "bench/power/tables.h"
#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"

static const char usage[] =
    "usage: scripts/bench power [OPTION]...\n"
    "  --quick             one seed, --cap 6, --together 4, libfuzzer and random\n"
    "  --seeds N           seeds 1 to N (20)\n"
    "  --cap SECONDS       for each fault alone; 0 leaves these out (60)\n"
    "  --together SECONDS  for each family with all its faults; 0 leaves these out (60)\n"
    "  --fuzzers A,B       of libfuzzer, afl and random (all)\n"
    "  --faults A,B        by name, or vdp, game, scroller, plain, in-quirk or deep (all)\n"
    "  --swapped           build the game with left and right swapped; give it its own --out\n"
    "  --out DIR           keep the campaigns. Those that are there are not run again, and the\n"
    "                      tables cover them all\n";

typedef struct {
    int seeds, cap, together;
    const char *fuzzers, *folder;
    fault_set_t faults;
} request_t;

static int read_count(const char *text, problem_t *problem)
{
    int64_t count = 0;
    if (!text_to_number(text, &count) || count < 0 || count > 1000)
        problem_set(problem, "%s: give a number from 0 to 1000", text);
    return (int)count;
}

static fault_set_t read_faults(char *list, problem_t *problem)
{
    fault_set_t set = 0;
    for (const char *name; (name = strsep(&list, ",")); set |= faults_named(name))
        if (!faults_named(name))
            problem_set(problem, "%s: no such fault; see bench/faults/faults.c", name);
    return set;
}

static request_t read_request(int argc, char **argv, problem_t *problem)
{
    static const struct option options[] = {
        {"quick", no_argument, NULL, 'q'},
        {"seeds", required_argument, NULL, 's'},
        {"cap", required_argument, NULL, 'c'},
        {"together", required_argument, NULL, 't'},
        {"fuzzers", required_argument, NULL, 'z'},
        {"faults", required_argument, NULL, 'f'},
        {"out", required_argument, NULL, 'o'},
        {"swapped", no_argument, NULL, 'w'},
        {0},
    };
    request_t request = {
        20, 60, 60, DEFAULT_FUZZER ",afl,random", NULL, fault_bit(FAULT_COUNT) - 1};
    for (int option;
         (option = getopt_long(argc, argv, "", options, NULL)) != -1 || optind < argc;) {
        if (option == 'q') {
            request =
                (request_t){1, 6, 4, DEFAULT_FUZZER ",random", request.folder, request.faults};
        } else if (option == 's') {
            request.seeds = read_count(optarg, problem);
        } else if (option == 'c' || option == 't') {
            *(option == 'c' ? &request.cap : &request.together) = read_count(optarg, problem);
        } else if (option == 'z' || option == 'o') {
            *(option == 'z' ? &request.fuzzers : &request.folder) = optarg;
        } else if (option == 'w') {
            subject_swap_directions();
        } else if (option == 'f') {
            request.faults = read_faults(optarg, problem);
        } else {
            fputs(usage, stderr);
            exit(2);
        }
    }
    return request;
}

static void record_hunt(const hunt_t *hunt, const char *folder, problem_t *problem)
{
    char *path =
        text_new("%s/records/%08x-%s-%d.json", folder, hunt->planted, hunt->fuzzer, hunt->seed);
    bool wanted = hunt->seconds > 0 && !file_exists(path) && !problem_is_set(problem);
    json_t *record = wanted ? hunt_run(hunt, folder, problem) : NULL;
    if (record && document_save(path, record, problem)) {
        size_t count = json_array_size(json_object_get(record, "findings"));
        bool alone = __builtin_popcount(hunt->planted) == 1;
        fprintf(stderr, "%s, %s, seed %d: %zu finding%s in %.1f s\n",
                alone ? faults[__builtin_ctz(hunt->planted)].name : family_names[hunt->family],
                hunt->fuzzer, hunt->seed, count, text_plural(count),
                json_real_value(json_object_get(record, "seconds")));
    }
    json_decref(record);
    free(path);
}

static void run_seed(const request_t *request, const char *fuzzer, int seed, problem_t *problem)
{
    for (int row = 0; row < FAULT_COUNT; row++)
        if (request->faults & fault_bit(row))
            record_hunt(&(hunt_t){faults[row].family, fault_bit(row), fuzzer, seed, request->cap},
                        request->folder, problem);
    for (family_t family = 0; family < FAMILY_COUNT; family++) {
        fault_set_t planted = request->faults & faults_named(family_names[family]);
        if (__builtin_popcount(planted) > 1)
            record_hunt(&(hunt_t){family, planted, fuzzer, seed, request->together},
                        request->folder, problem);
    }
}

static void print_records(const char *folder, problem_t *problem)
{
    json_t *names = folder_list(folder), *records = json_array(), *name;
    size_t index;
    json_array_foreach (names, index, name) {
        char *path = path_join(folder, json_string_value(name));
        json_array_append_new(records, document_load(path, problem));
        free(path);
    }
    if (!problem_is_set(problem))
        tables_print(records);
    json_decref(records);
    json_decref(names);
}

static void run_request(const request_t *request, problem_t *problem)
{
    char *records = path_join(request->folder, "records");
    char *campaigns = path_join(request->folder, "campaigns");
    bool ready = folder_make(records, problem) && folder_make(campaigns, problem);
    for (int seed = 1; ready && seed <= request->seeds; seed++) {
        char *list = text_new("%s", request->fuzzers), *rest = list;
        for (const char *fuzzer; (fuzzer = strsep(&rest, ","));)
            run_seed(request, fuzzer, seed, problem);
        free(list);
    }
    print_records(records, problem);
    free(campaigns);
    free(records);
}

int main(int argc, char **argv)
{
    problem_t problem = {0};
    request_t request = read_request(argc, argv, &problem);
    char *temporary = request.folder ? NULL : folder_make_temporary(&problem);
    if (temporary)
        request.folder = temporary;
    if (!problem_is_set(&problem))
        run_request(&request, &problem);
    if (temporary)
        folder_remove(temporary);
    free(temporary);
    if (!problem_is_set(&problem))
        return 0;
    fprintf(stderr, "%s\n", problem.message);
    return 2;
}
