/* The speed of campaigns, through the real program, and of examining and shrinking, in process. */
#include <stdlib.h>

#include "bench/speed/bench.h"
#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/core/examine.h"
#include "harness/core/input.h"
#include "harness/core/shrink.h"

#define RENDERER_VARIABLE "TWINBEAM_RENDERER"

enum {
    SEED = 1,
    MAX_WORDS = 16,
    INPUTS_A_TURN = 5,
    SHORT_CASE = 1200,
    FIRST_PLAYED_INPUT = 100,
    GROWTH_INPUTS = 3
};

campaign_rate_t measure_campaign(bench_t *bench, const char *target, const char *fuzzer, int length,
                                 const char *const *options)
{
    char *out = path_join(bench->folder, "campaign"),
         *path = path_join(bench->folder, "result.json");
    char *time = text_new("%ds", length);
    const char *argv[MAX_WORDS] = {bench->twinbeam, "fuzz", target,  "--fuzzer", fuzzer,
                                   "--time",        time,   "--out", out,        "--json"};
    size_t count = 0;
    while (argv[count])
        count++;
    while (options && *options)
        argv[count++] = *options++;
    double seconds = program_seconds(bench, argv, path, options ? 2 : 1); /* Hatari may not tell */
    json_t *result = seconds > 0 ? document_load(path, &bench->problem) : NULL;
    const json_t *frames = json_object_get(result, "frames");
    campaign_rate_t rate = {result ? (double)json_count_at(result, "frame_pairs") / seconds : 0,
                            {json_count_at(frames, "drawn_twice"),
                             json_count_at(frames, "drawn_once"), json_count_at(frames, "reused"),
                             json_count_at(frames, "explored")}};
    json_decref(result);
    folder_remove(out);
    free(time);
    free(path);
    free(out);
    return rate;
}

static double examine_inputs(target_t *target, uint64_t first, void *input)
{
    static verdicts_t verdicts;
    double start = own_seconds();
    for (uint64_t index = first; index < first + INPUTS_A_TURN; index++) {
        input_generate(target, SEED, index, input);
        examine(target, input, NULL, &verdicts);
    }
    return own_seconds() - start;
}

double measure_twins(bench_t *bench, const char *rom)
{
    json_t *pair = json_pack("{s:s}", "pair", "sms2,pbc");
    json_t *spec = target_spec_from_names((char *const *)&rom, 1, pair, &bench->problem);
    target_t *targets[2] = {open_target(bench, rom, 0),
                            spec ? target_open(spec, NULL, &bench->problem) : NULL};
    double seconds[2] = {0};
    if (targets[0] && targets[1]) {
        void *input = input_new(targets[0]);
        for (uint64_t first = 0; seconds[0] < bench->seconds; first += INPUTS_A_TURN)
            for (int i = 0; i < 2; i++)
                seconds[i] += examine_inputs(targets[i], first, input);
        free(input);
    }
    target_close(targets[0]);
    target_close(targets[1]);
    json_decref(spec);
    json_decref(pair);
    return seconds[0] > 0 ? seconds[1] / seconds[0] : 0;
}

/* The two take turns on the same inputs. */
void measure_renderers(bench_t *bench, const char *name, double *fast, double *plain)
{
    setenv(RENDERER_VARIABLE, "plain", true);
    target_t *plain_target = open_target(bench, name, 0);
    unsetenv(RENDERER_VARIABLE);
    target_t *fast_target = open_target(bench, name, 0);
    *fast = *plain = 0;
    if (plain_target && fast_target) {
        void *input = input_new(fast_target);
        double fast_seconds = 0, plain_seconds = 0;
        uint64_t count = 0;
        for (; fast_seconds + plain_seconds < bench->seconds / 2.0; count += INPUTS_A_TURN) {
            fast_seconds += examine_inputs(fast_target, count, input);
            plain_seconds += examine_inputs(plain_target, count, input);
        }
        *fast = (double)count / fast_seconds;
        *plain = (double)count / plain_seconds;
        free(input);
    }
    target_close(plain_target);
    target_close(fast_target);
}

static verdict_t *first_bug(verdicts_t *verdicts)
{
    for (size_t i = 0; i < verdicts->count; i++)
        if (verdicts->items[i].severity == SEVERITY_BUG)
            return &verdicts->items[i];
    return NULL;
}

void measure_shrinking(bench_t *bench, const char *name, int frames, int findings, int runs,
                       samples_t *seconds)
{
    static verdicts_t verdicts;
    target_t *target = open_target(bench, name, frames);
    if (!target)
        return;
    void *input = input_new(target);
    /* A game's first inputs are fixed probes without presses, which shrink too easily. */
    for (int run = 0; run < runs && findings > 0; run++) {
        input_generate(target, SEED, FIRST_PLAYED_INPUT + (uint64_t)run, input);
        examine(target, input, NULL, &verdicts);
        verdict_t *bug = first_bug(&verdicts);
        if (!bug)
            continue;
        double start = own_seconds();
        shrink(target, input, bug, NULL);
        samples_add(seconds, own_seconds() - start);
        findings--;
    }
    free(input);
    target_close(target);
}

static void ignore_frame(viewer_t *viewer, int frame, const uint64_t hashes[2],
                         const picture_t pictures[2])
{
    (void)viewer, (void)frame, (void)hashes, (void)pictures;
}

/* A viewer makes the trial run to the end, and a new target has nothing in its caches. */
static double whole_case_seconds(bench_t *bench, const char *rom, int frames, int index)
{
    target_t *target = open_target(bench, rom, frames);
    if (!target)
        return 0;
    void *input = input_new(target);
    input_generate(target, SEED, FIRST_PLAYED_INPUT + (uint64_t)index, input);
    viewer_t viewer = {.show = ignore_frame};
    double start = own_seconds();
    target->kind->compare(target, input, &(trial_t){.viewer = &viewer});
    double seconds = own_seconds() - start;
    free(input);
    target_close(target);
    return seconds;
}

double measure_growth(bench_t *bench, const char *rom)
{
    double shorter = 0, longer = 0;
    for (int index = 0; index < GROWTH_INPUTS; index++) {
        shorter += whole_case_seconds(bench, rom, SHORT_CASE, index);
        longer += whole_case_seconds(bench, rom, 10 * SHORT_CASE, index);
    }
    return shorter > 0 ? longer / shorter : 0;
}
