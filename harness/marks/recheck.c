#include "harness/marks/recheck.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/marks/looks.h"
#include "harness/marks/mark.h"
#include "harness/marks/retrial.h"
#include "harness/marks/state.h"

typedef struct {
    finding_t old; /* as it was, but for its folder, which is its own and follows it */
    retrial_t retrial;
    finding_facts_t facts;
    bool stays;  /* in findings/, under its id */
    json_t *now; /* by the ids that it has become: whether each is the same fault */
} recheck_item_t;

typedef struct {
    store_writer_t *writer;
    recheck_item_t *items;
    size_t count;
    json_t *new_ids; /* by old id, for those that still show */
    json_t *added;   /* its keys are the ids that were no findings before */
    problem_t *problem;
} rechecker_t;

/* A fixed case that this build cannot take stays where it is. */
static void open_item(rechecker_t *rechecker, const finding_t *finding)
{
    recheck_item_t *item = &rechecker->items[rechecker->count];
    problem_t ignored = {0};
    *item = (recheck_item_t){.old = *finding};
    if (!retrial_open(&item->retrial, finding->folder, rechecker->writer->target,
                      finding->seen == PROOF_GONE ? &ignored : rechecker->problem)) {
        retrial_close(&item->retrial);
        return;
    }
    item->old.folder = text_new("%s", finding->folder);
    item->now = json_object();
    rechecker->count++;
}

/* The earlier item that shows what this one does; or null. */
static const recheck_item_t *repeated_item(const rechecker_t *rechecker, const recheck_item_t *item)
{
    const verdict_t *shown = &item->retrial.examples[0].verdict;
    for (const recheck_item_t *it = rechecker->items; it < item; it++) {
        const verdict_t *other = &it->retrial.examples[0].verdict;
        if (it->facts.seen == PROOF_SHOWN && verdict_has_same_causes(other, shown) &&
            strcmp(other->site, shown->site) == 0)
            return it;
    }
    return NULL;
}

static void try_item(rechecker_t *rechecker, recheck_item_t *item, const known_t *known)
{
    const store_t *store = &rechecker->writer->store;
    const prover_t **rivals = allocate(rechecker->count, sizeof(prover_t *));
    for (size_t i = 0; i < rechecker->count; i++)
        rivals[i] = &rechecker->items[i].retrial.prover;
    retrial_t *retrial = &item->retrial;
    retrial_run(retrial, rivals, rechecker->count);
    free((void *)rivals);

    const finding_t *old = &item->old;
    const fault_t fault = {&old->verdict, old->key, store->spec, store->path};
    const known_finding_t *mark = known_find(known, fault);
    for (const known_finding_t *it = mark; it; it = it->next)
        retrial_try_case(retrial, it->case_path);
    for (const finding_t *it = store->findings; it < store->findings + store->finding_count; it++)
        if (old->seen != PROOF_SHOWN && it->verdict.severity == old->verdict.severity &&
            fault_is_same(&it->verdict, it->key, &old->verdict, old->key))
            retrial_try_case(retrial, it->case_path);
    target_is_sound(rechecker->writer->target, rechecker->problem);

    item->facts =
        (finding_facts_t){old->verdict.severity, retrial->result,
                          .was_fixed = old->seen == PROOF_GONE, .mark = mark, .since_mark = true};
    const bool is_repeat = retrial->result == PROOF_SHOWN && repeated_item(rechecker, item);
    if (is_repeat && old->seen == PROOF_GONE) /* the finding that it has become speaks for it */
        item->facts = (finding_facts_t){old->verdict.severity, .seen = PROOF_GONE};
    else if (is_repeat && retrial->match < MATCH_BY_ID)
        item->facts.seen = PROOF_UNREACHED;
    item->stays = item->facts.seen == PROOF_SHOWN && old->seen == PROOF_SHOWN && !is_repeat &&
                  verdict_has_same_causes(&retrial->examples[0].verdict, &old->verdict);
    for (example_t *it = retrial->examples; it < retrial->examples + retrial->example_count; it++) {
        verdict_set_number(&it->verdict, verdict_number(&old->verdict));
        if (fault_origin(&it->verdict, rechecker->writer->target->hash) != old->key.origin)
            it->verdict.origin = old->key.origin;
    }
}

static bool move_item(rechecker_t *rechecker, recheck_item_t *item, const char *part,
                      const char *id)
{
    char *parent = path_join(rechecker->writer->store.folder, part);
    char *path = finding_folder_unused(parent, id);
    bool moved = folder_make(parent, rechecker->problem) &&
                 folder_publish(item->old.folder, path, FINDING_CASE, rechecker->problem);
    free(item->old.folder);
    item->old.folder = path;
    free(parent);
    return moved;
}

