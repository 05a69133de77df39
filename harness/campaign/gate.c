#include "harness/campaign/gate.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/campaign/doubt.h"
#include "harness/campaign/summary.h"
#include "harness/core/case.h"
#include "models/common/util.h"

const char *const check_outcome_names[] = {"new",   "returned",  "vanished", "accepted",
                                           "fixed", "duplicate", "note"};

const char *check_sentence(const check_t *check)
{
    static const char *const sentences[] = {
        [CHECK_NEW] = "is a bug that is not among the known findings",
        [CHECK_RETURNED] = "was marked as fixed, or as a duplicate of what was, and has returned",
        [CHECK_VANISHED] = "was accepted, but its case no longer shows it",
        [CHECK_ACCEPTED] = "still shows, as accepted",
        [CHECK_FIXED] = "stays fixed: its case replays without it",
        [CHECK_DUPLICATE] = "is a duplicate",
        [CHECK_NOTE] = "is a note, which fails no gate",
    };
    return sentences[check->outcome];
}

static void add_line(json_t *lines, const char *label, const char *text)
{
    char *line = text_new("  %s%s", label, text);
    json_array_append_new(lines, text_json(line));
    free(line);
}

json_t *check_lines(const check_t *check)
{
    json_t *lines = check->found ? finding_story_lines(check->found) : json_array();
    if (check->reason)
        add_line(lines, "The reason given was: ", check->reason);
    if (check->found) {
        char *word = text_shell_word(check->found->case_path);
        add_line(lines, "Replay: twinbeam replay ", word);
        free(word);
    }
    add_line(lines,
             check->outcome == CHECK_VANISHED ? "If it is fixed: " : "Fix it, or accept it: ",
             check->command);
    return lines;
}

/* Says which cases show their finding, and keeps their inputs: what else they show is for the
   search to find. */
static bool replay_known(const known_t *known, target_t *target, bool *shown, char *inputs,
                         problem_t *problem)
{
    replay_t *replay = allocate(1, sizeof *replay);
    for (size_t i = 0; i < known->count && !problem_is_set(problem); i++) {
        const known_finding_t *item = &known->items[i];
        if (!known_original(known, item))
            problem_set(problem, "%s: is a duplicate of %s, which is not kept; mark it anew",
                        item->case_path, item->decision.duplicate_of);
        case_t opened;
        if (case_open(&opened, item->case_path, target, problem) &&
            case_replay(&opened, replay, problem)) {
            shown[i] = replay->shown != NULL;
            memcpy(inputs + i * target->kind->input_size, opened.input, target->kind->input_size);
        }
        case_close(&opened);
    }
    free(replay);
    return !problem_is_set(problem);
}

static check_t check_known(const gate_t *gate, const known_finding_t *item, bool shown)
{
    check_t check = {&item->verdict, .case_path = item->case_path, .reason = item->decision.reason};
    check.found = store_find_like(&gate->campaign.keeper.store, &item->verdict);
    bool present = shown || check.found;
    if (!shown && check.found)
        check.case_path = check.found->case_path;

    bool should_be_gone = known_original(&gate->known, item)->decision.state == KNOWN_FIXED;
    if (present && should_be_gone)
        check.outcome = CHECK_RETURNED;
    else if (item->decision.state == KNOWN_DUPLICATE)
        check.outcome = CHECK_DUPLICATE;
    else
        check.outcome = should_be_gone ? CHECK_FIXED : present ? CHECK_ACCEPTED : CHECK_VANISHED;
    return check;
}

static int failures_first(const void *a, const void *b)
{
    const check_t *x = a, *y = b;
    if (x->outcome != y->outcome)
        return ORDER_OF(x->outcome, y->outcome);
    int order = strcmp(x->verdict->id, y->verdict->id);
    return order ? order : strcmp(x->case_path, y->case_path);
}

