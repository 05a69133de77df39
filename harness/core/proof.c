#include "harness/core/proof.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/core/frame_hashes.h"
#include "harness/core/input.h"

enum {
    /* Once a play has got there, a few more show whether the fault is only harder to meet. */
    ATTEMPTS_AFTER_ARRIVAL = 6,
    MUTATIONS_AFTER_ARRIVAL = 8,
    MUTATIONS = 32,
};

const char *const proof_result_names[] = {"shown", "gone", "unreached", NULL};

static const reach_kind_t *reach_of(const target_t *target)
{
    static const reach_kind_t none = {0};
    return target->reach ? target->reach : &none;
}

static bool open_kept(kept_case_t *kept, const case_t *stored, const verdict_t *verdict,
                      const char *path, problem_t *problem)
{
    target_t *target = stored->target;
    *kept = (kept_case_t){target,
                          stored->input,
                          .verdict = verdict,
                          .frame_hashes = stored->frame_hashes,
                          .same_build = !stored->target_changed,
                          .resemblance = sketch_compare(&stored->sketch, &target->sketch)};
    if (!reach_of(target)->open)
        return true;
    fields_t evidence = {
        .object = stored->reach, .origin = path, .path = "expected.reach.", .problem = problem};
    reach_of(target)->open(kept, &evidence);
    return fields_close(&evidence);
}

static void read_original(prover_t *prover, const json_t *document, const char *case_path)
{
    char *path = case_original_path(case_path, document);
    case_t original = {0};
    if (path && case_open(&original, path, prover->stored.target, &(problem_t){0}))
        prover->kept.original = prover->original = input_clone(original.target, original.input);
    case_close(&original);
    free(path);
}

static bool read_play(prover_t *prover, const char *folder, problem_t *problem)
{
    char *path = path_join(folder, CASE_PLAY);
    bool read = !file_exists(path) ||
                (case_open(&prover->play, path, prover->stored.target, problem) &&
                 open_kept(&prover->kept_play, &prover->play, prover->kept.verdict, path, problem));
    free(path);
    return read;
}

static program_match_t match_program(const prover_t *prover, json_t *document, const char *path)
{
    const reach_kind_t *reach = reach_of(prover->kept.target);
    json_t *spec = target_spec(prover->kept.target);
    program_match_t match = program_match(json_object_get(document, "target"), path, spec, NULL);
    json_decref(spec);
    if (match == PROGRAM_SAME || match == PROGRAM_OTHER)
        return match;
    if (reach->has_code && reach->has_code(&prover->kept))
        return PROGRAM_SAME;
    return match == PROGRAM_SIMILAR ? PROGRAM_OTHER : match;
}

/* A rebuild may narrow what a target accepts, and its kept cases must still open. */
static bool read_stored(case_t *stored, json_t *document, const char *path, target_t *target,
                        bool *is_cut_down, problem_t *problem)
{
    problem_t refusal = {0};
    if (case_from_json(stored, document, path, target, &refusal))
        return true;
    if (!stored->input || !stored->target_changed || !reach_of(stored->target)->read_outgrown)
        return problem_set(problem, "%s", refusal.message);
    fields_t top = fields_of_file(document, path, problem), input = field_object(&top, "input");
    reach_of(stored->target)->read_outgrown(stored->target, &input, stored->input);
    *is_cut_down = true;
    return fields_close(&input);
}

bool prover_from_json(prover_t *prover, json_t *document, const char *path, target_t *target,
                      problem_t *problem)
{
    *prover = (prover_t){0};
    bool is_cut_down = false;
    if (!read_stored(&prover->stored, document, path, target, &is_cut_down, problem) ||
        !open_kept(&prover->kept, &prover->stored, &prover->stored.expected, path, problem))
        return false;
    prover->kept.is_cut_down = is_cut_down;
    prover->program = match_program(prover, document, path);
    read_original(prover, document, path);
    char *folder = path_folder(path);
    bool read = strcmp(basename(path), FINDING_CASE) != 0 || read_play(prover, folder, problem);
    free(folder);
    return read;
}

