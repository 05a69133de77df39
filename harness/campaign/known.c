#include "harness/campaign/known.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/campaign/store.h"
#include "harness/core/case.h"

static const char mark_format[] = "twinbeam-mark", mark_file[] = "mark.json";
static const char known_home[] = "twinbeam-known";

const char *const known_state_names[] = {"accepted", "fixed", "duplicate", NULL};

/* The order in which several sources are named must not lose their marks. */
char *known_default_folder(const json_t *spec)
{
    size_t index;
    json_t *name;
    json_array_foreach (json_object_get(spec, "names"), index, name) {
        char *folder =
            path_join(known_home, json_is_string(name) ? basename(json_string_value(name)) : "?");
        if (folder_exists(folder))
            return folder;
        free(folder);
    }
    return path_join(known_home, target_spec_short_name(spec));
}

static bool read_decision(known_finding_t *item, const char *path, problem_t *problem)
{
    item->document = document_load(path, problem);
    if (!item->document)
        return false;
    fields_t top = document_fields(item->document, path, mark_format, KNOWN_VERSION, problem);
    field_require(&top, "state");
    field_require(&top, "reason");
    item->decision.state = (known_state_t)field_choice(&top, "state", known_state_names, 0);
    item->decision.reason = field_text(&top, "reason", "");
    if (item->decision.state == KNOWN_DUPLICATE) {
        field_require(&top, "of");
        item->decision.duplicate_of = field_text(&top, "of", "");
    }
    return fields_close(&top);
}

static const char *build_of(const json_t *spec)
{
    const char *hash = json_string_value(json_object_get(spec, "hash"));
    return hash ? hash : "";
}

static void read_item(known_t *known, const char *folder, problem_t *problem)
{
    char *mark_path = path_join(folder, mark_file), *case_path = path_join(folder, FINDING_CASE);
    /* Whatever else lies in the folder, such as a README, is the user's. */
    if (file_exists(mark_path) || file_exists(case_path)) {
        known_finding_t *item = &known->items[known->count++];
        item->case_path = text_new("%s", case_path);
        json_t *document = read_decision(item, mark_path, problem)
                               ? case_load_finding(case_path, &item->verdict, problem)
                               : NULL;
        text_format(item->build, sizeof item->build, "%s",
                    build_of(json_object_get(document, "target")));
        json_decref(document);
    }
    free(case_path);
    free(mark_path);
}

static bool has_mark(const char *folder, const char *name)
{
    char *path = text_new("%s/%s/%s", folder, name, mark_file);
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

bool known_open(known_t *known, const char *folder, problem_t *problem)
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
        read_item(known, path, problem);
        free(path);
    }
    if (known->count == 0)
        refuse_if_too_high(folder, names, problem);
    json_decref(names);
    return !problem_is_set(problem);
}

void known_close(known_t *known)
{
    for (size_t i = 0; i < known->count; i++) {
        free(known->items[i].case_path);
        json_decref(known->items[i].document);
    }
    free(known->items);
    *known = (known_t){0};
}

const known_finding_t *known_find(const known_t *known, const verdict_t *verdict)
{
    for (size_t i = 0; i < known->count; i++)
        if (verdict_matches(&known->items[i].verdict, verdict))
            return &known->items[i];
    return NULL;
}

const known_finding_t *known_original(const known_t *known, const known_finding_t *item)
{
    for (size_t hops = 0; item && item->decision.state == KNOWN_DUPLICATE; hops++) {
        const char *id = item->decision.duplicate_of;
        item = NULL;
        for (size_t i = 0; i < known->count && hops < known->count; i++)
            if (!strcasecmp(known->items[i].verdict.id, id) ||
                (*id && !strcmp(known->items[i].verdict.alias, id)))
                item = &known->items[i];
    }
    return item;
}

bool known_fixed_elsewhere(const known_t *known, const known_finding_t *item, const json_t *spec)
{
    const known_finding_t *original = known_original(known, item);
    return original && original->decision.state == KNOWN_FIXED &&
           strcasecmp(item->build, build_of(spec)) != 0 &&
           strcasecmp(original->build, build_of(spec)) != 0;
}

