#include "harness/campaign/inbox.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/campaign/clock.h"
#include "harness/campaign/collect.h"
#include "harness/core/case.h"
#include "harness/core/input.h"

enum { MAX_LOST_INPUTS = 16, MOST_MILLISECONDS_AT_ONCE = 200 };

static void share(board_t *board, uint64_t hash, size_t job)
{
    if (board->shared_count < BOARD_MAX_SHARED) {
        board->shared[board->shared_count] = (shared_input_t){hash, job};
        board->shared_count++;
    }
}

/* What earlier sittings reached and sampled need not be posted again. */
static void recall(const campaign_t *campaign, board_t *board)
{
    const corpus_t *corpus = campaign->keeper.corpus;
    for (size_t i = 0; i < corpus->count; i++)
        share(board, corpus->entries[i].hash, BOARD_MAX_JOBS);
    for (size_t i = 0; i < FEATURE_COUNT; i++)
        board->reached[i] = corpus->owners[i] != 0;
    const char *key;
    json_t *sampled;
    json_object_foreach (campaign->tally->sampled, key, sampled) {
        claim_t *claim = board_claim(board, key);
        if (claim)
            claim->sampled = json_count_at(sampled, "run") + 1;
    }
}

board_t *inbox_open(const campaign_t *campaign, int *descriptor, problem_t *problem)
{
    const plan_t *plan = &campaign->plan;
    const target_t *target = campaign->keeper.target;
    board_t *board = board_create(plan->jobs, target->kind->max_encoded_size, plan->start_count,
                                  descriptor, problem);
    if (!board)
        return NULL;
    board->seed = plan->seed;
    board->next_run = board->first_run = board->first_index = campaign_next_run(campaign);
    board->end_run = campaign_end_run(campaign);
    board->deadline = campaign_deadline(campaign);
    json_dumpb(campaign->keeper.store.spec, board->spec, sizeof board->spec - 1, JSON_COMPACT);
    text_format(board->folder, sizeof board->folder, "%s", campaign->keeper.store.folder);
    for (size_t i = 0; i < plan->start_count; i++) {
        size_t *start = board_start(board, i);
        *start = input_encode(target, (const char *)plan->starts + i * target->kind->input_size,
                              (uint8_t *)(start + 1));
    }
    recall(campaign, board);
    return board;
}

static bool take_coverage(campaign_t *campaign, board_t *board, size_t job, message_t *message,
                          problem_t *problem)
{
    const uint8_t *bytes = board_message_part(board, message, 0);
    const feature_list_t features = {(const uint16_t *)board_message_part(board, message, 1),
                                     message->sizes[1] / sizeof(uint16_t)};
    bool novel = false;
    for (size_t i = 0; i < features.count; i++)
        if (!board->reached[features.items[i]])
            board->reached[features.items[i]] = novel = true;
    if (!novel)
        return true;
    bool added = corpus_add(campaign->keeper.corpus, bytes, message->sizes[0], features, problem);
    share(board, hash_bytes(bytes, message->sizes[0]), job);
    return added;
}

static void *input_in(const target_t *target, const board_t *board, message_t *message, size_t part)
{
    void *input = input_new(target);
    input_decode(target, board_message_part(board, message, part), message->sizes[part], input);
    return input;
}

static bool take_sample(campaign_t *campaign, board_t *board, message_t *message,
                        problem_t *problem)
{
    const target_t *target = campaign->keeper.target;
    sample_t sample = {message->key,
                       message->run,
                       message->milliseconds - campaign->started,
                       {.original = input_in(target, board, message, 0),
                        .input = input_in(target, board, message, 1),
                        .original_verdict = message->verdicts[0],
                        .verdict = message->verdicts[1],
                        .examined = true}};
    bool taken = collect_sample(campaign, &sample, problem);
    example_free(&sample.example);
    return taken;
}

/* As a case that expects nothing: running it here would end the supervisor too. */
static bool take_lost(campaign_t *campaign, board_t *board, message_t *message, problem_t *problem)
{
    const target_t *target = campaign->keeper.target;
    char *folder = path_join(campaign->keeper.store.folder, "lost");
    char *path = text_new("%s/%zu.json", folder, campaign->lost_inputs++ % MAX_LOST_INPUTS);
    campaign->tally->lost++;
    void *input = input_in(target, board, message, 0);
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

static message_t *earliest_message(board_t *board, uint64_t last_run, size_t *job)
{
    message_t *earliest = NULL;
    for (size_t i = 0; i < board->job_count; i++) {
        if (board->jobs[i].collected == board->jobs[i].posted)
            continue;
        message_t *message = board_message(board, i, board->jobs[i].collected);
        if (message->run <= last_run && (!earliest || message->run < earliest->run)) {
            earliest = message;
            *job = i;
        }
    }
    return earliest;
}

static void take_figures(campaign_t *campaign, board_t *board)
{
    const target_t *target = campaign->keeper.target;
    tally_t *tally = campaign->tally;
    switches_t consulted = 0;
    for (job_t *job = board->jobs; job < board->jobs + board->job_count; job++) {
        tally->frames.drawn_twice += atomic_exchange(&job->drawn_twice, 0);
        tally->frames.drawn_once += atomic_exchange(&job->drawn_once, 0);
        tally->frames.reused += atomic_exchange(&job->reused, 0);
        consulted |= job->consulted;
    }
    for (doubt_count_t *doubt = board->doubts; doubt < board->doubts + BOARD_DOUBTS; doubt++)
        if (doubt->count > 0)
            tally_doubt(tally, doubt->text, atomic_exchange(&doubt->count, 0));
    /* In the table's order, not that of their first use, which depends on timing. */
    for (size_t i = 0; i < target->switch_count; i++) {
        const char *name = target->switches[i].name;
        if (json_object_del(tally->reached, name) == 0 || (consulted & target->flippable) >> i & 1)
            json_object_set_new(tally->reached, name, json_true());
    }
    const char *key;
    json_t *sampled;
    json_object_foreach (tally->sampled, key, sampled) {
        claim_t *claim = board_claim(board, key);
        if (claim && claim->count > 0)
            collect_count(campaign, key, atomic_exchange(&claim->count, 0));
    }
}

bool inbox_collect(campaign_t *campaign, board_t *board, bool gone, problem_t *problem)
{
    uint64_t finished = board_finished_runs(board), began = clock_milliseconds();
    size_t job = 0;
    bool taken = true;
    for (message_t *message; (message = earliest_message(board, gone ? NO_RUN : finished, &job));) {
        if (!taken || (!gone && clock_milliseconds() - began > MOST_MILLISECONDS_AT_ONCE)) {
            finished = message->run < finished ? message->run : finished;
            break;
        }
        taken = message->type == MESSAGE_COVERAGE
                    ? take_coverage(campaign, board, job, message, problem)
                : message->type == MESSAGE_SAMPLE ? take_sample(campaign, board, message, problem)
                                                  : take_lost(campaign, board, message, problem);
        board->jobs[job].collected += taken;
    }
    /* Only runs whose findings are on disk, since the next sitting starts after them. */
    if (finished > campaign_next_run(campaign))
        campaign->tally->runs = finished - campaign->tally->first_run;
    take_figures(campaign, board);
    return taken;
}
