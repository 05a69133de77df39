#include "harness/atari/scroller/features.h"

#include "harness/core/target.h"

enum {
    COUNT_CLASSES = 4,
    MOTIONS = 5,    /* flat out or not, either way, or still */
    OVERHANGS = 12, /* in steps of 8 pixels */
    EDGES = EDGE_COUNT,

    FEATURE_CODE = 0,
    FEATURE_TURN = FEATURE_CODE + PROBE_BLOCKS * COUNT_CLASSES,
    FEATURE_EDGE = FEATURE_TURN + 2 * MOTIONS * MOTIONS,
    FEATURE_EDIT = FEATURE_EDGE + EDGES * OVERHANGS * MOTIONS,
    FEATURE_SPRITES = FEATURE_EDIT + EDGES * OVERHANGS * MOTIONS,
    FEATURE_END = FEATURE_SPRITES + TWINBEAM_MAX_SPRITES + 1,
};
_Static_assert((int)FEATURE_END <= (int)TARGET_FEATURE_COUNT, "the features must fit");

static int motion(int step, int top_speed)
{
    if (step == 0)
        return 0;
    return (step < 0 ? 1 : 3) + (step == top_speed || step == -top_speed);
}

/* How the camera moved into a frame, along each axis. */
static point_t motion_into(const scroll_runner_t *runner, int frame)
{
    if (frame < 2)
        return (point_t){0, 0};
    point_t now = runner->play->camera[frame - 1], before = runner->play->camera[frame - 2];
    point_t top = runner->bench->rules.speed;
    return (point_t){motion(now.x - before.x, top.x), motion(now.y - before.y, top.y)};
}

static void add_overhangs(uint8_t *features, area_t window, rect_t box, point_t moving)
{
    const int overhangs[EDGES] = {window.left - box.x, box.x + box.width - window.right,
                                  window.top - box.y, box.y + box.height - window.bottom};
    for (int edge = 0; edge < EDGES; edge++)
        if (overhangs[edge] > 0 && overhangs[edge] <= 8 * OVERHANGS)
            features[(edge * OVERHANGS + (overhangs[edge] - 1) / 8) * MOTIONS +
                     (edge < 2 ? moving.x : moving.y)] = 1;
}

void add_frame_features(uint8_t *features, const scroll_runner_t *runner)
{
    const twinbeam_frame_t *frame = &runner->world->frame;
    point_t now = motion_into(runner, frame->number),
            before = motion_into(runner, frame->number - 1);
    features[FEATURE_TURN + before.x * MOTIONS + now.x] = 1;
    features[FEATURE_TURN + (MOTIONS + before.y) * MOTIONS + now.y] = 1;
    area_t window = rules_window(&runner->bench->rules, frame_camera(frame));
    int shown = __builtin_popcount(runner->sides[SIDE_STE].view.shown);
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        if (sprite_is_shown(window, sprite, NULL))
            add_overhangs(
                features + FEATURE_EDGE, window,
                (rect_t){sprite->x, sprite->y, sprite->image->width, sprite->image->height}, now);
    }
    features[FEATURE_SPRITES + shown] = 1;
    for (int i = 0; i < frame->edit_count; i++)
        add_overhangs(features + FEATURE_EDIT, window,
                      (rect_t){frame->edits[i].column * 16, frame->edits[i].row * 16, 16, 16}, now);
}

void add_code_features(uint8_t *features, const scroll_runner_t *runner)
{
    for (const side_t *side = runner->sides; side < runner->sides + MACHINE_COUNT; side++) {
        /* Where a timer stops a hang is chance. */
        if (!side->sandbox || side->fault.kind == FAULT_HANG)
            continue;
        const uint32_t *counts = side->sandbox->exchange->probe + PROBE_COUNTS;
        for (int block = 0; block < PROBE_BLOCKS; block++)
            if (counts[block])
                features[FEATURE_CODE + block * COUNT_CLASSES + (counts[block] > 1) +
                         (counts[block] > 3) + (counts[block] > 15)] = 1;
    }
}
