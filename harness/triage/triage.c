#include "harness/triage/triage.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/marks/mark.h"
#include "harness/marks/recheck.h"
#include "harness/triage/entries.h"
#include "harness/triage/stored_story.h"
#include "models/common/util.h"

static void source_close(source_t *source)
{
    known_close(&source->known);
    json_decref(source->sheet_damage);
    free(source->known_folder);
    stats_free(&source->total);
    store_close(&source->store);
}

/* Marks matter where the gate reads them. */
static char *find_known_folder(const store_t *store)
{
    char *gate_folder = text_new("%s" STORE_GATE_ENDING, store->folder);
    store_t gate;
    const bool has_gate = store_open_state(&gate, gate_folder, &(problem_t){0});
    char *folder = recheck_known_folder(!store->known && has_gate && gate.known ? &gate : store);
    store_close(&gate);
    free(gate_folder);
    return folder;
}

static json_t *check_sheet(const store_t *store)
{
    char *path = path_join(store->folder, STORE_SHEET);
    problem_t damage = {0};
    const bool is_damaged = file_exists(path) && !picture_file_is_whole(path, &damage);
    free(path);
    return is_damaged ? text_json(damage.message) : NULL;
}

static void note_damage(json_t *damage, json_t *message)
{
    for (size_t i = 0; i < json_array_size(damage); i++)
        if (json_equal(json_array_get(damage, i), message))
            return;
    json_array_append(damage, message);
}

/* A campaign that cannot be read is noted as damage. A folder that holds none is a problem. */
static bool add_source(triage_t *triage, const char *folder, const char *known_folder,
                       bool is_listed, problem_t *problem)
{
    source_t source = {.is_listed = is_listed};
    problem_t refusal = {0};
    json_t *damage = json_array(), *message;
    if (store_salvage(&source.store, folder, damage, store_exists(folder) ? &refusal : problem)) {
        source.total = store_total(&source.store);
        source.has_figures = source.store.search_count > 0 || json_array_size(damage) == 0;
        source.known_folder =
            known_folder ? text_new("%s", known_folder) : find_known_folder(&source.store);
        source.sheet_damage = check_sheet(&source.store);
        known_salvage(&source.known, source.known_folder, damage, problem);
        const size_t count = triage->source_count + triage->unlisted_count;
        triage->sources = reallocate(triage->sources, count + 1, sizeof source);
        triage->sources[count] = source;
        ++*(is_listed ? &triage->source_count : &triage->unlisted_count);
    } else {
        json_array_append_new(damage, text_json(refusal.message));
        source_close(&source);
    }
    size_t index;
    json_array_foreach (damage, index, message)
        note_damage(triage->damage, message);
    json_decref(damage);
    return !problem_is_set(problem);
}

/* A campaign that is named twice counts once. */
static void name_campaign(json_t *campaigns, const char *folder)
{
    char *real = realpath(folder, NULL);
    if (!json_object_get(campaigns, real ? real : folder))
        json_object_set_new_nocheck(campaigns, real ? real : folder, json_string_nocheck(folder));
    free(real);
}

/* Names the folder, the campaigns just inside it and those in its STORE_HOME. Counts them. */
static size_t find_campaigns(json_t *campaigns, const char *folder)
{
    size_t count = store_exists(folder);
    if (count)
        name_campaign(campaigns, folder);
    json_t *names = folder_list(folder);
    for (size_t i = 0; i < json_array_size(names); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        char *path = path_join(folder, name);
        if (strcmp(name, STORE_HOME) == 0) {
            count += find_campaigns(campaigns, path);
        } else if (store_exists(path)) {
            name_campaign(campaigns, path);
            count++;
        }
        free(path);
    }
    json_decref(names);
    return count;
}

finding_state_t entry_state(const entry_t *entry)
{
    return finding_state(&entry->facts);
}

