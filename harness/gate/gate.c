#include "harness/gate/gate.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/core/examine.h"
#include "harness/gate/deep_plays.h"
#include "harness/marks/looks.h"
#include "harness/marks/mark.h"
#include "harness/store/doubt.h"
#include "models/common/util.h"

/* How each marked case takes each finding of the search. */
typedef struct {
    gate_t *gate;
    const store_t *store;
    match_level_t *levels; /* by finding, then by case */
    bool *is_claimed;      /* by finding: a mark speaks for it */
} matcher_t;

static const marked_case_t *case_of(const gate_t *gate, const known_finding_t *item)
{
    return &gate->cases.items[item - gate->known.items];
}

static bool match_finding(const matcher_t *matcher, size_t index, problem_t *problem)
{
    const gate_t *gate = matcher->gate;
    const finding_t *finding = &matcher->store->findings[index];
    target_t *target = gate->campaign.writer.target;
    verdicts_t *verdicts = allocate(1, sizeof *verdicts);
    case_t opened;
    if (case_open(&opened, finding->case_path, target, problem))
        examine(target, opened.input, NULL, verdicts);
    const verdict_t *verdict = same_verdict(verdicts, &finding->verdict);
    for (size_t i = 0; verdict && i < gate->cases.count; i++) {
        const marked_case_t *marked = &gate->cases.items[i];
        /* Many unexplained findings share a symptom, and only their ids tell them apart. */
        if (!marked->is_foreign && marked->local &&
            (!verdict_is_unexplained(verdict) ||
             verdict_matches(&finding->verdict, marked->local->kept.verdict)))
            matcher->levels[index * gate->cases.count + i] =
                prover_match(marked->local, opened.input, verdict);
    }
    case_close(&opened);
    free(verdicts);
    return target_is_sound(target, problem) && !problem_is_set(problem);
}

static match_level_t level_of(const matcher_t *matcher, size_t finding, const known_finding_t *item)
{
    const gate_t *gate = matcher->gate;
    return matcher->levels[finding * gate->cases.count + (size_t)(item - gate->known.items)];
}

/* A case that holds no evidence stands for the one fault that it shows now, or else for the first
   with its id. */
static bool speaks_for(const matcher_t *matcher, const known_finding_t *item, size_t index,
                       const check_t *so_far)
{
    const verdict_t *found = &matcher->store->findings[index].verdict;
    const proof_t *proof = &case_of(matcher->gate, item)->proof;
    if (proof->match >= MATCH_BY_ID && verdict_has_same_causes(&proof->verdict, found) &&
        strcmp(proof->verdict.site, found->site) == 0)
        return true;
    const match_level_t level = level_of(matcher, index, item);
    return level == MATCH_SURE ||
           (level == MATCH_BY_ID && proof->match < MATCH_BY_ID && !so_far->found);
}

/* One case that shows the fault is enough, and a fix needs all of them to get there. */
static check_t check_cases(const gate_t *gate, const known_finding_t *first)
{
    const verdict_t *verdict = &first->verdict;
    check_t check = {verdict,
                     {verdict->severity, PROOF_GONE, gate->campaign.writer.target->hash,
                      .mark = first, .since_mark = true},
                     .case_path = first->case_path};
    for (const known_finding_t *item = first; item; item = item->next) {
        const marked_case_t *marked = case_of(gate, item);
        if (marked->is_foreign || marked->proof.result == PROOF_GONE ||
            check.facts.seen == PROOF_SHOWN)
            continue;
        check.facts.seen = marked->proof.result;
        check.case_path = item->case_path;
        if (problem_is_set(&marked->obstacle) && check.facts.seen == PROOF_UNREACHED)
            check.obstacle = marked->obstacle.message;
    }
    return check;
}

static void note_found(check_t *check, const finding_t *finding)
{
    if (check->found)
        return;
    if (check->facts.seen != PROOF_SHOWN)
        check->case_path = finding->case_path;
    check->facts.seen = PROOF_SHOWN;
    check->obstacle = NULL;
    check->found = finding;
}

/* To accept a flicker is not to accept a crash with the same cause. */
static void claim_findings(const matcher_t *matcher, check_t *check)
{
    const known_finding_t *first = check->facts.mark;
    for (size_t i = 0; i < matcher->store->finding_count; i++) {
        const finding_t *finding = &matcher->store->findings[i];
        for (const known_finding_t *item = first; item; item = item->next) {
            if (!speaks_for(matcher, item, i, check))
                continue;
            matcher->is_claimed[i] |= finding->verdict.severity <= first->verdict.severity;
            if (finding->verdict.severity >= first->verdict.severity)
                note_found(check, finding);
        }
    }
}

