#include "harness/gate/check.h"

#include "harness/base/memory.h"
#include "harness/campaign/summary.h"
#include "harness/marks/mark.h"

static char *play_command(const check_t *check, const char *known_folder, const target_t *target)
{
    const decision_t *decision = &check->facts.mark->decision;
    char *options = text_new("--play FILE");
    for (size_t i = 0; i <= json_array_size(target->names); i++) {
        const char *value = i ? target_name(target, i - 1) : decision->duplicate_of;
        if (!value)
            continue;
        char *word = text_shell_word(value);
        char *longer = text_new("%s %s %s", options, i ? "--target" : "--of", word);
        free(options);
        free(word);
        options = longer;
    }
    char *command = mark_command_line(known_folder, check->case_path, decision->state, options);
    free(options);
    return command;
}

void check_advise(check_t *check, const char *known_folder, const target_t *target)
{
    if (finding_answer(&check->facts) == ANSWER_CLEAN)
        return;
    const finding_state_t state = finding_state(&check->facts);
    const char *path = check->facts.mark ? check->facts.mark->case_path : check->case_path;
    const bool still_shows = check->facts.seen == PROOF_SHOWN;
    check->command =
        mark_command_line(known_folder, path, still_shows ? KNOWN_ACCEPTED : KNOWN_FIXED,
                          state == STATE_UNREACHED ? "--gone" : "");
    if (state == STATE_UNREACHED && check->facts.mark)
        check->play_command = play_command(check, known_folder, target);
}

void check_free(check_t *check)
{
    free(check->command);
    free(check->play_command);
}

static bool is_plain_note(const check_t *check)
{
    return !check->facts.mark && check->facts.severity == SEVERITY_NOTE;
}

const char *check_outcome(const check_t *check)
{
    return is_plain_note(check) ? "note" : finding_state_names[finding_state(&check->facts)];
}

const char *check_sentence(const check_t *check)
{
    static const char *const sentences[] = {
        [STATE_NEW] = "is a bug that is not among the known findings",
        [STATE_RETURNED] = "was marked as fixed, or as a duplicate of what was, and has returned",
        [STATE_VANISHED] = "was accepted, but its case no longer shows it",
        [STATE_UNREACHED] = "is unreached: no play got to where it was, so it may still be there",
        [STATE_ACCEPTED] = "still shows, as accepted",
        [STATE_FIXED] = "stays fixed: its case gets to where it was, and does no harm",
        [STATE_DUPLICATE] = "is a duplicate",
    };
    const finding_state_t state = finding_state(&check->facts);
    if (finding_is_judged_anew(&check->facts))
        return "was accepted, and twinbeam no longer finds it in the same build; its mark can go";
    if (state == STATE_FIXED && check->facts.seen == PROOF_UNREACHED)
        return "stays fixed: its mark says that the code is gone";
    return is_plain_note(check) ? "is a note, which fails no gate" : sentences[state];
}

static void add_line(json_t *lines, const char *label, const char *text)
{
    char *line = text ? text_new("  %s%s", label, text) : NULL;
    if (line)
        json_array_append_new(lines, text_json(line));
    free(line);
}

json_t *check_lines(const check_t *check)
{
    static const char *const labels[] = {[PROOF_SHOWN] = "Fix it, or accept it: ",
                                         [PROOF_GONE] = "If it is fixed: ",
                                         [PROOF_UNREACHED] = "If that code is gone: "};
    json_t *lines = check->found ? finding_story_lines(check->found) : json_array();
    add_line(lines, "The reason given was: ",
             check->facts.mark ? check->facts.mark->decision.reason : NULL);
    add_line(lines, "Its case could not be replayed as it was: ", check->obstacle);
    if (check->facts.seen == PROOF_SHOWN) {
        char *word = text_shell_word(check->found ? check->found->case_path : check->case_path);
        add_line(lines, "Replay: twinbeam replay ", word);
        free(word);
    }
    add_line(lines, "Give it a recording or a case that gets there: ", check->play_command);
    add_line(lines, labels[check->facts.seen], check->command);
    return lines;
}
