#include "harness/campaign/supervisor.h"

#include <unistd.h>

#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/campaign/inbox.h"
#include "harness/campaign/launch.h"
#include "harness/search/clock.h"
#include "models/common/util.h"

enum {
    FIRST_NAP = 2, /* milliseconds, as are the next three */
    LAST_NAP = 20,
    WEIGHING_INTERVAL = 20000,
    /* One run with all its shrinking. Targets catch their own hangs; this is the last resort. */
    STUCK_AFTER = 30 * 60 * 1000,
    SLOW_TARGET_FACTOR = 8,
    MAX_FALSE_STARTS = 4, /* deaths in a row with no run finished */
    /* A fuzzer keeps every input that it ever liked. Past these, a fresh one takes over from the
       pruned corpus. */
    MEMORY_LIMIT = 200 << 20,
    EXPLORER_MEMORY_LIMIT = 480 << 20, /* with room for its snapshots */
    SCRATCH_LIMIT = 20 << 20,
};

typedef struct {
    launch_t launch;
    bool finished;
    unsigned false_starts;
    uint64_t run, run_since; /* the run that it was last seen in */
    uint64_t weighed;
    size_t first_memory;
} watch_t;

typedef struct {
    campaign_t *campaign;
    shared_state_t *shared;
    watch_t *watches;
} supervisor_t;

static fuzzer_t fuzzer_of(const plan_t *plan, size_t job)
{
    if (plan->fuzzer != FUZZER_BOTH)
        return plan->fuzzer;
    return job % 2 ? FUZZER_AFL : FUZZER_LIBFUZZER;
}

bool supervisor_check(const plan_t *plan, const target_t *target, problem_t *problem)
{
    if (target->kind->input->max_encoded_size > CORPUS_MAX_INPUT)
        return problem_set(problem, "%s: its inputs are too large to fuzz", target->kind->name);
    return launch_check(fuzzer_of(plan, 0), problem) && launch_check(fuzzer_of(plan, 1), problem);
}

static bool has_work(const shared_state_t *shared, const job_t *job)
{
    return job->attempts > 0 || (!shared->stopping && shared->next_run < shared->end_run &&
                                 clock_milliseconds() < shared->deadline);
}

/* Each afl-fuzz binds itself to a core that it finds free, so two must not look at once. */
static bool must_wait_its_turn(const supervisor_t *supervisor, const watch_t *watch)
{
    for (size_t i = 0; i < supervisor->shared->job_count && watch->launch.fuzzer == FUZZER_AFL;
         i++) {
        const launch_t *other = &supervisor->watches[i].launch;
        if (other->fuzzer == FUZZER_AFL && other->process && !supervisor->shared->jobs[i].started)
            return true;
    }
    return false;
}

static bool start_job(supervisor_t *supervisor, watch_t *watch, job_t *job, problem_t *problem)
{
    watch->finished = !has_work(supervisor->shared, job);
    if (watch->finished || must_wait_its_turn(supervisor, watch))
        return true;
    job->started = job->shrinking = job->retiring = job->ended = job->advanced = false;
    watch->run_since = watch->weighed = clock_milliseconds();
    watch->first_memory = 0;
    return launch_start(&watch->launch, supervisor->campaign->writer.target, problem);
}

static void weigh(watch_t *watch, job_t *job, size_t limit)
{
    size_t memory = launch_memory(&watch->launch);
    if (watch->first_memory == 0)
        watch->first_memory = memory;
    /* A target that needs more than the limit by itself is not helped by starting again. */
    if (memory > MAX(limit, watch->first_memory / 2 * 3) ||
        launch_disk(&watch->launch) > SCRATCH_LIMIT)
        job->retiring = true;
}

static bool is_stuck(const supervisor_t *supervisor, watch_t *watch, const job_t *job, uint64_t now)
{
    uint64_t run = job->run;
    bool waiting = job->posted - job->collected == POST_SIZE;
    if (run != watch->run || waiting || (run == NO_RUN && job->advanced)) {
        watch->run = run;
        watch->run_since = now;
    }
    uint64_t factor = supervisor->campaign->writer.target->slow ? SLOW_TARGET_FACTOR : 1;
    return now - watch->run_since > STUCK_AFTER * factor;
}

static bool mourn(supervisor_t *supervisor, watch_t *watch, const job_t *job, const char *cause,
                  problem_t *problem)
{
    campaign_t *campaign = supervisor->campaign;
    const char *fuzzer = fuzzer_names[watch->launch.fuzzer];
    watch->false_starts = job->advanced ? 0 : watch->false_starts + 1;
    if (watch->false_starts == MAX_FALSE_STARTS)
        return problem_set(problem,
                           "the %s worker keeps dying (%s); check the free space and "
                           "memory, or try another --fuzzer",
                           fuzzer, cause);
    campaign->restarts++;
    status_clear(&campaign->status);
    text_print_line(stderr, "job %zu (%s) died: %s; starting it again", watch->launch.job + 1,
                    fuzzer, cause);
    return true;
}

