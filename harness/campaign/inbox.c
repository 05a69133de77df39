#include "harness/campaign/inbox.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/campaign/collect.h"
#include "harness/core/case.h"
#include "harness/core/input.h"
#include "harness/search/clock.h"
#include "models/common/util.h"

enum { MAX_LOST_INPUTS = 16, MOST_MILLISECONDS_AT_ONCE = 200 };

static void share(shared_state_t *shared, uint64_t hash, size_t job)
{
    if (shared->shared_count < SHARED_STATE_MAX_INPUTS) {
        shared->shared[shared->shared_count] = (shared_input_t){hash, job};
        shared->shared_count++;
    }
}

/* So that a search is soon back where it was. On a new build only their sizes tell. */
static int deepest_first(const void *first, const void *second)
{
    const corpus_entry_t *a = first, *b = second;
    return a->feature_count != b->feature_count ? ORDER_OF(b->feature_count, a->feature_count)
           : a->size != b->size                 ? ORDER_OF(b->size, a->size)
                                                : ORDER_OF(a->hash, b->hash);
}

/* What earlier sittings reached and sampled need not be posted again. */
static void recall(const campaign_t *campaign, shared_state_t *shared)
{
    const corpus_t *corpus = campaign->writer.corpus;
    corpus_entry_t *entries = allocate(corpus->count + 1, sizeof *entries);
    for (size_t i = 0; i < corpus->count; i++)
        entries[i] = corpus->entries[i];
    qsort(entries, corpus->count, sizeof *entries, deepest_first);
    for (size_t i = 0; i < corpus->count; i++)
        share(shared, entries[i].hash, SHARED_STATE_MAX_JOBS);
    free(entries);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        shared->reached[i] = corpus->owners[i] != 0;
    const char *key;
    json_t *sampled;
    json_object_foreach (campaign->stats->sampled, key, sampled) {
        claim_t *claim = shared_state_claim(shared, key);
        if (claim)
            claim->sampled = json_count_at(sampled, "run") + 1;
    }
}

shared_state_t *inbox_open(const campaign_t *campaign, int *descriptor, problem_t *problem)
{
    const plan_t *plan = &campaign->plan;
    const target_t *target = campaign->writer.target;
    shared_state_t *shared = shared_state_create(plan->jobs, target->kind->input->max_encoded_size,
                                                 plan->start_count, descriptor, problem);
    if (!shared)
        return NULL;
    shared->seed = plan->seed;
    shared->is_gate = plan->is_gate;
    shared->next_run = shared->first_run = shared->first_index = campaign_next_run(campaign);
    shared->end_run = campaign_end_run(campaign);
    shared->deadline = campaign_deadline(campaign);
    json_dumpb(campaign->writer.store.spec, shared->spec, sizeof shared->spec - 1, JSON_COMPACT);
    text_format(shared->folder, sizeof shared->folder, "%s", campaign->writer.store.folder);
    for (size_t i = 0; i < plan->start_count; i++) {
        size_t *start = shared_state_start(shared, i);
        *start = input_encode(target, (const char *)plan->starts + i * target->kind->input->size,
                              (uint8_t *)(start + 1));
    }
    for (size_t i = 0; i < plan->shrunk_count; i++) {
        claim_t *claim = shared_state_claim(shared, sample_key(&plan->shrunk[i]).text);
        if (claim)
            claim->has_small_case = true;
    }
    recall(campaign, shared);
    return shared;
}

static bool take_coverage(campaign_t *campaign, shared_state_t *shared, size_t job,
                          message_t *message, problem_t *problem)
{
    const uint8_t *bytes = shared_state_message_part(shared, message, 0);
    const feature_list_t features = {
        (const uint16_t *)shared_state_message_part(shared, message, 1),
        message->sizes[1] / sizeof(uint16_t)};
    bool novel = false;
    for (size_t i = 0; i < features.count; i++)
        if (!shared->reached[features.items[i]])
            shared->reached[features.items[i]] = novel = true;
    if (!novel)
        return true;
    bool added = corpus_add(campaign->writer.corpus, bytes, message->sizes[0], features, problem);
    share(shared, hash_bytes(bytes, message->sizes[0]), job);
    return added;
}

static void *input_in(const target_t *target, const shared_state_t *shared, message_t *message,
                      size_t part)
{
    void *input = input_new(target);
    input_decode(target, shared_state_message_part(shared, message, part), message->sizes[part],
                 input);
    return input;
}