static bool entry_is_settled(const entry_t *entry)
{
    return entry_state(entry) > STATE_UNREACHED;
}

const char *entry_hint(const entry_t *entry)
{
    const finding_state_t state = entry_state(entry);
    return state == STATE_DOUBTFUL    ? "That mark is from another build. To see whether it is back"
           : state == STATE_UNREACHED ? "No play got to where it was. If that code is gone"
           : state == STATE_VANISHED  ? "Its case no longer shows it. If it is fixed"
                                      : NULL;
}

char *entry_advice(const entry_t *entry)
{
    if (!entry_hint(entry))
        return NULL;
    const source_t *source = entry->source;
    const finding_state_t state = entry_state(entry);
    const char *path = entry->facts.mark ? entry->facts.mark->case_path : entry->finding.case_path;
    char *folder = path_shell_word(source->store.folder);
    char *known = path_shell_word(source->known_folder);
    char *command = state == STATE_DOUBTFUL
                        ? text_new("twinbeam recheck %s --known %s", folder, known)
                        : mark_command_line(source->known_folder, path, KNOWN_FIXED,
                                            state == STATE_UNREACHED ? "--gone" : "");
    char *advice = text_new("%s: %s", entry_hint(entry), command);
    free(command);
    free(known);
    free(folder);
    return advice;
}

json_t *triage_damage(const triage_t *triage)
{
    json_t *damage = json_copy(triage->damage);
    for (size_t i = 0; i < triage->source_count; i++)
        json_array_append(damage, triage->sources[i].sheet_damage);
    for (size_t i = 0; i < triage->entry_count; i++)
        json_array_extend(damage, triage->entries[i].damage);
    return damage;
}

uint64_t source_runs(const triage_t *triage, const source_t *source)
{
    uint64_t runs = source->total.runs;
    for (const entry_t *it = triage->entries; it < triage->entries + triage->entry_count; it++)
        if (it->source == source && !source->store.finished)
            runs = MAX(runs, finding_count(&it->finding, &source->total));
    return runs;
}

doubts_t source_doubts(const triage_t *triage, const source_t *source)
{
    for (const entry_t *it = triage->entries; it < triage->entries + triage->entry_count; it++)
        if (it->source == source && it->facts.severity == SEVERITY_BUG)
            return (doubts_t){0};
    return search_doubts(&source->store,
                         source->has_figures ? NULL : "its campaign.json is damaged");
}

group_t entry_group(const entry_t *entry)
{
    const verdict_t *verdict = &entry->finding.verdict;
    const finding_state_t state = entry_state(entry);
    if (entry_is_settled(entry) && entry->facts.seen != PROOF_SHOWN &&
        entry->finding.seen != PROOF_SHOWN)
        return GROUP_FIXED;
    if (state == STATE_NEW || state == STATE_RETURNED ||
        (!entry_is_settled(entry) && verdict_is_unexplained(verdict)))
        return GROUP_FIRST;
    return verdict->severity == SEVERITY_BUG ? GROUP_BUGS : GROUP_NOTES;
}

/* Within a group: the unsettled first, of those the unexplained, and of those the bugs. */
static int rank(const entry_t *entry)
{
    const verdict_t *verdict = &entry->finding.verdict;
    return (int)entry_group(entry) << 3 | entry_is_settled(entry) << 2 |
           !verdict_is_unexplained(verdict) << 1 | (verdict->severity != SEVERITY_BUG);
}

static int compare_entries(const void *left, const void *right)
{
    const entry_t *a = left, *b = right;
    if (rank(a) != rank(b))
        return rank(a) - rank(b);
    if (a->source != b->source)
        return a->source < b->source ? -1 : 1;
    int order = strcmp(a->finding.verdict.id, b->finding.verdict.id);
    return order ? order : strcmp(a->finding.case_path, b->finding.case_path);
}

