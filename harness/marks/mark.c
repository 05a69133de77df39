#include "harness/marks/mark.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/same_program.h"
#include "harness/core/whereabouts.h"
#include "harness/store/store.h"

static const char placeholder[] = "WHY";

static bool check_decision(decision_t decision, problem_t *problem)
{
    char *words = text_new("%s", decision.reason), *rest;
    static const char blanks[] = " \t\r\n\v\f'\"\xc2\xa0";
    const char *first = strtok_r(words, blanks, &rest);
    if (!first || (!strcmp(first, placeholder) && !strtok_r(NULL, blanks, &rest)))
        problem_set(problem, "--reason: %s is no reason; say why, for whoever reviews the mark",
                    first ? placeholder : "a blank");
    free(words);
    if (decision.is_gone && decision.state != KNOWN_FIXED)
        problem_set(problem, "--gone: goes only with fixed; leave it out");
    if (decision.duplicate_of && decision.state != KNOWN_DUPLICATE)
        problem_set(problem, "--of: goes only with a duplicate; leave it out");
    return !problem_is_set(problem);
}

/* Whether a duplicate leads to another finding, one that is accepted or fixed. */
static bool check_original(const known_t *known, fault_t fault, decision_t decision,
                           problem_t *problem)
{
    if (decision.state != KNOWN_DUPLICATE)
        return true;
    if (!decision.duplicate_of)
        return problem_set(problem, "%s: a duplicate of what? Add --of ID", fault.verdict->id);
    const known_finding_t *original = known_named(known, decision.duplicate_of, fault);
    if (!original)
        return problem_set(problem, "%s: is not a known finding; mark it accepted or fixed first",
                           decision.duplicate_of);
    return !faults_are_one(known_fault(original), fault) ||
           problem_set(problem, "%s: cannot be a duplicate of itself; name another with --of",
                       fault.verdict->id);
}

static bool save_in(const char *folder, const char *name, json_t *document, problem_t *problem)
{
    char *path = path_join(folder, name);
    bool saved = document_save(path, document, problem);
    free(path);
    return saved;
}

static bool copy_case(json_t *document, folder_move_t move, const char *draft, const char *name,
                      problem_t *problem)
{
    json_t *copy = json_deep_copy(document);
    whereabouts_make_relative(json_object_get(copy, "target"), move);
    bool saved = !copy || save_in(draft, name, copy, problem);
    json_decref(copy);
    return saved;
}

static bool save_decision(const char *folder, decision_t decision, problem_t *problem)
{
    json_t *mark = document_new(KNOWN_FORMAT, KNOWN_VERSION);
    json_object_set_new(mark, "state", json_string(known_state_names[decision.state]));
    if (decision.state == KNOWN_DUPLICATE)
        json_object_set_new(mark, "of", text_json(decision.duplicate_of));
    if (decision.is_gone)
        json_object_set_new(mark, "gone", json_true());
    json_object_set_new(mark, "reason", text_json(decision.reason));
    bool saved = save_in(folder, KNOWN_MARK, mark, problem);
    json_decref(mark);
    return saved;
}

static bool write_item(const marking_t *marking, json_t *document, const char *folder,
                       problem_t *problem)
{
    char *from = path_folder(marking->case_path), *draft = path_join(marking->folder, ".draft");
    char *original_path = case_original_path(marking->case_path, document);
    json_t *original = original_path ? case_load(original_path, &(problem_t){0}) : NULL;
    const folder_move_t move = {from, folder};
    folder_remove(draft);
    bool written = folder_make(draft, problem) &&
                   copy_case(document, move, draft, FINDING_CASE, problem) &&
                   copy_case(original, move, draft, CASE_ORIGINAL, problem) &&
                   copy_case(marking->play, move, draft, CASE_PLAY, problem) &&
                   save_decision(draft, marking->decision, problem) &&
                   folder_publish(draft, folder, KNOWN_MARK, problem);
    folder_remove(draft);
    json_decref(original);
    free(original_path);
    free(draft);
    free(from);
    return written;
}

static bool is_sibling(const known_finding_t *item, fault_t fault)
{
    return item->verdict.severity == fault.verdict->severity &&
           faults_are_one(known_fault(item), fault);
}

