#include "harness/campaign/collect.h"

#include "harness/search/clock.h"

static void announce(campaign_t *campaign, const finding_t *finding, uint64_t run)
{
    campaign->last_discovery = clock_milliseconds();
    status_clear(&campaign->status);
    text_print_line(stderr, "found %s %s at run %ju: %s", severity_name(finding->verdict.severity),
                    finding->verdict.id, (uintmax_t)run, finding->case_path);
}

/* A named kind's count goes to the finding that its first sample shrank to. */
static void note_sample(campaign_t *campaign, const sample_t *sample, const char *id)
{
    search_stats_t *stats = campaign->stats;
    bool rough = sample_key_is_rough(sample->key.text);
    if (!json_object_get(stats->sampled, sample->key.text))
        json_object_set_new(stats->sampled, sample->key.text, json_pack("{s:s}", "finding", id));
    json_object_set_new(json_object_get(stats->sampled, sample->key.text), "run",
                        json_integer((json_int_t)sample->run));
    stats->unexplained_shrunk += rough;
    stats_note_sighting(
        stats, id,
        (sighting_t){rough, sample->run, campaign->before.milliseconds + sample->milliseconds});
}

bool collect_sample(campaign_t *campaign, const sample_t *sample, problem_t *problem)
{
    const json_t *last = json_object_get(campaign->stats->sampled, sample->key.text);
    if (last && sample_same_window(sample->key.text, json_count_at(last, "run"), sample->run))
        return true;
    const store_t *store = &campaign->writer.store;
    example_t example = sample->example;
    store_writer_name(&campaign->writer, &example.verdict);
    const finding_t *finding = store_find(store, example.verdict.id);
    severity_t before = finding ? finding->verdict.severity : SEVERITY_NONE;
    if (!store_writer_offer(&campaign->writer, &example, problem))
        return false;
    note_sample(campaign, sample, example.verdict.id);
    finding = store_find(store, example.verdict.id);
    if (finding && finding->verdict.severity > before)
        announce(campaign, finding, sample->run);
    return !campaign->plan.is_shard ||
           journal_add_sample(&campaign->journal, campaign->writer.target, sample, problem);
}

void collect_count(campaign_t *campaign, const char *key, uint64_t count)
{
    search_stats_t *stats = campaign->stats;
    const char *id =
        json_string_value(json_object_get(json_object_get(stats->sampled, key), "finding"));
    if (sample_key_is_rough(key)) {
        stats->unexplained += count;
        id = key; /* no finding has all of these, so they count by symptom */
    }
    if (id)
        stats_note_sighting(stats, id, (sighting_t){.count = count});
    if (campaign->plan.is_shard)
        journal_add_count(&campaign->journal, key, count);
}

bool collect_journal(campaign_t *campaign, const char *folder, uint64_t milliseconds,
                     problem_t *problem)
{
    journal_t journal;
    bool collected = journal_open(&journal, folder, problem);
    for (size_t i = 0; i < journal.sample_count && collected; i++) {
        sample_t sample;
        collected = journal_read_sample(&journal, campaign->writer.target, i, &sample, problem);
        sample.milliseconds += milliseconds;
        collected = collected && collect_sample(campaign, &sample, problem);
        example_free(&sample.example);
    }
    const char *key;
    json_t *count;
    json_object_foreach (journal.counts, key, count)
        collect_count(campaign, key, (uint64_t)json_integer_value(count));
    journal_free(&journal);
    return collected;
}
