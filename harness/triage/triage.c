#include "harness/triage/triage.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/report/finding_files.h"

static bool add_source(triage_t *triage, const char *folder, const char *known_folder,
                       problem_t *problem)
{
    triage->sources = reallocate(triage->sources, triage->source_count + 1, sizeof(source_t));
    source_t *source = &triage->sources[triage->source_count++];
    *source = (source_t){0};
    if (!store_open(&source->store, folder, problem))
        return false;
    source->total = store_total(&source->store);
    source->known_folder =
        known_folder ? text_new("%s", known_folder) : known_default_folder(source->store.spec);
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

bool entry_is_doubtful(const entry_t *entry)
{
    return known_fixed_elsewhere(&entry->source->known, entry->mark, entry->source->store.spec);
}

bool entry_is_settled(const entry_t *entry)
{
    return entry->mark && !entry_is_doubtful(entry);
}

group_t entry_group(const entry_t *entry)
{
    const verdict_t *verdict = &entry->finding->verdict;
    if (!entry_is_settled(entry) && (entry->finding->is_new || verdict_is_unexplained(verdict)))
        return GROUP_FIRST;
    return verdict->severity == SEVERITY_BUG ? GROUP_BUGS : GROUP_NOTES;
}

/* Within a group: the unsettled first, of those the unexplained, and of those the bugs. */
static int rank(const entry_t *entry)
{
    const verdict_t *verdict = &entry->finding->verdict;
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
    return strcmp(a->finding->verdict.id, b->finding->verdict.id);
}

static bool list_entries(triage_t *triage, problem_t *problem)
{
    size_t count = 0;
    for (size_t i = 0; i < triage->source_count; i++)
        count += triage->sources[i].store.finding_count;
    triage->entries = allocate(count, sizeof *triage->entries);
    for (size_t i = 0; i < triage->source_count; i++) {
        const source_t *source = &triage->sources[i];
        for (size_t j = 0; j < source->store.finding_count; j++) {
            const finding_t *finding = &source->store.findings[j];
            triage->entries[triage->entry_count++] = (entry_t){
                .source = source,
                .finding = finding,
                .mark = known_find(&source->known, &finding->verdict),
                .story = load_story(finding, problem),
            };
        }
    }
    qsort(triage->entries, count, sizeof *triage->entries, compare_entries);
    return !problem_is_set(problem);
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
        if (!add_source(triage, json_string_value(folder), known_folder, problem))
            break;
    json_decref(campaigns);
    return !problem_is_set(problem) && list_entries(triage, problem);
}

void triage_close(triage_t *triage)
{
    for (size_t i = 0; i < triage->entry_count; i++)
        json_decref(triage->entries[i].story);
    for (size_t i = 0; i < triage->source_count; i++) {
        source_t *source = &triage->sources[i];
        known_close(&source->known);
        free(source->known_folder);
        tally_free(&source->total);
        store_close(&source->store);
    }
    free(triage->entries);
    free(triage->sources);
    *triage = (triage_t){0};
}

const char *entry_state(const entry_t *entry)
{
    if (entry_is_doubtful(entry))
        return "doubtful";
    if (entry->mark)
        return known_state_names[entry->mark->decision.state];
    return entry->finding->is_new ? "new" : "open";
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
    const finding_t *finding = entry->finding;
    json_t *result = verdict_to_json(&finding->verdict);
    json_object_update_missing(result, json_object_get(entry->story, "finding"));
    json_object_update_new(
        result,
        json_pack("{s:I, s:o, s:o, s:b, s:b, s:s, s:s, s:o*}", "count",
                  (json_int_t)finding_count(finding, &entry->source->total), "case",
                  text_json(finding->case_path), "target", text_json(entry->source->store.title),
                  "new", finding->is_new, "provisional", verdict_is_unexplained(&finding->verdict),
                  "state", entry_state(entry), "summary", entry_summary(entry), "mark",
                  entry->mark ? mark_to_json(&entry->mark->decision) : NULL));
    return result;
}
