#include "harness/report/recheck.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/report/finding_files.h"

static bool is_listed(const store_t *store, const verdict_t *verdict)
{
    for (size_t i = 0; i < store->finding_count; i++)
        if (verdict_matches(&store->findings[i].verdict, verdict))
            return true;
    return false;
}

/* A case often showed other findings of the campaign all along, so those are no sign of a split. */
static void note_replay(entry_t *entry, const replay_t *replay)
{
    recheck_t *recheck = &entry->recheck;
    recheck->tried++;
    recheck->showing += replay->shown != NULL;
    for (size_t i = 0; !replay->shown && i < replay->verdicts.count; i++) {
        const verdict_t *verdict = &replay->verdicts.items[i];
        if (verdict->severity >= entry->finding->verdict.severity &&
            !is_listed(&entry->source->store, verdict))
            json_object_set_new(recheck->others, verdict->id, json_true());
    }
}

static void replay_case(entry_t *entry, const char *path, target_t *target, problem_t *problem)
{
    case_t opened;
    replay_t *replay = allocate(1, sizeof *replay);
    if (case_open(&opened, path, target, problem) && case_replay(&opened, replay, problem))
        note_replay(entry, replay);
    case_close(&opened);
    free(replay);
}

static void recheck_entry(entry_t *entry, target_t *target, problem_t *problem)
{
    recheck_t *recheck = &entry->recheck;
    recheck->others = json_object();
    json_t *names = folder_list(entry->finding->folder);
    for (size_t i = 0; i < json_array_size(names) && !problem_is_set(problem); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        char *path = path_join(entry->finding->folder, name);
        if (text_ends_with(name, ".json") && strcmp(name, FINDING_STORY) != 0)
            replay_case(entry, path, target, problem);
        free(path);
    }
    json_decref(names);
    if (recheck->showing == recheck->tried)
        recheck->outcome = OUTCOME_REMAINS;
    else if (recheck->showing == 0 && json_object_size(recheck->others) == 0)
        recheck->outcome = OUTCOME_FIXED;
    else
        recheck->outcome = OUTCOME_SPLIT;
}

bool recheck_all(triage_t *triage, problem_t *problem)
{
    for (size_t i = 0; i < triage->source_count && !problem_is_set(problem); i++) {
        const source_t *source = &triage->sources[i];
        target_t *target = target_open(source->store.spec, source->store.path, problem);
        for (size_t j = 0; j < triage->entry_count && !problem_is_set(problem); j++)
            if (triage->entries[j].source == source)
                recheck_entry(&triage->entries[j], target, problem);
        target_close(target);
    }
    return !problem_is_set(problem);
}

const char *outcome_name(outcome_t outcome)
{
    static const char *const names[] = {"untried", "fixed", "remains", "split"};
    return names[outcome];
}

char *recheck_sentence(const recheck_t *recheck)
{
    char others[512] = "";
    const char *id;
    json_t *seen;
    json_object_foreach (recheck->others, id, seen)
        text_append(others, sizeof others, "%s%s", *others ? ", " : "; instead there is ", id);
    return text_new("On the target as it is now, %zu of its %zu case%s %s it%s.", recheck->showing,
                    recheck->tried, text_plural(recheck->tried),
                    recheck->showing == 1 ? "shows" : "show", others);
}

json_t *recheck_to_json(const recheck_t *recheck)
{
    if (recheck->outcome == OUTCOME_UNTRIED)
        return NULL;
    json_t *others = json_array(), *seen;
    const char *id;
    json_object_foreach (recheck->others, id, seen)
        json_array_append_new(others, text_json(id));
    char *sentence = recheck_sentence(recheck);
    json_t *result =
        json_pack("{s:s, s:I, s:I, s:o, s:o}", "outcome", outcome_name(recheck->outcome), "cases",
                  (json_int_t)recheck->tried, "showing", (json_int_t)recheck->showing, "instead",
                  others, "sentence", text_json(sentence));
    free(sentence);
    return result;
}
