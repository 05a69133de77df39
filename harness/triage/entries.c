#include "harness/triage/entries.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/marks/looks.h"

static fault_t fault_of(const source_t *source, const finding_t *finding)
{
    return (fault_t){&finding->verdict, finding->key, source->store.spec, source->store.path};
}

static entry_t *add_entry(triage_t *triage, const source_t *source, const finding_t *finding,
                          const known_finding_t *mark)
{
    const store_t *store = &source->store;
    triage->entries = reallocate(triage->entries, triage->entry_count + 1, sizeof(entry_t));
    entry_t *entry = &triage->entries[triage->entry_count++];
    *entry =
        (entry_t){source, *finding,
                  .facts = {finding->verdict.severity, finding->seen, spec_build(store->spec),
                            finding->is_new, json_object_get(store->returned, finding->verdict.id),
                            mark, mark && looks_at_mark(store, mark).was_marked_fixed}};
    entry->finding.folder = path_folder(finding->case_path);
    return entry;
}

static void add_campaign(triage_t *triage, const source_t *source)
{
    const store_t *store = &source->store;
    const size_t first = triage->entry_count;
    for (const finding_t *it = store->findings; it < store->findings + store->finding_count; it++)
        add_entry(triage, source, it, known_find(&source->known, fault_of(source, it)));
    for (const finding_t *it = store->absent; it < store->absent + store->absent_count; it++) {
        entry_t *again = NULL;
        for (size_t i = first; i < first + store->finding_count && !again; i++)
            if (triage->entries[i].facts.severity >= it->verdict.severity &&
                faults_are_one(fault_of(source, it), fault_of(source, &triage->entries[i].finding)))
                again = &triage->entries[i];
        if (again)
            again->facts.was_fixed |= it->seen == PROOF_GONE;
        else
            add_entry(triage, source, it, known_find(&source->known, fault_of(source, it)));
    }
}

static bool is_gate_of(const source_t *gate, const source_t *campaign)
{
    json_t *ours = gate->store.spec, *theirs = campaign->store.spec;
    return !store_is_gate(&campaign->store) &&
           json_equal(json_object_get(ours, "kind"), json_object_get(theirs, "kind")) &&
           strcmp(target_spec_short_name(ours), target_spec_short_name(theirs)) == 0 &&
           program_match(ours, gate->store.path, theirs, campaign->store.path) == PROGRAM_SAME;
}

static bool is_same_mark(const known_finding_t *a, const known_finding_t *b)
{
    return a && b && strcmp(a->case_path, b->case_path) == 0;
}

/* On one build, whichever of the two saw the fault is right. */
static void take_look(entry_t *entry, const source_t *gate, proof_result_t seen,
                      const known_finding_t *mark)
{
    finding_facts_t *facts = &entry->facts;
    facts->mark = facts->mark ? facts->mark : mark;
    if (!looks_gate_is_current(&gate->store, &entry->source->store))
        return;
    const bool same_build = facts->build == spec_build(gate->store.spec);
    facts->was_fixed |= facts->seen == PROOF_GONE && seen == PROOF_SHOWN;
    facts->since_mark = (same_build && facts->since_mark) ||
                        (mark && looks_at_mark(&gate->store, mark).was_marked_fixed);
    facts->seen = same_build && facts->seen == PROOF_SHOWN ? PROOF_SHOWN : seen;
    facts->build = spec_build(gate->store.spec);
}

/* Gives whether any entry was about it. */
static bool share_look(triage_t *triage, const source_t *gate, const finding_t *finding,
                       const known_finding_t *mark)
{
    bool shared = false;
    for (entry_t *it = triage->entries; it < triage->entries + triage->entry_count; it++) {
        if (is_gate_of(gate, it->source) && it->facts.severity == finding->verdict.severity &&
            (is_same_mark(it->facts.mark, mark) ||
             faults_are_one(fault_of(it->source, &it->finding), fault_of(gate, finding)))) {
            take_look(it, gate, finding->seen, mark);
            shared = true;
        }
    }
    return shared;
}

/* The gate ran the marks that it had, which says more than their files can. */
static const known_finding_t *mark_in_gate(const source_t *gate, const finding_t *finding)
{
    const known_t *known = &gate->known;
    for (const known_finding_t *it = known->items; it < known->items + known->count; it++) {
        const char *id = looks_at_mark(&gate->store, it).finding;
        if (it->verdict.severity == finding->verdict.severity &&
            (it->key.origin == finding->key.origin || (id && !strcmp(id, finding->verdict.id))))
            return it->first;
    }
    const known_finding_t *mark = known_find(known, fault_of(gate, finding));
    return mark && (mark->verdict.severity > finding->verdict.severity ||
                    !looks_at_mark(&gate->store, mark).is_checked)
               ? mark
               : NULL;
}

static void add_gate(triage_t *triage, const source_t *gate)
{
    const store_t *store = &gate->store;
    for (const finding_t *it = store->findings; it < store->findings + store->finding_count; it++) {
        const known_finding_t *mark = mark_in_gate(gate, it);
        if (!share_look(triage, gate, it, mark) && gate->is_listed)
            add_entry(triage, gate, it, mark);
    }
    for (const known_finding_t *it = gate->known.items; it < gate->known.items + gate->known.count;
         it++) {
        const look_t look = looks_at_mark(store, it);
        const finding_t finding = {it->verdict, .case_path = it->case_path, .key = it->key,
                                   .seen = look.seen};
        if (it->first == it && look.is_checked && !look.finding &&
            !share_look(triage, gate, &finding, it) && gate->is_listed)
            add_entry(triage, gate, &finding, it);
    }
}

void entries_collect(triage_t *triage)
{
    const source_t *end = triage->sources + triage->source_count + triage->unlisted_count;
    for (const source_t *source = triage->sources; source < end; source++)
        if (source->is_listed && !store_is_gate(&source->store))
            add_campaign(triage, source);
    for (const source_t *source = triage->sources; source < end; source++)
        if (store_is_gate(&source->store))
            add_gate(triage, source);
}