bool prover_open(prover_t *prover, const char *path, target_t *target, problem_t *problem)
{
    *prover = (prover_t){0};
    json_t *document = case_load_finding(path, &(verdict_t){0}, problem);
    case_complete(document, path);
    bool read = document && prover_from_json(prover, document, path, target, problem);
    json_decref(document);
    return read;
}

void prover_close(prover_t *prover)
{
    free(prover->kept.state);
    free(prover->kept_play.state);
    free(prover->original);
    case_close(&prover->play);
    case_close(&prover->stored);
    *prover = (prover_t){0};
}

match_level_t prover_match(const prover_t *prover, const void *input, const verdict_t *verdict)
{
    const kept_case_t *kept = &prover->kept;
    const reach_kind_t *reach = reach_of(kept->target);
    const verdict_t *old = kept->verdict;
    if (prover->program != PROGRAM_SAME)
        return MATCH_NONE;
    if (verdict_is_unexplained(old) || verdict_is_unexplained(verdict)) { /* its id may change */
        bool alike = verdict_is_unexplained(old) && verdict_is_unexplained(verdict) &&
                     strcmp(old->symptom, verdict->symptom) == 0;
        return alike ? MATCH_BY_ID : MATCH_NONE;
    }
    if (reach->is_fault ? reach->is_fault(kept, input, verdict)
                        : verdict_is_same_fault(old, verdict)) {
        if (!old->site[0] == !verdict->site[0])
            return MATCH_SURE;
        return old->site[0] || prover->stored.reach ? MATCH_POSSIBLE : MATCH_BY_ID;
    }
    if (!prover->stored.reach && verdict_is_same_fault(old, verdict))
        return MATCH_BY_ID;
    return reach->may_be_fault && reach->may_be_fault(kept, input, verdict) ? MATCH_POSSIBLE
                                                                            : MATCH_NONE;
}

const verdict_t *prover_pick(const prover_t *prover, const prover_t *const *rivals,
                             size_t rival_count, const void *input, const verdicts_t *verdicts,
                             match_level_t *match)
{
    const verdict_t *old = prover->kept.verdict, *best = NULL;
    *match = MATCH_NONE;
    for (const verdict_t *it = verdicts->items; it < verdicts->items + verdicts->count; it++) {
        match_level_t level =
            it->severity >= old->severity ? prover_match(prover, input, it) : MATCH_NONE;
        for (size_t i = 0; i < rival_count && level > MATCH_NONE && level < MATCH_SURE; i++)
            if (rivals[i] != prover && rivals[i]->kept.target == prover->kept.target &&
                prover_match(rivals[i], input, it) == MATCH_SURE)
                level = MATCH_NONE;
        if (level > *match || (best && level == *match &&
                               abs(it->frame - old->frame) < abs(best->frame - old->frame))) {
            best = it;
            *match = level;
        }
    }
    return best;
}

typedef struct {
    const prover_t *prover;
    const prover_t *const *rivals;
    size_t rival_count;
    target_t *target;
    void *input;   /* the play to try */
    void *arrived; /* the first that got there and did no harm; or null */
    size_t tried;
    verdicts_t verdicts;
    proof_t proof;
} proof_search_t;

static bool is_settled(const proof_search_t *search)
{
    return search->proof.match >= MATCH_BY_ID || problem_is_set(&search->target->failure);
}

static bool looks_as_recorded(const kept_case_t *route)
{
    json_t *hashes = frame_hashes_of(route->target, route->input);
    bool same = route->frame_hashes && frame_hashes_equal(hashes, route->frame_hashes);
    json_decref(hashes);
    return same;
}

static bool arrives(const proof_search_t *search, const kept_case_t *route)
{
    const reach_kind_t *reach = reach_of(search->target);
    if (route->is_cut_down || search->verdicts.doubt || search->target->caution ||
        search->prover->program != PROGRAM_SAME)
        return false;
    const bool is_as_stored = input_order(search->target, search->input, route->input) == 0;
    /* On its own build a case does as it did: it is twinbeam's judgement that has changed. */
    if (is_as_stored && (route->same_build || !reach->arrives))
        return true;
    /* Where nothing says more, an author's play is taken at its word while it looks the same. */
    if (is_as_stored && route == &search->prover->kept_play && !reach->adopt &&
        looks_as_recorded(route))
        return true;
    return reach->arrives && reach->arrives(route, search->input);
}

