#include "harness/triage/stored_story.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/report/finding_files.h"

static bool names_whole_picture(const char *folder, const json_t *reference, json_t *damage)
{
    const char *name = json_string_value(json_object_get(reference, "file"));
    if (!name || strchr(name, '/') || !text_ends_with(name, ".png"))
        return false;
    char *path = path_join(folder, name);
    problem_t problem = {0};
    if (!picture_file_is_whole(path, &problem))
        json_array_append_new(damage, text_json(problem.message));
    free(path);
    return !problem_is_set(&problem);
}

static bool has_shape(json_t *story)
{
    return json_unpack(story, "{s:[], s:{s:[], s:[], s:[], s:[], s:[]}, s:{s:[{}]}}", "sides",
                       "story", "what", "trail", "evidence", "advice", "marks", "still",
                       "shots") == 0;
}

static json_t *load_document(const char *path, json_t *damage)
{
    problem_t problem = {0};
    json_t *story = file_exists(path) ? document_load(path, &problem) : NULL;
    if (story)
        document_fields(story, path, STORY_FORMAT, STORY_VERSION, &problem);
    if (story && !has_shape(story))
        problem_set(&problem, "%s: lacks part of the story", path);
    if (!problem_is_set(&problem))
        return story;
    json_array_append_new(damage, text_json(problem.message));
    json_decref(story);
    return NULL;
}

json_t *stored_story_load(const char *folder, json_t *damage)
{
    char *path = path_join(folder, FINDING_STORY);
    json_t *story = load_document(path, damage), *figures = json_object_get(story, "figures");
    free(path);
    if (!names_whole_picture(folder, json_object_get(story, "still"), damage))
        json_object_del(story, "still");
    if (!names_whole_picture(folder, json_object_get(story, "film"), damage))
        json_object_del(story, "film");
    for (size_t i = json_array_size(figures); i-- > 0;)
        if (!names_whole_picture(folder, json_array_get(figures, i), damage))
            json_array_remove(figures, i);
    return story;
}
