#include "harness/store/store_writer.h"

#include <errno.h>
#include <fcntl.h>
#include <glob.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/same_program.h"
#include "harness/store/clear.h"
#include "harness/store/visits_file.h"

enum { SURVEY_INPUTS = 48 };

/* A record lock, because the kernel drops it with its process and no child inherits it. */
static bool take_lock(store_writer_t *writer, const char *folder, problem_t *problem)
{
    char *path = path_join(folder, ".lock");
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET};
    writer->lock = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    free(path);
    if (writer->lock >= 0 && fcntl(writer->lock, F_SETLK, &lock) == 0)
        return true;
    if (writer->lock >= 0 && fcntl(writer->lock, F_GETLK, &lock) == 0)
        return problem_set(problem,
                           "%s: is in use by another twinbeam (process %d); wait for it, or give "
                           "another --out and merge the two later",
                           folder, lock.l_pid);
    return problem_set(problem, "%s: cannot be locked: %s; check the folder and the free space",
                       folder, strerror(errno));
}

/* Files go to other folders and hosts under their own names, so only those are compared. */
static json_t *without_folders(json_t *value)
{
    if (json_is_string(value))
        return json_string_nocheck(basename(json_string_value(value)));
    json_t *names = json_array(), *item;
    size_t index;
    json_array_foreach (value, index, item)
        json_array_append_new(names, without_folders(item));
    return names;
}

static json_t *portable_settings(const target_kind_t *kind, json_t *settings)
{
    json_t *portable = settings ? json_deep_copy(settings) : json_object();
    for (const option_t *option = kind->settings; option && option->name; option++) {
        json_t *value = json_object_get(portable, option->name);
        if (value && option_names_input(option))
            json_object_set_new(portable, option->name, without_folders(value));
    }
    json_object_del(portable, OPTION_NAME_SYMBOLS);
    return portable;
}

bool store_has_same_build(const store_t *store, const target_t *target)
{
    return spec_build(store->spec) == target->hash;
}

static bool same_file(const json_t *a, const json_t *b)
{
    char *way = path_relative(json_is_string(a) ? json_string_value(a) : "", json_string_value(b));
    bool same = strcmp(way, ".") == 0;
    free(way);
    return same;
}

bool store_fits_target(const store_t *store, const target_t *target, problem_t *problem)
{
    const char *kind = json_string_value(json_object_get(store->spec, "kind"));
    json_t *name = json_array_get(json_object_get(store->spec, "names"), 0);
    bool same_program = (target->hash && store_has_same_build(store, target)) ||
                        same_file(name, json_array_get(target->names, 0));
    if (!same_program)
        return problem_set(problem,
                           "%s: holds a campaign on another target, %s; give another --out or, if "
                           "it is the same one moved, first run twinbeam recheck with --target",
                           store->folder, json_is_string(name) ? json_string_value(name) : "?");

    json_t *theirs = portable_settings(target->kind, json_object_get(store->spec, "settings"));
    json_t *ours = portable_settings(target->kind, target->settings);
    if (!kind || strcmp(kind, target->kind->name) != 0 || !json_equal(theirs, ours)) {
        char *text = json_dumps(theirs, JSON_ENCODE_ANY);
        problem_set(
            problem,
            "%s: holds a campaign with other settings (%s); give the same, or another --out",
            store->folder, json_object_size(theirs) && text ? text : "the defaults");
        free(text);
    }
    json_decref(ours);
    json_decref(theirs);
    return !problem_is_set(problem);
}

void store_writer_adopt_target(store_writer_t *writer)
{
    store_t *store = &writer->store;
    const target_t *target = writer->target;
    json_decref(store->spec);
    store->spec = target_spec(target);
    text_format(store->title, sizeof store->title, "%s", target->title);
    json_array_clear(store->switches);
    for (size_t i = 0; i < target->switch_count; i++)
        if (target->flippable >> i & 1)
            json_array_append_new(store->switches, json_string(target->switches[i].name));
}

static const char *const contents[] = {STORE_FINDINGS, "corpus",        "features",
                                       STORE_FIXED,    STORE_UNREACHED, STORE_PREVIOUS,
                                       "lost",         STORE_SHEET,     NULL};

static bool start_store(store_writer_t *writer, const char *folder, problem_t *problem)
{
    store_init(&writer->store, folder);
    writer->store.started_in = realpath(".", NULL);
    for (const char *const *name = contents; *name; name++) {
        char *path = path_join(folder, *name);
        if (file_exists(path))
            problem_set(problem, "%s: is in the way, and no campaign's; give another --out", path);
        free(path);
    }
    store_writer_adopt_target(writer);
    return !problem_is_set(problem) && store_save(&writer->store, problem);
}

static void remove_leftovers(const store_writer_t *writer)
{
    glob_t drafts;
    char *pattern = path_join(writer->store.folder, ".draft-[0-9]*");
    bool literal = !strpbrk(writer->store.folder, "*?[\\");
    if (literal && glob(pattern, 0, NULL, &drafts) == 0) {
        for (size_t i = 0; i < drafts.gl_pathc; i++)
            unlink(drafts.gl_pathv[i]);
        globfree(&drafts);
    }
    free(pattern);
    folder_remove(writer->work);
}

