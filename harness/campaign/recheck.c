#include "harness/campaign/recheck.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/campaign/sample.h"
#include "harness/core/case.h"
#include "harness/core/examine.h"
#include "harness/core/input.h"

typedef struct {
    keeper_t *keeper;
    const verdict_t *all; /* the findings as they were */
    size_t count;
    const verdict_t *finding;
    bool has_returned;
    examples_t remaining;
    json_t *now; /* its keys are the ids that the finding has become */
    problem_t *problem;
} rechecker_t;

static bool was_a_finding(const rechecker_t *rechecker, const verdict_t *verdict)
{
    for (size_t i = 0; i < rechecker->count; i++)
        if (verdict_matches(&rechecker->all[i], verdict))
            return true;
    return false;
}

static bool may_be(const verdict_t *verdict, const verdict_t *finding)
{
    if (verdict_is_unexplained(finding))
        return verdict_is_unexplained(verdict) && !strcmp(verdict->symptom, finding->symptom);
    return verdict_matches(verdict, finding);
}

static void file_example(rechecker_t *rechecker, const example_t *example, bool is_the_finding)
{
    const char *id = example->verdict.id;
    if (strcmp(id, rechecker->finding->id) == 0)
        examples_offer(&rechecker->remaining, rechecker->keeper->target, example);
    else if (!is_the_finding && was_a_finding(rechecker, &example->verdict))
        return;
    else
        keeper_offer(rechecker->keeper, example, rechecker->problem);
    json_object_set_new(rechecker->now, id, json_boolean(is_the_finding));
}

/* Gives whether the input shows the finding. Only a shrunk input speaks for a split: an original
   shows all sorts of other things. */
static bool replay_input(rechecker_t *rechecker, const example_t *old, bool shrunk)
{
    target_t *target = rechecker->keeper->target;
    const void *input = shrunk ? old->input : old->original;
    verdicts_t verdicts;
    examine(target, input, NULL, &verdicts);
    bool shows = false;
    for (const verdict_t *verdict = verdicts.items; verdict < verdicts.items + verdicts.count;
         verdict++) {
        bool same = may_be(verdict, rechecker->finding);
        if (!same && (!shrunk || verdict->severity < rechecker->finding->severity ||
                      was_a_finding(rechecker, verdict)))
            continue;
        example_t example;
        if (same && shrunk && !verdict_is_unexplained(verdict))
            example = (example_t){input_clone(target, input), input_clone(target, old->original),
                                  *verdict, old->original_verdict, .examined = true};
        else
            example = example_by_shrinking(target, input, verdict);
        file_example(rechecker, &example, same);
        example_free(&example);
        shows = shows || same;
    }
    return shows;
}

static bool retire(keeper_t *keeper, finding_t *finding, problem_t *problem)
{
    char *folder = path_join(keeper->store.folder, STORE_FIXED);
    char *path = path_join(folder, basename(finding->folder));
    folder_remove(path);
    bool moved = folder_make(folder, problem) &&
                 folder_publish(finding->folder, path, FINDING_CASE, problem);
    json_object_del(keeper->store.earlier, finding->verdict.id);
    store_forget(&keeper->store, finding);
    free(path);
    free(folder);
    return moved;
}

static json_t *outcome_of(const rechecker_t *rechecker)
{
    json_t *now = json_array(), *same;
    const char *id;
    bool remains = json_object_size(rechecker->now) == 1;
    json_object_foreach (rechecker->now, id, same) {
        json_array_append_new(now, json_string(id));
        remains = remains && json_is_true(same);
    }
    return json_pack("{s:s, s:s, s:s, s:o}", "id", rechecker->finding->id, "severity",
                     severity_name(rechecker->finding->severity), "outcome",
                     remains                ? (rechecker->has_returned ? "returned" : "remains")
                     : json_array_size(now) ? "split"
                                            : "fixed",
                     "now", now);
}

static bool recheck_finding(rechecker_t *rechecker, json_t *outcomes)
{
    keeper_t *keeper = rechecker->keeper;
    problem_t *problem = rechecker->problem;
    const char *id = rechecker->finding->id;
    examples_t old = {0};
    examples_load(&old, keeper->target, store_find(&keeper->store, id)->folder, problem);
    for (size_t i = 0; i < old.count && !problem_is_set(problem); i++)
        if (!replay_input(rechecker, &old.items[i], true))
            replay_input(rechecker, &old.items[i], false);
    examples_free(&old);
    if (!target_is_sound(keeper->target, problem) || problem_is_set(problem))
        return false;
    json_array_append_new(outcomes, outcome_of(rechecker));
    return rechecker->remaining.count > 0 ? keeper_replace(keeper, &rechecker->remaining, problem)
                                          : retire(keeper, store_find(&keeper->store, id), problem);
}

