/* Makes up plays, and varies them. Scrollers break at edges and at top speed, so most sprites are
   put where they just enter or leave the screen, and the camera is often flat out. */
#include <stdlib.h>

#include "harness/atari/scroller/input.h"
#include "harness/atari/scroller/scroll.h"

enum { SHORT_PLAY = 16, USUAL_PLAY = 48, MAX_MUTATIONS = 3, FEW_ENEMIES = 4, FEW_EDITS = 6 };

typedef struct {
    rng_t *rng;
    const rules_t *rules;
    scroll_play_t *play;
    const scroll_play_t *donor;
} maker_t;

static int pick(rng_t *rng, const int *choices, size_t count)
{
    return choices[rng_below(rng, (uint32_t)count)];
}

static int any_frame(const maker_t *maker)
{
    return rng_between(maker->rng, 1, maker->play->frame_count);
}

/* Often the last frame before the camera enters another column, when strips are refilled. */
static int any_key_frame(const maker_t *maker)
{
    const point_t *camera = maker->play->camera;
    int frame = any_frame(maker);
    if (rng_one_in(maker->rng, 2))
        for (int next = frame; next < maker->play->frame_count; next++)
            if (camera[next].x >> 4 != camera[next - 1].x >> 4)
                return next;
    return frame;
}

/* One of the ends, or anything between them. */
static int often_extreme(rng_t *rng, int low, int high)
{
    const int choices[] = {low, high, high, rng_between(rng, low, high)};
    return pick(rng, choices, COUNT_OF(choices));
}

static int camera_step(rng_t *rng, int top, int before)
{
    int any = rng_between(rng, -top, top);
    const int choices[] = {top, top, -top, -top, -before, 0, any, any};
    return pick(rng, choices, COUNT_OF(choices));
}

static int camera_start(rng_t *rng, int limit)
{
    int near_end = rng_between(rng, 0, MIN(limit, 40));
    if (rng_one_in(rng, 6))
        return rng_one_in(rng, 2) ? near_end : limit - near_end;
    return rng_between(rng, 0, limit);
}

/* Moves the camera on from frame `from` to frame `to`, in straight legs. */
static void roam(const maker_t *maker, int from, int to)
{
    rng_t *rng = maker->rng;
    point_t *camera = maker->play->camera, step = {0, 0};
    point_t limit = rules_camera_limit(maker->rules);
    bool is_level = rng_one_in(rng, 3);
    for (int i = from, leg = 0; i < to; i++, leg--) {
        if (leg == 0) {
            leg = rng_between(rng, 1, rng_one_in(rng, 2) ? 8 : to - from);
            step.x = camera_step(rng, maker->rules->speed.x, step.x);
            step.y = is_level ? 0 : camera_step(rng, maker->rules->speed.y, step.y);
        }
        camera[i] = (point_t){CLAMP(camera[i - 1].x + step.x, 0, limit.x),
                              CLAMP(camera[i - 1].y + step.y, 0, limit.y)};
    }
}

/* A place in the play area at which something of this size is at, or about, either of two edges. */
static int at_an_edge(const maker_t *maker, int size, int span, int first_edge)
{
    enum { CHOICES = 8 };
    rng_t *rng = maker->rng;
    int any = rng_between(rng, -16, size + 48);
    uint32_t choice = rng_below(rng, CHOICES);
    bool is_first = rng_one_in(rng, 2);
    const machine_rules_t *machines = maker->rules->machines;
    int type = machines[any & 1].runs ? any & 1 : !(any & 1);
    int guard = machines[type].guard[first_edge + !is_first];
    guard = guard == TWINBEAM_NO_GUARD ? size - 1 : guard;
    const int overhangs[CHOICES] = {size - 1, guard, guard, guard + 1, 0, 1, any, any};
    return is_first ? -overhangs[choice] : span - size + overhangs[choice];
}