bool store_writer_open(store_writer_t *writer, const char *folder, target_t *target,
                       problem_t *problem)
{
    *writer = (store_writer_t){.target = target, .lock = -1};
    signal(SIGXFSZ, SIG_IGN); /* a quota is reported as a full disk is */
    if (!folder_make(folder, problem) || !take_lock(writer, folder, problem))
        return false;
    if (store_exists(folder) ? !store_open(&writer->store, folder, problem)
                             : !start_store(writer, folder, problem))
        return false;
    writer->work = path_join(writer->store.folder, ".twinbeam-work");
    remove_leftovers(writer);
    writer->corpus = corpus_open(writer->store.folder);
    return folder_make(writer->work, problem);
}

void store_writer_close(store_writer_t *writer)
{
    if (writer->work)
        folder_remove(writer->work);
    free(writer->work);
    corpus_close(writer->corpus);
    store_close(&writer->store);
    if (writer->target && writer->lock >= 0)
        close(writer->lock);
    *writer = (store_writer_t){0};
}

void store_writer_clear(store_writer_t *writer)
{
    char *folder = text_new("%s", writer->store.folder);
    clear_results(folder);
    store_close(&writer->store);
    store_init(&writer->store, folder);
    writer->store.started_in = realpath(".", NULL);
    store_writer_adopt_target(writer);
    corpus_clear(writer->corpus);
    free(folder);
}

static char *folder_for(const store_writer_t *writer, const char *id)
{
    const finding_t *finding = store_find(&writer->store, id);
    if (finding)
        return text_new("%s", finding->folder);
    char *parent = path_join(writer->store.folder, STORE_FINDINGS);
    char *folder = finding_folder_unused(parent, id);
    free(parent);
    return folder;
}

bool store_writer_replace(store_writer_t *writer, examples_t *examples, problem_t *problem)
{
    const verdict_t *best = &examples->items[0].verdict;
    char *folder = folder_for(writer, best->id), *parent = path_folder(folder);
    char *draft = path_join(writer->work, "draft");
    bool saved = (file_exists(parent) || folder_make(parent, problem)) &&
                 examples_save(examples, writer->target, folder, draft, problem);
    if (saved) {
        const finding_t *before = store_find(&writer->store, best->id);
        if (before && best->severity > before->verdict.severity)
            json_object_del(writer->store.earlier, best->id);
        store_note_in(&writer->store, best, folder);
    }
    free(draft);
    free(parent);
    free(folder);
    return saved;
}

/* The reserved ids, then those of the findings that are absent; null after the last. */
static const verdict_t *id_holder(const store_writer_t *writer, size_t index)
{
    if (index < writer->reserved_count)
        return &writer->reserved[index];
    index -= writer->reserved_count;
    return index < writer->store.absent_count ? &writer->store.absent[index].verdict : NULL;
}

static bool is_id_free(const store_writer_t *writer, const verdict_t *verdict)
{
    bool is_held = false, is_its_own = false;
    const verdict_t *holder;
    for (size_t i = 0; (holder = id_holder(writer, i)); i++) {
        if (strcmp(holder->id, verdict->id) == 0) {
            is_held = true;
            is_its_own |= !holder->site[0] || strcmp(holder->site, verdict->site) == 0;
        }
    }
    return !store_find(&writer->store, verdict->id) && (!is_held || is_its_own);
}

void store_writer_name(const store_writer_t *writer, verdict_t *verdict)
{
    const finding_t *finding = store_find_fault(&writer->store, verdict);
    if (finding) {
        verdict_set_number(verdict, verdict_number(&finding->verdict));
        verdict->origin = finding->verdict.origin;
        return;
    }
    const verdict_t *holder;
    for (size_t i = 0; (holder = id_holder(writer, i)); i++)
        if (verdict_has_same_causes(holder, verdict) && strcmp(holder->site, verdict->site) == 0)
            verdict_set_number(verdict, verdict_number(holder));
    for (unsigned number = 1; !is_id_free(writer, verdict); number++)
        verdict_set_number(verdict, number);
}

bool store_writer_offer(store_writer_t *writer, const example_t *example, problem_t *problem)
{
    const finding_t *finding = store_find(&writer->store, example->verdict.id);
    if (!finding && writer->store.finding_count >= STORE_WRITER_MAX_FINDINGS)
        return true;
    examples_t examples = {0};
    example_t unsaved = *example;
    unsaved.saved = false;
    bool kept = !finding || examples_load(&examples, writer->target, finding->folder, problem);
    if (kept && examples_offer(&examples, writer->target, &unsaved))
        kept = store_writer_replace(writer, &examples, problem);
    examples_free(&examples);
    return kept;
}

bool store_writer_survey(store_writer_t *writer, problem_t *problem)
{
    target_t *target = writer->target;
    if (!target->kind->survey)
        return true;
    size_t count;
    void *inputs = corpus_cover(writer->corpus, target, SURVEY_INPUTS, &count);
    survey_t survey = {.figures = json_object(),
                       .visits = visits_read(writer->store.folder, target_visits_size(target))};
    char *path = path_join(writer->store.folder, STORE_SHEET);
    bool made = true;
    if (count > 0) {
        target->kind->survey(target, inputs, count, &survey);
        json_decref(writer->store.survey);
        writer->store.survey = json_pack("{s:o, s:O}", "sentence", text_json(survey.sentence),
                                         "figures", survey.figures);
        made = !survey.sheet.pixels || picture_save(path, &survey.sheet, problem);
    }
    picture_free(&survey.sheet);
    json_decref(survey.figures);
    free(survey.visits);
    free(path);
    free(inputs);
    return made;
}
