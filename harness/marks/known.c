#include "harness/marks/known.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/same_program.h"

static const char known_home[] = "twinbeam-known";

const char *const known_state_names[] = {"accepted", "fixed", "duplicate", NULL};

/* The order in which several sources are named must not lose their marks. */
char *known_folder_in(const char *project, const json_t *spec)
{
    char *home = project ? path_join(project, known_home) : text_new("%s", known_home);
    char *folder = NULL;
    size_t index;
    json_t *name;
    json_array_foreach (json_object_get(spec, "names"), index, name) {
        folder = path_join(home, json_is_string(name) ? basename(json_string_value(name)) : "?");
        if (folder_exists(folder))
            break;
        free(folder);
        folder = NULL;
    }
    folder = folder ? folder : path_join(home, target_spec_short_name(spec));
    free(home);
    return folder;
}

char *known_default_folder(const json_t *spec)
{
    return known_folder_in(NULL, spec);
}

static bool read_decision(known_finding_t *item, const char *path, problem_t *problem)
{
    item->mark_document = document_load(path, problem);
    if (!item->mark_document)
        return false;
    fields_t top = document_fields(item->mark_document, path, KNOWN_FORMAT, KNOWN_VERSION, problem);
    field_require(&top, "state");
    field_require(&top, "reason");
    item->decision.state = (known_state_t)field_choice(&top, "state", known_state_names, 0);
    item->decision.reason = field_text(&top, "reason", "");
    if (item->decision.state == KNOWN_DUPLICATE) {
        field_require(&top, "of");
        item->decision.duplicate_of = field_text(&top, "of", "");
    }
    if (item->decision.state == KNOWN_FIXED)
        item->decision.is_gone = field_flag(&top, "gone", false);
    return fields_close(&top);
}

static void read_item(known_t *known, const char *folder, problem_t *problem)
{
    char *mark_path = path_join(folder, KNOWN_MARK), *case_path = path_join(folder, FINDING_CASE);
    /* Whatever else lies in the folder, such as a README, is the user's. */
    if (file_exists(mark_path) || file_exists(case_path)) {
        known_finding_t *item = &known->items[known->count++];
        item->case_path = text_new("%s", case_path);
        if (read_decision(item, mark_path, problem))
            item->case_document = case_load_finding(case_path, &item->verdict, problem);
        item->key = fault_key_of(item->case_document, &item->verdict);
    }
    free(case_path);
    free(mark_path);
}

static bool has_mark(const char *folder, const char *name)
{
    char *path = text_new("%s/%s/%s", folder, name, KNOWN_MARK);
    bool has = file_exists(path);
    free(path);
    return has;
}

/* A folder one level too high would pass for an empty one. */
static void refuse_if_too_high(const char *folder, const json_t *names, problem_t *problem)
{
    for (size_t i = 0; i < json_array_size(names); i++) {
        char *inner = path_join(folder, json_string_value(json_array_get(names, i)));
        json_t *items = folder_list(inner);
        for (size_t j = 0; j < json_array_size(items); j++)
            if (has_mark(inner, json_string_value(json_array_get(items, j))))
                problem_set(problem, "%s: holds folders of known findings; name one, such as %s",
                            folder, inner);
        json_decref(items);
        free(inner);
    }
}

static void link_cases(known_t *known)
{
    for (known_finding_t *item = known->items; item < known->items + known->count; item++) {
        item->first = item;
        for (known_finding_t *last = known->items; last < item && item->first == item; last++) {
            if (!last->next && last->decision.state == item->decision.state &&
                last->verdict.severity == item->verdict.severity &&
                faults_are_one(known_fault(last), known_fault(item))) {
                item->first = last->first;
                last->next = item;
            }
        }
    }
    for (known_finding_t *item = known->items; item < known->items + known->count; item++)
        item->original = item->decision.state == KNOWN_DUPLICATE
                             ? known_named(known, item->decision.duplicate_of, known_fault(item))
                             : item;
}

