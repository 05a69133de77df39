#include "harness/store/doubt.h"

#include <string.h>

/* A sound game may be crashed by a rare input on both machines, and the other runs still count.
   An Atari program's gate has three runs, and must not lose one. */
enum { TOO_MANY_IS_ONE_IN = 3 };

static bool is_of_this_build(const search_stats_t *stats)
{
    return strcmp(stats->fuzzer, STATS_EARLIER_BUILDS) != 0;
}

static uint64_t runs_with_doubt(const store_t *store, const char *doubt)
{
    uint64_t runs = 0;
    for (const search_stats_t *stats = store->searches;
         stats < store->searches + store->search_count; stats++)
        runs += is_of_this_build(stats) ? json_count_at(stats->doubts, doubt) : 0;
    return runs;
}

static void count_doubts(doubts_t *doubts, const store_t *store, const search_stats_t *stats)
{
    const char *doubt;
    json_t *count;
    json_object_foreach (stats->doubts, doubt, count) {
        doubts->doubtful_runs += (uint64_t)json_integer_value(count);
        uint64_t runs = runs_with_doubt(store, doubt),
                 most = doubts->commonest ? runs_with_doubt(store, doubts->commonest) : 0;
        if (text_starts_with(doubt, DOUBT_NEEDS) &&
            (!doubts->need || strcmp(doubt, doubts->need) < 0))
            doubts->need = doubt;
        if (!doubts->commonest || runs > most ||
            (runs == most && strcmp(doubt, doubts->commonest) < 0))
            doubts->commonest = doubt;
    }
}

doubts_t search_doubts(const store_t *store, const char *caution)
{
    doubts_t doubts = {0};
    uint64_t lost = 0;
    bool stopped = false;
    for (size_t i = 0; i < store->search_count; i++) {
        const search_stats_t *stats = &store->searches[i];
        if (!is_of_this_build(stats))
            continue;
        doubts.runs += stats->runs;
        lost += stats->lost;
        stopped |= stats->stopped;
        count_doubts(&doubts, store, stats);
    }
    if (doubts.doubtful_runs > doubts.runs) /* runs past a gap, when a search was killed */
        doubts.doubtful_runs = doubts.runs;

    char *text = doubts.caution;
    const size_t size = sizeof doubts.caution;
    if (caution)
        text_format(text, size, "%s", caution);
    else if (store_unreached_bugs(store) > 0)
        text_format(text, size,
                    "no play got to where an earlier build had a bug; twinbeam recheck says how to "
                    "settle that");
    else if (lost > 0)
        text_format(text, size, "%ju input%s ended the worker; replay one in lost/ to see why",
                    (uintmax_t)lost, text_plural(lost));
    else if (doubts.need)
        text_format(text, size, "%s", doubts.need);
    else if (doubts.doubtful_runs > 0 && doubts.doubtful_runs * TOO_MANY_IS_ONE_IN >= doubts.runs)
        text_format(text, size, "in %ju of %ju run%s %s", (uintmax_t)doubts.doubtful_runs,
                    (uintmax_t)doubts.runs, text_plural(doubts.runs), doubts.commonest);
    else if (stopped)
        text_format(text, size, "the search was stopped before its budget; run it again to go on");
    else if (doubts.runs == 0)
        text_format(text, size, "this build has had no run; give twinbeam fuzz more --time");
    return doubts;
}

bool search_is_conclusive(const store_writer_t *writer, problem_t *problem)
{
    const doubts_t doubts = search_doubts(&writer->store, writer->target->caution);
    return !doubts.caution[0] ||
           problem_set(problem, "%s: could not tell: the search proves nothing, as %s",
                       writer->store.folder, doubts.caution);
}
