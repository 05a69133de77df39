#include "harness/report/finding_files.h"

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/examine.h"
#include "harness/report/animation.h"
#include "harness/report/frame_sheet.h"
#include "harness/report/stack_text.h"

static bool save_still(const char *path, const side_by_side_t *composed, problem_t *problem)
{
    picture_t picture = side_by_side_draw(composed, &composed->set->shots[composed->set->key]);
    bool saved = picture_save(path, &picture, problem);
    picture_free(&picture);
    return saved;
}

bool finding_save_picture(const char *path, target_t *target, const void *input,
                          const verdict_t *verdict, const story_t *story, problem_t *problem)
{
    frame_set_t set;
    bool saved = frame_set_shoot(&set, FRAME_SET_STILL, target, input, verdict, story, problem) &&
                 save_still(path, &(side_by_side_t){target, verdict, story, &set, true}, problem);
    frame_set_free(&set);
    return saved;
}

bool finding_save_animation(const char *path, target_t *target, const void *input,
                            const verdict_t *verdict, const story_t *story, problem_t *problem)
{
    frame_set_t set;
    bool saved =
        frame_set_shoot(&set, FRAME_SET_ANIMATION, target, input, verdict, story, problem) &&
        animation_save(path, &(side_by_side_t){target, verdict, story, &set, false}, problem);
    frame_set_free(&set);
    return saved;
}

void finding_print(FILE *stream, const verdict_t *verdict, const story_t *story,
                   const char *case_path)
{
    static const char *const leads[STORY_SECTIONS] = {
        [STORY_WHAT] = "",
        [STORY_TRAIL] = "  - ",
        [STORY_EVIDENCE] = "Evidence: ",
        [STORY_ADVICE] = "Advice: ",
    };
    char line[32] = "";
    if (verdict->line >= 0)
        text_format(line, sizeof line, ", line %d", verdict->line);
    text_print_line(stream, "%s: %s, on frame %d%s", severity_name(verdict->severity), verdict->id,
                    verdict->frame, line);
    for (int section = 0; story && section < STORY_SECTIONS; section++) {
        for (size_t i = 0; i < json_array_size(story->sections[section]); i++)
            text_print_line(stream, "  %s%s", leads[section],
                            json_string_value(json_array_get(story->sections[section], i)));
        if (section == STORY_WHAT)
            stacks_print(stream, story);
    }
    if (case_path) {
        char *word = text_shell_word(case_path);
        text_print_line(stream, "  Replay: twinbeam replay %s", word);
        free(word);
    }
}

/* Each of the rest adds one file to the folder, unless a problem is set already. */

static void add_text(const char *folder, const side_by_side_t *composed, problem_t *problem)
{
    char *text, *path = path_join(folder, FINDING_TEXT);
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    finding_print(stream, composed->verdict, composed->story, "case.json");
    fclose(stream);
    if (!problem_is_set(problem))
        file_write(path, text, size, problem);
    free(text);
    free(path);
}

static void add_picture(const char *folder, const char *name, const picture_t *picture,
                        problem_t *problem)
{
    char *path = path_join(folder, name);
    if (!problem_is_set(problem))
        picture_save(path, picture, problem);
    free(path);
}

static json_t *add_frame_sheet(const char *folder, const char *name, const shot_t *shots,
                               size_t count, problem_t *problem)
{
    picture_t sheet;
    json_t *entries = frame_sheet_pack(shots, count, &sheet);
    add_picture(folder, name, &sheet, problem);
    picture_free(&sheet);
    return json_pack("{ss so}", "file", name, "shots", entries);
}

static json_t *add_figures(const char *folder, const story_t *story, problem_t *problem)
{
    json_t *entries = json_array();
    for (size_t i = 0; i < story->figure_count; i++) {
        const figure_t *figure = &story->figures[i];
        char *name = text_new("%s.png", figure->name);
        add_picture(folder, name, &figure->picture, problem);
        json_array_append_new(
            entries, json_pack("{ss so}", "file", name, "caption", text_json(figure->caption)));
        free(name);
    }
    return entries;
}

/* The key shot is also a sheet by itself, for a report that has no room for every frame set. */
static void add_story(const char *folder, const side_by_side_t *composed, const void *input,
                      problem_t *problem)
{
    const target_t *target = composed->target;
    const frame_set_t *set = composed->set;
    json_t *document = document_new(STORY_FORMAT, STORY_VERSION);
    json_object_set_new(
        document, "sides",
        json_pack(
            "[oo]", text_json(story_side(composed->story, target->sides[0], 0)),
            text_json(story_side(composed->story, target_side(target, composed->verdict, 1), 1))));
    json_object_set_new(document, "finding", finding_to_json(target, input, composed->verdict));
    json_object_set_new(document, "story", story_to_json(composed->story));
    json_object_set_new(document, "figures", add_figures(folder, composed->story, problem));
    json_object_set_new(document, "still",
                        add_frame_sheet(folder, "screens.png", &set->shots[set->key], 1, problem));
    if (set->count > 1)
        json_object_set_new(document, "film",
                            add_frame_sheet(folder, "film.png", set->shots, set->count, problem));
    char *path = path_join(folder, FINDING_STORY);
    if (!problem_is_set(problem))
        document_save(path, document, problem);
    free(path);
    json_decref(document);
}

bool finding_save_files(const char *folder, target_t *target, const void *input,
                        const verdict_t *verdict, problem_t *problem)
{
    story_t story;
    tell_story(target, input, verdict, &story);
    frame_set_t set;
    if (frame_set_shoot(&set, FRAME_SET_STUDY, target, input, verdict, &story, problem)) {
        side_by_side_t composed = {target, verdict, &story, &set, true};
        picture_t picture = side_by_side_draw(&composed, &set.shots[set.key]);
        add_picture(folder, FINDING_PICTURE, &picture, problem);
        picture_free(&picture);
        add_text(folder, &composed, problem);
        add_story(folder, &composed, input, problem);
    }
    frame_set_free(&set);
    story_free(&story);
    return !problem_is_set(problem);
}
