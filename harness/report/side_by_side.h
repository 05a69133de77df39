/* One shot as a labelled picture: the sides next to each other, with the story's marks. */
#ifndef HARNESS_REPORT_SIDE_BY_SIDE_H
#define HARNESS_REPORT_SIDE_BY_SIDE_H

#include "harness/report/frame_set.h"

typedef struct {
    const target_t *target;
    const verdict_t *verdict; /* may be null */
    const story_t *story;     /* may be null */
    const frame_set_t *set;
    bool shows_difference; /* in a third panel */
} side_by_side_t;

/* Every shot of one frame set gives a picture of the same size. */
picture_t side_by_side_draw(const side_by_side_t *composed, const shot_t *shot);

#endif