/* Whether a duplicate leads to another finding, one that is accepted or fixed. */
static bool check_original(const known_t *known, const verdict_t *verdict, decision_t decision,
                           problem_t *problem)
{
    if (decision.state != KNOWN_DUPLICATE)
        return !decision.duplicate_of ||
               problem_set(problem, "--of: goes only with a duplicate; leave it out");
    if (!decision.duplicate_of)
        return problem_set(problem, "%s: a duplicate of what? Add --of ID", verdict->id);
    const known_finding_t *original =
        known_original(known, &(known_finding_t){.decision = decision});
    if (!original)
        return problem_set(problem, "%s: is not a known finding; mark it accepted or fixed first",
                           decision.duplicate_of);
    return !verdict_matches(&original->verdict, verdict) ||
           problem_set(problem, "%s: cannot be a duplicate of itself; name another with --of",
                       verdict->id);
}

/* The folders between which a case is copied. */
typedef struct {
    const char *from, *to;
} move_t;

/* The folder goes into a repository, where this machine's paths mean nothing. */
static void make_relative(json_t *value, void *context)
{
    const move_t *move = context;
    const char *path = json_string_value(value);
    if (path[0] == '/' || text_starts_with(path, "../")) {
        char *file = path_join(move->from, path), *relative = path_relative(move->to, file);
        json_string_set(value, relative);
        free(relative);
        free(file);
    }
}

static bool write_item(const char *folder, json_t *case_document, decision_t decision,
                       problem_t *problem)
{
    json_t *mark = document_new(mark_format, KNOWN_VERSION);
    json_object_set_new(mark, "state", json_string(known_state_names[decision.state]));
    if (decision.state == KNOWN_DUPLICATE)
        json_object_set_new(mark, "of", text_json(decision.duplicate_of));
    json_object_set_new(mark, "reason", text_json(decision.reason));

    char *parent = path_folder(folder), *draft = path_join(parent, ".draft");
    char *mark_path = path_join(draft, mark_file), *case_path = path_join(draft, FINDING_CASE);
    bool written = folder_make(draft, problem) &&
                   document_save(case_path, case_document, problem) &&
                   document_save(mark_path, mark, problem) &&
                   folder_publish(draft, folder, mark_file, problem);
    folder_remove(draft);
    free(case_path);
    free(mark_path);
    free(draft);
    free(parent);
    json_decref(mark);
    return written;
}

static char *item_folder(const known_t *known, const char *folder, const verdict_t *verdict)
{
    const known_finding_t *earlier = known_find(known, verdict);
    if (earlier)
        return path_folder(earlier->case_path);
    char *name = finding_folder_name(verdict->alias[0] ? verdict->alias : verdict->id);
    char *path = path_join(folder, name);
    free(name);
    return path;
}

bool known_mark(const char *folder, const char *case_path, decision_t decision, problem_t *problem)
{
    verdict_t verdict;
    known_t known = {0};
    json_t *document = case_load_finding(case_path, &verdict, problem);
    bool marked = document && known_open(&known, folder, problem) &&
                  check_original(&known, &verdict, decision, problem);
    if (marked) {
        char *from = path_folder(case_path), *to = item_folder(&known, folder, &verdict);
        json_visit_texts(json_object_get(document, "target"), make_relative, &(move_t){from, to});
        marked = write_item(to, document, decision, problem);
        free(to);
        free(from);
    }
    known_close(&known);
    json_decref(document);
    return marked;
}

char *known_mark_command(const char *folder, const char *case_path, known_state_t state)
{
    char *quoted_case = text_shell_word(case_path), *quoted_folder = text_shell_word(folder);
    char *command = text_new("twinbeam mark %s %s%s --known %s --reason 'WHY'", quoted_case,
                             known_state_names[state], state == KNOWN_DUPLICATE ? " --of ID" : "",
                             quoted_folder);
    free(quoted_folder);
    free(quoted_case);
    return command;
}