static void free_item(known_finding_t *item)
{
    free(item->case_path);
    json_decref(item->case_document);
    json_decref(item->mark_document);
    *item = (known_finding_t){0};
}

bool known_open(known_t *known, const char *folder, problem_t *problem)
{
    return known_salvage(known, folder, NULL, problem);
}

bool known_salvage(known_t *known, const char *folder, json_t *damage, problem_t *problem)
{
    json_t *names = folder_list(folder), *name;
    *known = (known_t){.items = allocate(json_array_size(names) + 1, sizeof *known->items)};
    if (file_exists(folder) && !folder_exists(folder))
        problem_set(problem, "%s: is no folder; name the folder of known findings", folder);
    if (has_mark(folder, "."))
        problem_set(problem, "%s: is one known finding; name the folder that holds it", folder);
    size_t index;
    json_array_foreach (names, index, name) {
        char *path = path_join(folder, json_string_value(name));
        problem_t unreadable = {0};
        read_item(known, path, damage ? &unreadable : problem);
        if (problem_is_set(&unreadable)) {
            json_array_append_new(damage, text_json(unreadable.message));
            free_item(&known->items[--known->count]);
        }
        free(path);
    }
    if (known->count == 0)
        refuse_if_too_high(folder, names, problem);
    if (!problem_is_set(problem))
        link_cases(known);
    json_decref(names);
    return !problem_is_set(problem);
}

void known_close(known_t *known)
{
    for (size_t i = 0; i < known->count; i++)
        free_item(&known->items[i]);
    free(known->items);
    *known = (known_t){0};
}

fault_t known_fault(const known_finding_t *item)
{
    return (fault_t){&item->verdict, item->key, json_object_get(item->case_document, "target"),
                     item->case_path};
}

bool faults_are_one(fault_t a, fault_t b)
{
    if (!fault_is_same(a.verdict, a.key, b.verdict, b.key))
        return false;
    if (a.key.origin == b.key.origin)
        return true;
    const program_match_t match = program_match(a.spec, a.origin, b.spec, b.origin);
    return match == PROGRAM_SAME ||
           (match == PROGRAM_REPLACED && a.key.identity && a.key.identity == b.key.identity);
}

/* An accepted bug excuses a note of the same fault, but not the reverse. */
const known_finding_t *known_find(const known_t *known, fault_t fault)
{
    const known_finding_t *found = NULL;
    for (const known_finding_t *it = known->items; it < known->items + known->count; it++) {
        const severity_t marked = it->verdict.severity, seen = fault.verdict->severity;
        if (marked < seen || !faults_are_one(known_fault(it), fault))
            continue;
        if (marked == seen)
            return it->first;
        found = known_should_be_gone(it) ? found : it->first;
    }
    return found;
}

const known_finding_t *known_named(const known_t *known, const char *id, fault_t fault)
{
    for (size_t hops = 0; hops < known->count; hops++) {
        const known_finding_t *named = NULL;
        program_match_t closest = PROGRAM_OTHER;
        for (const known_finding_t *it = known->items; it < known->items + known->count; it++) {
            if (strcasecmp(it->verdict.id, id) != 0 && (!*id || strcmp(it->verdict.alias, id) != 0))
                continue;
            const program_match_t match =
                program_match(known_fault(it).spec, it->case_path, fault.spec, fault.origin);
            if (match < closest) {
                named = it;
                closest = match;
            }
        }
        if (!named || named->decision.state != KNOWN_DUPLICATE)
            return named;
        id = named->decision.duplicate_of;
    }
    return NULL;
}

bool known_should_be_gone(const known_finding_t *item)
{
    return item->original && item->original->decision.state == KNOWN_FIXED;
}

static bool has_case_of_build(const known_finding_t *item, uint64_t build)
{
    for (item = item->first; item; item = item->next)
        if (item->key.build == build)
            return true;
    return false;
}

bool known_is_of_build(const known_finding_t *item, uint64_t build)
{
    return has_case_of_build(item, build) ||
           (item->original && has_case_of_build(item->original, build));
}
