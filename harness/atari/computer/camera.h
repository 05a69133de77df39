/* Follows a scrolling picture through its world, from the displayed lines alone.

   HSCROLL gives the position within a column of 16 pixels. The column and the line come from the
   display address where that is near an earlier one, and otherwise from the shift at which this
   picture is most like the last. A picture that is like none before it begins a new scene. */
#ifndef HARNESS_ATARI_COMPUTER_CAMERA_H
#define HARNESS_ATARI_COMPUTER_CAMERA_H

#include "models/atari/planar.h"
#include "models/atari/video.h"

enum { CAMERA_SAMPLES = 48, CAMERA_VIEWS = 4 };

typedef struct {
    planar_t pixels;
    int column, line;
} camera_sample_t;

/* A display address, as line 0 would have it, and the position that it showed. */
typedef struct {
    uint32_t address;
    int column, y;
} camera_view_t;

/* Starts as zeros. Positions are of the screen's top left, from where the scene began. */
typedef struct {
    uint32_t scene;
    uint32_t step; /* counts moves and new scenes */
    int column, fine, y;
    int stride;      /* in bytes */
    int top, bottom; /* the lines that scroll lie from the first up to the second */
    bool is_placed;  /* the last frame is at this position */
    bool is_new;     /* and its buffer had not been shown there yet */

    int misses, sample_count, view_count;
    camera_sample_t samples[CAMERA_SAMPLES];
    camera_view_t views[CAMERA_VIEWS]; /* the latest first */
    uint32_t view_steps[CAMERA_VIEWS];
} st_camera_t;

void camera_follow(st_camera_t *camera, const st_frame_t *frame);

static inline int camera_x(const st_camera_t *camera)
{
    return 16 * camera->column + camera->fine;
}

static inline bool camera_has_scrolled(const st_camera_t *camera)
{
    return camera->step > camera->scene;
}

/* Whether a line scrolls with the camera, as a status bar does not. */
static inline bool camera_moves_line(const st_camera_t *camera, const st_line_t *line)
{
    return line->stride == camera->stride && line->shifter.dropped == camera->fine &&
           line->resolution == ST_LOW_RESOLUTION;
}

static inline planar_t st_line_group(const st_line_t *line, int column)
{
    return planar_load(line->bytes + column * GROUP_BYTES);
}

#endif
