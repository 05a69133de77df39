#include "harness/campaign/campaign.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/campaign/supervisor.h"
#include "harness/marks/looks.h"
#include "harness/marks/recheck.h"
#include "harness/search/clock.h"
#include "models/common/util.h"

enum {
    FIRST_SAVE_INTERVAL = 250, /* milliseconds; it grows with the sitting's age */
    LAST_SAVE_INTERVAL = 10000,
};

const char *const fuzzer_names[] = {"libfuzzer", "afl", "random", "both", NULL};

static volatile sig_atomic_t interruptions, reader_has_gone;
static _Atomic uint64_t first_interrupted; /* by clock_milliseconds(); 0 for never */

/* Ctrl-C also ends a `tee` that reads our output, which must not count as a second interruption.
   SIGPIPE is caught, not ignored, so that children start with it as usual. */
static void note_interruption(int signal)
{
    if (!first_interrupted)
        first_interrupted = clock_milliseconds();
    if (signal == SIGPIPE)
        reader_has_gone = true;
    else
        interruptions++;
}

static void catch_interruptions(void)
{
    static const int signals[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE};
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        struct sigaction action;
        sigaction(signals[i], NULL, &action);
        if (signals[i] != SIGHUP || action.sa_handler != SIG_IGN) /* as under nohup */
            sigaction(signals[i],
                      &(struct sigaction){.sa_handler = note_interruption, .sa_flags = SA_RESTART},
                      NULL);
    }
}

int campaign_interruptions(void)
{
    return MAX(interruptions, reader_has_gone);
}

uint64_t campaign_next_run(const campaign_t *campaign)
{
    return campaign->stats->first_run + campaign->stats->runs;
}

uint64_t campaign_end_run(const campaign_t *campaign)
{
    return campaign->plan.runs ? campaign->plan.first_run + campaign->plan.runs : UINT64_MAX;
}

uint64_t campaign_deadline(const campaign_t *campaign)
{
    uint64_t budget = campaign->plan.milliseconds;
    return budget ? campaign->started + budget : UINT64_MAX;
}

/* "ID" waits for a bug, "ID/note" for a note too, and "unexplained" for any such bug. */
static bool is_wanted(const verdict_t *verdict, const char *wanted)
{
    static const char note_ending[] = "/note";
    bool note_will_do = text_ends_with(wanted, note_ending);
    char name[VERDICT_ID_SIZE];
    text_format(name, sizeof name, "%.*s",
                (int)(strlen(wanted) - (note_will_do ? strlen(note_ending) : 0)), wanted);
    return (note_will_do || verdict->severity == SEVERITY_BUG) &&
           (!strcmp(name, "any") || !strcasecmp(name, verdict->id) ||
            (strlen(name) == verdict_plain_length(verdict->id) &&
             !strncasecmp(name, verdict->id, strlen(name))) ||
            (*name && !strcmp(name, verdict->alias)) ||
            (!strcmp(name, CAUSE_UNEXPLAINED) && verdict_is_unexplained(verdict)));
}

/* The first of --until that is still to be found; or null. */
static const char *still_wanted(const campaign_t *campaign)
{
    const store_t *store = &campaign->writer.store;
    size_t index;
    json_t *wanted;
    json_array_foreach (campaign->plan.until, index, wanted) {
        bool found = false;
        for (size_t i = 0; i < store->finding_count && !found; i++)
            found = is_wanted(&store->findings[i].verdict, json_string_value(wanted));
        if (!found)
            return json_string_value(wanted);
    }
    return NULL;
}

bool campaign_should_stop(const campaign_t *campaign)
{
    return campaign_interruptions() > 0 || clock_milliseconds() >= campaign_deadline(campaign) ||
           (campaign->plan.until && !still_wanted(campaign));
}

static bool was_stopped_early(const campaign_t *campaign)
{
    return first_interrupted && first_interrupted < campaign_deadline(campaign) &&
           campaign_next_run(campaign) < campaign_end_run(campaign) &&
           (!campaign->plan.until || still_wanted(campaign));
}