/* A run that is dropped does not count, and the next sitting has it again. A job always finishes
   one, any starting input, whatever it is shrinking, and whatever may be the first bug. */
static bool may_be_dropped(const supervisor_t *supervisor, const job_t *job)
{
    const shared_state_t *shared = supervisor->shared;
    return shared_state_is_overdue(shared) && job->advanced && !job->shrinking &&
           job->run - shared->first_run >= shared->start_count &&
           (!job->shows_harm || store_bugs(&supervisor->campaign->writer.store) > 0);
}

static bool tend(supervisor_t *supervisor, watch_t *watch, job_t *job, problem_t *problem)
{
    if (!watch->launch.process)
        return start_job(supervisor, watch, job, problem);
    uint64_t now = clock_milliseconds();
    char cause[300] = "it was stuck";
    bool died = launch_has_died(&watch->launch, cause, sizeof cause);
    if (job->failed)
        return problem_set(problem, "%.*s", (int)sizeof job->failure.message, job->failure.message);
    bool over = job->ended;
    if (over || died || is_stuck(supervisor, watch, job, now)) {
        launch_end(&watch->launch, job);
        return over || mourn(supervisor, watch, job, cause, problem);
    }
    if (may_be_dropped(supervisor, job)) {
        launch_end(&watch->launch, job);
        watch->finished = true;
    } else if (now - watch->weighed > WEIGHING_INTERVAL) {
        watch->weighed = now;
        weigh(watch, job,
              target_visits_size(supervisor->campaign->writer.target) ? EXPLORER_MEMORY_LIMIT
                                                                      : MEMORY_LIMIT);
    }
    return true;
}

static void heed_the_user(supervisor_t *supervisor, bool *told)
{
    campaign_t *campaign = supervisor->campaign;
    if (campaign_should_stop(campaign))
        supervisor->shared->stopping = true;
    if (campaign_interruptions() > 0 && !*told) {
        status_clear(&campaign->status);
        fputs("stopping once the inputs in hand are shrunk; interrupt again to drop them\n",
              stderr);
        *told = true;
    }
}

static bool watch_over(supervisor_t *supervisor, problem_t *problem)
{
    campaign_t *campaign = supervisor->campaign;
    shared_state_t *shared = supervisor->shared;
    bool told = false;
    for (size_t working = 1; working > 0 && campaign_interruptions() < 2;) {
        heed_the_user(supervisor, &told);
        working = campaign->shrinking = 0;
        for (size_t i = 0; i < shared->job_count; i++) {
            watch_t *watch = &supervisor->watches[i];
            if (!watch->finished && !tend(supervisor, watch, &shared->jobs[i], problem))
                return false;
            working += !watch->finished;
            campaign->shrinking += shared->jobs[i].shrinking;
        }
        if (!inbox_collect(campaign, shared, false, problem) || !campaign_tick(campaign, problem))
            return false;
        uint64_t age = clock_milliseconds() - campaign->started;
        clock_nap((long)CLAMP(age / 500, FIRST_NAP, LAST_NAP));
    }
    return true;
}

bool supervise(campaign_t *campaign, problem_t *problem)
{
    int descriptor = -1, build = pinned_export(problem);
    shared_state_t *shared = build < 0 ? NULL : inbox_open(campaign, &descriptor, problem);
    if (shared)
        shared->build = build;
    watch_t *watches = allocate(campaign->plan.jobs, sizeof *watches);
    for (size_t i = 0; i < campaign->plan.jobs; i++)
        watches[i].launch =
            (launch_t){fuzzer_of(&campaign->plan, i), i, descriptor,
                       .scratch = text_new("%s/job-%d-%zu", campaign->writer.work, getpid(), i)};
    bool ran = shared && watch_over(&(supervisor_t){campaign, shared, watches}, problem);
    for (size_t i = 0; i < campaign->plan.jobs; i++) {
        if (shared)
            launch_end(&watches[i].launch, &shared->jobs[i]);
        free(watches[i].launch.scratch);
    }
    ran = ran && inbox_collect(campaign, shared, true, problem);
    if (ran)
        corpus_prune(campaign->writer.corpus, !shared->corpus_measured);
    free(watches);
    shared_state_detach(shared);
    close(descriptor);
    close(build);
    return ran;
}
