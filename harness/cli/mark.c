/* twinbeam mark */
#include "harness/marks/mark.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/cli/command.h"
#include "harness/core/input.h"
#include "harness/core/proof.h"

static bool read_decision(invocation_t *invocation, decision_t *decision)
{
    fields_t *options = &invocation->options;
    const char *state = invocation->operands[1];
    size_t index = 0;
    while (known_state_names[index] && strcmp(known_state_names[index], state) != 0)
        index++;
    *decision = (decision_t){(known_state_t)index, field_text(options, "reason", NULL),
                             field_text(options, "of", NULL), field_flag(options, "gone", false)};
    if (!known_state_names[index])
        return problem_set(invocation->problem, "%s: is no mark; give accepted, fixed or duplicate",
                           state);
    if (field_value(options, "target") && !field_value(options, "play"))
        return problem_set(invocation->problem, "--target: goes only with --play; leave it out");
    return decision->reason ||
           problem_set(invocation->problem, "mark needs --reason TEXT, for whoever reviews it");
}

/* Tries the author's play on the build as it is now. */
static json_t *adopt_play(invocation_t *invocation, json_t *document, const char *play_path)
{
    problem_t *problem = invocation->problem;
    json_t *spec = json_deep_copy(json_object_get(document, "target")), *adopted = NULL;
    invocation_retarget(invocation, spec);
    target_t *target = target_open(spec, invocation->case_path, problem);
    prover_t prover = {0};
    if (target && prover_open(&prover, invocation->case_path, target, problem)) {
        void *play = input_new(target);
        if (input_from_word(target, play_path, play, problem) &&
            !(adopted = prover_adopt(&prover, play)))
            problem_set(problem, "%s: never runs the code where %s was; give a play that does",
                        play_path, prover.kept.verdict->id);
        free(play);
    }
    prover_close(&prover);
    target_close(target);
    json_decref(spec);
    return adopted;
}

static status_t run(invocation_t *invocation)
{
    problem_t *problem = invocation->problem;
    const char *play_path = field_text(&invocation->options, "play", NULL);
    marking_t marking = {.case_path = invocation->case_path =
                             case_path_from_word(invocation->operands[0])};
    json_t *document = read_decision(invocation, &marking.decision)
                           ? case_load_finding(marking.case_path, &(verdict_t){0}, problem)
                           : NULL;
    if (!document)
        return STATUS_TROUBLE;
    char *default_folder = known_default_folder(json_object_get(document, "target"));
    marking.folder = field_text(&invocation->options, "known", default_folder);
    marking.play = play_path ? adopt_play(invocation, document, play_path) : NULL;
    bool marked = !problem_is_set(problem) && mark_case(&marking, problem);
    if (marked)
        text_print_line(stdout, "Marked %s as %s. Commit %s with your code.", marking.id,
                        known_state_names[marking.decision.state], marking.folder);
    json_decref(marking.play);
    free(default_folder);
    json_decref(document);
    return marked ? STATUS_CLEAN : STATUS_TROUBLE;
}

const command_t mark_command = {
    .name = "mark",
    .operands = "CASE accepted|fixed|duplicate",
    .min_operands = 2,
    .max_operands = 2,
    .summary = "Record that a finding is accepted, fixed or a duplicate, for the gate to check",
    .example = "twinbeam mark twinbeam-out/engine.c/findings/buffer-fold/case.json fixed --reason "
               "'The clean-up is clipped now'",
    .options =
        (const option_t[]){
            {"reason", OPTION_TEXT, "TEXT", "why you mark it so (required)"},
            {"of", OPTION_TEXT, "ID", "with duplicate: the marked finding that it repeats"},
            {"gone", OPTION_FLAG, NULL,
             "with fixed: the faulty code was removed, so no play can get there"},
            {"play", OPTION_FILE, "FILE", "a recording or a case that gets to where the fault was"},
            {"target", OPTION_FILES, "FILE", "the build that --play was recorded on"},
            KNOWN_OPTION,
            {0},
        },
    .run = run,
};