/* What a campaign that was cut short had found has not been reported yet, and stays new. */
static json_t *reported_findings(const store_t *store)
{
    json_t *reported = json_object();
    for (size_t i = 0; i < store->finding_count && store->finished; i++)
        json_object_set_new(reported, store->findings[i].verdict.id,
                            json_integer(store->findings[i].verdict.severity));
    return reported;
}

/* A note that has become a bug is news again. */
static void age_findings(campaign_t *campaign)
{
    store_t *store = &campaign->writer.store;
    const char *id;
    json_t *severity;
    json_object_foreach (campaign->reported, id, severity) {
        finding_t *finding = store_find(store, id);
        if (finding && finding->verdict.severity <= json_integer_value(severity)) {
            finding->is_new = false;
            json_object_set_new(store->earlier, id, json_true());
        }
    }
    json_object_clear(campaign->reported);
}

static bool save(campaign_t *campaign, problem_t *problem)
{
    if (campaign->stats->runs > campaign->before.runs)
        age_findings(campaign);
    const store_writer_t *writer = &campaign->writer;
    search_stats_t *stats = campaign->stats;
    campaign->saved = clock_milliseconds();
    stats->milliseconds = campaign->before.milliseconds + campaign->saved - campaign->started;
    stats_record(stats, (stats_point_t){stats->milliseconds, stats->runs, writer->corpus->coverage,
                                        writer->store.finding_count});
    return store_save(&writer->store, problem);
}

static campaign_progress_t progress_of(const campaign_t *campaign, uint64_t now)
{
    const store_t *store = &campaign->writer.store;
    uint64_t deadline = campaign_deadline(campaign);
    campaign_progress_t progress = {
        .milliseconds = now - campaign->started,
        .milliseconds_left = deadline == UINT64_MAX ? -1 : (int64_t)(MAX(deadline, now) - now),
        .since_discovery =
            campaign->last_discovery ? (int64_t)(now - campaign->last_discovery) : -1,
        .runs = campaign->stats->runs,
        .runs_wanted = campaign->plan.runs,
        .runs_this_sitting = campaign->stats->runs - campaign->before.runs,
        .coverage = campaign->writer.corpus->coverage,
        .shrinking = campaign->shrinking,
    };
    progress.bugs = store_bugs(store);
    progress.notes = store->finding_count - progress.bugs;
    return progress;
}

bool campaign_tick(campaign_t *campaign, problem_t *problem)
{
    uint64_t now = clock_milliseconds(), age = now - campaign->started;
    if (status_is_due(&campaign->status, age))
        status_show(&campaign->status, progress_of(campaign, now));
    uint64_t interval = CLAMP(age / 10, FIRST_SAVE_INTERVAL, LAST_SAVE_INTERVAL);
    return now - campaign->saved < interval || save(campaign, problem);
}

static bool clear_for_gate(store_writer_t *writer, const char *known_folder, problem_t *problem)
{
    if (writer->store.search_count > 0 && !store_is_gate(&writer->store))
        return problem_set(
            problem, "%s: holds a campaign, and a gate empties its folder; give another --out",
            writer->store.folder);
    store_writer_clear(writer);
    free(writer->store.known);
    writer->store.known = known_folder ? path_relative(writer->store.folder, known_folder) : NULL;
    return true;
}

/* Marks that cannot be read are for the gate to report: they must not cost a night's search. */
static bool follow_build(store_writer_t *writer, problem_t *problem)
{
    store_t *store = &writer->store;
    const bool has_changed = !store_has_same_build(store, writer->target);
    char *known_folder = recheck_known_folder(store);
    known_t known;
    if (!known_open(&known, known_folder, &(problem_t){0}))
        known_close(&known);
    json_t *outcomes = json_array();
    if (has_changed)
        text_print_line(stderr, "%s has changed: replaying its findings", writer->target->title);
    if (has_changed || store_unreached_bugs(store) > 0 ||
        (store->sittings == 0 && store->finding_count > 0))
        recheck(writer, &known, known_folder, outcomes, problem);
    recheck_print(stderr, outcomes);
    looks_note_marks(store, &known);
    store->sittings++;
    json_decref(outcomes);
    known_close(&known);
    free(known_folder);
    return !problem_is_set(problem);
}

