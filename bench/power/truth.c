#include "bench/power/truth.h"

#include <string.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/examine.h"

/* How many of a finding's shrunk cases a target shows, and how many it does not. */
typedef struct {
    int shown, unshown;
} showing_t;

static showing_t replay_examples(target_t *target, const json_t *finding, problem_t *problem)
{
    char *folder = path_folder(json_string_value(json_object_get(finding, "case")));
    json_t *names = folder_list(folder), *name;
    showing_t showing = {0};
    size_t index;
    json_array_foreach (names, index, name) {
        if (strncmp(json_string_value(name), "example-", strlen("example-")) != 0)
            continue;
        char *path = path_join(folder, json_string_value(name));
        case_t opened;
        if (case_open(&opened, path, target, problem)) {
            verdicts_t verdicts;
            examine(target, opened.input, NULL, &verdicts);
            ++*(same_verdict(&verdicts, &opened.expected) ? &showing.shown : &showing.unshown);
        }
        case_close(&opened);
        free(path);
    }
    json_decref(names);
    free(folder);
    return showing;
}

static bool has_text(const json_t *object, const char *key, const char *text)
{
    return strcmp(json_string_value(json_object_get(object, key)), text) == 0;
}

static bool is_misnamed(const json_t *finding, const planted_fault_t *fault)
{
    const char *cause = json_string_value(json_array_get(json_object_get(finding, "causes"), 0));
    if (fault->family == FAMILY_VDP)
        return strcmp(cause, CAUSE_UNEXPLAINED) != 0;
    return fault->cause && !has_text(finding, "id", fault->cause);
}

static void drop_innocent(json_t *findings, target_t *sound, problem_t *problem)
{
    for (size_t i = json_array_size(findings); i-- > 0;) {
        json_t *finding = json_array_get(findings, i);
        showing_t showing = replay_examples(sound, finding, problem);
        json_object_update_new(finding, json_pack("{s:i, s:b, s:i}", "faults", 0, "misnamed", 0,
                                                  "shown_by_sound", showing.shown));
        if (!has_text(finding, "severity", "bug") || showing.unshown == 0)
            json_array_remove(findings, i);
    }
}

static void try_fault(json_t *findings, int row, target_t *faulty, problem_t *problem)
{
    size_t index;
    json_t *finding;
    json_array_foreach (findings, index, finding) {
        int by_sound = (int)json_count_at(finding, "shown_by_sound");
        if (replay_examples(faulty, finding, problem).shown <= by_sound)
            continue;
        uint64_t held = json_count_at(finding, "faults") | fault_bit(row);
        json_object_set_new(finding, "faults", json_integer((json_int_t)held));
        if (is_misnamed(finding, &faults[row]))
            json_object_set_new(finding, "misnamed", json_true());
    }
}

bool ground_findings(json_t *findings, family_t family, fault_set_t planted, const char *folder,
                     problem_t *problem)
{
    target_t *target = subject_open(family, 0, folder, problem);
    if (target)
        drop_innocent(findings, target, problem);
    target_close(target);
    for (int row = 0; row < FAULT_COUNT && !problem_is_set(problem); row++) {
        if (!(planted & fault_bit(row)))
            continue;
        target = subject_open(family, fault_bit(row), folder, problem);
        if (target)
            try_fault(findings, row, target, problem);
        target_close(target);
    }
    return !problem_is_set(problem);
}