static void judge(gate_t *gate, const bool *shown)
{
    const store_t *store = &gate->campaign.keeper.store;
    gate->checks = allocate(gate->known.count + store->finding_count + 1, sizeof *gate->checks);
    for (size_t i = 0; i < gate->known.count; i++)
        gate->checks[gate->check_count++] = check_known(gate, &gate->known.items[i], shown[i]);
    for (size_t i = 0; i < store->finding_count; i++) {
        const finding_t *finding = &store->findings[i];
        const known_finding_t *item = known_find(&gate->known, &finding->verdict);
        /* To accept a flicker is not to accept a crash with the same cause. */
        if (!item || finding->verdict.severity > item->verdict.severity)
            gate->checks[gate->check_count++] =
                (check_t){&finding->verdict,
                          finding->verdict.severity == SEVERITY_BUG ? CHECK_NEW : CHECK_NOTE,
                          finding->case_path, .found = finding};
    }
    qsort(gate->checks, gate->check_count, sizeof *gate->checks, failures_first);
    for (check_t *check = gate->checks;
         check < gate->checks + gate->check_count && check->outcome < CHECK_ACCEPTED; check++) {
        known_state_t state = check->outcome == CHECK_VANISHED ? KNOWN_FIXED : KNOWN_ACCEPTED;
        check->command = known_mark_command(gate->known_folder, check->case_path, state);
        gate->failure_count++;
    }
}

/* People fix first and think of keeping the case afterwards. */
static void offer_if_cured(gate_t *gate, const char *path, replay_t *replay)
{
    const keeper_t *keeper = &gate->campaign.keeper;
    problem_t ignored = {0};
    case_t opened;
    const verdict_t *bug = &opened.expected;
    if (case_open(&opened, path, keeper->target, &ignored) && bug->severity == SEVERITY_BUG &&
        !store_find_like(&keeper->store, bug) && !known_find(&gate->known, bug) &&
        case_replay(&opened, replay, &ignored) && !replay->shown) {
        char *command = known_mark_command(gate->known_folder, path, KNOWN_FIXED);
        json_object_set_new(gate->cured, bug->id, text_json(command));
        free(command);
    }
    case_close(&opened);
}

static void offer_cured(gate_t *gate)
{
    json_t *paths = store_case_paths(&gate->campaign.keeper.store, STORE_PREVIOUS), *path;
    replay_t *replay = allocate(1, sizeof *replay);
    const char *name;
    json_object_foreach (paths, name, path)
        offer_if_cured(gate, json_string_value(path), replay);
    free(replay);
    json_decref(paths);
}

static bool search(gate_t *gate, const plan_t *plan, target_t *target, problem_t *problem)
{
    if (!campaign_run(&gate->campaign, plan, target, problem))
        return false;
    if (gate->campaign.tally->runs < plan->runs)
        return problem_set(problem, "the gate was interrupted, and proves nothing; run it again");
    return true;
}

bool gate_run(gate_t *gate, plan_t plan, target_t *target, const char *known_folder,
              problem_t *problem)
{
    *gate = (gate_t){.known_folder = known_folder, .cured = json_object()};
    if (!known_open(&gate->known, known_folder, problem))
        return false;
    bool *shown = allocate(gate->known.count + 1, sizeof *shown);
    char *inputs = allocate(gate->known.count + 1, target->kind->input_size);
    plan.fuzzer = FUZZER_RANDOM;
    plan.is_gate = true;
    plan.starts = inputs;
    plan.start_count = gate->known.count;
    plan.runs += plan.start_count;
    bool ran = replay_known(&gate->known, target, shown, inputs, problem) &&
               search(gate, &plan, target, problem);
    if (ran) {
        judge(gate, shown);
        offer_cured(gate);
    }
    if (ran && gate->failure_count == 0)
        ran = search_is_conclusive(&gate->campaign.keeper, problem);
    free(inputs);
    free(shown);
    return ran;
}

void gate_close(gate_t *gate)
{
    for (size_t i = 0; i < gate->check_count; i++)
        free(gate->checks[i].command);
    free(gate->checks);
    json_decref(gate->cured);
    campaign_close(&gate->campaign);
    known_close(&gate->known);
}
