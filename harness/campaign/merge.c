#include "harness/campaign/merge.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

/* Breaks ties by content, so that the order of the folders cannot. */
static int json_order(const json_t *a, const json_t *b)
{
    char *x = json_dumps(a, JSON_SORT_KEYS), *y = json_dumps(b, JSON_SORT_KEYS);
    int order = strcmp(x ? x : "", y ? y : "");
    free(x);
    free(y);
    return order;
}

/* A folder from another machine names files that are not here; any one that opens will do. */
static target_t *open_any(const store_t *stores, size_t count, problem_t *problem)
{
    target_t *target = NULL;
    const store_t *chosen = NULL;
    problem_t first = {0};
    for (const store_t *store = stores; store < stores + count; store++) {
        if (chosen && json_order(store->spec, chosen->spec) >= 0)
            continue;
        problem_t refusal = {0};
        target_t *opened = target_open(store->spec, store->path, &refusal);
        if (opened) {
            target_close(target);
            target = opened;
            chosen = store;
        } else {
            problem_set(&first, "%s", refusal.message);
        }
    }
    if (!target)
        *problem = first;
    return target;
}

target_t *merge_open_target(const store_t *stores, size_t count, problem_t *problem)
{
    target_t *target = open_any(stores, count, problem);
    for (size_t i = 0; target && i < count; i++) {
        if (store_fits_target(&stores[i], target, &(problem_t){0}) &&
            store_has_same_build(&stores[i], target))
            continue;
        if (store_fits_target(&stores[i], target, &(problem_t){0}))
            problem_set(problem, "%s: holds another build of %s; run twinbeam recheck on it first",
                        stores[i].folder, target_name(target, 0));
        else
            problem_set(problem,
                        "%s: holds another target or other settings than the rest; merge only "
                        "campaigns on one, and give triage the others. For another build of it, "
                        "first run twinbeam recheck with --target",
                        stores[i].folder);
        target_close(target);
        return NULL;
    }
    return target;
}

/* Two tallies of one search are an earlier and a later copy of it, not separate work. */
static void merge_tally(store_t *store, const tally_t *theirs)
{
    tally_t *ours = store_tally(store, theirs);
    json_t *a = tally_to_json(theirs), *b = tally_to_json(ours);
    if (theirs->runs != ours->runs ? theirs->runs > ours->runs : json_order(a, b) > 0) {
        tally_free(ours);
        *ours = tally_clone(theirs);
    }
    json_decref(a);
    json_decref(b);
}

static bool merge_finding(keeper_t *keeper, const finding_t *finding, problem_t *problem)
{
    examples_t examples = {0};
    bool merged = examples_load(&examples, keeper->target, finding->folder, problem);
    for (size_t i = 0; i < examples.count && merged; i++)
        merged = keeper_offer(keeper, &examples.items[i], problem);
    examples_free(&examples);
    return merged;
}

/* A finding is new unless some folder had already reported it, as badly as it is now known. */
static void merge_ages(store_t *merged, const store_t *stores, size_t count)
{
    for (finding_t *ours = merged->findings; ours < merged->findings + merged->finding_count;
         ours++) {
        ours->is_new = true;
        for (size_t i = 0; i < count; i++) {
            const finding_t *theirs = store_find(&stores[i], ours->verdict.id);
            if (theirs && !theirs->is_new && theirs->verdict.severity == ours->verdict.severity)
                ours->is_new = false;
        }
    }
}

bool merge(keeper_t *keeper, const store_t *stores, size_t count, problem_t *problem)
{
    for (const store_t *store = stores; store < stores + count; store++) {
        for (size_t i = 0; i < store->finding_count; i++)
            if (!merge_finding(keeper, &store->findings[i], problem))
                return false;
        if (!corpus_absorb(keeper->corpus, store->folder, problem))
            return false;
        for (size_t i = 0; i < store->tally_count; i++)
            merge_tally(&keeper->store, &store->tallies[i]);
    }
    merge_ages(&keeper->store, stores, count);
    corpus_prune(keeper->corpus, true);
    keeper_adopt_target(keeper);
    keeper->store.finished = true;
    return keeper_survey(keeper, problem) && store_save(&keeper->store, problem);
}
