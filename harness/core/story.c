#include "harness/core/story.h"

#include <stdarg.h>
#include <stdlib.h>

void story_init(story_t *story)
{
    *story = (story_t){.marks = json_array(), .facts = json_object()};
    for (int i = 0; i < STORY_SECTIONS; i++)
        story->sections[i] = json_array();
}

void story_free(story_t *story)
{
    for (int i = 0; i < STORY_SECTIONS; i++)
        json_decref(story->sections[i]);
    json_decref(story->marks);
    json_decref(story->facts);
    for (int i = 0; i < STORY_ROLES; i++)
        json_decref(story->stacks[i]);
    free(story->sequel);
    for (size_t i = 0; i < story->figure_count; i++)
        picture_free(&story->figures[i].picture);
    *story = (story_t){0};
}

void story_say(story_t *story, story_section_t section, const char *format, ...)
{
    char sentence[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(sentence, sizeof sentence, format, arguments);
    va_end(arguments);
    json_array_append_new(story->sections[section], text_json(sentence));
}

void story_mark(story_t *story, mark_style_t style, const char *label, int frame, rect_t area)
{
    static const char *const styles[] = {"sprite", "area", "line"};
    json_array_append_new(story->marks,
                          json_pack("{s:s, s:o, s:i, s:i, s:i, s:i, s:i}", "style", styles[style],
                                    "label", text_json(label), "frame", frame, "x", area.x, "y",
                                    area.y, "width", area.width, "height", area.height));
}

bool story_has_stack(const story_t *story, story_role_t role)
{
    return story->stacks[role] != NULL;
}

void story_add_stack(story_t *story, story_role_t role, int frame, json_t *stack)
{
    static const char *const roles[STORY_ROLES] = {"cause", "symptom"};
    if (story->stacks[role] || json_equal(json_object_get(stack, "frames"),
                                          json_object_get(story->stacks[ROLE_CAUSE], "frames"))) {
        json_decref(stack);
        return;
    }
    json_object_update_new(stack, json_pack("{s:s, s:i}", "role", roles[role], "frame", frame));
    story->stacks[role] = stack;
}

void story_add_figure(story_t *story, const char *name, const char *caption, picture_t picture)
{
    if (story->figure_count == STORY_MAX_FIGURES) {
        picture_free(&picture);
        return;
    }
    figure_t *figure = &story->figures[story->figure_count++];
    text_format(figure->name, sizeof figure->name, "%s", name);
    text_format(figure->caption, sizeof figure->caption, "%s", caption);
    figure->picture = picture;
}

json_t *story_to_json(const story_t *story)
{
    return json_pack("{s:O, s:O, s:O, s:O, s:O, s:O, s:[b, b], s:[O*, O*]}", "what",
                     story->sections[STORY_WHAT], "trail", story->sections[STORY_TRAIL], "evidence",
                     story->sections[STORY_EVIDENCE], "advice", story->sections[STORY_ADVICE],
                     "marks", story->marks, "facts", story->facts, "wrong", story->is_wrong[0],
                     story->is_wrong[1], "stacks", story->stacks[ROLE_CAUSE],
                     story->stacks[ROLE_SYMPTOM]);
}