static void list_entries(triage_t *triage)
{
    entries_collect(triage);
    for (entry_t *it = triage->entries; it < triage->entries + triage->entry_count; it++) {
        it->damage = json_array();
        it->story = stored_story_load(it->finding.folder, it->damage);
    }
    if (triage->entry_count > 0)
        qsort(triage->entries, triage->entry_count, sizeof *triage->entries, compare_entries);
}

/* What the gate beside a campaign saw counts, even where only the campaign is named. */
static void add_gates(triage_t *triage, const json_t *named, const char *known_folder,
                      problem_t *problem)
{
    for (size_t i = 0; i < triage->source_count && !problem_is_set(problem); i++) {
        char *folder = text_new("%s" STORE_GATE_ENDING, triage->sources[i].store.folder);
        char *real = realpath(folder, NULL);
        if (real && store_exists(folder) && !json_object_get(named, real))
            add_source(triage, folder, known_folder, false, problem);
        free(real);
        free(folder);
    }
}

bool triage_open(triage_t *triage, char *const *folders, size_t count, const char *known_folder,
                 problem_t *problem)
{
    *triage = (triage_t){.entries = allocate(1, sizeof(entry_t)), .damage = json_array()};
    json_t *campaigns = json_object(), *folder;
    for (size_t i = 0; i < count; i++)
        if (find_campaigns(campaigns, folders[i]) == 0)
            name_campaign(campaigns, folders[i]); /* opening it says what is wrong */
    const char *real_path;
    json_object_foreach (campaigns, real_path, folder)
        if (!add_source(triage, json_string_value(folder), known_folder, true, problem))
            break;
    add_gates(triage, campaigns, known_folder, problem);
    json_decref(campaigns);
    if (triage->source_count == 0 && !problem_is_set(problem))
        problem_set(problem, "%s", json_string_value(json_array_get(triage->damage, 0)));
    if (!problem_is_set(problem))
        list_entries(triage);
    return !problem_is_set(problem);
}

void triage_close(triage_t *triage)
{
    for (size_t i = 0; i < triage->entry_count; i++) {
        json_decref(triage->entries[i].story);
        json_decref(triage->entries[i].damage);
        free(triage->entries[i].finding.folder);
    }
    for (size_t i = 0; i < triage->source_count + triage->unlisted_count; i++)
        source_close(&triage->sources[i]);
    json_decref(triage->damage);
    free(triage->entries);
    free(triage->sources);
    *triage = (triage_t){0};
}

/* The first sentence of its story. */
static const char *entry_summary(const entry_t *entry)
{
    const char *sentence = "";
    json_unpack(entry->story, "{s:{s:[s]}}", "story", "what", &sentence);
    return sentence;
}

static json_t *mark_to_json(const decision_t *decision)
{
    return json_pack("{s:s, s:o, s:o*}", "state", known_state_names[decision->state], "reason",
                     text_json(decision->reason), "of",
                     decision->duplicate_of ? text_json(decision->duplicate_of) : NULL);
}

json_t *entry_to_json(const entry_t *entry)
{
    const finding_t *finding = &entry->finding;
    json_t *result = verdict_to_json(&finding->verdict);
    json_object_update_missing(result, json_object_get(entry->story, "finding"));
    json_object_update_new(
        result,
        json_pack("{s:I, s:o, s:o, s:b, s:b, s:s, s:s, s:o*}", "count",
                  (json_int_t)finding_count(finding, &entry->source->total), "case",
                  text_json(finding->case_path), "target", text_json(entry->source->store.title),
                  "new", finding->is_new, "provisional", verdict_is_unexplained(&finding->verdict),
                  "state", finding_state_names[entry_state(entry)], "summary", entry_summary(entry),
                  "mark", entry->facts.mark ? mark_to_json(&entry->facts.mark->decision) : NULL));
    char *advice = entry_advice(entry);
    if (advice)
        json_object_set_new(result, "advice", text_json(advice));
    free(advice);
    return result;
}
