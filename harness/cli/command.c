#include "harness/cli/command.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/cli/settings_file.h"
#include "harness/core/hinted.h"
#include "harness/store/store.h"
#include "models/common/util.h"

target_t *invocation_target(invocation_t *invocation)
{
    problem_t *problem = invocation->problem;
    const char *program = invocation->operands[0];
    settings_file_t file = {0};
    json_t *spec = NULL;
    pinned_start();
    if (field_flag(&invocation->options, NO_SETTINGS_FILE, false) || target_is_bundled(program) ||
        settings_file_load_beside(program, &file, problem)) {
        settings_file_apply(&file, invocation->settings);
        spec = target_spec_from_names(invocation->operands, invocation->operand_count,
                                      invocation->settings, problem);
    }
    target_t *target = spec ? target_open(spec, NULL, problem) : NULL;
    if (!target)
        settings_file_own_problem(&file, problem);
    else if (file.path)
        text_print_line(stderr, "note: using the settings in %s", file.path);
    settings_file_free(&file);
    json_decref(spec);
    return target;
}

json_t *result_new(void)
{
    return document_new("twinbeam-result", RESULT_VERSION);
}

static void use_symbols(json_t *spec, const char *path)
{
    char *absolute = path_absolute(path);
    if (!json_object_get(spec, "settings"))
        json_object_set_new(spec, "settings", json_object());
    json_object_set_new(json_object_get(spec, "settings"), OPTION_NAME_SYMBOLS,
                        json_string_nocheck(absolute));
    free(absolute);
}

void invocation_retarget(invocation_t *invocation, json_t *spec)
{
    json_t *paths = field_texts(&invocation->options, "target", ANY_NUMBER);
    const char *symbols = field_text(&invocation->options, OPTION_NAME_SYMBOLS, NULL);
    if (symbols)
        use_symbols(spec, symbols);
    else if (paths)
        json_object_del(json_object_get(spec, "settings"), OPTION_NAME_SYMBOLS);
    if (!paths)
        return;
    json_t *names = json_array(), *path;
    size_t index;
    json_array_foreach (paths, index, path) {
        if (target_is_bundled(json_string_value(path))) {
            json_array_append(names, path);
            continue;
        }
        char *absolute = path_absolute(json_string_value(path));
        if (!file_exists(absolute))
            field_refuse(&invocation->options, "target", "%s: no such file; check the path",
                         json_string_value(path));
        json_array_append_new(names, json_string_nocheck(absolute));
        free(absolute);
    }
    json_object_set_new(spec, "names", names);
}

const char *replay_doubt(const case_t *opened, const replay_t *replay)
{
    return opened->target->caution ? opened->target->caution : replay->verdicts.doubt;
}

status_t replay_status(invocation_t *invocation, const case_t *opened, const replay_t *replay)
{
    if (verdicts_have_bug(&replay->verdicts))
        return STATUS_BUG;
    if (!replay_doubt(opened, replay))
        return STATUS_CLEAN;
    problem_set(invocation->problem, "%s: could not tell, as %s", invocation->operands[0],
                replay_doubt(opened, replay));
    return STATUS_TROUBLE;
}

/* Where recheck has put the finding that was at this path; or null. The caller frees it. */
static char *moved_case(const char *word)
{
    static const char *const parts[] = {STORE_FIXED, STORE_UNREACHED};
    char *whole = path_normal(word);
    char *folder =
        strcmp(basename(whole), FINDING_CASE) ? text_new("%s", whole) : path_folder(whole);
    char *part = path_folder(folder), *campaign = path_folder(part), *moved = NULL;
    const bool was_finding = !file_exists(folder) && strcmp(basename(part), STORE_FINDINGS) == 0;
    for (size_t i = 0; i < COUNT_OF(parts) && was_finding && !moved; i++) {
        char *path = text_new("%s/%s/%s/" FINDING_CASE, campaign, parts[i], basename(folder));
        moved = file_exists(path) ? path_relative(".", path) : NULL;
        free(path);
    }
    free(campaign);
    free(part);
    free(folder);
    free(whole);
    return moved;
}

