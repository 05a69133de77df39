#include "harness/core/case.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/core/fault.h"
#include "harness/core/frame_hashes.h"
#include "harness/core/hinted.h"
#include "harness/core/input.h"
#include "harness/core/reach.h"
#include "harness/core/same_program.h"
#include "harness/core/whereabouts.h"

static const char case_format[] = "twinbeam-case";

static void read_expected(case_t *opened, fields_t *top)
{
    fields_t expected = field_object(top, "expected");
    json_t *finding = field_value(&expected, "finding");
    opened->expects_verdict = finding && !json_is_null(finding);
    if (opened->expects_verdict) {
        fields_t fields = field_object(&expected, "finding");
        verdict_from_fields(&fields, &opened->expected);
        fields_close(&fields);
    }
    opened->frame_hashes = json_incref(field_frame_hashes(&expected, "frames"));
    opened->reach = json_incref(field_object(&expected, "reach").object);
    fields_close(&expected);
}

static bool open_target(case_t *opened, fields_t *spec, target_t *given)
{
    const char *kind = field_text(spec, "kind", "");
    if (given && strcmp(kind, given->kind->name) != 0)
        return field_refuse(spec, "kind", "this is a \"%.60s\" case, but the target is a \"%s\"",
                            kind, given->kind->name);
    opened->owns_target = !given;
    opened->target = given ? given : target_open(spec->object, spec->origin, spec->problem);
    if (!opened->target)
        return false;
    opened->sketch = sketch_from_field(spec, "sketch");
    opened->target_changed = field_hash(spec, "hash", opened->target->hash) != opened->target->hash;
    return true;
}

bool case_from_json(case_t *opened, json_t *document, const char *origin, target_t *target,
                    problem_t *problem)
{
    *opened = (case_t){0};
    fields_t top = document_fields(document, origin, case_format, CASE_VERSION, problem);
    field_text(&top, "comment", NULL);
    field_require(&top, "target");
    field_require(&top, "input");
    fields_t spec = field_object(&top, "target"), input = field_object(&top, "input");
    read_expected(opened, &top);
    if (!fields_close(&top) || !open_target(opened, &spec, target))
        return false;
    opened->input = input_new(opened->target);
    const target_kind_t *kind = opened->target->kind;
    kind->input->from_json(opened->target, &input, opened->input);
    if (opened->expects_verdict && kind->lengthen &&
        kind->lengthen(opened->target, opened->input, &opened->expected)) {
        json_decref(opened->frame_hashes);
        opened->frame_hashes = NULL;
    }
    /* On its own build a case's addresses hold, even if the symbol file now has other names. */
    if (!opened->target_changed)
        opened->expected.alias[0] = '\0';
    return fields_close(&input);
}

/* A stored case may have one of these words for a site. They stand for every overflow or race in a
   game, so the case is read as one that holds no site, and case_complete() finds its own. */
static void drop_shared_site(json_t *expected)
{
    json_t *finding = json_object_get(expected, "finding");
    const char *site = json_string_value(json_object_get(finding, "site"));
    if (site && (strcmp(site, "stack") == 0 || strcmp(site, "interrupt-handler") == 0)) {
        json_object_del(finding, "site");
        json_object_del(expected, "reach");
    }
}

json_t *case_load(const char *path, problem_t *problem)
{
    json_t *document = document_load(path, problem);
    drop_shared_site(json_object_get(document, "expected"));
    whereabouts_follow(json_object_get(document, "target"), path);
    return document;
}

bool case_write(const char *path, json_t *document, problem_t *problem)
{
    whereabouts_record(json_object_get(document, "target"), path);
    return document_save(path, document, problem);
}

bool case_open(case_t *opened, const char *path, target_t *target, problem_t *problem)
{
    *opened = (case_t){0};
    json_t *document = case_load(path, problem);
    bool read = document && case_from_json(opened, document, path, target, problem);
    json_decref(document);
    return read;
}

json_t *case_load_finding(const char *path, verdict_t *finding, problem_t *problem)
{
    json_t *document = case_load(path, problem);
    if (!document)
        return NULL;
    case_t opened = {0};
    fields_t top = document_fields(document, path, case_format, CASE_VERSION, problem);
    read_expected(&opened, &top);
    if (!opened.expects_verdict)
        problem_set(problem, "%s: expects no finding; name the case.json of a finding", path);
    *finding = opened.expected;
    case_close(&opened);
    if (!problem_is_set(problem))
        return document;
    json_decref(document);
    return NULL;
}

void case_close(case_t *opened)
{
    if (opened->owns_target)
        target_close(opened->target);
    free(opened->input);
    json_decref(opened->frame_hashes);
    json_decref(opened->reach);
    *opened = (case_t){0};
}

bool case_replay(const case_t *opened, replay_t *replay, problem_t *problem)
{
    target_t *target = opened->target;
    verdicts_t *verdicts = &replay->verdicts;
    examine(target, opened->input, NULL, verdicts);
    for (size_t i = 0; i < verdicts->count; i++)
        settle_id(target, opened->input, &verdicts->items[i]);

    replay->shown = NULL;
    if (opened->expects_verdict && verdict_is_unexplained(&opened->expected))
        replay->shown = same_verdict(verdicts, &opened->expected); /* its id is provisional */
    else if (opened->expects_verdict)
        replay->shown = verdicts_find(verdicts, &opened->expected);

    replay->hashes_match = true;
    if (opened->frame_hashes) {
        json_t *hashes = frame_hashes_of(target, opened->input);
        replay->hashes_match = frame_hashes_equal(hashes, opened->frame_hashes);
        json_decref(hashes);
    }
    return target_is_sound(target, problem);
}

