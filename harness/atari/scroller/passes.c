/* How plays are measured and shrunk. The simplest is still, on flat columns near the world's
   corner, with full-size solid sprites in the middle of the screen. */
#include <stdlib.h>

#include "harness/atari/scroller/input.h"
#include "harness/atari/scroller/scroll.h"
#include "harness/core/shrink.h"

static point_t distance_from_middle(const scroll_play_t *play, const rules_t *rules,
                                    const actor_t *actor)
{
    area_t window = rules_window(rules, play->camera[actor->first - 1]);
    if (actor->is_hero)
        return (point_t){0, 0};
    return (point_t){actor->x - window.left - (area_size(window).x - actor->width) / 2,
                     actor->y - window.top - (area_size(window).y - actor->height) / 2};
}

static void measure_actor(const scroll_play_t *play, const rules_t *rules, const actor_t *actor,
                          measure_t *measure)
{
    point_t away = distance_from_middle(play, rules, actor);
    const int oddities[] = {actor->dx,
                            actor->dy,
                            actor->turn,
                            actor->look,
                            actor->first - 1,
                            play->frame_count - actor->last,
                            rules->largest.x - actor->width,
                            rules->largest.y - actor->height};
    for (size_t i = 0; i < COUNT_OF(oddities); i++) {
        measure->bytes += oddities[i] != 0;
        measure->values += abs(oddities[i]);
    }
    measure->values += abs(away.x) + abs(away.y);
}

measure_t scroll_play_measure(const target_t *target, const void *input)
{
    const scroll_play_t *play = input;
    measure_t measure = {.frames = play->frame_count,
                         .operations = play->edit_count,
                         .sprites = play->actor_count,
                         .bytes = (play->level != 0) + (play->ram != 0),
                         .values = play->level + play->ram + play->camera[0].x + play->camera[0].y};
    for (int i = 0; i < play->actor_count; i++)
        measure_actor(play, scroll_rules(target), &play->actors[i], &measure);
    for (int i = 0; i < play->edit_count; i++)
        measure.values += play->edits[i].tile + play->edits[i].frame;
    for (const point_t *now = play->camera + 1; now < play->camera + play->frame_count; now++) {
        measure.bytes += (now->x != now[-1].x) + (now->y != now[-1].y);
        measure.values += abs(now->x - now[-1].x) + abs(now->y - now[-1].y);
    }
    return measure;
}

uint64_t scroll_play_signature(const target_t *target, const void *input)
{
    (void)target;
    const scroll_play_t *play = input;
    return (play->actor_count > 0) | (play->edit_count > 0) << 1;
}

void scroll_play_resize(scroll_play_t *play, int frame_count)
{
    for (actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++)
        if (actor->last == play->frame_count)
            actor->last = frame_count;
    for (int i = play->frame_count; i < frame_count; i++)
        play->camera[i] = play->camera[i - 1];
    play->frame_count = frame_count;
}

static int frame_after_cut(int frame, int first, int count)
{
    return frame < first ? frame : MAX(frame - count, first);
}

static void start_actor_at(const scroll_play_t *play, const rules_t *rules, actor_t *actor,
                           int frame)
{
    point_t at = scroll_play_actor_at(play, rules, actor, frame);
    actor->x = at.x;
    actor->y = at.y;
}

void scroll_play_remove_frames(scroll_play_t *play, const rules_t *rules, int first, int count)
{
    int end = first + count;
    for (actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++) {
        if (actor->first >= first && actor->first < end)
            start_actor_at(play, rules, actor, MIN(end, actor->last));
        actor->first = frame_after_cut(actor->first, first, count);
        actor->last = frame_after_cut(actor->last, first, count);
    }
    for (int i = 0; i < play->edit_count; i++)
        play->edits[i].frame = frame_after_cut(play->edits[i].frame, first, count);
    memmove(&play->camera[first - 1], &play->camera[end - 1],
            (play->frame_count - end + 1) * sizeof *play->camera);
    play->frame_count -= count;
}

void scroll_play_translate(scroll_play_t *play, point_t offset)
{
    for (int i = 0; i < play->frame_count; i++)
        play->camera[i] = (point_t){play->camera[i].x + offset.x, play->camera[i].y + offset.y};
    for (int i = 0; i < play->actor_count; i++) {
        play->actors[i].x += offset.x;
        play->actors[i].y += offset.y;
    }
    for (int i = 0; i < play->edit_count; i++) {
        play->edits[i].column += offset.x / 16;
        play->edits[i].row += offset.y / 16;
    }
}

static offer_t made(const target_t *target, scroll_play_t *play)
{
    scroll_play_normalise(play, scroll_rules(target));
    return OFFER_MADE;
}

