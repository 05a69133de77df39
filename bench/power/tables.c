#include "bench/power/tables.h"

#include <string.h>

#include "bench/faults/faults.h"
#include "harness/base/fields.h"
#include "harness/base/memory.h"
#include "models/common/util.h"

enum { TIME_LIMIT = 60, MAX_SAMPLES = 1024 };

static const char *const fuzzers[] = {DEFAULT_FUZZER, "afl", "random"};
enum { BY_DEFAULT = 0, BY_RANDOM = 2 };

/* A miss counts with what it had spent. */
typedef struct {
    bool missed;
    double value;
} sample_t;

typedef struct {
    size_t count;
    sample_t items[MAX_SAMPLES];
} samples_t;

/* One fault, planted alone, under one fuzzer. */
typedef struct {
    int seeds, found, found_in_time;
    sample_t runs, seconds, frames, items;
    size_t forms, ids;
} outcome_t;

static void samples_add(samples_t *samples, bool missed, double value)
{
    if (samples->count < MAX_SAMPLES)
        samples->items[samples->count++] = (sample_t){missed, value};
}

static int by_value(const void *first, const void *second)
{
    return ORDER_OF(((const sample_t *)first)->value, ((const sample_t *)second)->value);
}

/* The lower median. It is only a lower bound if a miss lies at or below it. */
static sample_t median(samples_t *samples)
{
    if (samples->count == 0)
        return (sample_t){0};
    qsort(samples->items, samples->count, sizeof *samples->items, by_value);
    sample_t middle = samples->items[(samples->count - 1) / 2];
    for (size_t i = 0; i < (samples->count - 1) / 2; i++)
        middle.missed |= samples->items[i].missed;
    return middle;
}

static const char *bound(sample_t sample)
{
    return sample.missed ? ">" : "";
}

static const json_t *first_finding_of(const json_t *record, int row)
{
    const json_t *first = NULL;
    json_t *finding;
    size_t index;
    json_array_foreach (json_object_get(record, "findings"), index, finding)
        if (json_count_at(finding, "faults") & fault_bit(row) &&
            (!first || json_count_at(finding, "first_run") < json_count_at(first, "first_run")))
            first = finding;
    return first;
}

static double items_in(const json_t *size)
{
    return (double)(json_count_at(size, "sprites") + json_count_at(size, "operations") +
                    json_count_at(size, "presses") + json_count_at(size, "tile_edits"));
}

static outcome_t outcome_of(const json_t *records, int row, const char *fuzzer)
{
    outcome_t outcome = {0};
    samples_t runs = {0}, seconds = {0}, frames = {0}, items = {0};
    json_t *forms = json_object(), *ids = json_object(), *record;
    size_t index;
    json_array_foreach (records, index, record) {
        if (json_count_at(record, "planted") != fault_bit(row) ||
            strcmp(json_text_at(record, "fuzzer"), fuzzer) != 0)
            continue;
        const json_t *finding = first_finding_of(record, row);
        double spent = json_real_value(json_object_get(record, "seconds"));
        outcome.seeds++;
        samples_add(&seconds, !finding, spent);
        samples_add(&runs, !finding,
                    (double)(finding ? json_count_at(finding, "first_run") + 1
                                     : json_count_at(record, "runs")));
        if (!finding)
            continue;
        outcome.found++;
        outcome.found_in_time += spent <= TIME_LIMIT;
        const json_t *size = json_object_get(finding, "size");
        samples_add(&frames, false, (double)json_count_at(size, "frames"));
        samples_add(&items, false, items_in(size));
        json_object_set_new(forms, json_text_at(finding, "input_hash"), json_true());
        json_object_set_new(ids, json_text_at(finding, "id"), json_true());
    }
    outcome.runs = median(&runs);
    outcome.seconds = median(&seconds);
    outcome.frames = median(&frames);
    outcome.items = median(&items);
    outcome.forms = json_object_size(forms);
    outcome.ids = json_object_size(ids);
    json_decref(forms);
    json_decref(ids);
    return outcome;
}

static void print_faults(const json_t *records)
{
    static const char *const marks[] = {"", " (q)", " (deep)"};
    puts("| Fault | Fuzzer | Found | Runs | Seconds | Frames | Items | Forms | Ids |\n"
         "|---|---|--:|--:|--:|--:|--:|--:|--:|");
    for (int row = 0; row < FAULT_COUNT; row++) {
        for (size_t i = 0; i < COUNT_OF(fuzzers); i++) {
            outcome_t it = outcome_of(records, row, fuzzers[i]);
            if (it.seeds > 0)
                printf("| %s %s%s | %s | %d/%d | %s%.0f | %s%.1f | %.0f | %.0f | %zu | %zu |\n",
                       family_names[faults[row].family], faults[row].name, marks[faults[row].depth],
                       fuzzers[i], it.found, it.seeds, bound(it.runs), it.runs.value,
                       bound(it.seconds), it.seconds.value, it.frames.value, it.items.value,
                       it.forms, it.ids);
        }
    }
}