json_t *case_without_result(const target_t *target, const void *input)
{
    json_t *document = document_new(case_format, CASE_VERSION);
    json_object_set_new(document, "target", target_spec(target));
    json_object_set_new(document, "input", target->kind->input->to_json(target, input));
    return document;
}

json_t *case_to_json(target_t *target, const void *input, const verdict_t *verdict)
{
    json_t *document = case_without_result(target, input);
    json_object_set_new(document, "expected",
                        json_pack("{s:o?, s:o}", "finding",
                                  verdict ? verdict_to_json(verdict) : NULL, "frames",
                                  frame_hashes_of(target, input)));
    return document;
}

bool case_save(const char *path, target_t *target, const void *input, const verdict_t *verdict,
               problem_t *problem)
{
    json_t *document = case_to_json(target, input, verdict);
    bool saved = target_is_sound(target, problem) && case_write(path, document, problem);
    json_decref(document);
    return saved;
}

static void add_reach(json_t *document, target_t *target, const void *input,
                      const verdict_t *verdict)
{
    const reach_kind_t *reach = target->reach;
    if (reach && reach->record && target->hash)
        json_object_set_new(json_object_get(document, "expected"), "reach",
                            reach->record(target, input, verdict));
}

json_t *case_with_reach(target_t *target, const void *input, const verdict_t *verdict)
{
    json_t *document = case_to_json(target, input, verdict);
    add_reach(document, target, input, verdict);
    return document;
}

/* Of several faults with its causes, a case shows the one that begins on its frame. */
static void complete_finding(json_t *document, const case_t *opened)
{
    verdicts_t *verdicts = allocate(1, sizeof *verdicts);
    examine(opened->target, opened->input, NULL, verdicts);
    verdict_t finding = opened->expected;
    const verdict_t *shown = NULL;
    for (const verdict_t *it = verdicts->items; it < verdicts->items + verdicts->count; it++)
        if (verdict_is_same_fault(it, &finding) && it->severity >= finding.severity &&
            (!shown || abs(it->frame - finding.frame) < abs(shown->frame - finding.frame)))
            shown = it;
    if (shown)
        add_reach(document, opened->target, opened->input, shown);
    if (shown && strcmp(shown->site, finding.site) != 0) {
        finding.origin = fault_origin(&finding, opened->target->hash);
        memcpy(finding.site, shown->site, sizeof finding.site);
        json_object_set_new(json_object_get(document, "expected"), "finding",
                            verdict_to_json(&finding));
    }
    free(verdicts);
}

void case_complete(json_t *document, const char *path)
{
    json_t *spec = json_object_get(document, "target");
    const target_kind_t *kind = target_spec_kind(spec);
    const bool lacks_reach = kind && kind->reach && kind->reach->record &&
                             !json_object_get(json_object_get(document, "expected"), "reach");
    if (!spec_build(spec) || (!lacks_reach && json_object_get(spec, "sketch")))
        return;
    case_t opened;
    if (case_from_json(&opened, document, path, NULL, &(problem_t){0})) {
        /* A later build in the same place says well enough which program it is. */
        if (opened.sketch.count == 0)
            json_object_set_new(spec, "sketch", sketch_to_json(&opened.target->sketch));
        if (lacks_reach && !opened.target_changed)
            complete_finding(document, &opened);
    }
    case_close(&opened);
}

char *case_original_path(const char *path, const json_t *document)
{
    char *folder = path_folder(path);
    char *original = strcmp(basename(path), FINDING_CASE) ? NULL : path_join(folder, CASE_ORIGINAL);
    json_t *names = folder_list(folder);
    for (size_t i = 0; i < json_array_size(names) && !(original && file_exists(original)); i++) {
        const char *name = json_string_value(json_array_get(names, i));
        if (!text_starts_with(name, CASE_EXAMPLE_PREFIX))
            continue;
        char *example_path = path_join(folder, name);
        json_t *example = document_load(example_path, &(problem_t){0});
        if (json_equal(json_object_get(example, "input"), json_object_get(document, "input"))) {
            free(original);
            original = text_new("%s/" CASE_ORIGINAL_PREFIX "%s", folder,
                                name + strlen(CASE_EXAMPLE_PREFIX));
        }
        json_decref(example);
        free(example_path);
    }
    json_decref(names);
    free(folder);
    if (original && file_exists(original))
        return original;
    free(original);
    return NULL;
}

json_t *finding_to_json(const target_t *target, const void *input, const verdict_t *verdict)
{
    json_t *finding = verdict_to_json(verdict);
    json_object_set_new(finding, "input_hash", json_of_hash(input_hash(target, input)));
    json_object_set_new(finding, "size", input_size_json(target, input));
    if (verdict_is_unexplained(verdict))
        json_object_set_new(finding, "provisional", json_true());
    if (target_is_hinted(target))
        json_object_set_new(finding, "hints", target_hints(target));
    return finding;
}
