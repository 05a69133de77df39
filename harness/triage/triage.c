#include "harness/triage/triage.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/marks/mark.h"
#include "harness/marks/recheck.h"
#include "harness/report/finding_files.h"
#include "harness/triage/entries.h"

static bool add_source(triage_t *triage, const char *folder, const char *known_folder,
                       bool is_listed, problem_t *problem)
{
    const size_t count = triage->source_count + triage->unlisted_count;
    triage->sources = reallocate(triage->sources, count + 1, sizeof(source_t));
    source_t *source = &triage->sources[count];
    *source = (source_t){.is_listed = is_listed};
    ++*(is_listed ? &triage->source_count : &triage->unlisted_count);
    if (!store_open(&source->store, folder, problem))
        return false;
    source->total = store_total(&source->store);
    source->known_folder =
        known_folder ? text_new("%s", known_folder) : recheck_known_folder(&source->store);
    return known_open(&source->known, source->known_folder, problem);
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

static json_t *load_story(const finding_t *finding, problem_t *problem)
{
    char *path = path_join(finding->folder, FINDING_STORY);
    json_t *story = file_exists(path) ? document_load(path, problem) : NULL;
    if (story)
        document_fields(story, path, STORY_FORMAT, STORY_VERSION, problem);
    free(path);
    return story;
}

finding_state_t entry_state(const entry_t *entry)
{
    return finding_state(&entry->facts);
}

static bool entry_is_settled(const entry_t *entry)
{
    return entry_state(entry) > STATE_UNREACHED;
}

char *entry_advice(const entry_t *entry)
{
    const finding_state_t state = entry_state(entry);
    const char *path = entry->facts.mark ? entry->facts.mark->case_path : entry->finding.case_path;
    char *folder = text_shell_word(entry->source->store.folder), *advice = NULL;
    char *command = mark_command_line(entry->source->known_folder, path, KNOWN_FIXED,
                                      state == STATE_UNREACHED ? "--gone" : "");
    if (state == STATE_DOUBTFUL)
        advice = text_new("That mark is from another build. To see whether it is back: twinbeam "
                          "recheck %s",
                          folder);
    else if (state == STATE_UNREACHED)
        advice = text_new("No play got to where it was. If that code is gone: %s", command);
    else if (state == STATE_VANISHED)
        advice = text_new("Its case no longer shows it. If it is fixed: %s", command);
    free(command);
    free(folder);
    return advice;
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

static bool list_entries(triage_t *triage, problem_t *problem)
{
    entries_collect(triage);
    for (entry_t *it = triage->entries; it < triage->entries + triage->entry_count; it++)
        it->story = load_story(&it->finding, problem);
    if (triage->entry_count > 0)
        qsort(triage->entries, triage->entry_count, sizeof *triage->entries, compare_entries);
    return !problem_is_set(problem);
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
    *triage = (triage_t){0};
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
    return !problem_is_set(problem) && list_entries(triage, problem);
}

void triage_close(triage_t *triage)
{
    for (size_t i = 0; i < triage->entry_count; i++) {
        json_decref(triage->entries[i].story);
        free(triage->entries[i].finding.folder);
    }
    for (size_t i = 0; i < triage->source_count + triage->unlisted_count; i++) {
        source_t *source = &triage->sources[i];
        known_close(&source->known);
        free(source->known_folder);
        stats_free(&source->total);
        store_close(&source->store);
    }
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
