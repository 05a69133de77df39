#include "harness/hosts/bundle.h"

#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "harness/core/case.h"

enum { MAX_FILE_SIZE = 256 << 20, HEADER_LEVELS = 2 };

typedef struct {
    const char *folder; /* which holds the bundle */
    FILE *script;
    problem_t *problem;
} packer_t;

static void put_word(const packer_t *packer, const char *prefix, const char *text)
{
    char *word = text_shell_word(text);
    fprintf(packer->script, " %s%s", prefix, word);
    free(word);
}

static void copy_file(const packer_t *packer, const char *from, const char *to)
{
    size_t size;
    char *path = path_join(packer->folder, to), *parent = path_folder(path);
    uint8_t *bytes =
        file_exists(path) ? NULL : pinned_read(from, MAX_FILE_SIZE, &size, packer->problem);
    if (bytes && folder_make(parent, packer->problem))
        file_write(path, bytes, size, packer->problem);
    free(bytes);
    free(parent);
    free(path);
}

/* A program's symbols share its stem. A source may include any header near it. */
static bool goes_with(const char *other, const char *name)
{
    const char *dot = strrchr(name, '.');
    return text_ends_with(other, ".h") || text_ends_with(other, ".inc") ||
           (dot && strncmp(other, name, (size_t)(dot - name) + 1) == 0);
}

/* What cannot be read may have nothing to do with the target, so it is passed over. */
static void copy_companions(const packer_t *packer, const char *from, const char *to,
                            const char *name, int levels)
{
    json_t *names = pinned_list(from), *entry;
    size_t index;
    json_array_foreach (names, index, entry) {
        const char *other = json_string_value(entry);
        char *source = path_join(from, other), *copy = path_join(to, other);
        problem_t ignored = {0};
        if (goes_with(other, name) && pinned_exists(source))
            copy_file(&(packer_t){packer->folder, NULL, &ignored}, source, copy);
        else if (levels > 0)
            copy_companions(packer, source, copy, "", levels - 1);
        free(copy);
        free(source);
    }
    json_decref(names);
}

/* Such as the data that a program loads. */
static void copy_what_was_read(const packer_t *packer, const char *from, const char *to)
{
    json_t *paths = pinned_under(from);
    for (size_t i = 0; i < json_array_size(paths); i++) {
        const char *path = json_string_value(json_array_get(paths, i));
        char *source = path_join(from, path), *copy = path_join(to, path);
        if (!strstr(path, "../"))
            copy_file(packer, source, copy);
        free(copy);
        free(source);
    }
    json_decref(paths);
}

/* Files from one folder stay together, and a folder stands for the headers in it. Gives the copy's
   path, for the caller to free. */
static char *pack_file(const packer_t *packer, const char *path)
{
    char *from = path_folder(path);
    char *to = text_new(BUNDLE_NAME "/%s", hash_text(hash_bytes(from, strlen(from))).digits);
    char *packed = path_join(to, basename(path)), *place = path_join(packer->folder, packed);
    if (folder_exists(path)) {
        folder_make(place, packer->problem);
        copy_companions(packer, path, packed, "", HEADER_LEVELS);
    } else {
        copy_file(packer, path, packed);
        copy_what_was_read(packer, from, to);
        copy_companions(packer, from, to, basename(path),
                        text_ends_with(path, ".c") ? HEADER_LEVELS : 0);
    }
    free(place);
    free(to);
    free(from);
    return packed;
}

static void put_value(const packer_t *packer, const char *prefix, const json_t *value, bool is_file)
{
    size_t index;
    json_t *item;
    json_array_foreach (value, index, item)
        put_value(packer, prefix, item, is_file);
    const char *text = json_string_value(value);
    if (json_is_integer(value))
        fprintf(packer->script, " %s%jd", prefix, (intmax_t)json_integer_value(value));
    if (!text)
        return;
    char *word = is_file && text[0] == '/' ? pack_file(packer, text) : text_new("%s", text);
    put_word(packer, prefix, word);
    free(word);
}

static void put_target(const packer_t *packer, const target_t *target)
{
    put_value(packer, "", target->names, true);
    for (const option_t *option = target->kind->settings; option && option->name; option++) {
        const json_t *value = json_object_get(target->settings, option->name);
        char *prefix = text_new("--%s=", option->name);
        if (json_is_true(value))
            fprintf(packer->script, " --%s", option->name);
        put_value(packer, prefix, value, option_names_input(option));
        free(prefix);
    }
}

/* The starting inputs go to the sitting's first shard. */
static void put_starts(const packer_t *packer, const campaign_t *campaign)
{
    const target_t *target = campaign->writer.target;
    fprintf(packer->script, "starts=\n[ \"$1\" != %ju ] || starts='",
            (uintmax_t)(campaign->before.first_run + campaign->before.runs));
    for (size_t i = 0; i < campaign->plan.start_count; i++) {
        char *path = text_new("%s/" BUNDLE_NAME "/start-%zu.json", packer->folder, i);
        json_t *document = case_without_result(target, (const char *)campaign->plan.starts +
                                                           i * target->kind->input->size);
        document_save(path, document, packer->problem);
        fprintf(packer->script, " --from " BUNDLE_NAME "/%s", basename(path));
        json_decref(document);
        free(path);
    }
    fputs("'\n", packer->script);
}

/* The script gives every setting, so a settings file that came along must add none. */
static void put_script(const packer_t *packer, const campaign_t *campaign)
{
    const plan_t *plan = &campaign->plan;
    char *program = path_beside_program("twinbeam");
    fputs("rm -rf \"$1\"\nprogram=$(command -v", packer->script);
    put_word(packer, "", program);
    fputs(" || echo twinbeam)\ntime=\n[ \"$3\" = 0 ] || time=--time=$3\n", packer->script);
    free(program);
    put_starts(packer, campaign);
    fprintf(packer->script,
            "\"$program\" fuzz --fuzzer %s --seed %ju --jobs %zu --first-run \"$1\" --runs \"$2\" "
            "$time $starts --no-settings-file --corpus " BUNDLE_NAME " --out \"$1\"",
            fuzzer_names[plan->fuzzer], (uintmax_t)plan->seed, plan->jobs);
    put_target(packer, campaign->writer.target);
    fputs(" >/dev/null 2>\"$1.log\"\n"
          "[ -f \"$1/journal/index.json\" ] || { tail -n 1 \"$1.log\" >&2; exit 2; }\n"
          "rm -rf \"$1/findings\" && tar -cf \"$1.part\" \"$1\" && mv \"$1.part\" \"$1.tar\"\n",
          packer->script);
}

bool bundle_make(const campaign_t *campaign, const char *folder, problem_t *problem)
{
    char *bundle = path_join(folder, BUNDLE_NAME), *path = path_join(folder, BUNDLE_SCRIPT);
    char *text = NULL;
    size_t size = 0;
    if (folder_make(bundle, problem)) {
        packer_t packer = {folder, allocated(open_memstream(&text, &size)), problem};
        put_script(&packer, campaign);
        fclose(packer.script);
        file_write(path, text, size, problem);
        corpus_t *corpus = corpus_open(bundle);
        corpus_absorb(corpus, campaign->writer.store.folder, problem);
        corpus_close(corpus);
    }
    free(text);
    free(path);
    free(bundle);
    return !problem_is_set(problem);
}