/* Takes the next digit, in base `count`, off a step. */
static int digit(size_t *step, size_t count)
{
    int value = (int)(*step % count);
    *step /= count;
    return value;
}

static offer_t end_at_symptom(const target_t *target, const verdict_t *verdict, size_t step,
                              void *input)
{
    scroll_play_t *play = input;
    play->frame_count = MIN(play->frame_count, verdict->frame);
    return step == 0 ? made(target, play) : OFFER_EXHAUSTED;
}

static bool remove_span(void *items, size_t size, int *count, size_t step)
{
    size_t first, length;
    if (!shrink_span(*count, step, &first, &length))
        return false;
    uint8_t *gap = (uint8_t *)items + first * size;
    memmove(gap, gap + length * size, (*count - first - length) * size);
    *count -= (int)length;
    return true;
}

static offer_t drop_edits(const target_t *target, const verdict_t *verdict, size_t step,
                          void *input)
{
    (void)verdict;
    scroll_play_t *play = input;
    return remove_span(play->edits, sizeof *play->edits, &play->edit_count, step)
               ? made(target, play)
               : OFFER_EXHAUSTED;
}

static offer_t drop_sprites(const target_t *target, const verdict_t *verdict, size_t step,
                            void *input)
{
    (void)verdict;
    scroll_play_t *play = input;
    return remove_span(play->actors, sizeof *play->actors, &play->actor_count, step)
               ? made(target, play)
               : OFFER_EXHAUSTED;
}

/* Each trial of a long play is long too, so passes try only some of its frames. */
static int frame_stride(const scroll_play_t *play)
{
    enum { SHORT_PLAY = 48, TRIED_FRAMES = 12 };
    return play->frame_count <= SHORT_PLAY ? 1 : play->frame_count / TRIED_FRAMES;
}

/* Takes from the step a number of frames, less than the play has. */
static int frame_digit(size_t *step, const scroll_play_t *play)
{
    int stride = frame_stride(play);
    return digit(step, play->frame_count / stride) * stride;
}

static offer_t drop_frames(const target_t *target, const verdict_t *verdict, size_t step,
                           void *input)
{
    (void)verdict;
    scroll_play_t *play = input;
    size_t first, length;
    if (!shrink_span(play->frame_count - 1, step, &first, &length) ||
        (first == 0 && 4 * (int)length < frame_stride(play)))
        return OFFER_EXHAUSTED;
    scroll_play_remove_frames(play, scroll_rules(target), (int)first + 1, (int)length);
    return made(target, play);
}

/* Stops a sprite where it is on one of its frames, latest first. */
static offer_t stop_sprite(const target_t *target, const verdict_t *verdict, size_t step,
                           void *input)
{
    (void)verdict;
    scroll_play_t *play = input;
    int frame = play->frame_count - frame_digit(&step, play);
    if (step >= (size_t)play->actor_count)
        return OFFER_EXHAUSTED;
    actor_t *actor = &play->actors[step];
    if (frame < actor->first || frame > actor->last || (!actor->dx && !actor->dy))
        return OFFER_SKIPPED;
    start_actor_at(play, scroll_rules(target), actor, frame);
    actor->dx = actor->dy = actor->turn = 0;
    return made(target, play);
}

static int sign_of(int value)
{
    return (value > 0) - (value < 0);
}

/* From some frame on, heads for where the camera ends at top speed, and does not slow down. */
static offer_t hurry_camera(const target_t *target, const verdict_t *verdict, size_t step,
                            void *input)
{
    (void)verdict;
    scroll_play_t *play = input;
    point_t speed = scroll_rules(target)->speed, goal = play->camera[play->frame_count - 1];
    int overshoot = digit(&step, 2) * 16;
    step *= frame_stride(play);
    if (step + 2 >= (size_t)play->frame_count)
        return OFFER_EXHAUSTED;
    int from = (int)step + 1;
    point_t start = play->camera[from - 1];
    point_t way = {goal.x - start.x, goal.y - start.y};
    int across = speed.x ? (abs(way.x) + speed.x - 1) / speed.x : 0;
    int down = speed.y ? (abs(way.y) + speed.y - 1) / speed.y : 0;
    int frames = MIN(from + MAX(MAX(across, down), 1), play->frame_count - 1);
    scroll_play_remove_frames(play, scroll_rules(target), frames, play->frame_count - frames);
    for (int i = from; i < frames; i++)
        play->camera[i] =
            (point_t){goal.x + sign_of(way.x) * overshoot, goal.y + sign_of(way.y) * overshoot};
    return made(target, play);
}