/* One whose id changes waits in unreached/, since its new id may still be another's. */
static void set_aside(rechecker_t *rechecker, recheck_item_t *item)
{
    store_t *store = &rechecker->writer->store;
    const bool is_gone =
        item->facts.seen == PROOF_GONE || (item->facts.seen == PROOF_UNREACHED &&
                                           item->facts.mark && item->facts.mark->decision.is_gone);
    const char *id = item->old.verdict.id;
    if (item->old.seen == PROOF_SHOWN) {
        json_object_del(store->earlier, id);
        json_object_del(store->returned, id);
        store_forget(store, store_find(store, id));
    }
    if (item->old.seen != (is_gone ? PROOF_GONE : PROOF_UNREACHED))
        move_item(rechecker, item, is_gone ? STORE_FIXED : STORE_UNREACHED, id);
}

/* Makes it a finding again, with the examples that show it now. */
static void bring_back(rechecker_t *rechecker, recheck_item_t *item)
{
    store_writer_t *writer = rechecker->writer;
    store_t *store = &writer->store;
    retrial_t *retrial = &item->retrial;
    verdict_t *best = &retrial->examples[0].verdict;
    if (!item->stays) {
        store_forget_absent(store, item->old.folder);
        store_writer_name(writer, best);
    }
    const bool is_joined = !item->stays && store_find(store, best->id);
    if (!item->stays && !is_joined && move_item(rechecker, item, STORE_FINDINGS, best->id)) {
        if (item->old.seen == PROOF_SHOWN && !item->old.is_new)
            json_object_set_new(store->earlier, best->id, json_true());
        store_note_in(store, best, item->old.folder);
    }
    if (item->facts.was_fixed)
        json_object_set_new(store->returned, best->id, json_true());
    if (item->old.seen == PROOF_SHOWN)
        json_object_set_new(rechecker->new_ids, item->old.verdict.id, json_string(best->id));

    examples_t remaining = {0};
    for (example_t *it = retrial->examples; it < retrial->examples + retrial->example_count; it++) {
        if (!is_joined && verdict_has_same_causes(&it->verdict, best)) {
            verdict_set_number(&it->verdict, verdict_number(best));
            examples_offer(&remaining, writer->target, it);
        } else {
            store_writer_name(writer, &it->verdict);
            store_writer_offer(writer, it, rechecker->problem);
        }
        json_object_set_new(item->now, it->verdict.id, json_true());
    }
    if (is_joined && !problem_is_set(rechecker->problem))
        folder_remove(item->old.folder);
    else if (!problem_is_set(rechecker->problem))
        store_writer_replace(writer, &remaining, rechecker->problem);
    examples_free(&remaining);
}

static void add_offshoots(rechecker_t *rechecker, recheck_item_t *item)
{
    store_writer_t *writer = rechecker->writer;
    const retrial_t *retrial = &item->retrial;
    for (size_t i = 0; i < retrial->offshoot_count && item->old.seen == PROOF_SHOWN; i++) {
        const offshoot_t *offshoot = &retrial->offshoots[i];
        const finding_t *finding = store_find_fault(&writer->store, &offshoot->verdict);
        if (!finding) {
            example_t example =
                example_by_shrinking(writer->target, offshoot->input, &offshoot->verdict);
            store_writer_name(writer, &example.verdict);
            if (!store_find(&writer->store, example.verdict.id))
                json_object_set_new(rechecker->added, example.verdict.id, json_true());
            store_writer_offer(writer, &example, rechecker->problem);
            finding = store_find(&writer->store, example.verdict.id);
            example_free(&example);
        }
        if (finding && json_object_get(rechecker->added, finding->verdict.id))
            json_object_set_new(item->now, finding->verdict.id, json_false());
    }
}

static void update_folder(rechecker_t *rechecker)
{
    recheck_item_t *items = rechecker->items, *end = items + rechecker->count;
    problem_t *problem = rechecker->problem;
    for (recheck_item_t *it = items; it < end && !problem_is_set(problem); it++)
        if (!it->stays)
            set_aside(rechecker, it);
    store_read_absent(&rechecker->writer->store, problem);
    for (int staying = 1; staying >= 0; staying--)
        for (recheck_item_t *it = items; it < end && !problem_is_set(problem); it++)
            if (it->facts.seen == PROOF_SHOWN && it->stays == staying)
                bring_back(rechecker, it);
    for (recheck_item_t *it = items; it < end && !problem_is_set(problem); it++)
        add_offshoots(rechecker, it);
}