/* A world position for something of this size on a frame: at an edge, on a sprite or anywhere. */
static point_t find_spot(const maker_t *maker, int frame, point_t size)
{
    rng_t *rng = maker->rng;
    const scroll_play_t *play = maker->play;
    area_t window = rules_window(maker->rules, play->camera[frame - 1]);
    point_t span = area_size(window);
    point_t spot = {.x = rng_between(rng, 0, span.x - size.x)};
    spot.y = rng_between(rng, 0, span.y - size.y);
    uint32_t kind = rng_below(rng, 10);
    if (kind < 5)
        spot.x = at_an_edge(maker, size.x, span.x, TWINBEAM_LEFT);
    if (kind >= 4 && kind < 7)
        spot.y = at_an_edge(maker, size.y, span.y, TWINBEAM_TOP);
    if (kind < 8 || play->actor_count == 0)
        return (point_t){window.left + spot.x, window.top + spot.y};
    const actor_t *other = &play->actors[rng_below(rng, play->actor_count)];
    spot = scroll_play_actor_at(play, maker->rules, other, CLAMP(frame, other->first, other->last));
    spot.x += rng_between(rng, -size.x, other->width);
    spot.y += rng_between(rng, -size.y, other->height);
    return spot;
}

static actor_t new_actor(const maker_t *maker, bool is_hero)
{
    rng_t *rng = maker->rng;
    const rules_t *rules = maker->rules;
    int key_frame = any_key_frame(maker), frames = maker->play->frame_count;
    actor_t actor = {.is_hero = is_hero, .look = (int)rng_below(rng, LOOK_COUNT)};
    actor.width = often_extreme(rng, rules->smallest.x, rules->largest.x);
    actor.height = often_extreme(rng, rules->smallest.y, rules->largest.y);
    if (rules->art->image_count) {
        actor.look %= rules->art->image_count;
        actor.width = rules->art->images[actor.look].width;
        actor.height = rules->art->images[actor.look].height;
    }
    actor.first = is_hero || rng_one_in(rng, 2) ? 1 : rng_between(rng, 1, key_frame);
    actor.last = is_hero || rng_one_in(rng, 2) ? frames : rng_between(rng, key_frame, frames);
    if (rng_one_in(rng, 2)) {
        int top = rng_one_in(rng, 3) ? SPRITE_MAX_SPEED : 3;
        actor.dx = rng_between(rng, -top, top);
        actor.dy = rng_between(rng, -top, top);
        actor.turn = rng_one_in(rng, 3) ? rng_between(rng, 1, 24) : 0;
    }
    /* Start it so that it passes the spot on the key frame. */
    point_t spot = find_spot(maker, key_frame, (point_t){actor.width, actor.height});
    int steps = actor_steps(&actor, key_frame);
    actor.x = spot.x - steps * actor.dx;
    actor.y = spot.y - steps * actor.dy;
    return actor;
}

static void add_enemy(const maker_t *maker)
{
    scroll_play_t *play = maker->play;
    actor_t actor = new_actor(maker, false);
    if (play->actor_count < TWINBEAM_MAX_SPRITES)
        play->actors[play->actor_count++] = actor;
}

static void add_edit(const maker_t *maker)
{
    scroll_play_t *play = maker->play;
    edit_t edit = {.frame = any_frame(maker)};
    point_t spot = find_spot(maker, edit.frame, (point_t){16, 16});
    edit.column = (spot.x + 8) >> 4;
    edit.row = (spot.y + 8) >> 4;
    /* Some come in bursts, or hit one tile again and again. */
    if (play->edit_count > 0 && rng_one_in(maker->rng, 4)) {
        edit = play->edits[rng_below(maker->rng, play->edit_count)];
        edit.frame += rng_between(maker->rng, 0, 2);
        edit.column += rng_between(maker->rng, 0, 1);
    }
    edit.tile = (int)rng_below(maker->rng, rules_tile_count(maker->rules));
    if (play->edit_count < PLAY_MAX_EDITS)
        play->edits[play->edit_count++] = edit;
}