char *case_path_from_word(const char *word)
{
    char *moved = moved_case(word);
    if (moved)
        return moved;
    char *inside = path_join(word, FINDING_CASE), *shipped = path_join("share/twinbeam", word);
    char *bundled = path_beside_program(shipped);
    bool is_bundled =
        !file_exists(word) && text_starts_with(word, "corpus/") && file_exists(bundled);
    char *path = text_new("%s", file_exists(inside) ? inside : is_bundled ? bundled : word);
    free(bundled);
    free(shipped);
    free(inside);
    return path;
}

bool input_from_word(target_t *target, const char *word, void *input, problem_t *problem)
{
    char *path = case_path_from_word(word);
    case_t opened = {0};
    json_t *document = NULL;
    if (target->kind->input->import && !text_ends_with(path, ".json")) {
        target->kind->input->decode(target, &(reader_t){0}, input);
        target->kind->input->import(target, path, input, problem);
    } else if ((document = case_load(path, problem))) {
        json_t *spec = json_object_get(document, "target");
        const target_kind_t *kind = target_spec_kind(spec);
        if (kind && kind->input == target->kind->input) /* as a game's, with a core or without */
            json_object_set_new(spec, "kind", json_string(target->kind->name));
        if (case_from_json(&opened, document, path, target, problem))
            memcpy(input, opened.input, target->kind->input->size);
        if (!problem_is_set(problem) && !target_has_hints_of(target, spec))
            text_print_line(stderr,
                            "note: %s was made with other hints, and may go another way now", path);
    }
    json_decref(document);
    case_close(&opened);
    free(path);
    return !problem_is_set(problem);
}

bool word_names_play(const char *word)
{
    char *inside = path_join(word, FINDING_CASE);
    const bool is_play =
        text_ends_with(word, ".json") || text_ends_with(word, ".bk2") || file_exists(inside);
    free(inside);
    return is_play;
}

/* Adds the play that a word names, or those of a folder. */
static void list_plays(fields_t *options, const char *word, json_t *paths)
{
    if (!folder_exists(word) || word_names_play(word)) {
        json_array_append_new(paths, json_string_nocheck(word));
        return;
    }
    const size_t before = json_array_size(paths);
    json_t *names = folder_list(word), *name;
    size_t index;
    json_array_foreach (names, index, name) {
        char *path = path_join(word, json_string_value(name));
        if (strcmp(json_string_value(name), "campaign.json") == 0)
            field_refuse(options, "from", "%s is a campaign's folder; give it to --corpus", word);
        else if (word_names_play(path))
            json_array_append_new(paths, json_string_nocheck(path));
        free(path);
    }
    json_decref(names);
    if (json_array_size(paths) == before)
        field_refuse(options, "from", "%s holds no case and no .bk2; name a folder of plays", word);
}

void *invocation_starts(invocation_t *invocation, target_t *target, size_t *count)
{
    enum { MAX_STARTS = 1024 };
    json_t *words = field_texts(&invocation->options, "from", MAX_STARTS);
    json_t *paths = json_array(), *word;
    size_t index;
    json_array_foreach (words, index, word)
        list_plays(&invocation->options, json_string_value(word), paths);
    if (json_array_size(paths) > MAX_STARTS)
        field_refuse(&invocation->options, "from", "these are %zu plays; give at most %d",
                     json_array_size(paths), MAX_STARTS);
    *count = problem_is_set(invocation->problem) ? 0 : json_array_size(paths);
    char *starts = allocate(*count + 1, target->kind->input->size);
    for (index = 0; index < *count; index++)
        input_from_word(target, json_string_value(json_array_get(paths, index)),
                        starts + index * target->kind->input->size, invocation->problem);
    json_decref(paths);
    return starts;
}

bool invocation_case(invocation_t *invocation, case_t *opened)
{
    *opened = (case_t){0};
    const char *path = invocation->case_path = case_path_from_word(invocation->operands[0]);
    json_t *document = case_load(path, invocation->problem);
    invocation_retarget(invocation, json_object_get(document, "target"));
    bool read = document && case_from_json(opened, document, path, NULL, invocation->problem);
    json_decref(document);
    if (read && opened->target_changed)
        text_print_line(stderr, "note: %s is not the build that this case was made with",
                        target_name(opened->target, 0));
    return read;
}
