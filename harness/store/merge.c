#include "harness/store/merge.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/store/visits_file.h"
#include "models/common/util.h"

enum { MAX_FILE_SIZE = 256 << 20 };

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

/* Two stats of one search are an earlier and a later copy of it, not separate work. */
static void merge_stats(store_t *store, const search_stats_t *stats, const json_t *new_ids)
{
    search_stats_t renamed = stats_clone(stats), *theirs = &renamed;
    stats_rename(theirs, new_ids);
    search_stats_t *ours = store_stats(store, theirs);
    json_t *a = stats_to_json(theirs), *b = stats_to_json(ours);
    if (theirs->runs != ours->runs         ? theirs->runs > ours->runs
        : theirs->stopped != ours->stopped ? ours->stopped
                                           : json_order(a, b) > 0) {
        stats_free(ours);
        *ours = stats_clone(theirs);
    }
    json_decref(a);
    json_decref(b);
    stats_free(&renamed);
}

/* A finding of one of the folders. */
typedef struct {
    const finding_t *finding;
    const store_t *store;
    json_t *new_ids; /* of its folder's findings, by their old ones */
} arrival_t;

static int by_id_and_site(const void *a, const void *b)
{
    const verdict_t *x = &((const arrival_t *)a)->finding->verdict;
    const verdict_t *y = &((const arrival_t *)b)->finding->verdict;
    int order = strcmp(x->id, y->id);
    return order ? order : strcmp(x->site, y->site);
}

static bool merge_finding(store_writer_t *writer, const arrival_t *arrival, problem_t *problem)
{
    examples_t examples = {0};
    bool merged = examples_load(&examples, writer->target, arrival->finding->folder, problem);
    for (example_t *it = examples.items; it < examples.items + examples.count && merged; it++) {
        if (arrival->store->sittings == 0) /* its cases do not hold their sites */
            merged = example_examine(writer->target, it, problem);
        store_writer_name(writer, &it->verdict);
        merged = merged && store_writer_offer(writer, it, problem);
        json_object_set_new(arrival->new_ids, arrival->finding->verdict.id,
                            json_string(it->verdict.id));
    }
    examples_free(&examples);
    return merged;
}

/* Each folder has numbered its faults by itself. They are taken in an order of their own, so that
   the order of the folders decides no suffix. */
static bool merge_findings(store_writer_t *writer, const store_t *stores, size_t count,
                           json_t *new_ids, problem_t *problem)
{
    size_t total = 0;
    for (size_t i = 0; i < count; i++)
        total += stores[i].finding_count;
    arrival_t *arrivals = allocate(total + 1, sizeof *arrivals), *next = arrivals;
    for (size_t i = 0; i < count; i++) {
        json_array_append_new(new_ids, json_object());
        for (size_t j = 0; j < stores[i].finding_count; j++)
            *next++ = (arrival_t){&stores[i].findings[j], &stores[i], json_array_get(new_ids, i)};
    }
    qsort(arrivals, total, sizeof *arrivals, by_id_and_site);
    for (size_t i = 0; i < total && !problem_is_set(problem); i++)
        merge_finding(writer, &arrivals[i], problem);
    free(arrivals);
    return !problem_is_set(problem);
}

/* A case says where its program lies from its own folder, so it cannot just be copied. */
static void copy_finding_file(const char *from, const char *to, problem_t *problem)
{
    json_t *document = text_ends_with(from, ".json") ? case_load(from, &(problem_t){0}) : NULL;
    if (json_object_get(document, "target")) {
        case_write(to, document, problem);
    } else if (!folder_exists(from)) {
        size_t size;
        uint8_t *bytes = file_read(from, MAX_FILE_SIZE, &size, problem);
        if (bytes)
            file_write(to, bytes, size, problem);
        free(bytes);
    }
    json_decref(document);
}

/* Adds the files that are missing, the case last. Of two cases the same one wins in any order. */
static void merge_absent_finding(const char *case_path, const char *folder, problem_t *problem)
{
    char *source = path_folder(case_path), *our_case = path_join(folder, FINDING_CASE);
    json_t *theirs = case_load(case_path, problem), *ours = case_load(our_case, &(problem_t){0});
    bool wins = !ours || json_order(theirs, ours) < 0;
    json_t *names = folder_list(source), *entry;
    size_t index;
    folder_make(folder, problem);
    json_array_foreach (names, index, entry) {
        const char *name = json_string_value(entry);
        char *from = path_join(source, name), *to = path_join(folder, name);
        if (!problem_is_set(problem) && strcmp(name, FINDING_CASE) != 0 &&
            (wins || !file_exists(to)))
            copy_finding_file(from, to, problem);
        free(to);
        free(from);
    }
    if (wins && !problem_is_set(problem))
        copy_finding_file(case_path, our_case, problem);
    json_decref(names);
    json_decref(ours);
    json_decref(theirs);
    free(our_case);
    free(source);
}

/* Their cases are what tells a later build that a bug has returned. */
static bool merge_absent(store_writer_t *writer, const store_t *store, problem_t *problem)
{
    store_t *merged = &writer->store;
    for (size_t i = 0; i < store->absent_count && store_read_absent(merged, problem); i++) {
        const finding_t *theirs = &store->absent[i], *ours = NULL;
        for (const finding_t *it = merged->absent; it < merged->absent + merged->absent_count; it++)
            if (it->seen == theirs->seen &&
                fault_is_same(&it->verdict, it->key, &theirs->verdict, theirs->key))
                ours = it;
        char *part =
            path_join(merged->folder, theirs->seen == PROOF_GONE ? STORE_FIXED : STORE_UNREACHED);
        char *folder =
            ours ? text_new("%s", ours->folder) : finding_folder_unused(part, theirs->verdict.id);
        merge_absent_finding(theirs->case_path, folder, problem);
        free(folder);
        free(part);
    }
    return store_read_absent(merged, problem);
}

/* A finding is new unless some folder had already reported it, as badly as it is now known. */
static void merge_ages(store_t *merged, const store_t *stores, size_t count)
{
    for (finding_t *ours = merged->findings; ours < merged->findings + merged->finding_count;
         ours++) {
        ours->is_new = true;
        for (size_t i = 0; i < count; i++) {
            const finding_t *theirs = store_find_fault(&stores[i], &ours->verdict);
            if (!theirs && stores[i].sittings == 0)
                theirs = store_find(&stores[i], ours->verdict.id);
            if (theirs && !theirs->is_new && theirs->verdict.severity == ours->verdict.severity)
                ours->is_new = false;
        }
    }
}

bool merge(store_writer_t *writer, const store_t *stores, size_t count, problem_t *problem)
{
    json_t *new_ids = json_array();
    bool merged = merge_findings(writer, stores, count, new_ids, problem);
    for (size_t i = 0; i < count && merged; i++) {
        merged = merge_absent(writer, &stores[i], problem) &&
                 corpus_absorb(writer->corpus, stores[i].folder, problem);
        visits_absorb(writer->store.folder, stores[i].folder);
        for (size_t j = 0; j < stores[i].search_count; j++)
            merge_stats(&writer->store, &stores[i].searches[j], json_array_get(new_ids, i));
    }
    json_decref(new_ids);
    if (!merged)
        return false;
    writer->store.sittings = MAX(writer->store.sittings, 1);
    merge_ages(&writer->store, stores, count);
    corpus_prune(writer->corpus, true);
    store_writer_adopt_target(writer);
    writer->store.finished = true;
    return store_writer_survey(writer, problem) && store_save(&writer->store, problem);
}