static void repaint(const maker_t *maker)
{
    maker->play->level = rng_between(maker->rng, 1, UINT16_MAX);
    maker->play->ram = rng_between(maker->rng, 0, rng_one_in(maker->rng, 2) ? 1 : UINT16_MAX);
}

void scroll_play_generate(const target_t *target, rng_t *rng, uint64_t index, void *input)
{
    (void)index;
    const rules_t *rules = scroll_rules(target);
    scroll_play_t *play = input;
    const maker_t maker = {rng, rules, play, NULL};
    repaint(&maker);
    int longest = rng_one_in(rng, 12)  ? rules->frames
                  : rng_one_in(rng, 3) ? SHORT_PLAY
                                       : USUAL_PLAY;
    longest = MIN(longest, rules->frames);
    play->frame_count = rng_between(rng, (longest + 3) / 4, longest);
    /* A play's last frames must have time to be shown. */
    for (const machine_rules_t *each = rules->machines; each < rules->machines + MACHINE_COUNT;
         each++)
        play->frame_count = MIN(play->frame_count + each->lag + each->period - 1, rules->frames);
    play->camera[0].x = camera_start(rng, rules_camera_limit(rules).x);
    play->camera[0].y = camera_start(rng, rules_camera_limit(rules).y);
    roam(&maker, 1, play->frame_count);

    play->actor_count = play->edit_count = 0;
    if (!rng_one_in(rng, 4)) {
        play->actors[0] = new_actor(&maker, true);
        play->actor_count = 1;
    }
    int enemies = rng_one_in(rng, 6) ? often_extreme(rng, 0, rules->enemies)
                                     : rng_between(rng, 1, FEW_ENEMIES);
    for (int i = 0; i < enemies; i++)
        add_enemy(&maker);
    int edits = rng_one_in(rng, 2) ? 0 : rng_one_in(rng, 12) ? PLAY_MAX_EDITS : FEW_EDITS;
    for (edits = rng_between(rng, 0, edits); edits > 0; edits--)
        add_edit(&maker);
    scroll_play_normalise(play, rules);
}

static int nudge(rng_t *rng)
{
    int reach = rng_one_in(rng, 2) ? 2 : 24;
    return rng_between(rng, -reach, reach);
}

static void change_actor(const maker_t *maker)
{
    if (maker->play->actor_count == 0)
        return;
    actor_t *actor = &maker->play->actors[rng_below(maker->rng, maker->play->actor_count)];
    int *const values[] = {&actor->x,    &actor->x,    &actor->y,     &actor->y,
                           &actor->dx,   &actor->dy,   &actor->turn,  &actor->first,
                           &actor->last, &actor->look, &actor->width, &actor->height};
    int *value = values[rng_below(maker->rng, COUNT_OF(values))];
    *value += nudge(maker->rng);
}

static void replace_actor(const maker_t *maker)
{
    scroll_play_t *play = maker->play;
    if (play->actor_count == 0)
        return;
    actor_t *actor = &play->actors[rng_below(maker->rng, play->actor_count)];
    if (rng_one_in(maker->rng, 2))
        *actor = new_actor(maker, rng_one_in(maker->rng, 8));
    else
        *actor = play->actors[--play->actor_count];
}

static void change_edit(const maker_t *maker)
{
    scroll_play_t *play = maker->play;
    if (play->edit_count == 0)
        return;
    edit_t *edit = &play->edits[rng_below(maker->rng, play->edit_count)];
    int *const values[] = {&edit->frame, &edit->column, &edit->row, &edit->tile};
    int *value = values[rng_below(maker->rng, COUNT_OF(values))];
    *value += nudge(maker->rng);
    if (rng_one_in(maker->rng, 4))
        *edit = play->edits[--play->edit_count];
}

static void resize(const maker_t *maker, int frames)
{
    scroll_play_resize(maker->play, CLAMP(frames, 1, maker->rules->frames));
}

static void change_ending(const maker_t *maker)
{
    int kept = rng_one_in(maker->rng, 2) ? maker->play->frame_count : any_frame(maker);
    resize(maker, kept + rng_between(maker->rng, 1, SHORT_PLAY));
    roam(maker, kept, maker->play->frame_count);
}