/* A finding that no mark speaks for, and that may be this fault, is enough to deny its fix. */
static void deny_fix(const matcher_t *matcher, check_t *check)
{
    for (size_t i = 0; i < matcher->store->finding_count; i++)
        for (const known_finding_t *item = check->facts.mark; item; item = item->next)
            if (!matcher->is_claimed[i] && level_of(matcher, i, item) != MATCH_NONE &&
                matcher->store->findings[i].verdict.severity >= item->verdict.severity)
                note_found(check, &matcher->store->findings[i]);
}

static int most_pressing_first(const void *a, const void *b)
{
    const check_t *x = a, *y = b;
    const answer_t answers[2] = {finding_answer(&x->facts), finding_answer(&y->facts)};
    if (answers[0] != answers[1])
        return ORDER_OF(answers[1], answers[0]);
    if (answers[0] == ANSWER_CLEAN && !x->facts.mark != !y->facts.mark)
        return x->facts.mark ? -1 : 1;
    int order = ORDER_OF(finding_state(&x->facts), finding_state(&y->facts));
    order = order ? order : strcmp(x->verdict->id, y->verdict->id);
    return order ? order : strcmp(x->case_path, y->case_path);
}

static bool is_ours(const gate_t *gate, const known_finding_t *item)
{
    while (item && case_of(gate, item)->is_foreign)
        item = item->next;
    return item != NULL;
}

static void list_checks(const matcher_t *matcher)
{
    gate_t *gate = matcher->gate;
    const store_t *store = matcher->store;
    for (const known_finding_t *it = gate->known.items; it < gate->known.items + gate->known.count;
         it++) {
        gate->foreign_count += case_of(gate, it)->is_foreign;
        if (it->first != it || !is_ours(gate, it))
            continue;
        gate->checks[gate->check_count] = check_cases(gate, it);
        claim_findings(matcher, &gate->checks[gate->check_count++]);
    }
    gate->known_count = gate->check_count;
    for (check_t *check = gate->checks; check < gate->checks + gate->known_count; check++)
        if (check->facts.seen != PROOF_SHOWN)
            deny_fix(matcher, check);
    for (size_t i = 0; i < store->finding_count; i++) {
        const finding_t *finding = &store->findings[i];
        if (!matcher->is_claimed[i])
            gate->checks[gate->check_count++] =
                (check_t){&finding->verdict,
                          {finding->verdict.severity, .is_new = true},
                          finding->case_path,
                          .found = finding};
    }
}

static bool judge(gate_t *gate, problem_t *problem)
{
    store_t *store = &gate->campaign.writer.store;
    const matcher_t matcher = {
        gate, store, allocate(store->finding_count * gate->known.count + 1, sizeof(match_level_t)),
        allocate(store->finding_count + 1, sizeof(bool))};
    gate->checks = allocate(gate->known.count + store->finding_count + 1, sizeof *gate->checks);
    bool matched = true;
    for (size_t i = 0; i < store->finding_count && gate->known.count > 0 && matched; i++)
        matched = match_finding(&matcher, i, problem);
    list_checks(&matcher);
    free(matcher.is_claimed);
    free(matcher.levels);

    qsort(gate->checks, gate->check_count, sizeof *gate->checks, most_pressing_first);
    for (check_t *check = gate->checks; check < gate->checks + gate->check_count; check++) {
        check_advise(check, gate->known_folder, gate->campaign.writer.target);
        gate->failure_count += finding_answer(&check->facts) == ANSWER_FAILED;
        gate->unreached_count += finding_answer(&check->facts) == ANSWER_CANNOT_TELL;
        if (check->facts.mark)
            looks_note_check(store, check->facts.mark, check->facts.seen, check->found);
    }
    looks_note_campaigns(store);
    return matched && store_save(store, problem);
}