static const char *outcome_name(const recheck_item_t *item)
{
    const finding_state_t state = finding_state(&item->facts);
    if (state == STATE_RETURNED || state == STATE_UNREACHED)
        return finding_state_names[state];
    if (json_object_size(item->now) == 0)
        return item->facts.seen == PROOF_GONE || state == STATE_FIXED ? "fixed" : "unreached";
    return item->facts.seen == PROOF_SHOWN && json_object_size(item->now) == 1 ? "remains"
                                                                               : "split";
}

static void add_outcome(const recheck_item_t *item, const char *known_folder, json_t *outcomes)
{
    const char *name = outcome_name(item), *id;
    if (item->old.seen == PROOF_GONE && strcmp(name, "fixed") == 0)
        return;
    json_t *now = json_array(), *same;
    json_object_foreach (item->now, id, same)
        json_array_append_new(now, json_string(id));
    char *path = path_join(item->old.folder, FINDING_CASE);
    char *command = mark_command_line(known_folder, path, KNOWN_FIXED, "--gone");
    json_array_append_new(
        outcomes, json_pack("{s:s, s:s, s:s, s:o, s:o*}", "id", item->old.verdict.id, "severity",
                            severity_name(item->old.verdict.severity), "outcome", name, "now", now,
                            "command", strcmp(name, "unreached") ? NULL : text_json(command)));
    free(command);
    free(path);
}

/* Searches start afresh on a new build, and its features are not the old one's. */
static void sum_earlier_searches(store_writer_t *writer, const json_t *new_ids)
{
    store_t *store = &writer->store;
    search_stats_t total = store_total(store);
    while (store->search_count > 0)
        stats_free(&store->searches[--store->search_count]);
    text_format(total.fuzzer, sizeof total.fuzzer, STATS_EARLIER_BUILDS);
    stats_rename(&total, new_ids);
    store_stats(store, &total);
    stats_free(&total);
    corpus_forget_features(writer->corpus);
}

bool recheck(store_writer_t *writer, const known_t *known, const char *known_folder,
             json_t *outcomes, problem_t *problem)
{
    store_t *store = &writer->store;
    rechecker_t rechecker = {
        writer, allocate(store->finding_count + store->absent_count + 1, sizeof(recheck_item_t)),
        .new_ids = json_object(), json_object(), problem};
    for (size_t i = 0; i < store->finding_count + store->absent_count; i++)
        open_item(&rechecker, i < store->finding_count ? &store->findings[i]
                                                       : &store->absent[i - store->finding_count]);
    for (size_t i = 0; i < rechecker.count && !problem_is_set(problem); i++)
        try_item(&rechecker, &rechecker.items[i], known);
    update_folder(&rechecker);

    const bool done = !problem_is_set(problem);
    for (recheck_item_t *it = rechecker.items; it < rechecker.items + rechecker.count; it++) {
        if (done)
            add_outcome(it, known_folder, outcomes);
        retrial_close(&it->retrial);
        json_decref(it->now);
        free(it->old.folder);
    }
    if (done && !store_has_same_build(store, writer->target))
        sum_earlier_searches(writer, rechecker.new_ids);
    json_decref(rechecker.added);
    json_decref(rechecker.new_ids);
    free(rechecker.items);
    if (!done)
        return false;
    store_writer_adopt_target(writer);
    looks_note_marks(store, known);
    store->sittings++;
    return store_save(store, problem);
}

char *recheck_known_folder(const store_t *store)
{
    char *here = known_default_folder(store->spec);
    if (!store->known && folder_exists(here))
        return here;
    char *project = store_project_folder(store);
    char *whole = store->known ? path_join(store->folder, store->known)
                               : known_folder_in(project, store->spec);
    char *folder = path_relative(".", whole);
    free(whole);
    free(project);
    free(here);
    return folder;
}

void recheck_print(FILE *stream, const json_t *outcomes)
{
    size_t index, place;
    json_t *outcome, *now;
    json_array_foreach (outcomes, index, outcome) {
        const char *id = json_string_value(json_object_get(outcome, "id"));
        const char *command = json_string_value(json_object_get(outcome, "command"));
        const json_t *ids = json_object_get(outcome, "now");
        char list[512] = "";
        json_array_foreach (ids, place, now)
            if (json_array_size(ids) > 1 || strcmp(json_string_value(now), id) != 0)
                text_append(list, sizeof list, "%s%s", *list ? ", " : ", now ",
                            json_string_value(now));
        text_print_line(stream, "%-8s %s%s", json_string_value(json_object_get(outcome, "outcome")),
                        id, list);
        if (command)
            text_print_line(
                stream,
                "  No play got to where it was. If that code is gone, type this; if not, "
                "type it with --play and a recording in place of --gone: %s",
                command);
    }
}