/* Sums over campaigns. A link is one fault in one finding. */
typedef struct {
    int campaigns, planted, found, findings, links, merged, misnamed, compound;
} grouping_t;

static grouping_t grouping_of(const json_t *records, fault_set_t family, const char *fuzzer)
{
    grouping_t sums = {0};
    json_t *record, *finding;
    size_t index, inner;
    json_array_foreach (records, index, record) {
        uint64_t planted = json_count_at(record, "planted"), found = 0;
        if (__builtin_popcountll(planted & family) < 2 ||
            strcmp(json_text_at(record, "fuzzer"), fuzzer) != 0)
            continue;
        json_array_foreach (json_object_get(record, "findings"), inner, finding) {
            int held = __builtin_popcountll(json_count_at(finding, "faults"));
            found |= json_count_at(finding, "faults");
            sums.findings++;
            sums.links += held;
            sums.merged += held > 1;
            sums.compound += held == 0;
            sums.misnamed += json_is_true(json_object_get(finding, "misnamed"));
        }
        sums.campaigns++;
        sums.planted += __builtin_popcountll(planted);
        sums.found += __builtin_popcountll(found);
    }
    return sums;
}

static double findings_per_fault(grouping_t sums)
{
    return (double)(sums.links + sums.compound) / MAX(sums.found, 1);
}

static void print_groupings(const json_t *records)
{
    puts("\n| Planted together | Fuzzer | Campaigns | Faults found | Findings per fault "
         "| Faults per finding | Merged | Misnamed |\n|---|---|--:|--:|--:|--:|--:|--:|");
    for (family_t family = 0; family < FAMILY_COUNT; family++) {
        for (size_t i = 0; i < COUNT_OF(fuzzers); i++) {
            grouping_t it = grouping_of(records, faults_named(family_names[family]), fuzzers[i]);
            if (it.campaigns > 0)
                printf("| %s | %s | %d | %d/%d | %.2f | %.2f | %d | %d |\n", family_names[family],
                       fuzzers[i], it.campaigns, it.found, it.planted, findings_per_fault(it),
                       (double)it.links / MAX(it.findings - it.compound, 1), it.merged,
                       it.misnamed);
        }
    }
}

/* A folder keeps only a finding's smallest cases, which may all be of one fault. So this looks
   across campaigns: faults that ever get the same id would share a finding. */
static void print_shared_ids(const json_t *records)
{
    json_t *holders = json_object(), *record, *finding, *held;
    size_t index, inner;
    int misnamed = 0, shared = 0;
    json_array_foreach (records, index, record) {
        json_array_foreach (json_object_get(record, "findings"), inner, finding) {
            const char *id = json_text_at(finding, "id");
            uint64_t set = json_count_at(holders, id) | json_count_at(finding, "faults");
            json_object_set_new(holders, id, json_integer((json_int_t)set));
            misnamed += json_is_true(json_object_get(finding, "misnamed"));
        }
    }
    printf("| Findings that blame a known quirk for a fault | %d |\n", misnamed);
    printf("| Ids that two faults share, in any campaigns |");
    const char *id;
    json_object_foreach (holders, id, held) {
        if (__builtin_popcountll(json_integer_value(held)) < 2)
            continue;
        printf("%s `%s`:", shared++ ? ";" : "", id);
        for (int row = 0; row < FAULT_COUNT; row++)
            if (json_integer_value(held) & fault_bit(row))
                printf(" %s", faults[row].name);
    }
    puts(shared ? " |" : " none |");
    json_decref(holders);
}

static void print_summary(const json_t *records)
{
    int tried = 0, reliable = 0;
    samples_t gains = {0};
    for (int row = 0; row < FAULT_COUNT; row++) {
        outcome_t guided = outcome_of(records, row, fuzzers[BY_DEFAULT]);
        outcome_t blind = outcome_of(records, row, fuzzers[BY_RANDOM]);
        tried += guided.seeds > 0;
        reliable += guided.seeds > 0 && guided.found_in_time * 10 >= guided.seeds * 9;
        if (faults[row].depth != DEPTH_DEEP || !guided.seeds || !blind.seeds)
            continue;
        /* Where the default fuzzer misses too, nothing is known of the gain. */
        samples_add(&gains, blind.seconds.missed,
                    guided.seconds.missed ? 0 : blind.seconds.value / guided.seconds.value);
    }
    printf("\n| Measure | Result |\n|---|---|\n"
           "| Faults that the default fuzzer finds within %d seconds on nine seeds in ten "
           "| %d of %d |\n",
           TIME_LIMIT, reliable, tried);
    print_shared_ids(records);
    grouping_t together = grouping_of(records, ~(fault_set_t)0, fuzzers[BY_DEFAULT]);
    if (together.campaigns > 0)
        printf("| Findings per fault, default fuzzer | %.2f |\n", findings_per_fault(together));
    sample_t gain = median(&gains);
    if (gains.count > 0)
        printf("| Deep faults: how many times sooner than `random`, at the median | %s%.1f |\n",
               bound(gain), gain.value);
}

void tables_print(const json_t *records)
{
    print_faults(records);
    print_groupings(records);
    print_summary(records);
}
