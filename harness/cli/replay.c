/* twinbeam replay */
#include <string.h>

#include "harness/base/document.h"
#include "harness/base/memory.h"
#include "harness/cli/command.h"
#include "harness/core/examine.h"
#include "harness/core/proof.h"
#include "harness/report/finding_files.h"
#include "harness/report/stack_text.h"

typedef struct {
    const char *path, *picture, *animation;
    case_t opened;
    replay_t replay;
    bool needed_help; /* its input is no longer the case's own */
} replay_request_t;

/* On another build the fault may have another address, and the case may miss its way there. */
static bool follow_fault(replay_request_t *request, problem_t *problem)
{
    case_t *opened = &request->opened;
    replay_t *replay = &request->replay;
    prover_t prover;
    if (!opened->expects_verdict || !opened->target_changed)
        return true;
    if (prover_open(&prover, request->path, opened->target, problem)) {
        prover.program = PROGRAM_SAME;
        proof_t proof = prove(&prover, NULL, 0);
        request->needed_help = proof.needed_help;
        if (proof.needed_help) {
            memcpy(opened->input, proof.input, opened->target->kind->input->size);
            case_replay(opened, replay, problem);
        }
        replay->shown = proof.input ? same_verdict(&replay->verdicts, &proof.verdict) : NULL;
        if (proof.result == PROOF_UNREACHED && !replay->verdicts.doubt)
            replay->verdicts.doubt = "on this build it no longer gets to where its fault was";
        proof_free(&proof);
    }
    prover_close(&prover);
    return !problem_is_set(problem) && target_is_sound(opened->target, problem);
}

static bool save_pictures(const replay_request_t *request, problem_t *problem)
{
    if (!request->picture && !request->animation)
        return true;
    const verdicts_t *verdicts = &request->replay.verdicts;
    const verdict_t *verdict = request->replay.shown;
    if (!verdict && verdicts->count > 0)
        verdict = &verdicts->items[0];
    target_t *target = request->opened.target;
    const void *input = request->opened.input;
    story_t story = {0};
    if (verdict)
        tell_story(target, input, verdict, &story);
    const story_t *told = verdict ? &story : NULL;
    bool saved = (!request->picture ||
                  finding_save_picture(request->picture, target, input, verdict, told, problem)) &&
                 (!request->animation || finding_save_animation(request->animation, target, input,
                                                                verdict, told, problem));
    story_free(&story);
    return saved;
}

/* Prints the verdict, or appends it to `findings` if there are any. */
static void report_verdict(const replay_request_t *request, const verdict_t *verdict,
                           json_t *findings)
{
    if (!findings && request->replay.shown && verdict != request->replay.shown) {
        text_print_line(stdout, "Also a %s: %s, on frame %d.", severity_name(verdict->severity),
                        verdict->id, verdict->frame);
        return;
    }
    const case_t *opened = &request->opened;
    story_t story;
    tell_story(opened->target, opened->input, verdict, &story);
    if (findings) {
        json_t *finding = finding_to_json(opened->target, opened->input, verdict);
        json_object_update_new(finding,
                               json_pack("{s:i, s:o, s:o}", "count", 1, "case",
                                         text_json(request->path), "story", story_to_json(&story)));
        json_array_append_new(findings, finding);
    } else {
        finding_print(stdout, verdict, &story, NULL);
        const char *const sides[] = {
            story_side(&story, target_side(opened->target, verdict, 0), 0),
            story_side(&story, target_side(opened->target, verdict, 1), 1)};
        if (story.wants_traces && !traces_print(stdout, &story, sides))
            puts("  There is no trace: this finding comes from no one instruction.");
    }
    story_free(&story);
}

/* The case's own finding comes first. */
static void report_verdicts(const replay_request_t *request, json_t *findings)
{
    const replay_t *replay = &request->replay;
    if (replay->shown)
        report_verdict(request, replay->shown, findings);
    for (size_t i = 0; i < replay->verdicts.count; i++)
        if (&replay->verdicts.items[i] != replay->shown)
            report_verdict(request, &replay->verdicts.items[i], findings);
}

static const char *doubt_of(const replay_request_t *request)
{
    return replay_doubt(&request->opened, &request->replay);
}

static void print_json(const replay_request_t *request, uint64_t frame_pairs)
{
    json_t *result = result_new(), *findings = json_array();
    report_verdicts(request, findings);
    json_object_update_new(result, json_pack("{s:i, s:I, s:b, s:b, s:o}", "runs", 1, "frame_pairs",
                                             (json_int_t)frame_pairs, "reproduced",
                                             request->replay.shown != NULL, "hashes_match",
                                             request->replay.hashes_match, "findings", findings));
    if (doubt_of(request))
        json_object_set_new(result, "caution", text_json(doubt_of(request)));
    document_print(result);
    json_decref(result);
}

static void print_text(const replay_request_t *request)
{
    const replay_t *replay = &request->replay;
    report_verdicts(request, NULL);
    if (request->opened.expects_verdict)
        text_print_line(stdout, replay->shown ? "Reproduced %s." : "%s no longer shows.",
                        request->opened.expected.id);
    if (replay->verdicts.count == 0 && !doubt_of(request))
        puts("The two sides agree.");
    if (request->needed_help)
        puts("On this build the case had to be played differently to get there.");
    else if (!replay->hashes_match)
        puts("The frames are not those that the case recorded: its input or target has changed.");
}

static status_t run(invocation_t *invocation)
{
    replay_request_t *request = allocate(1, sizeof *request);
    request->picture = field_text(&invocation->options, "picture", NULL);
    request->animation = field_text(&invocation->options, "animation", NULL);

    status_t status = STATUS_TROUBLE;
    bool opened = invocation_case(invocation, &request->opened);
    request->path = invocation->case_path;
    if (opened && case_replay(&request->opened, &request->replay, invocation->problem) &&
        follow_fault(request, invocation->problem)) {
        uint64_t frame_pairs = target_frame_pairs(request->opened.target);
        if (save_pictures(request, invocation->problem)) {
            request->opened.target->tells_traces = field_flag(&invocation->options, "trace", false);
            if (field_flag(&invocation->options, "json", false))
                print_json(request, frame_pairs);
            else
                print_text(request);
            status = replay_status(invocation, &request->opened, &request->replay);
        }
    }
    case_close(&request->opened);
    free(request);
    return status;
}

const command_t replay_command = {
    .name = "replay",
    .operands = "CASE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Run one case again, and explain what it shows",
    .example = "twinbeam replay twinbeam-out/sms/findings/mask-collision/case.json",
    .options =
        (const option_t[]){
            {"picture", OPTION_OUTPUT, "FILE", "write a PNG of both sides, the difference marked"},
            {"animation", OPTION_OUTPUT, "FILE", "write a side-by-side GIF"},
            {"trace", OPTION_FLAG, NULL, "list the instructions around the cause and the symptom"},
            CASE_TARGET_OPTION,
            CASE_SYMBOLS_OPTION,
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .run = run,
};