/* Holds one axis at one frame's position: throughout, from there on, or up to there. */
static offer_t hold_camera(const target_t *target, const verdict_t *verdict, size_t step,
                           void *input)
{
    (void)verdict;
    scroll_play_t *play = input;
    int held = play->frame_count - 1 - frame_digit(&step, play);
    bool is_vertical = digit(&step, 2) == 0;
    if (step > 2)
        return OFFER_EXHAUSTED;
    for (int i = step == 1 ? held : 0; i < (step == 2 ? held : play->frame_count); i++) {
        if (is_vertical)
            play->camera[i].y = play->camera[held].y;
        else
            play->camera[i].x = play->camera[held].x;
    }
    return made(target, play);
}

static offer_t simplify_contents(const target_t *target, const verdict_t *verdict, size_t step,
                                 void *input)
{
    enum { LEVELS_TRIED = 4, RAMS_TRIED = 3 };
    (void)verdict;
    scroll_play_t *play = input;
    if (step < LEVELS_TRIED)
        play->level = (int)step;
    else if (step < LEVELS_TRIED + RAMS_TRIED)
        play->ram = (int)step - LEVELS_TRIED;
    else if (step - LEVELS_TRIED - RAMS_TRIED < (size_t)play->edit_count)
        play->edits[step - LEVELS_TRIED - RAMS_TRIED].tile = 0;
    else
        return OFFER_EXHAUSTED;
    return made(target, play);
}

static offer_t simplify_sprite(const target_t *target, const verdict_t *verdict, size_t step,
                               void *input)
{
    (void)verdict;
    scroll_play_t *play = input;
    actor_t *actor = play->actors;
    enum { CHANGES = 11 };
    int change = digit(&step, CHANGES);
    if (step >= (size_t)play->actor_count)
        return OFFER_EXHAUSTED;
    actor += step;
    point_t most = scroll_rules(target)->largest;
    /* The last two grow it to the left and upwards. */
    int *const values[CHANGES] = {&actor->look,   &actor->look,  &actor->turn,  &actor->dx,
                                  &actor->dy,     &actor->first, &actor->last,  &actor->width,
                                  &actor->height, &actor->width, &actor->height};
    const int simplest[CHANGES] = {LOOK_SOLID,        1,      0,      0,      0,     1,
                                   play->frame_count, most.x, most.y, most.x, most.y};
    if (change == CHANGES - 2)
        actor->x -= most.x - actor->width;
    if (change == CHANGES - 1)
        actor->y -= most.y - actor->height;
    *values[change] = simplest[change];
    return made(target, play);
}

enum { DISTANCES = 8 };

/* All the way, then ever less: one pixel is the last. */
static int part_of(int distance, int attempt)
{
    static const int most[DISTANCES] = {INT16_MAX, 256, 64, 16, 8, 4, 2, 1};
    return attempt == 0 || abs(distance) > most[attempt]
               ? CLAMP(distance, -most[attempt], most[attempt])
               : 0;
}

static offer_t centre_sprite(const target_t *target, const verdict_t *verdict, size_t step,
                             void *input)
{
    (void)verdict;
    scroll_play_t *play = input;
    int attempt = digit(&step, DISTANCES);
    bool is_vertical = digit(&step, 2) == 0;
    if (step >= (size_t)play->actor_count)
        return OFFER_EXHAUSTED;
    actor_t *actor = &play->actors[step];
    point_t away = distance_from_middle(play, scroll_rules(target), actor);
    if (is_vertical)
        actor->y -= part_of(away.y, attempt);
    else
        actor->x -= part_of(away.x, attempt);
    return made(target, play);
}

/* By whole tiles first, which keeps every alignment. */
static offer_t move_to_corner(const target_t *target, const verdict_t *verdict, size_t step,
                              void *input)
{
    (void)verdict;
    scroll_play_t *play = input;
    int attempt = digit(&step, DISTANCES);
    bool is_vertical = digit(&step, 2) == 0;
    if (step > 1)
        return OFFER_EXHAUSTED;
    int room = INT16_MAX, unit = step == 0 ? 16 : 1;
    for (int i = 0; i < play->frame_count; i++)
        room = MIN(room, is_vertical ? play->camera[i].y : play->camera[i].x);
    int distance = -unit * part_of(room / unit, attempt);
    scroll_play_translate(play, is_vertical ? (point_t){0, distance} : (point_t){distance, 0});
    return made(target, play);
}

const shrink_pass_t scroll_play_passes[] = {
    {"end-at-symptom", end_at_symptom},   {"drop-edits", drop_edits},
    {"drop-sprites", drop_sprites},       {"stop-sprite", stop_sprite},
    {"drop-frames", drop_frames},         {"hurry-camera", hurry_camera},
    {"simplify-sprite", simplify_sprite}, {"hold-camera", hold_camera},
    {"centre-sprite", centre_sprite},     {"simplify-contents", simplify_contents},
    {"move-to-corner", move_to_corner},   {0},
};
