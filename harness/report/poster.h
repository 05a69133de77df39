/* One shot as a labelled picture: the sides next to each other, with the story's marks. */
#ifndef HARNESS_REPORT_POSTER_H
#define HARNESS_REPORT_POSTER_H

#include "harness/report/film.h"

typedef struct {
    const target_t *target;
    const verdict_t *verdict; /* may be null */
    const story_t *story;     /* may be null */
    const film_t *film;
    bool shows_difference; /* in a third panel */
} poster_t;

/* Every shot of one film gives a picture of the same size. */
picture_t poster_draw(const poster_t *poster, const shot_t *shot);

#endif
