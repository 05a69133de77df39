#include "harness/atari/computer/host_folder.h"

#include <string.h>
#include <sys/stat.h>

#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"
#include "models/common/util.h"

enum { MAX_FILE_SIZE = 64 << 20, MAX_ENTRIES = 8192 };

/* A file that a campaign has read stays as it was, even if it has since gone. */
static bool describe(const char *path, st_entry_t *entry)
{
    struct stat status;
    if (lstat(path, &status) != 0) {
        size_t size = 0;
        free(pinned_read(path, MAX_FILE_SIZE, &size, &(problem_t){0}));
        entry->size = (uint32_t)size;
        return pinned_exists(path);
    }
    if (!S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return false;
    entry->attributes = S_ISDIR(status.st_mode) ? ST_FOLDER : 0;
    entry->size = S_ISDIR(status.st_mode) ? 0 : (uint32_t)MIN(status.st_size, INT32_MAX);
    return true;
}

static bool has_child(const atari_file_t *folder, const char *name)
{
    for (size_t i = 0; i < folder->child_count; i++)
        if (strcmp(folder->children[i].entry.name, name) == 0)
            return true;
    return false;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* Where two names come to one short name, one that needed no cutting wins, and then the first. */
static void list(atari_file_t *folder)
{
    json_t *listed = pinned_list(folder->unread);
    size_t count = json_array_size(listed);
    const char **names = allocate(count + 1, sizeof *names);
    for (size_t i = 0; i < count; i++)
        names[i] = json_string_value(json_array_get(listed, i));
    qsort(names, count, sizeof *names, by_bytes);
    folder->children = allocate(MIN(count, MAX_ENTRIES) + 1, sizeof *folder->children);
    for (size_t i = 0; i < 2 * count && folder->child_count < MAX_ENTRIES; i++) {
        const char *name = names[i % count];
        atari_file_t child = {0};
        st_short_name(child.entry.name, name, (uint32_t)strlen(name));
        if ((strlen(child.entry.name) == strlen(name)) != (i < count) || !child.entry.name[0] ||
            strchr(name, '\\') || has_child(folder, child.entry.name))
            continue;
        child.unread = path_join(folder->unread, name);
        if (describe(child.unread, &child.entry))
            folder->children[folder->child_count++] = child;
        else
            free(child.unread);
    }
    free(names);
    json_decref(listed);
}

void host_folder_read(atari_file_t *file)
{
    size_t size;
    if (file->entry.attributes & ST_FOLDER)
        list(file);
    else if (describe(file->unread, &(st_entry_t){0}) &&
             (file->bytes = pinned_read(file->unread, MAX_FILE_SIZE, &size, &(problem_t){0})))
        file->entry.size = (uint32_t)size;
    free(file->unread);
    file->unread = NULL;
}
