#include "harness/gate/marked_cases.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/input.h"

/* Where files lie is the gate's to say. A base is no such matter: it changes what is compared. */
static json_t *settings_for(const known_finding_t *item, const target_t *target)
{
    json_t *settings = json_object();
    json_object_update(settings, json_object_get(known_fault(item).spec, "settings"));
    json_object_del(settings, OPTION_NAME_SYMBOLS);
    for (const option_t *option = target->kind->settings; option && option->name; option++)
        if (option_names_input(option) &&
            (strcmp(option->name, "base") != 0 || json_object_get(settings, option->name)))
            json_object_set(settings, option->name,
                            json_object_get(target->settings, option->name));
    return settings;
}

/* A case keeps the kind that it was made with, where its settings would now choose the gate's: an
   Atari program's case from Hatari stays there. */
static const target_kind_t *kind_for(const known_finding_t *item, const target_t *target)
{
    const json_t *spec = known_fault(item).spec;
    const target_kind_t *stored = target_spec_kind(spec);
    const json_t *settings = json_object_get(spec, "settings");
    const char *name = target_name(target, 0);
    const bool stays = stored && target_kind_claiming(name, settings) == target->kind &&
                       stored->claims(name, settings);
    return stays ? stored : target->kind;
}

static target_t *own_target(marked_cases_t *cases, const known_finding_t *item, target_t *target,
                            problem_t *obstacle)
{
    json_t *spec = target_spec(target), *settings = settings_for(item, target);
    json_object_set_new(spec, "settings", settings);
    const target_kind_t *kind = kind_for(item, target);
    json_object_set_new(spec, "kind", json_string(kind->name));
    char *key = allocated(json_dumps(spec, JSON_SORT_KEYS));
    const json_t *index = json_object_get(cases->target_indices, key);
    target_t *own = kind == target->kind && json_equal(settings, target->settings) ? target
                    : index ? cases->targets[json_integer_value(index)]
                            : NULL;
    if (!own && (own = target_open(spec, item->case_path, obstacle))) {
        json_object_set_new(cases->target_indices, key,
                            json_integer((json_int_t)cases->target_count));
        cases->targets[cases->target_count++] = own;
    }
    free(key);
    json_decref(spec);
    return own;
}

static void open_case(marked_cases_t *cases, marked_case_t *marked, const known_finding_t *item,
                      target_t *target, problem_t *problem)
{
    json_t *spec = target_spec(target), *document = json_deep_copy(item->case_document);
    case_complete(document, item->case_path);
    marked->is_foreign = program_match(json_object_get(document, "target"), item->case_path, spec,
                                       NULL) == PROGRAM_OTHER;
    problem_t misfit = {0};
    if (!marked->is_foreign) {
        if (prover_from_json(&marked->provers[0], document, item->case_path, target, &misfit))
            marked->own = marked->local = &marked->provers[0];
        target_t *own = own_target(cases, item, target, &marked->obstacle);
        if (own && own != target &&
            prover_from_json(&marked->provers[1], document, item->case_path, own, problem))
            marked->own = &marked->provers[1];
        if (!marked->own)
            problem_set(problem, "%s", misfit.message);
    }
    if (marked->own && marked->own->program == PROGRAM_OTHER)
        marked->is_foreign = true;
    if (marked->own && marked->own->program == PROGRAM_REPLACED)
        problem_set(&marked->obstacle,
                    "it was kept for a program that has little in common with this one; if that "
                    "is another, give each its own --known");
    json_decref(document);
    json_decref(spec);
}

static void prove_case(marked_cases_t *cases, const known_t *known, size_t index)
{
    marked_case_t *marked = &cases->items[index];
    const prover_t **rivals = allocate(cases->count, sizeof(prover_t *));
    size_t count = 0;
    for (size_t i = 0; i < cases->count; i++)
        if (!cases->items[i].is_foreign && known->items[i].first != known->items[index].first)
            rivals[count++] = cases->items[i].own;
    marked->proof = prove(marked->own, rivals, count);
    if (marked->proof.result == PROOF_GONE && problem_is_set(&marked->obstacle))
        marked->proof.result = PROOF_UNREACHED;
    free((void *)rivals);
}

bool marked_cases_prove(marked_cases_t *cases, const known_t *known, target_t *target,
                        problem_t *problem)
{
    *cases = (marked_cases_t){allocate(known->count + 1, sizeof *cases->items), known->count,
                              allocate(known->count + 1, sizeof(target_t *)),
                              .target_indices = json_object()};
    for (size_t i = 0; i < known->count && !problem_is_set(problem); i++) {
        const known_finding_t *item = &known->items[i];
        open_case(cases, &cases->items[i], item, target, problem);
        if (!cases->items[i].is_foreign && !item->original)
            problem_set(problem, "%s: is a duplicate of %s, which is not kept; mark it anew",
                        item->case_path, item->decision.duplicate_of);
    }
    for (size_t i = 0; i < known->count && !problem_is_set(problem); i++) {
        if (!cases->items[i].is_foreign) {
            prove_case(cases, known, i);
            target_is_sound(cases->items[i].own->kept.target, problem);
        }
    }
    return !problem_is_set(problem);
}

void marked_cases_close(marked_cases_t *cases)
{
    for (marked_case_t *it = cases->items; cases->count > 0; cases->count--, it++) {
        proof_free(&it->proof);
        prover_close(&it->provers[0]);
        prover_close(&it->provers[1]);
    }
    while (cases->target_count > 0)
        target_close(cases->targets[--cases->target_count]);
    free((void *)cases->targets);
    free(cases->items);
    json_decref(cases->target_indices);
    *cases = (marked_cases_t){0};
}

void marked_case_input(const marked_case_t *item, const target_t *target, void *input)
{
    const kept_case_t *kept = &item->own->kept;
    uint8_t *bytes = allocate(target->kind->input->max_encoded_size, 1);
    const void *play = item->proof.input ? item->proof.input : kept->input;
    size_t size = kept->target->kind == target->kind ? input_encode(kept->target, play, bytes) : 0;
    input_decode(target, bytes, size, input);
    free(bytes);
}
