#include "harness/campaign/collect.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/campaign/clock.h"
#include "harness/campaign/sample.h"
#include "harness/core/input.h"

enum { JOURNAL_VERSION = 1, JOURNAL_MAX_ITEMS = 1 << 20 };

static const char journal_format[] = "twinbeam-journal", journal_folder[] = "journal";

static json_t *shown_to_json(const target_t *target, const void *input, const verdict_t *verdict)
{
    return json_pack("{s:o, s:o}", "input", target->kind->to_json(target, input), "verdict",
                     verdict_to_json(verdict));
}

/* Each sample is a file of its own, since there may be many and each may be large. */
static char *journal_path(const char *folder, const char *name, size_t number)
{
    return name ? text_new("%s/%s/%s.json", folder, journal_folder, name)
                : text_new("%s/%s/%zu.json", folder, journal_folder, number);
}

static bool save_in_journal(char *path, json_t *document, problem_t *problem)
{
    char *folder = path_folder(path);
    bool saved = folder_make(folder, problem) && document_save(path, document, problem);
    free(folder);
    free(path);
    return saved;
}

static bool record_sample(campaign_t *campaign, const sample_t *sample, problem_t *problem)
{
    const target_t *target = campaign->keeper.target;
    const example_t *example = &sample->example;
    json_t *document = document_new(journal_format, JOURNAL_VERSION);
    json_object_update_new(
        document,
        json_pack("{s:s, s:I, s:I, s:o, s:o}", "key", sample->key, "run", (json_int_t)sample->run,
                  "milliseconds", (json_int_t)sample->milliseconds, "shrunk",
                  shown_to_json(target, example->input, &example->verdict), "original",
                  shown_to_json(target, example->original, &example->original_verdict)));
    uint64_t number = json_count_at(campaign->journal, "samples");
    json_object_set_new(campaign->journal, "samples", json_integer((json_int_t)number + 1));
    bool saved =
        save_in_journal(journal_path(campaign->plan.folder, NULL, number), document, problem);
    json_decref(document);
    return saved;
}

static void announce(campaign_t *campaign, const finding_t *finding, uint64_t run)
{
    campaign->last_discovery = clock_milliseconds();
    status_clear(&campaign->status);
    text_print_line(stderr, "found %s %s at run %ju: %s", severity_name(finding->verdict.severity),
                    finding->verdict.id, (uintmax_t)run, finding->case_path);
}

/* A named kind's count goes to the finding that its first sample shrank to. */
static void note_sample(campaign_t *campaign, const sample_t *sample)
{
    tally_t *tally = campaign->tally;
    const char *id = sample->example.verdict.id;
    bool rough = sample_key_is_rough(sample->key);
    if (!json_object_get(tally->sampled, sample->key))
        json_object_set_new(tally->sampled, sample->key, json_pack("{s:s}", "finding", id));
    json_object_set_new(json_object_get(tally->sampled, sample->key), "run",
                        json_integer((json_int_t)sample->run));
    tally->unexplained_shrunk += rough;
    tally_sight(
        tally, id,
        (sighting_t){rough, sample->run, campaign->before.milliseconds + sample->milliseconds});
}

bool collect_sample(campaign_t *campaign, const sample_t *sample, problem_t *problem)
{
    const json_t *last = json_object_get(campaign->tally->sampled, sample->key);
    if (last && sample_same_window(sample->key, json_count_at(last, "run"), sample->run))
        return true;
    const store_t *store = &campaign->keeper.store;
    const finding_t *finding = store_find(store, sample->example.verdict.id);
    severity_t before = finding ? finding->verdict.severity : SEVERITY_NONE;
    if (!keeper_offer(&campaign->keeper, &sample->example, problem))
        return false;
    note_sample(campaign, sample);
    finding = store_find(store, sample->example.verdict.id);
    if (finding && finding->verdict.severity > before)
        announce(campaign, finding, sample->run);
    return !campaign->journal || record_sample(campaign, sample, problem);
}

void collect_count(campaign_t *campaign, const char *key, uint64_t count)
{
    tally_t *tally = campaign->tally;
    const char *id =
        json_string_value(json_object_get(json_object_get(tally->sampled, key), "finding"));
    if (sample_key_is_rough(key))
        tally->unexplained += count;
    else if (id)
        tally_sight(tally, id, (sighting_t){.count = count});
    json_t *counts = json_object_get(campaign->journal, "counts");
    uint64_t total = json_count_at(counts, key) + count;
    if (counts)
        json_object_set_new(counts, key, json_integer((json_int_t)total));
}

json_t *journal_new(void)
{
    json_t *journal = document_new(journal_format, JOURNAL_VERSION);
    json_object_update_new(journal, json_pack("{s:i, s:{}}", "samples", 0, "counts"));
    return journal;
}

bool journal_save(const campaign_t *campaign, problem_t *problem)
{
    return save_in_journal(journal_path(campaign->plan.folder, "index", 0), campaign->journal,
                           problem);
}

static void *read_shown(const target_t *target, fields_t *top, const char *key, verdict_t *verdict)
{
    void *input = input_new(target);
    fields_t shown = field_object(top, key);
    fields_t input_fields = field_object(&shown, "input");
    fields_t verdict_fields = field_object(&shown, "verdict");
    target->kind->from_json(target, &input_fields, input);
    verdict_from_fields(&verdict_fields, verdict);
    fields_close(&input_fields);
    fields_close(&verdict_fields);
    fields_close(&shown);
    return input;
}

static bool collect_recorded(campaign_t *campaign, const char *path, uint64_t milliseconds,
                             problem_t *problem)
{
    json_t *document = document_load(path, problem);
    if (!document)
        return false;
    const target_t *target = campaign->keeper.target;
    fields_t top = document_fields(document, path, journal_format, JOURNAL_VERSION, problem);
    sample_t sample = {.key = field_text(&top, "key", "")};
    sample.run = field_number(&top, "run", 0, INT64_MAX, 0);
    sample.milliseconds = milliseconds + field_number(&top, "milliseconds", 0, INT64_MAX, 0);
    sample.example.input = read_shown(target, &top, "shrunk", &sample.example.verdict);
    sample.example.original =
        read_shown(target, &top, "original", &sample.example.original_verdict);
    bool collected = fields_close(&top) && collect_sample(campaign, &sample, problem);
    example_free(&sample.example);
    json_decref(document);
    return collected;
}

bool journal_collect(campaign_t *campaign, const char *folder, uint64_t milliseconds,
                     problem_t *problem)
{
    char *path = journal_path(folder, "index", 0);
    json_t *document = document_load(path, problem), *count;
    fields_t top = document_fields(document, path, journal_format, JOURNAL_VERSION, problem);
    size_t samples = field_int(&top, "samples", 0, JOURNAL_MAX_ITEMS, 0);
    json_t *counts = field_object(&top, "counts").object;
    bool collected = fields_close(&top);
    for (size_t i = 0; i < samples && collected; i++) {
        char *sample_path = journal_path(folder, NULL, i);
        collected = collect_recorded(campaign, sample_path, milliseconds, problem);
        free(sample_path);
    }
    const char *key;
    json_object_foreach (counts, key, count)
        collect_count(campaign, key, json_count_at(counts, key));
    json_decref(document);
    free(path);
    return collected;
}
