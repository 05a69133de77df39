#include "models/scroll/play.h"

#include "models/common/util.h"

static int within(int value, int low, int high)
{
    return CLAMP(value, low, high);
}

static void normalise_camera(scroll_play_t *play, const rules_t *rules)
{
    point_t limit = rules_camera_limit(rules), speed = rules->speed;
    for (point_t *now = play->camera; now < play->camera + play->frame_count; now++) {
        *now = (point_t){within(now->x, 0, limit.x), within(now->y, 0, limit.y)};
        if (now > play->camera)
            *now = (point_t){within(now->x, now[-1].x - speed.x, now[-1].x + speed.x),
                             within(now->y, now[-1].y - speed.y, now[-1].y + speed.y)};
    }
}

static actor_t normal_actor(actor_t actor, int frame_count, const rules_t *rules)
{
    actor.first = within(actor.first, 1, frame_count);
    actor.last = within(actor.last, actor.first, frame_count);
    actor.width = within(actor.width, rules->smallest.x, rules->largest.x);
    actor.height = within(actor.height, rules->smallest.y, rules->largest.y);
    actor.look &= LOOK_COUNT - 1;
    if (rules->art->image_count) {
        actor.look %= rules->art->image_count;
        actor.width = rules->art->images[actor.look].width;
        actor.height = rules->art->images[actor.look].height;
    }
    actor.x = within(actor.x, -SPRITE_RANGE, rules->columns * 16 + SPRITE_RANGE);
    actor.y = within(actor.y, -SPRITE_RANGE, rules->rows * 16 + SPRITE_RANGE);
    actor.dx = within(actor.dx, -SPRITE_MAX_SPEED, SPRITE_MAX_SPEED);
    actor.dy = within(actor.dy, -SPRITE_MAX_SPEED, SPRITE_MAX_SPEED);
    actor.turn = within(actor.turn, 0, UINT8_MAX);
    if (actor.is_hero)
        actor.x = actor.y = actor.dx = actor.dy = actor.turn = 0;
    return actor;
}

static void normalise_actors(scroll_play_t *play, const rules_t *rules)
{
    int count = within(play->actor_count, 0, TWINBEAM_MAX_SPRITES);
    int heroes_left = 1, enemies_left = rules->enemies;
    play->actor_count = 0;
    for (int i = 0; i < count; i++) {
        int *left = play->actors[i].is_hero ? &heroes_left : &enemies_left;
        if (--*left >= 0)
            play->actors[play->actor_count++] =
                normal_actor(play->actors[i], play->frame_count, rules);
    }
}

/* Keeps the edits in order of their frames, and drops one that its frame has no room for. */
static void insert_edit(scroll_play_t *play, edit_t edit)
{
    int place = play->edit_count;
    while (place > 0 && play->edits[place - 1].frame > edit.frame)
        place--;
    if (place >= TWINBEAM_MAX_EDITS && play->edits[place - TWINBEAM_MAX_EDITS].frame == edit.frame)
        return;
    for (int i = play->edit_count++; i > place; i--)
        play->edits[i] = play->edits[i - 1];
    play->edits[place] = edit;
}

static void normalise_edits(scroll_play_t *play, const rules_t *rules)
{
    int count = rules->tile_edits ? within(play->edit_count, 0, PLAY_MAX_EDITS) : 0;
    play->edit_count = 0;
    for (const edit_t *edit = play->edits; edit < play->edits + count; edit++)
        insert_edit(play, (edit_t){.frame = within(edit->frame, 1, play->frame_count),
                                   .column = within(edit->column, 0, rules->columns - 1),
                                   .row = within(edit->row, 0, rules->rows - 1),
                                   .tile = within(edit->tile, 0, rules_tile_count(rules) - 1)});
}

void scroll_play_normalise(scroll_play_t *play, const rules_t *rules)
{
    play->level = rules->art->columns ? OWN_LEVEL : play->level & UINT16_MAX;
    play->ram &= UINT16_MAX;
    play->frame_count = within(play->frame_count, 1, PLAY_MAX_FRAMES);
    normalise_camera(play, rules);
    normalise_actors(play, rules);
    normalise_edits(play, rules);
}

int actor_steps(const actor_t *actor, int frame)
{
    int steps = frame - actor->first;
    if (actor->turn == 0)
        return steps;
    steps %= 2 * actor->turn;
    return MIN(steps, 2 * actor->turn - steps);
}

point_t scroll_play_actor_at(const scroll_play_t *play, const rules_t *rules, const actor_t *actor,
                             int frame)
{
    area_t window = rules_window(rules, play->camera[frame - 1]);
    point_t corner = {window.left, window.top}, size = area_size(window);
    point_t room = {size.x - actor->width, size.y - actor->height};
    if (actor->is_hero)
        return (point_t){corner.x + room.x / 2, corner.y + room.y / 2};
    int steps = actor_steps(actor, frame);
    point_t at = {actor->x + steps * actor->dx, actor->y + steps * actor->dy};
    if (!rules->enemies_stay_on_screen)
        return at;
    return (point_t){within(at.x, corner.x, corner.x + room.x),
                     within(at.y, corner.y, corner.y + room.y)};
}
