#include "harness/gate/deep_plays.h"

#include <string.h>
#include <unistd.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/whereabouts.h"
#include "harness/store/store_writer.h"
#include "models/common/util.h"

enum {
    PROBE_RUNS = 8, /* generated inputs that no play displaces */
    MOST_FOUND_PLAYS = 256,
    WORK_A_PLAY = 8 * WORK_OF_A_RUN,
};

/* Several programs may share a folder of known findings. */
static char *kept_path(const target_t *target, const char *known_folder, size_t index)
{
    json_t *spec = target_spec(target);
    char *path =
        text_new("%s/plays/%s-%zu.json", known_folder, target_spec_short_name(spec), index + 1);
    json_decref(spec);
    return path;
}

static void *input_at(const target_t *target, void *inputs, size_t index)
{
    return (char *)inputs + index * target->kind->input->size;
}

static bool keep_play(target_t *target, const char *path, const void *input, problem_t *problem)
{
    char *folder = path_folder(path);
    json_t *shared = case_without_result(target, input), *document = json_deep_copy(shared);
    json_decref(shared);
    whereabouts_make_relative(json_object_get(document, "target"), (folder_move_t){".", folder});
    const bool kept = folder_make(folder, problem) && document_save(path, document, problem);
    if (kept)
        text_print_line(stderr, "Kept a play of %ju frames in %s. Commit it with your code.",
                        (uintmax_t)target->kind->input->measure(target, input).frames, path);
    json_decref(document);
    free(folder);
    return kept;
}

bool deep_plays_keep(target_t *target, const char *campaign_folder, const char *known_folder,
                     problem_t *problem)
{
    store_t store;
    const bool fits = store_open(&store, campaign_folder, problem) &&
                      store_fits_target(&store, target, &(problem_t){0});
    store_close(&store);
    if (!fits)
        return problem_set(
            problem, "%s: is a campaign on another target or with other settings; name this one's",
            campaign_folder);
    corpus_t *corpus = corpus_open(campaign_folder);
    size_t count;
    void *inputs = corpus_cover(corpus, target, MOST_KEPT_PLAYS, &count);
    if (count == 0)
        problem_set(problem, "%s: holds no play of its present build; run twinbeam fuzz first",
                    campaign_folder);
    for (size_t i = 0; i < MOST_KEPT_PLAYS && !problem_is_set(problem); i++) {
        char *path = kept_path(target, known_folder, i);
        if (i < count)
            keep_play(target, path, input_at(target, inputs, i), problem);
        else
            unlink(path);
        free(path);
    }
    free(inputs);
    corpus_close(corpus);
    return !problem_is_set(problem);
}

size_t deep_plays_load(target_t *target, const char *known_folder, void *inputs, problem_t *problem)
{
    size_t count = 0;
    for (size_t i = 0; i < MOST_KEPT_PLAYS; i++) {
        char *path = kept_path(target, known_folder, i);
        case_t opened = {0};
        if (file_exists(path) && case_open(&opened, path, target, problem))
            memcpy(input_at(target, inputs, count++), opened.input, target->kind->input->size);
        case_close(&opened);
        free(path);
    }
    return count;
}

size_t deep_plays_most(const target_t *target, uint64_t runs)
{
    return target_visits_size(target) && !target->finds_own_opening && runs > PROBE_RUNS
               ? MIN((runs - PROBE_RUNS) / 2, MOST_FOUND_PLAYS)
               : 0;
}

size_t deep_plays_find(target_t *target, uint64_t seed, void *inputs, size_t count, size_t most)
{
    if (most == 0)
        return 0;
    const explorer_kind_t *kind = target->kind->input->explorer;
    visits_t *visits = allocate(target_visits_size(target), 1);
    uint8_t *features = allocate(FEATURE_COUNT, 1);
    void *explorer = kind->open(target, seed, visits);
    for (size_t i = 0; i < count; i++)
        kind->learn(explorer, input_at(target, inputs, i), features);
    kind->explore(explorer, most * WORK_A_PLAY, NULL);
    /* Together they are about as long as the runs that they displace. */
    size_t found = 0;
    for (uint64_t work = 0, more; found < most && work < most * WORK_OF_A_RUN;
         found++, work += more)
        if (!(more = kind->take(explorer, input_at(target, inputs, count + found))))
            break;
    kind->close(explorer);
    free(features);
    free(visits);
    return found;
}
