/* What people are told about one verdict: plain sentences, and what to draw over the pictures. */
#ifndef HARNESS_CORE_STORY_H
#define HARNESS_CORE_STORY_H

#include <jansson.h>

#include "harness/base/picture.h"
#include "harness/base/text.h"

enum { STORY_MAX_FIGURES = 4 };

typedef enum {
    STORY_WHAT,     /* what differs, and where; why, if the target knows */
    STORY_TRAIL,    /* the steps from cause to symptom, in order */
    STORY_EVIDENCE, /* how well the cause is known */
    STORY_ADVICE,   /* what to change */
    STORY_SECTIONS,
} story_section_t;

typedef enum { ROLE_CAUSE, ROLE_SYMPTOM, STORY_ROLES } story_role_t;

typedef enum { MARK_SPRITE, MARK_AREA, MARK_LINE } mark_style_t;

typedef struct {
    char name[32]; /* of its file, without the ending */
    char caption[256];
    picture_t picture;
} figure_t;

/* Sentences may hold users' text: whoever shows them keeps it text. */
typedef struct {
    json_t *sections[STORY_SECTIONS]; /* arrays of strings */
    json_t *marks;                    /* {style, label, frame, x, y, width, height} */
    json_t *facts;                    /* an object: the story's figures, for scripts */
    /* By role, or null: as call_stack_to_json() gives them, with a `role` and a `frame`. If traces
       are wanted, also a `trace` of {place, source, instruction, values, is_moment}. The two values
       say what the instruction did on each side; one is null if that side was elsewhere. */
    json_t *stacks[STORY_ROLES];
    bool wants_traces;
    int telling_frame; /* the one to show alone, if that is not the verdict's; or 0 */
    bool is_wrong[2];  /* by side, where the target knows which one is */
    char sides[2][64]; /* the names of those pictured, unless they are the target's */
    void *sequel; /* the input made longer, to be pictured in its place; or null. It is owned. */
    figure_t figures[STORY_MAX_FIGURES];
    size_t figure_count;
} story_t;

void story_init(story_t *story);
void story_free(story_t *story);
void story_say(story_t *story, story_section_t section, const char *format, ...) PRINTF_LIKE(3);
/* A rectangle on both sides' pictures of one frame, or of every frame if that is 0. */
void story_mark(story_t *story, mark_style_t style, const char *label, int frame, rect_t area);
bool story_has_stack(const story_t *story, story_role_t role);
/* Takes over the stack. One that only repeats the cause's is dropped. */
void story_add_stack(story_t *story, story_role_t role, int frame, json_t *stack);
/* Takes over the picture. */
void story_add_figure(story_t *story, const char *name, const char *caption, picture_t picture);
/* The name of a pictured side. The story may be null. */
static inline const char *story_side(const story_t *story, const char *usual, int side)
{
    return story && story->sides[side][0] ? story->sides[side] : usual;
}
/* {what, trail, evidence, advice, marks, facts, wrong, stacks} */
json_t *story_to_json(const story_t *story);

#endif