static bool open_folder(campaign_t *campaign, target_t *target, problem_t *problem)
{
    const plan_t *plan = &campaign->plan;
    store_writer_t *writer = &campaign->writer;
    if (!store_writer_open(writer, plan->folder, target, problem))
        return false;
    if (plan->is_gate ? !clear_for_gate(writer, plan->known_folder, problem)
                      : !store_fits_target(&writer->store, target, problem))
        return false;
    campaign->reported = reported_findings(&writer->store);
    writer->store.finished = false;
    writer->reserved = plan->reserved;
    writer->reserved_count = plan->reserved_count;
    if ((!plan->is_gate && !follow_build(writer, problem)) ||
        (plan->corpus_folder && !corpus_absorb(writer->corpus, plan->corpus_folder, problem)))
        return false;
    store_writer_adopt_target(writer);
    search_stats_t search = stats_new(plan->is_gate ? STATS_GATE : fuzzer_names[plan->fuzzer],
                                      plan->seed, plan->first_run);
    campaign->stats = store_stats(&writer->store, &search);
    campaign->before = stats_clone(campaign->stats);
    stats_free(&search);
    for (size_t i = 0; i < writer->store.search_count; i++)
        writer->store.searches[i].stopped = &writer->store.searches[i] == campaign->stats;
    campaign->started = clock_milliseconds();
    catch_interruptions();
    return save(campaign, problem);
}

static void announce_start(const campaign_t *campaign)
{
    const plan_t *plan = &campaign->plan;
    const target_t *target = campaign->writer.target;
    text_print_line(stderr, "%s: %s against %s%s (%s, seed %ju, %zu job%s)", target->title,
                    target->sides[0], target->sides[1],
                    target->twin_count ? " and other machines" : "", fuzzer_names[plan->fuzzer],
                    (uintmax_t)plan->seed, plan->jobs, text_plural(plan->jobs));
    if (campaign_next_run(campaign) >= campaign_end_run(campaign))
        text_print_line(stderr, "%s has had these runs already; raise --runs or change --seed",
                        plan->folder);
    else if (campaign->before.runs > 0)
        text_print_line(stderr, "resuming %s after %ju run%s", plan->folder,
                        (uintmax_t)campaign->before.runs, text_plural(campaign->before.runs));
}

bool campaign_run(campaign_t *campaign, const plan_t *plan, target_t *target, problem_t *problem)
{
    *campaign = (campaign_t){.plan = *plan, .status = status_line_new()};
    if ((!plan->hosts && !supervisor_check(plan, target, problem)) ||
        !open_folder(campaign, target, problem))
        return false;
    campaign->journal = journal_new(plan->folder);
    announce_start(campaign);
    bool ran = plan->hosts ? plan->run_elsewhere(campaign, problem) : supervise(campaign, problem);
    status_clear(&campaign->status);
    if (ran && still_wanted(campaign))
        text_print_line(stderr, "--until %s was not reached", still_wanted(campaign));
    campaign->stats->stopped = !ran || was_stopped_early(campaign);
    const char *changed = pinned_changed();
    if (changed)
        text_print_line(stderr, "%s has changed; all this is about the build from before", changed);
    if (ran && !plan->is_shard)
        ran = store_writer_survey(&campaign->writer, problem);
    if (ran && plan->is_shard)
        ran = journal_save(&campaign->journal, problem);
    campaign->writer.store.finished = ran;
    return save(campaign, problem) && ran;
}

void campaign_close(campaign_t *campaign)
{
    json_decref(campaign->reported);
    journal_free(&campaign->journal);
    stats_free(&campaign->before);
    store_writer_close(&campaign->writer);
}
