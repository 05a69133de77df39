#include "harness/core/whereabouts.h"

#include <stdlib.h>

#include "harness/base/fields.h"
#include "harness/base/files.h"
#include "harness/base/outputs.h"
#include "harness/core/target.h"

static const char ways_key[] = "relative";

typedef struct {
    json_t *ways;
    const char *folder; /* from which they start */
} map_t;

static void record_way(json_t *text, void *context)
{
    const map_t *map = context;
    const char *file = json_string_value(text);
    if (file[0] != '/' || !file_exists(file))
        return;
    char *way = path_relative(map->folder, file);
    json_object_set_new(map->ways, file, json_string(way));
    free(way);
}

static void follow_way(json_t *text, void *context)
{
    const map_t *map = context;
    const char *way = json_string_value(json_object_get(map->ways, json_string_value(text)));
    if (!way)
        return;
    char *joined = path_join(map->folder, way), *file = path_normal(joined);
    if (file_exists(file))
        json_string_set(text, file);
    free(file);
    free(joined);
}

void whereabouts_record(json_t *spec, const char *path)
{
    char *folder = path_folder(path);
    json_t *ways = json_object();
    json_visit_texts(spec, record_way, &(map_t){ways, folder});
    if (json_object_size(ways) > 0)
        json_object_set(spec, ways_key, ways);
    json_decref(ways);
    free(folder);
}

/* A program that a case or a campaign names is an input, even to a command that never opens it. */
static void protect_file(json_t *text, void *folder)
{
    char *file = path_join(folder, json_string_value(text));
    outputs_check_input(file, &(problem_t){0});
    free(file);
}

void whereabouts_follow(json_t *spec, const char *path)
{
    char *folder = path_folder(path);
    json_t *ways = json_incref(json_object_get(spec, ways_key));
    if (json_is_object(ways)) {
        json_object_del(spec, ways_key);
        json_visit_texts(spec, follow_way, &(map_t){ways, folder});
    }
    json_visit_texts(json_object_get(spec, "names"), protect_file, folder);
    json_visit_texts(json_object_get(spec, "settings"), protect_file, folder);
    json_decref(ways);
    free(folder);
}

static void make_relative(json_t *value, void *context)
{
    const folder_move_t *move = context;
    const char *path = json_string_value(value);
    if (path[0] == '/' || text_starts_with(path, "../")) {
        char *file = path_join(move->from, path), *relative = path_relative(move->to, file);
        json_string_set(value, relative);
        free(relative);
        free(file);
    }
}

/* A case that was edited by hand may name a program beside it. */
static void anchor_name(json_t *name, void *context)
{
    const folder_move_t *move = context;
    if (target_is_bundled(json_string_value(name)))
        return;
    char *file = path_join(move->from, json_string_value(name)), *absolute = path_absolute(file);
    json_string_set(name, absolute);
    free(absolute);
    free(file);
}

void whereabouts_make_relative(json_t *spec, folder_move_t move)
{
    json_visit_texts(json_object_get(spec, "names"), anchor_name, &move);
    json_visit_texts(spec, make_relative, &move);
}