static bool take_sample(campaign_t *campaign, shared_state_t *shared, message_t *message,
                        problem_t *problem)
{
    const target_t *target = campaign->writer.target;
    sample_t sample = {message->key,
                       message->run,
                       message->milliseconds - campaign->started,
                       {.original = input_in(target, shared, message, 0),
                        .input = input_in(target, shared, message, 1),
                        .original_verdict = message->verdicts[0],
                        .verdict = message->verdicts[1],
                        .examined = true}};
    bool taken = collect_sample(campaign, &sample, problem);
    example_free(&sample.example);
    return taken;
}

/* As a case that expects nothing: running it here would end the supervisor too. */
static bool take_lost(campaign_t *campaign, shared_state_t *shared, message_t *message,
                      problem_t *problem)
{
    const target_t *target = campaign->writer.target;
    char *folder = path_join(campaign->writer.store.folder, "lost");
    char *path = text_new("%s/%zu.json", folder, campaign->lost_inputs++ % MAX_LOST_INPUTS);
    campaign->stats->lost++;
    void *input = input_in(target, shared, message, 0);
    json_t *document = case_without_result(target, input);
    bool saved = folder_make(folder, problem) && case_write(path, document, problem);
    status_clear(&campaign->status);
    if (saved)
        text_print_line(stderr, "run %ju ended its worker twice, and is left out: %s",
                        (uintmax_t)message->run, path);
    json_decref(document);
    free(input);
    free(path);
    free(folder);
    return saved;
}

static message_t *earliest_message(shared_state_t *shared, uint64_t last_run, size_t *job)
{
    message_t *earliest = NULL;
    for (size_t i = 0; i < shared->job_count; i++) {
        if (shared->jobs[i].collected == shared->jobs[i].posted)
            continue;
        message_t *message = shared_state_message(shared, i, shared->jobs[i].collected);
        if (message->run <= last_run && (!earliest || message->run < earliest->run)) {
            earliest = message;
            *job = i;
        }
    }
    return earliest;
}

static void take_figures(campaign_t *campaign, shared_state_t *shared)
{
    const target_t *target = campaign->writer.target;
    search_stats_t *stats = campaign->stats;
    switches_t consulted = 0;
    for (job_t *job = shared->jobs; job < shared->jobs + shared->job_count; job++) {
        stats->frames.drawn_twice += atomic_exchange(&job->drawn_twice, 0);
        stats->frames.drawn_once += atomic_exchange(&job->drawn_once, 0);
        stats->frames.reused += atomic_exchange(&job->reused, 0);
        stats->frames.explored += atomic_exchange(&job->explored, 0);
        consulted |= job->consulted;
    }
    for (doubt_count_t *doubt = shared->doubts; doubt < shared->doubts + SHARED_STATE_DOUBTS;
         doubt++)
        if (doubt->count > 0)
            stats_doubt(stats, doubt->text, atomic_exchange(&doubt->count, 0));
    /* In the table's order, not that of their first use, which depends on timing. */
    for (size_t i = 0; i < target->switch_count; i++) {
        const char *name = target->switches[i].name;
        if (json_object_del(stats->reached, name) == 0 || (consulted & target->flippable) >> i & 1)
            json_object_set_new(stats->reached, name, json_true());
    }
    const char *key;
    json_t *sampled;
    json_object_foreach (stats->sampled, key, sampled) {
        claim_t *claim = shared_state_claim(shared, key);
        if (claim && claim->count > 0)
            collect_count(campaign, key, atomic_exchange(&claim->count, 0));
    }
}

bool inbox_collect(campaign_t *campaign, shared_state_t *shared, bool gone, problem_t *problem)
{
    uint64_t finished = shared_state_finished_runs(shared), began = clock_milliseconds();
    size_t job = 0;
    bool taken = true;
    for (message_t *message;
         (message = earliest_message(shared, gone ? NO_RUN : finished, &job));) {
        if (!taken || (!gone && clock_milliseconds() - began > MOST_MILLISECONDS_AT_ONCE)) {
            finished = message->run < finished ? message->run : finished;
            break;
        }
        taken = message->type == MESSAGE_COVERAGE
                    ? take_coverage(campaign, shared, job, message, problem)
                : message->type == MESSAGE_SAMPLE ? take_sample(campaign, shared, message, problem)
                                                  : take_lost(campaign, shared, message, problem);
        shared->jobs[job].collected += taken;
    }
    /* Only runs whose findings are on disk, since the next sitting starts after them. */
    if (finished > campaign_next_run(campaign))
        campaign->stats->runs = finished - campaign->stats->first_run;
    take_figures(campaign, shared);
    return taken;
}