static void try_input(proof_search_t *search, const kept_case_t *route)
{
    target_t *target = search->target;
    match_level_t match;
    search->tried++;
    examine(target, search->input, NULL, &search->verdicts);
    const verdict_t *shown = prover_pick(search->prover, search->rivals, search->rival_count,
                                         search->input, &search->verdicts, &match);
    if (match > search->proof.match) {
        free(search->proof.input);
        search->proof = (proof_t){PROOF_SHOWN, match, input_clone(target, search->input), *shown,
                                  search->tried > 1};
        settle_id(target, search->input, &search->proof.verdict);
    } else if (!shown && !search->arrived && arrives(search, route)) {
        search->arrived = input_clone(target, search->input);
    }
}

static void try_copy(proof_search_t *search, const kept_case_t *route, const void *input)
{
    if (!input || is_settled(search))
        return;
    memcpy(search->input, input, search->target->kind->input->size);
    try_input(search, route);
}

static void try_attempts(proof_search_t *search, const kept_case_t *route)
{
    const reach_kind_t *reach = reach_of(search->target);
    for (size_t step = 0;
         reach->attempt && !is_settled(search) &&
         (!search->arrived || (step < ATTEMPTS_AFTER_ARRIVAL && !search->target->slow));
         step++) {
        memcpy(search->input, route->input, search->target->kind->input->size);
        offer_t offer = reach->attempt(route, step, search->input);
        if (offer == OFFER_EXHAUSTED)
            break;
        if (offer == OFFER_MADE)
            try_input(search, route);
    }
}

static void try_mutations(proof_search_t *search)
{
    const kept_case_t *kept = &search->prover->kept;
    const target_t *target = search->target;
    rng_t rng = rng_stream(input_hash(target, kept->input), 0);
    for (size_t i = 0;
         i < (search->arrived ? MUTATIONS_AFTER_ARRIVAL : MUTATIONS) && !is_settled(search); i++) {
        const void *start = i % 2 && kept->original ? kept->original : kept->input;
        memcpy(search->input, search->arrived ? search->arrived : start, target->kind->input->size);
        target->kind->input->mutate(target, &rng, kept->original, search->input);
        try_input(search, kept);
    }
}

proof_t prove(const prover_t *prover, const prover_t *const *rivals, size_t rival_count)
{
    const kept_case_t *kept = &prover->kept;
    target_t *target = kept->target;
    proof_search_t *search = allocate(1, sizeof *search);
    *search = (proof_search_t){prover, rivals, rival_count, target, .input = input_new(target)};
    if (prover->program == PROGRAM_SAME) {
        try_copy(search, kept, kept->input);
        try_copy(search, &prover->kept_play, prover->play.input);
        if (prover->play.input)
            try_attempts(search, &prover->kept_play);
        try_attempts(search, kept);
        try_copy(search, kept, kept->original);
        if (!target->slow && kept->verdict->severity == SEVERITY_BUG &&
            !verdict_is_unexplained(kept->verdict))
            try_mutations(search);
    }
    proof_t proof = search->proof;
    if (proof.match == MATCH_NONE)
        proof.result = search->arrived ? PROOF_GONE : PROOF_UNREACHED;
    free(search->arrived);
    free(search->input);
    free(search);
    return proof;
}

void proof_free(proof_t *proof)
{
    free(proof->input);
    proof->input = NULL;
}

json_t *prover_adopt(const prover_t *prover, void *play)
{
    const kept_case_t *kept = &prover->kept;
    const reach_kind_t *reach = reach_of(kept->target);
    if (reach->borrow)
        reach->borrow(kept, play);
    json_t *evidence = reach->adopt ? reach->adopt(kept, play) : json_incref(prover->stored.reach);
    if (reach->adopt && !evidence)
        return NULL;
    json_t *document = case_to_json(kept->target, play, NULL);
    json_object_set_new(json_object_get(document, "expected"), "reach", evidence);
    return document;
}
