/* twinbeam-play, which `twinbeam play` becomes. It gets the same words, from "play" on. */
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/outputs.h"
#include "harness/cli/arguments.h"
#include "window/window.h"

static char *unused_path(const target_t *target)
{
    for (int number = 1;; number++) {
        char *path =
            text_new("twinbeam-plays/%s/play-%d.json", basename(target_name(target, 0)), number);
        if (!file_exists(path))
            return path;
        free(path);
    }
}

/* Asked before the play begins, so that none is lost. */
static bool can_save(const char *path, problem_t *problem)
{
    if (folder_exists(path) || !text_ends_with(path, ".json"))
        return problem_set(problem, "%s: a play is a file whose name ends in .json; give one",
                           path);
    char *absolute = path_absolute(path), *folder = path_folder(absolute);
    if (folder_make(folder, problem) && access(folder, W_OK) != 0)
        problem_set(problem, "%s: %s; give another -o", folder, strerror(errno));
    free(folder);
    free(absolute);
    return !problem_is_set(problem);
}

static void print_json(const recorder_t *recorder, const char *path)
{
    json_t *result = result_new(), *hashes = json_array();
    for (int frame = 0; frame < recorder->played; frame++)
        json_array_append_new(hashes, json_of_hash(recorder->hashes[frame]));
    json_object_update_new(result, json_pack("{s:o, s:i, s:o}", "case", text_json(path), "frames",
                                             recorder->played, "picture_hashes", hashes));
    document_print(result);
    json_decref(result);
}

static void print_text(const recorder_t *recorder, const target_t *target, const char *path)
{
    char *game = text_shell_word(target_name(target, 0)), *word = text_shell_word(path);
    text_print_line(stdout, "Saved %d frames. To search on from them: twinbeam fuzz %s --from %s",
                    recorder->played, game, word);
    free(word);
    free(game);
}

static void save(invocation_t *invocation, const target_t *target, const recorder_t *recorder,
                 play_t *play)
{
    const char *given = field_text(&invocation->options, "output", NULL);
    char *path = given ? text_new("%s", given) : unused_path(target);
    recorder_take_play(recorder, play);
    json_t *document = case_without_result(target, play);
    if (!case_write(path, document, invocation->problem))
        document_print(document); /* it cannot be made again */
    else if (field_flag(&invocation->options, "json", false))
        print_json(recorder, path);
    else
        print_text(recorder, target, path);
    json_decref(document);
    free(path);
}

static void play_target(invocation_t *invocation, target_t *target)
{
    problem_t *problem = invocation->problem;
    game_t *game = target_game(target);
    if (!game || !game->machines[0]->kind->save) {
        problem_set(problem, "%s: only a game on twinbeam's own machine can be played",
                    invocation->operands[0]);
        return;
    }
    const char *after = field_text(&invocation->options, "after", NULL);
    char *usual = unused_path(target);
    play_t *play = input_new(target);
    if ((!after || input_from_word(target, after, play, problem)) &&
        can_save(field_text(&invocation->options, "output", usual), problem)) {
        recorder_t *recorder = recorder_open(game, after ? play : NULL);
        if (window_play(recorder, game, target->title, problem))
            save(invocation, target, recorder, play);
        recorder_close(recorder);
    }
    free(play);
    free(usual);
}

int main(int argc, char **argv)
{
    problem_t problem = {0};
    invocation_t invocation;
    if (read_arguments(command_named("play"), argc, argv, &invocation, &problem) ==
        ARGUMENTS_READ) {
        if (field_value(&invocation.options, "output"))
            outputs_declare(field_text(&invocation.options, "output", NULL));
        target_t *target = invocation_target(&invocation);
        if (target)
            play_target(&invocation, target);
        target_close(target);
    } else {
        problem_set(&problem, "this program is a part of twinbeam; see twinbeam play --help");
    }
    json_decref(invocation.options.object);
    json_decref(invocation.settings);
    if (!problem_is_set(&problem))
        return STATUS_CLEAN;
    fprintf(stderr, "twinbeam: %s\n", problem.message);
    return STATUS_TROUBLE;
}
