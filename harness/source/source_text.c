#include "harness/source/source_text.h"

#include <ctype.h>
#include <string.h>
#include <zlib.h>

#include "harness/base/files.h"
#include "harness/base/lines.h"
#include "harness/base/memory.h"
#include "harness/base/pinned.h"

/* Builds are mostly in the project's folder or just under it, as are sources. */
enum { LEVELS_UP = 2, LEVELS_DOWN = 3, MOST_ENTRIES_SEEN = 4000, MAX_SOURCE_SIZE = 16 << 20 };

typedef struct {
    const char *name;
    char *found;
    size_t matches, entries_seen;
} file_search_t;

/* SDCC drops the folder, and writes '_' for a dash or a space. */
static bool is_named(const char *entry, const char *name)
{
    for (; *entry && *name; entry++, name++)
        if (*entry != *name && (*name != '_' || isalnum((unsigned char)*entry)))
            return false;
    return !*entry && !*name;
}

static void search_under(file_search_t *search, const char *folder, int levels)
{
    json_t *names = folder_list(folder);
    search->entries_seen += json_array_size(names);
    for (size_t i = 0; i < json_array_size(names) && search->entries_seen <= MOST_ENTRIES_SEEN;
         i++) {
        const char *entry = json_string_value(json_array_get(names, i));
        char *path = path_join(folder, entry);
        if (is_named(entry, search->name) && file_has_contents(path) && search->matches++ == 0)
            search->found = text_new("%s", path);
        else if (levels > 0 && folder_exists(path))
            search_under(search, path, levels - 1);
        free(path);
    }
    json_decref(names);
}

static bool is_project_root(const char *folder)
{
    static const char *const signs[] = {"Makefile", "makefile", "CMakeLists.txt", ".git", "src"};
    bool is_root = false;
    for (size_t i = 0; i < sizeof signs / sizeof *signs && !is_root; i++) {
        char *path = path_join(folder, signs[i]);
        is_root = file_exists(path);
        free(path);
    }
    return is_root;
}

/* The nearest folder that looks like a project's; or else the build's own. */
static char *project_of(const char *build)
{
    char *folder = text_new("%s", build);
    for (int up = 0; up <= LEVELS_UP; up++) {
        if (is_project_root(folder))
            return folder;
        char *parent = path_folder(folder);
        free(folder);
        folder = parent;
    }
    free(folder);
    return text_new("%s", build);
}

/* Null unless one file is clearly the one. */
static char *find_file(const char *build, const char *project, const char *written)
{
    const char *folders[] = {build, project};
    for (int i = 0; i < 2; i++) {
        char *path = path_join(folders[i], written);
        if (file_has_contents(path))
            return path;
        free(path);
    }
    file_search_t search = {.name = basename(written)};
    search_under(&search, project, LEVELS_DOWN);
    if (search.matches == 1 && search.entries_seen <= MOST_ENTRIES_SEEN)
        return search.found;
    free(search.found);
    return NULL;
}

static void read_line(const char *path, const source_file_t *file, int number, source_text_t *found)
{
    size_t size;
    uint8_t *bytes = pinned_read(path, MAX_SOURCE_SIZE, &size, &(problem_t){0});
    if (bytes && (!file->has_crc32 || crc32(0, bytes, (uInt)size) == file->crc32)) {
        lines_t lines = lines_open(bytes, size);
        for (char *line; lines.number < (size_t)number && (line = lines_next(&lines));) {
            if (lines.number < (size_t)number)
                continue;
            for (char *tab = line; (tab = strchr(tab, '\t'));)
                *tab = ' ';
            text_format(found->text, sizeof found->text, "%s", line);
        }
        lines_close(&lines);
    }
    free(bytes);
}

source_text_t source_text_of(const source_map_t *map, const source_line_t *line)
{
    const source_file_t *file = &map->files[line->file];
    source_text_t found = {.is_in_project = file->path[0] != '/' && !strchr(file->path, ':')};
    char *build = map->folder ? path_normal(map->folder) : NULL;
    char *project = build ? project_of(build) : NULL;
    char *path = build ? find_file(build, project, file->path) : NULL;
    text_format(found.file, sizeof found.file, "%s", basename(path ? path : file->path));
    if (path) {
        char *way = path_relative(project, path);
        found.is_in_project |= !text_starts_with(way, "../");
        free(way);
        read_line(path, file, line->number, &found);
    }
    text_make_safe(found.file);
    text_make_safe(found.text);
    free(path);
    free(project);
    free(build);
    return found;
}