/* People fix first and think of keeping the case afterwards. */
static void offer_if_cured(gate_t *gate, const char *path)
{
    const store_writer_t *writer = &gate->campaign.writer;
    verdict_t bug;
    prover_t prover = {0};
    json_t *document = case_load_finding(path, &bug, &(problem_t){0});
    const fault_t fault = {&bug, document ? fault_key_of(document, &bug) : (fault_key_t){0},
                           json_object_get(document, "target"), path};
    const finding_t *again = document ? store_find_fault(&writer->store, &bug) : NULL;
    if (document && bug.severity == SEVERITY_BUG && !known_find(&gate->known, fault) &&
        !(again && again->verdict.severity == SEVERITY_BUG) &&
        prover_open(&prover, path, writer->target, &(problem_t){0})) {
        proof_t proof = prove(&prover, NULL, 0);
        char *command = mark_command_line(gate->known_folder, path, KNOWN_FIXED, "");
        if (proof.result == PROOF_GONE)
            json_object_set_new(gate->cured, bug.id, text_json(command));
        free(command);
        proof_free(&proof);
    }
    prover_close(&prover);
    json_decref(document);
}

static void offer_cured(gate_t *gate)
{
    json_t *paths = store_case_paths(&gate->campaign.writer.store, STORE_PREVIOUS), *path;
    const char *name;
    json_object_foreach (paths, name, path)
        offer_if_cured(gate, json_string_value(path));
    json_decref(paths);
}

/* A marked fault keeps its id in the search, and its id stays its own when its address changes. */
static size_t reserve_ids(const known_finding_t *item, const proof_t *proof, verdict_t *reserved)
{
    reserved[0] = item->verdict;
    if (proof->match >= MATCH_BY_ID || (proof->result == PROOF_GONE && !item->verdict.site[0]))
        text_format(reserved[0].site, sizeof reserved[0].site, "elsewhere");
    if (proof->match < MATCH_BY_ID)
        return 1;
    reserved[1] = proof->verdict;
    verdict_set_number(&reserved[1], verdict_number(&item->verdict));
    return 2;
}

/* The user's plays and the marked cases run first: what else they show is for the search to find.
 */
static bool search(gate_t *gate, plan_t plan, target_t *target, problem_t *problem)
{
    const size_t most_found = deep_plays_most(target, plan.runs), size = target->kind->input->size;
    char *starts =
        allocate(plan.start_count + gate->known.count + MOST_KEPT_PLAYS + most_found, size);
    memcpy(starts, plan.starts, plan.start_count * size);
    verdict_t *reserved = allocate(2 * gate->known.count + 1, sizeof *reserved);
    verdict_t *shrunk = allocate(gate->known.count + 1, sizeof *shrunk);
    for (size_t i = 0; i < gate->known.count; i++) {
        const marked_case_t *marked = &gate->cases.items[i];
        if (marked->is_foreign)
            continue;
        marked_case_input(marked, target, starts + plan.start_count++ * size);
        plan.reserved_count +=
            reserve_ids(&gate->known.items[i], &marked->proof, reserved + plan.reserved_count);
        if (marked->proof.result == PROOF_SHOWN && !verdict_is_unexplained(&marked->proof.verdict))
            shrunk[plan.shrunk_count++] = marked->proof.verdict;
    }
    plan.fuzzer = FUZZER_RANDOM;
    plan.is_gate = true;
    plan.starts = starts;
    plan.reserved = reserved;
    plan.shrunk = shrunk;
    plan.start_count +=
        deep_plays_load(target, gate->known_folder, starts + plan.start_count * size, problem);
    plan.runs += plan.start_count;
    if (!problem_is_set(problem))
        plan.start_count +=
            deep_plays_find(target, plan.seed, starts, plan.start_count, most_found);
    if (!problem_is_set(problem) && campaign_run(&gate->campaign, &plan, target, problem) &&
        gate->campaign.stats->runs < plan.runs)
        problem_set(problem, "the gate was interrupted, and proves nothing; run it again");
    free(shrunk);
    free(reserved);
    free(starts);
    return !problem_is_set(problem);
}

bool gate_run(gate_t *gate, plan_t plan, target_t *target, const char *known_folder,
              problem_t *problem)
{
    *gate = (gate_t){.known_folder = known_folder, .cured = json_object()};
    if (!known_open(&gate->known, known_folder, problem) ||
        !marked_cases_prove(&gate->cases, &gate->known, target, problem) ||
        !search(gate, plan, target, problem) || !judge(gate, problem))
        return false;
    offer_cured(gate);
    return gate->failure_count > 0 || search_is_conclusive(&gate->campaign.writer, problem);
}

void gate_close(gate_t *gate)
{
    for (size_t i = 0; i < gate->check_count; i++)
        check_free(&gate->checks[i]);
    free(gate->checks);
    json_decref(gate->cured);
    campaign_close(&gate->campaign);
    marked_cases_close(&gate->cases);
    known_close(&gate->known);
}
