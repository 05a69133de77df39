/* twinbeam export and twinbeam confirm: a case on something other than our own models. */
#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/cli/command.h"
#include "harness/cli/table.h"
#include "harness/core/exporter.h"
#include "harness/core/hinted.h"

typedef status_t action_t(invocation_t *invocation, const case_t *opened, const verdict_t *verdict);

/* The case's own verdict. Failing that, any other that its input shows; but none once a new build
   has fixed the finding, so that the whole input is there to try the fix with. */
static const verdict_t *choose_verdict(const case_t *opened, const replay_t *replay)
{
    if (replay->shown)
        return replay->shown;
    if (opened->expects_verdict && opened->target_changed) {
        text_print_line(stderr, "note: %s no longer shows on this build", opened->expected.id);
        return NULL;
    }
    return replay->verdicts.count ? &replay->verdicts.items[0] : NULL;
}

/* Nothing outside twinbeam follows hints, so a case goes there only if it can do without them. */
static bool drop_hints(invocation_t *invocation, case_t *opened)
{
    if (!target_is_hinted(opened->target))
        return true;
    target_t *plain = target_without_hints(opened->target, invocation->problem);
    if (!plain)
        return false;
    target_close(opened->target);
    opened->target = plain;
    return (opened->expects_verdict && input_shows(plain, opened->input, &opened->expected)) ||
           problem_set(invocation->problem,
                       "%s: this case needs its hints, which only twinbeam follows; build the game "
                       "with those values, and search that build",
                       invocation->operands[0]);
}

static status_t with_case(invocation_t *invocation, action_t *action, bool tells_of_bugs)
{
    case_t opened = {0};
    replay_t *replay = allocate(1, sizeof *replay);
    status_t status = STATUS_TROUBLE;
    if (invocation_case(invocation, &opened) && drop_hints(invocation, &opened) &&
        case_replay(&opened, replay, invocation->problem))
        status = action(invocation, &opened, choose_verdict(&opened, replay));
    if (status == STATUS_CLEAN && tells_of_bugs)
        status = replay_status(invocation, &opened, replay);
    case_close(&opened);
    free(replay);
    return status;
}

static status_t refuse_kind(const invocation_t *invocation, const target_t *target)
{
    problem_set(invocation->problem,
                "%s: a case of kind \"%s\" has no form that runs outside twinbeam; use replay",
                invocation->operands[0], target->kind->name);
    return STATUS_TROUBLE;
}

static status_t export_case(invocation_t *invocation, const case_t *opened,
                            const verdict_t *verdict)
{
    target_t *target = opened->target;
    const char *path = field_text(&invocation->options, "output", NULL);
    const exporter_t *exporter = exporter_of(target->kind);
    if (!exporter)
        return refuse_kind(invocation, target);
    problem_t problem = {0};
    if (!exporter->write(target, opened->input, verdict, path, &problem)) {
        problem_set(invocation->problem, "%s: cannot export: %s", invocation->operands[0],
                    problem.message);
        return STATUS_TROUBLE;
    }
    text_print_line(stdout, "Wrote %s", path);
    return STATUS_CLEAN;
}

static status_t run_export(invocation_t *invocation)
{
    if (field_text(&invocation->options, "output", NULL))
        return with_case(invocation, export_case, false);
    problem_set(invocation->problem,
                "%s: export needs -o FILE: .sms for a scene, .ips or .bk2 for a game, .prg for a "
                "scroller or a ghost",
                invocation->operands[0]);
    return STATUS_TROUBLE;
}

static void print_rows(invocation_t *invocation, const target_t *target, const verdict_t *verdict,
                       json_t *rows)
{
    static const char *const keys[] = {"emulator", "machine", "agrees_with", "detail", NULL};
    if (!field_flag(&invocation->options, "json", false)) {
        table_print(keys, rows);
        return;
    }
    json_t *result = result_new();
    json_object_update_new(
        result, json_pack("{s:[o, o], s:O}", "sides", text_json(target->sides[0]),
                          text_json(target_side(target, verdict, 1)), "emulators", rows));
    document_print(result);
    json_decref(result);
}

static status_t confirm_case(invocation_t *invocation, const case_t *opened,
                             const verdict_t *verdict)
{
    target_t *target = opened->target;
    const exporter_t *exporter = exporter_of(target->kind);
    if (!exporter || !exporter->confirm)
        return refuse_kind(invocation, target);
    status_t status = STATUS_TROUBLE;
    json_t *rows = json_array();
    problem_t problem = {0};
    const char *tos = field_text(&invocation->options, "tos", NULL);
    char *system_rom = tos ? path_absolute(tos) : NULL;
    target->system_rom = system_rom;
    if (exporter->confirm(target, opened->input, verdict, rows, &problem)) {
        print_rows(invocation, target, verdict, rows);
        status = STATUS_CLEAN;
    } else {
        problem_set(invocation->problem, "%s: cannot confirm: %s", invocation->operands[0],
                    problem.message);
    }
    json_decref(rows);
    free(system_rom);
    return status;
}

static status_t run_confirm(invocation_t *invocation)
{
    return with_case(invocation, confirm_case, true);
}

const command_t export_command = {
    .name = "export",
    .operands = "CASE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Turn a case into a file for real hardware or another emulator",
    .example = "twinbeam export corpus/sms/mask-collision.json -o case.sms",
    .options =
        (const option_t[]){
            {"output", OPTION_OUTPUT, "FILE",
             "a scene as .sms, a game's finding as .ips or .bk2, an Atari ghost as .prg"},
            CASE_TARGET_OPTION,
            {0},
        },
    .run = run_export,
};

const command_t confirm_command = {
    .name = "confirm",
    .operands = "CASE",
    .min_operands = 1,
    .max_operands = 1,
    .summary = "Run a case on the installed emulators, and say which side each agrees with",
    .example = "twinbeam confirm corpus/sms/sprite-zoom.json",
    .options =
        (const option_t[]){
            CASE_TARGET_OPTION,
            {"tos", OPTION_FILE, "FILE", "for an Atari program, the TOS image that Hatari needs"},
            {"json", OPTION_FLAG, NULL, "print the result as JSON"},
            {0},
        },
    .run = run_confirm,
};
