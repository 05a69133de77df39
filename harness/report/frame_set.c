#include "harness/report/frame_set.h"

#include <stdlib.h>
#include <string.h>

#include "harness/core/examine.h"
#include "models/common/util.h"

/* All in frames. The steps are odd, so that what flickers every other frame shows both ways. */
enum {
    LEAD_IN = 150,
    LEAD_OUT = 210,
    ANIMATION_STEP = 3,
    STUDY_NEAR = 12,
    STUDY_STEP = 15,
    SHORT_INPUT = 40,       /* an input this short is filmed whole */
    MAX_MARKED_FRAMES = 12, /* beyond those that are taken anyway */
};

/* What stands in for the pictures of a run that ended before its first frame. */
enum { BLANK_WIDTH = 256, BLANK_HEIGHT = 64 };

typedef struct {
    viewer_t viewer;
    frame_set_t *set;
    frame_set_style_t style;
    int key_frame, length;
    int marked[MAX_MARKED_FRAMES];
    size_t marked_count;
    bool last_is_spare; /* the last shot stays only if no later frame comes */
} camera_t;

static bool is_wanted(const camera_t *camera, int frame)
{
    int offset = frame - camera->key_frame;
    if (camera->style == FRAME_SET_STILL)
        return offset == 0;
    for (size_t i = 0; i < camera->marked_count; i++)
        if (camera->marked[i] == frame)
            return true;
    if (camera->length <= SHORT_INPUT)
        return true;
    if (offset < -LEAD_IN || offset > LEAD_OUT)
        return false;
    if (camera->style == FRAME_SET_ANIMATION)
        return offset % ANIMATION_STEP == 0;
    return abs(offset) <= STUDY_NEAR || offset % STUDY_STEP == 0;
}

static void want_marked_frames(camera_t *camera, const story_t *story)
{
    size_t index;
    json_t *mark;
    json_array_foreach (story->marks, index, mark) {
        int frame = json_int_at(mark, "frame");
        if (frame > 0 && camera->marked_count < MAX_MARKED_FRAMES && !is_wanted(camera, frame)) {
            camera->marked[camera->marked_count++] = frame;
            camera->viewer.first_picture = MIN(camera->viewer.first_picture, frame);
            camera->viewer.last_picture = MAX(camera->viewer.last_picture, frame);
        }
    }
}

static void drop_last_shot(frame_set_t *set)
{
    set->count--;
    picture_free(&set->shots[set->count].sides[0]);
    picture_free(&set->shots[set->count].sides[1]);
}

static void take_shot(viewer_t *viewer, int frame, const uint64_t hashes[2],
                      const picture_t pictures[2])
{
    (void)hashes;
    camera_t *camera = (camera_t *)viewer;
    frame_set_t *set = camera->set;
    if (!pictures || !(pictures[0].pixels || pictures[1].pixels))
        return;
    if (camera->last_is_spare || set->count == FRAME_SET_MAX_SHOTS)
        drop_last_shot(set);
    if (frame <= camera->key_frame)
        set->key = set->count;
    set->shots[set->count++] =
        (shot_t){frame, {picture_clone(&pictures[0]), picture_clone(&pictures[1])}};
    camera->last_is_spare = !is_wanted(camera, frame);
}

static bool shot_differs(const shot_t *shot)
{
    const picture_t *a = &shot->sides[0], *b = &shot->sides[1];
    return a->width != b->width || a->height != b->height ||
           memcmp(a->pixels, b->pixels, (size_t)a->width * a->height * sizeof *a->pixels) != 0;
}

/* A difference may blink, and a study holds only some of the frames. */
static void move_key_towards(frame_set_t *set, int frame)
{
    for (size_t i = set->key + 1; i < set->count && set->shots[i].frame <= frame; i++)
        if (shot_differs(&set->shots[i]) || !shot_differs(&set->shots[set->key]))
            set->key = i;
}

bool frame_set_shoot(frame_set_t *set, frame_set_style_t style, target_t *target, const void *input,
                     const verdict_t *verdict, const story_t *story, problem_t *problem)
{
    *set = (frame_set_t){0};
    input = story && story->sequel ? story->sequel : input;
    camera_t camera = {.set = set, .style = style};
    camera.length = (int)target->kind->input->measure(target, input).frames;
    camera.key_frame = MAX(verdict ? verdict->frame : camera.length, 1);
    if (style == FRAME_SET_STILL && story && story->telling_frame)
        camera.key_frame = story->telling_frame;
    /* A still takes the frame before as well: a crash leaves its own frame undrawn. */
    camera.viewer = (viewer_t){
        .first_picture = MAX(camera.key_frame - (style == FRAME_SET_STILL ? 1 : LEAD_IN), 1),
        .last_picture = camera.key_frame + (style == FRAME_SET_STILL ? 0 : LEAD_OUT),
        .show = take_shot,
    };
    if (story && style != FRAME_SET_STILL)
        want_marked_frames(&camera, story);

    parts_t parts;
    trial_t trial = verdict ? trial_for(verdict, &parts) : (trial_t){0};
    trial.viewer = &camera.viewer;
    trial.wanted = story ? verdict : NULL;
    target->kind->compare(target, input, &trial);
    if (set->count == 0)
        set->shots[set->count++] = (shot_t){
            camera.key_frame,
            {picture_new(BLANK_WIDTH, BLANK_HEIGHT), picture_new(BLANK_WIDTH, BLANK_HEIGHT)}};
    if (style == FRAME_SET_STUDY && story)
        move_key_towards(set, story->telling_frame);
    return target_is_sound(target, problem);
}

void frame_set_free(frame_set_t *set)
{
    while (set->count > 0)
        drop_last_shot(set);
}

static uint32_t pixel_or_none(const picture_t *picture, int x, int y)
{
    bool inside = x < picture->width && y < picture->height;
    return inside ? picture->pixels[y * picture->width + x] : UINT32_MAX;
}

contrast_t shot_contrast(const shot_t *shot)
{
    const picture_t *a = &shot->sides[0], *b = &shot->sides[1];
    int width = MAX(a->width, b->width), height = MAX(a->height, b->height);
    contrast_t contrast = {.mask = picture_new(width, height)};
    int left = width, right = 0, top = height, bottom = 0;
    for (int y = 0; y < height; y++)
        for (int x = 0; x < width; x++)
            if (pixel_or_none(a, x, y) != pixel_or_none(b, x, y)) {
                contrast.mask.pixels[y * width + x] = DIFFERENCE_COLOUR;
                contrast.count++;
                left = MIN(left, x);
                right = MAX(right, x);
                top = MIN(top, y);
                bottom = y;
            }
    if (contrast.count > 0)
        contrast.bounds = (rect_t){left, top, right - left + 1, bottom - top + 1};
    return contrast;
}