static bool is_same_case(const known_finding_t *item, fault_t fault, const json_t *document)
{
    const json_t *settings = json_object_get(known_fault(item).spec, "settings");
    const json_t *others = json_object_get(fault.spec, "settings");
    char *way = path_relative(item->case_path, fault.origin);
    bool same =
        strcmp(way, ".") == 0 || (is_sibling(item, fault) &&
                                  (json_object_size(settings) + json_object_size(others) == 0 ||
                                   json_equal(settings, others)) &&
                                  json_equal(json_object_get(item->case_document, "input"),
                                             json_object_get(document, "input")));
    free(way);
    return same;
}

static bool is_id_taken(const known_t *known, fault_t fault)
{
    for (const known_finding_t *it = known->items; it < known->items + known->count; it++)
        if (!strcasecmp(it->verdict.id, fault.verdict->id) &&
            program_match(known_fault(it).spec, it->case_path, fault.spec, fault.origin) ==
                PROGRAM_SAME)
            return true;
    return false;
}

/* Each folder numbers its faults by itself, so the case's own suffix may be another's here. */
static void choose_id(const known_t *known, fault_t fault, verdict_t *verdict)
{
    for (const known_finding_t *it = known->items; it < known->items + known->count; it++) {
        if (verdict_has_same_causes(&it->verdict, verdict) &&
            faults_are_one(known_fault(it), fault)) {
            verdict_set_number(verdict, verdict_number(&it->verdict));
            return;
        }
    }
    for (unsigned number = 1; is_id_taken(known, fault); number++)
        verdict_set_number(verdict, number);
}

static bool mark_in(const known_t *known, marking_t *marking, json_t *document, problem_t *problem)
{
    json_t *finding = json_object_get(json_object_get(document, "expected"), "finding");
    fields_t fields = fields_of_file(finding, marking->case_path, problem);
    verdict_t verdict;
    verdict_from_fields(&fields, &verdict);
    const fault_t fault = {&verdict, fault_key_of(document, &verdict),
                           json_object_get(document, "target"), marking->case_path};
    if (!check_original(known, fault, marking->decision, problem))
        return false;
    char *folder = NULL;
    for (const known_finding_t *it = known->items; it < known->items + known->count; it++) {
        if (!folder && is_same_case(it, fault, document)) {
            folder = path_folder(it->case_path);
            if (verdict_has_same_causes(&it->verdict, &verdict))
                verdict_set_number(&verdict, verdict_number(&it->verdict));
        }
    }
    if (!folder) {
        choose_id(known, fault, &verdict);
        folder =
            finding_folder_unused(marking->folder, verdict.alias[0] ? verdict.alias : verdict.id);
    }
    memcpy(marking->id, verdict.id, sizeof marking->id);
    json_object_set_new(finding, "id", text_json(verdict.id));
    bool marked = write_item(marking, document, folder, problem);
    for (const known_finding_t *it = known->items; it < known->items + known->count; it++) {
        char *other = path_folder(it->case_path);
        if (marked && is_sibling(it, fault))
            marked = save_decision(other, marking->decision, problem);
        free(other);
    }
    free(folder);
    return marked;
}

/* The folder itself is locked, so that no file for it lands in the user's repository. */
static int lock_folder(const char *folder, problem_t *problem)
{
    int lock = folder_make(folder, problem) ? open(folder, O_RDONLY | O_CLOEXEC) : -1;
    if (lock < 0 || flock(lock, LOCK_EX) != 0)
        problem_set(problem, "%s: cannot be locked: %s; check the folder", folder, strerror(errno));
    return lock;
}

bool mark_case(marking_t *marking, problem_t *problem)
{
    json_t *document = check_decision(marking->decision, problem)
                           ? case_load_finding(marking->case_path, &(verdict_t){0}, problem)
                           : NULL;
    if (!document)
        return false;
    case_complete(document, marking->case_path);
    known_t known = {0};
    int lock = lock_folder(marking->folder, problem);
    bool marked = !problem_is_set(problem) && known_open(&known, marking->folder, problem) &&
                  mark_in(&known, marking, document, problem);
    if (lock >= 0)
        close(lock);
    known_close(&known);
    json_decref(document);
    return marked;
}

char *mark_command_line(const char *folder, const char *case_path, known_state_t state,
                        const char *options)
{
    char *quoted_case = path_shell_word(case_path), *quoted_folder = path_shell_word(folder);
    char *command = text_new("twinbeam mark %s %s%s%s --known %s --reason '%s'", quoted_case,
                             known_state_names[state], *options ? " " : "", options, quoted_folder,
                             placeholder);
    free(quoted_folder);
    free(quoted_case);
    return command;
}
