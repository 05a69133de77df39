#include "harness/report/finding_files.h"

#include "harness/base/document.h"
#include "harness/base/files.h"
#include "harness/base/memory.h"
#include "harness/core/case.h"
#include "harness/core/examine.h"
#include "harness/report/animation.h"
#include "harness/report/reel.h"

static bool save_still(const char *path, const poster_t *poster, problem_t *problem)
{
    picture_t picture = poster_draw(poster, &poster->film->shots[poster->film->key]);
    bool saved = picture_save(path, &picture, problem);
    picture_free(&picture);
    return saved;
}

bool finding_save_picture(const char *path, target_t *target, const void *input,
                          const verdict_t *verdict, const story_t *story, problem_t *problem)
{
    film_t film;
    bool saved = film_shoot(&film, FILM_STILL, target, input, verdict, story, problem) &&
                 save_still(path, &(poster_t){target, verdict, story, &film, true}, problem);
    film_free(&film);
    return saved;
}

bool finding_save_animation(const char *path, target_t *target, const void *input,
                            const verdict_t *verdict, const story_t *story, problem_t *problem)
{
    film_t film;
    bool saved = film_shoot(&film, FILM_ANIMATION, target, input, verdict, story, problem) &&
                 animation_save(path, &(poster_t){target, verdict, story, &film, false}, problem);
    film_free(&film);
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
    for (int section = 0; story && section < STORY_SECTIONS; section++)
        for (size_t i = 0; i < json_array_size(story->sections[section]); i++)
            text_print_line(stream, "  %s%s", leads[section],
                            json_string_value(json_array_get(story->sections[section], i)));
    if (case_path) {
        char *word = text_shell_word(case_path);
        text_print_line(stream, "  Replay: twinbeam replay %s", word);
        free(word);
    }
}

/* Each of the rest adds one file to the folder, unless a problem is set already. */

static void add_text(const char *folder, const poster_t *poster, problem_t *problem)
{
    char *text, *path = path_join(folder, FINDING_TEXT);
    size_t size;
    FILE *stream = allocated(open_memstream(&text, &size));
    finding_print(stream, poster->verdict, poster->story, "case.json");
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

static json_t *add_reel(const char *folder, const char *name, const shot_t *shots, size_t count,
                        problem_t *problem)
{
    picture_t reel;
    json_t *entries = reel_pack(shots, count, &reel);
    add_picture(folder, name, &reel, problem);
    picture_free(&reel);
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

/* The key shot is also a reel by itself, for a report that has no room for every film. */
static void add_story(const char *folder, const poster_t *poster, const void *input,
                      problem_t *problem)
{
    const target_t *target = poster->target;
    const film_t *film = poster->film;
    json_t *document = document_new(STORY_FORMAT, STORY_VERSION);
    json_object_set_new(
        document, "sides",
        json_pack("[oo]", text_json(target->sides[0]), text_json(target->sides[1])));
    json_object_set_new(document, "finding", finding_to_json(target, input, poster->verdict));
    json_object_set_new(document, "story", story_to_json(poster->story));
    json_object_set_new(document, "figures", add_figures(folder, poster->story, problem));
    json_object_set_new(document, "still",
                        add_reel(folder, "screens.png", &film->shots[film->key], 1, problem));
    if (film->count > 1)
        json_object_set_new(document, "film",
                            add_reel(folder, "film.png", film->shots, film->count, problem));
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
    film_t film;
    if (film_shoot(&film, FILM_STUDY, target, input, verdict, &story, problem)) {
        poster_t poster = {target, verdict, &story, &film, true};
        while (film.key + 1 < film.count && film.shots[film.key + 1].frame <= story.telling_frame)
            film.key++;
        picture_t picture = poster_draw(&poster, &film.shots[film.key]);
        add_picture(folder, FINDING_PICTURE, &picture, problem);
        picture_free(&picture);
        add_text(folder, &poster, problem);
        add_story(folder, &poster, input, problem);
    }
    film_free(&film);
    story_free(&story);
    return !problem_is_set(problem);
}