/* Searches start afresh on a new build, and its features are not the old one's. */
static void close_the_books(keeper_t *keeper)
{
    store_t *store = &keeper->store;
    tally_t total = store_total(store);
    while (store->tally_count > 0)
        tally_free(&store->tallies[--store->tally_count]);
    text_format(total.fuzzer, sizeof total.fuzzer, TALLY_EARLIER_BUILDS);
    const char *id;
    json_t *sighting;
    void *next;
    json_object_foreach_safe (total.sightings, next, id, sighting)
        if (!store_find(store, id) && !sample_key_is_rough(id))
            json_object_del(total.sightings, id);
    store_tally(store, &total);
    tally_free(&total);
    corpus_forget_features(keeper->corpus);
}

/* Makes a fixed finding a finding again if its case shows it, and adds its id to `returned`. A
   case that this build cannot take stays where it is. */
static void reopen(keeper_t *keeper, const char *path, json_t *returned, problem_t *problem)
{
    case_t opened;
    replay_t *replay = allocate(1, sizeof *replay);
    if (case_open(&opened, path, keeper->target, &(problem_t){0}) &&
        !store_find(&keeper->store, opened.expected.id) &&
        !store_find_like(&keeper->store, &opened.expected) &&
        case_replay(&opened, replay, problem) && replay->shown &&
        !store_find(&keeper->store, replay->shown->id)) {
        char *folder = path_folder(path),
             *findings = path_join(keeper->store.folder, STORE_FINDINGS);
        if (folder_make(findings, problem))
            folder_publish(folder, store_note(&keeper->store, &opened.expected)->folder,
                           FINDING_CASE, problem);
        json_object_set_new(returned, opened.expected.id, json_true());
        free(findings);
        free(folder);
    }
    free(replay);
    case_close(&opened);
}

/* The ids of those that have returned, as keys. */
static json_t *reopen_fixed(keeper_t *keeper, problem_t *problem)
{
    json_t *returned = json_object(), *paths = store_case_paths(&keeper->store, STORE_FIXED), *path;
    const char *name;
    json_object_foreach (paths, name, path)
        reopen(keeper, json_string_value(path), returned, problem);
    json_decref(paths);
    return returned;
}

bool recheck(keeper_t *keeper, json_t *outcomes, problem_t *problem)
{
    store_t *store = &keeper->store;
    json_t *returned = reopen_fixed(keeper, problem);
    const size_t count = store->finding_count;
    verdict_t *all = allocate(count + 1, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = store->findings[i].verdict;
    bool done = !problem_is_set(problem);
    for (size_t i = 0; i < count && done; i++) {
        rechecker_t rechecker = {keeper,
                                 all,
                                 count,
                                 &all[i],
                                 json_object_get(returned, all[i].id) != NULL,
                                 .now = json_object(),
                                 problem};
        done = recheck_finding(&rechecker, outcomes);
        examples_free(&rechecker.remaining);
        json_decref(rechecker.now);
    }
    free(all);
    json_decref(returned);
    if (!done)
        return false;
    if (!store_has_same_build(store, keeper->target))
        close_the_books(keeper);
    keeper_adopt_target(keeper);
    return store_save(store, problem);
}

void recheck_print(FILE *stream, const json_t *outcomes)
{
    size_t index, place;
    json_t *outcome, *now;
    json_array_foreach (outcomes, index, outcome) {
        const char *id = json_string_value(json_object_get(outcome, "id"));
        const json_t *ids = json_object_get(outcome, "now");
        char list[512] = "";
        json_array_foreach (ids, place, now)
            if (json_array_size(ids) > 1 || strcmp(json_string_value(now), id) != 0)
                text_append(list, sizeof list, "%s%s", *list ? ", " : ", now ",
                            json_string_value(now));
        text_print_line(stream, "%-8s %s%s", json_string_value(json_object_get(outcome, "outcome")),
                        id, list);
    }
}