/* Afterwards the camera catches up with its old path. */
static void take_detour(const maker_t *maker)
{
    int from = any_frame(maker);
    int to = from + rng_between(maker->rng, 1, 6);
    roam(maker, from, MIN(to, maker->play->frame_count));
}

/* Sets out flat out from some frame, and comes back the same way, to what it left behind. */
static void go_and_return(const maker_t *maker)
{
    rng_t *rng = maker->rng;
    scroll_play_t *play = maker->play;
    int from = any_frame(maker), most = (maker->rules->frames - from) / 2;
    int frames = rng_between(rng, 0, MAX(most, 0));
    point_t step = {rng_between(rng, -1, 1) * maker->rules->speed.x, 0};
    if (step.x == 0 || rng_one_in(rng, 4))
        step.y = rng_one_in(rng, 2) ? maker->rules->speed.y : -maker->rules->speed.y;
    resize(maker, from + 2 * frames);
    for (int i = from; i < play->frame_count; i++) {
        int away = frames - abs(from + frames - 1 - i);
        play->camera[i] = (point_t){play->camera[from - 1].x + away * step.x,
                                    play->camera[from - 1].y + away * step.y};
    }
}

static void cut_frames(const maker_t *maker)
{
    int first = rng_one_in(maker->rng, 2) ? 1 : any_frame(maker);
    int most = maker->play->frame_count - first;
    if (most > 0)
        scroll_play_remove_frames(maker->play, maker->rules, first,
                                  rng_between(maker->rng, 1, most));
}

static void move_through_world(const maker_t *maker)
{
    point_t limit = rules_camera_limit(maker->rules), start = maker->play->camera[0];
    bool is_vertical = rng_one_in(maker->rng, 3);
    int distance = nudge(maker->rng);
    if (rng_one_in(maker->rng, 2)) /* far, by whole tiles */
        distance = (is_vertical ? camera_start(maker->rng, limit.y) - start.y
                                : camera_start(maker->rng, limit.x) - start.x) /
                   16 * 16;
    scroll_play_translate(maker->play,
                          is_vertical ? (point_t){0, distance} : (point_t){distance, 0});
}

/* The donor's actor starts at the same place on this play's screen. */
static void borrow_actor(const maker_t *maker)
{
    const scroll_play_t *donor = maker->donor;
    scroll_play_t *play = maker->play;
    if (!donor || donor->actor_count == 0 || play->actor_count == TWINBEAM_MAX_SPRITES)
        return;
    actor_t actor = donor->actors[rng_below(maker->rng, donor->actor_count)];
    point_t there = donor->camera[actor.first - 1];
    point_t here = play->camera[MIN(actor.first, play->frame_count) - 1];
    actor.x += here.x - there.x;
    actor.y += here.y - there.y;
    play->actors[play->actor_count++] = actor;
}

void scroll_play_mutate(const target_t *target, rng_t *rng, const void *donor, void *input)
{
    static void (*const mutations[])(const maker_t *) = {
        change_actor,       change_actor,  change_actor,  add_enemy,   add_enemy,
        replace_actor,      borrow_actor,  add_edit,      change_edit, take_detour,
        take_detour,        change_ending, change_ending, cut_frames,  move_through_world,
        move_through_world, repaint,       go_and_return,
    };
    scroll_play_t *play = input;
    const maker_t maker = {rng, scroll_rules(target), play, donor};
    /* Flat columns hide all that goes wrong vertically; they are for showing, not for searching. */
    if (play->level == LEVEL_OF_COLUMNS || rng_one_in(rng, 16)) {
        scroll_play_generate(target, rng, 0, play);
        return;
    }
    for (int count = rng_between(rng, 1, MAX_MUTATIONS); count > 0; count--) {
        mutations[rng_below(rng, COUNT_OF(mutations))](&maker);
        scroll_play_normalise(play, maker.rules);
    }
}
