#include "harness/core/case.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/core/frame_hashes.h"
#include "harness/core/input.h"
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
    opened->target->kind->from_json(opened->target, &input, opened->input);
    return fields_close(&input);
}

json_t *case_load(const char *path, problem_t *problem)
{
    json_t *document = document_load(path, problem);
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
    if (replay->shown && replay->shown->severity < opened->expected.severity)
        replay->shown = NULL;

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
    json_object_set_new(document, "input", target->kind->to_json(target, input));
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

json_t *finding_to_json(const target_t *target, const void *input, const verdict_t *verdict)
{
    json_t *finding = verdict_to_json(verdict);
    json_object_set_new(finding, "input_hash", json_of_hash(input_hash(target, input)));
    json_object_set_new(finding, "size", input_size_json(target, input));
    if (verdict_is_unexplained(verdict))
        json_object_set_new(finding, "provisional", json_true());
    return finding;
}
