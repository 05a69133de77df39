/* Both sides' pictures, for some of the frames around a verdict. */
#ifndef HARNESS_REPORT_FRAME_SET_H
#define HARNESS_REPORT_FRAME_SET_H

#include "harness/core/target.h"

enum { FRAME_SET_MAX_SHOTS = 160, DIFFERENCE_COLOUR = 0xFF2BD6 };

typedef enum {
    FRAME_SET_STILL, /* the story's telling frame, or else the verdict's */
    FRAME_SET_STUDY, /* each frame near it and some further off, with those that the story marks */
    FRAME_SET_ANIMATION, /* evenly spaced frames, for seconds around it, and those marked */
} frame_set_style_t;

typedef struct {
    int frame;
    picture_t sides[2];
} shot_t;

typedef struct {
    shot_t shots[FRAME_SET_MAX_SHOTS]; /* in order; there is at least one */
    size_t count;
    /* The shot of the verdict's frame, or else the last before it. In a study it moves on towards
       the story's telling frame, but not from a shot that differs to one that does not. */
    size_t key;
} frame_set_t;

/* Where the two pictures of a shot differ. A pixel that only one of them has differs. */
typedef struct {
    picture_t mask; /* DIFFERENCE_COLOUR on black */
    int count;
    rect_t bounds;
} contrast_t;

/* Without a verdict the frame set is about the input's last frame. The story may be null. Fails
   only when the target breaks; call frame_set_free() either way. */
bool frame_set_shoot(frame_set_t *set, frame_set_style_t style, target_t *target, const void *input,
                     const verdict_t *verdict, const story_t *story, problem_t *problem);
void frame_set_free(frame_set_t *set);

/* The caller frees the mask. */
contrast_t shot_contrast(const shot_t *shot);

#endif
