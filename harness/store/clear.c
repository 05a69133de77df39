#include "harness/store/clear.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/report/finding_files.h"
#include "harness/store/store.h"

#define HASH_PATTERN "+([0-9a-f])"

static bool matches_any(const char *name, const char *const *patterns)
{
    while (*patterns && fnmatch(*patterns, name, FNM_EXTMATCH) != 0)
        patterns++;
    return *patterns != NULL;
}

/* The file goes to the folder `to`, or for good if that is null. */
static void take_file(const char *from, const char *name, const char *to)
{
    char *path = path_join(from, name), *place = to ? path_join(to, name) : NULL;
    if (!to || !folder_make(to, &(problem_t){0}) || rename(path, place) != 0)
        unlink(path);
    free(place);
    free(path);
}

static void note_picture(json_t *text, void *names)
{
    if (text_ends_with(json_string_value(text), ".png"))
        json_object_set_new(names, json_string_value(text), json_true());
}

static bool holds(const char *folder, const char *name)
{
    char *path = path_join(folder, name);
    bool held = file_exists(path);
    free(path);
    return held;
}

/* Its story names the pictures that differ from finding to finding. */
static void take_finding(const char *from, const char *to)
{
    static const char *const usual[] = {FINDING_CASE,
                                        FINDING_PICTURE,
                                        FINDING_TEXT,
                                        FINDING_STORY,
                                        CASE_EXAMPLE_PREFIX HASH_PATTERN ".json",
                                        CASE_ORIGINAL_PREFIX HASH_PATTERN ".json",
                                        NULL};
    char *path = path_join(from, FINDING_STORY);
    json_t *story = document_load(path, &(problem_t){0}), *pictures = json_object();
    json_visit_texts(story, note_picture, pictures);
    json_t *names = folder_list(from), *entry;
    size_t index;
    json_array_foreach (names, index, entry) {
        const char *name = json_string_value(entry);
        if (matches_any(name, usual) || json_object_get(pictures, name))
            take_file(from, name, to);
    }
    rmdir(from);
    json_decref(names);
    json_decref(pictures);
    json_decref(story);
    free(path);
}

/* A link to a folder is somebody's own doing, and so is a mark. */
static bool is_finding_folder(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISDIR(status.st_mode) && !holds(path, "mark.json") &&
           (holds(path, FINDING_STORY) || holds(path, FINDING_TEXT));
}

static void take_findings(const char *folder, const char *part, const char *new_part)
{
    char *parent = path_join(folder, part);
    json_t *names = folder_list(parent), *entry;
    size_t index;
    json_array_foreach (names, index, entry) {
        const char *name = json_string_value(entry);
        char *from = path_join(parent, name);
        char *to = new_part ? text_new("%s/%s/%s", folder, new_part, name) : NULL;
        if (is_finding_folder(from))
            take_finding(from, to);
        free(to);
        free(from);
    }
    rmdir(parent);
    json_decref(names);
    free(parent);
}

static void remove_lost_inputs(const char *folder)
{
    char *lost = path_join(folder, "lost");
    json_t *names = folder_list(lost), *entry;
    size_t index;
    json_array_foreach (names, index, entry)
        if (matches_any(json_string_value(entry), (const char *const[]){"?(1)[0-9].json", NULL}))
            take_file(lost, json_string_value(entry), NULL);
    rmdir(lost);
    json_decref(names);
    free(lost);
}

void clear_results(const char *folder)
{
    take_findings(folder, STORE_FIXED, NULL);
    take_findings(folder, STORE_UNREACHED, NULL);
    take_findings(folder, STORE_PREVIOUS, NULL);
    take_findings(folder, STORE_FINDINGS, STORE_PREVIOUS);
    remove_lost_inputs(folder);
    take_file(folder, STORE_SHEET, NULL);
}
