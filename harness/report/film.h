/* Both sides' pictures, for some of the frames around a verdict. */
#ifndef HARNESS_REPORT_FILM_H
#define HARNESS_REPORT_FILM_H

#include "harness/core/target.h"

enum { FILM_MAX_SHOTS = 160, DIFFERENCE_COLOUR = 0xFF2BD6 };

typedef enum {
    FILM_STILL,     /* the story's telling frame, or else the verdict's */
    FILM_STUDY,     /* each frame near it and some further off, with those that the story marks */
    FILM_ANIMATION, /* evenly spaced frames, for seconds around it, and those marked */
} film_style_t;

typedef struct {
    int frame;
    picture_t sides[2];
} shot_t;

typedef struct {
    shot_t shots[FILM_MAX_SHOTS]; /* in order; there is at least one */
    size_t count;
    size_t key; /* the shot of the verdict's frame, or else the last before it */
} film_t;

/* Where the two pictures of a shot differ. A pixel that only one of them has differs. */
typedef struct {
    picture_t mask; /* DIFFERENCE_COLOUR on black */
    int count;
    rect_t bounds;
} contrast_t;

/* Without a verdict the film is about the input's last frame. The story may be null. Fails only
   when the target breaks; call film_free() either way. */
bool film_shoot(film_t *film, film_style_t style, target_t *target, const void *input,
                const verdict_t *verdict, const story_t *story, problem_t *problem);
void film_free(film_t *film);

/* The caller frees the mask. */
contrast_t shot_contrast(const shot_t *shot);

#endif
