/* Plays as bytes, for fuzzers, and as JSON, for people. */
#include <stdlib.h>

#include "harness/atari/scroller/input.h"
#include "harness/atari/scroller/scroll.h"
#include "harness/base/memory.h"

void scroll_play_encode(const target_t *target, const void *input, writer_t *writer)
{
    (void)target;
    const scroll_play_t *play = input;
    write_u16(writer, play->level);
    write_u16(writer, play->ram);
    write_u8(writer, play->actor_count);
    write_u8(writer, play->edit_count);
    for (const actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++) {
        const int bytes[] = {actor->is_hero, actor->look, actor->width, actor->height,
                             actor->dx,      actor->dy,   actor->turn};
        const int words[] = {actor->first, actor->last, actor->x, actor->y};
        for (size_t i = 0; i < COUNT_OF(bytes); i++)
            write_u8(writer, bytes[i]);
        for (size_t i = 0; i < COUNT_OF(words); i++)
            write_u16(writer, words[i]);
    }
    for (const edit_t *edit = play->edits; edit < play->edits + play->edit_count; edit++) {
        write_u16(writer, edit->frame);
        write_u16(writer, edit->column);
        write_u8(writer, edit->row);
        write_u8(writer, edit->tile);
    }
    write_u16(writer, play->camera[0].x);
    write_u16(writer, play->camera[0].y);
    for (int i = 1; i < play->frame_count; i++) {
        write_u8(writer, play->camera[i].x - play->camera[i - 1].x);
        write_u8(writer, play->camera[i].y - play->camera[i - 1].y);
    }
}

static int read_step(reader_t *reader)
{
    return (read_u8(reader) ^ 0x80) - 0x80;
}

static void decode_actor(reader_t *reader, actor_t *actor)
{
    actor->is_hero = read_u8(reader) & 1;
    actor->look = read_u8(reader);
    actor->width = read_u8(reader);
    actor->height = read_u8(reader);
    actor->dx = read_step(reader);
    actor->dy = read_step(reader);
    actor->turn = read_u8(reader);
    actor->first = read_u16(reader);
    actor->last = read_u16(reader);
    actor->x = (int16_t)read_u16(reader);
    actor->y = (int16_t)read_u16(reader);
}

void scroll_play_decode(const target_t *target, reader_t *reader, void *input)
{
    scroll_play_t *play = input;
    play->level = read_u16(reader);
    play->ram = read_u16(reader);
    play->actor_count = read_u8(reader) % (TWINBEAM_MAX_SPRITES + 1);
    play->edit_count = read_u8(reader) % (PLAY_MAX_EDITS + 1);
    for (int i = 0; i < play->actor_count; i++)
        decode_actor(reader, &play->actors[i]);
    for (edit_t *edit = play->edits; edit < play->edits + play->edit_count; edit++) {
        edit->frame = read_u16(reader);
        edit->column = read_u16(reader);
        edit->row = read_u8(reader);
        edit->tile = read_u8(reader);
    }
    point_t *camera = play->camera;
    camera->x = read_u16(reader);
    camera->y = read_u16(reader);
    for (play->frame_count = 1; !reader_at_end(reader) && play->frame_count < PLAY_MAX_FRAMES;
         play->frame_count++, camera++) {
        camera[1].x = camera->x + read_step(reader);
        camera[1].y = camera->y + read_step(reader);
    }
    scroll_play_normalise(play, scroll_rules(target));
}

static void set_unless(json_t *object, const char *key, int value, int usual)
{
    if (value != usual)
        json_object_set_new(object, key, json_integer(value));
}

static json_t *actor_to_json(const actor_t *actor, int frame_count)
{
    json_t *object = actor->is_hero ? json_pack("{s:b}", "hero", true)
                                    : json_pack("{s:i, s:i}", "x", actor->x, "y", actor->y);
    set_unless(object, "width", actor->width, 0);
    set_unless(object, "height", actor->height, 0);
    set_unless(object, "look", actor->look, LOOK_SOLID);
    set_unless(object, "dx", actor->dx, 0);
    set_unless(object, "dy", actor->dy, 0);
    set_unless(object, "turn", actor->turn, 0);
    set_unless(object, "first_frame", actor->first, 1);
    set_unless(object, "last_frame", actor->last, frame_count);
    return object;
}

/* One line of text, where an array would take a line for each number. */
static json_t *axis_to_json(const scroll_play_t *play, bool is_vertical)
{
    char text[PLAY_MAX_FRAMES * sizeof "8191"];
    size_t length = 0;
    for (int i = 0; i < play->frame_count; i++)
        length += snprintf(text + length, sizeof text - length, "%s%d", i ? " " : "",
                           is_vertical ? play->camera[i].y : play->camera[i].x);
    return json_string(text);
}

json_t *scroll_play_to_json(const target_t *target, const void *input)
{
    (void)target;
    const scroll_play_t *play = input;
    json_t *sprites = json_array(), *edits = json_array();
    for (int i = 0; i < play->actor_count; i++)
        json_array_append_new(sprites, actor_to_json(&play->actors[i], play->frame_count));
    for (const edit_t *edit = play->edits; edit < play->edits + play->edit_count; edit++)
        json_array_append_new(edits,
                              json_pack("{s:i, s:i, s:i, s:i}", "frame", edit->frame, "column",
                                        edit->column, "row", edit->row, "tile", edit->tile));
    return json_pack("{s:i, s:i, s:o, s:o, s:o, s:o}", "level", play->level, "ram", play->ram,
                     "camera_x", axis_to_json(play, false), "camera_y", axis_to_json(play, true),
                     "sprites", sprites, "tile_edits", edits);
}

/* Gives how many positions there were. */
static int read_axis(fields_t *fields, const char *key, int limit, int speed, int *positions)
{
    static const char gaps[] = " \t\r\n,";
    int count = 0;
    char *rest;
    for (const char *text = field_text(fields, key, "0"); *(text += strspn(text, gaps));
         text = rest) {
        long position = strtol(text, &rest, 10);
        if (rest == text || !strchr(gaps, *rest))
            return field_refuse(fields, key, "must be whole numbers, such as \"172 180 172\"");
        if (count == PLAY_MAX_FRAMES)
            return field_refuse(fields, key, "is too long; the limit is %d frames", count);
        if (position < 0 || position > limit)
            return field_refuse(fields, key, "%ld, on frame %d, is outside the level; give 0 to %d",
                                position, count + 1, limit);
        if (count > 0 && labs(position - positions[count - 1]) > speed)
            return field_refuse(fields, key,
                                "moves %ld pixels on frame %d; keep to the top speed of %d, or "
                                "raise that setting",
                                labs(position - positions[count - 1]), count + 1, speed);
        positions[count++] = (int)position;
    }
    return count ? count : field_refuse(fields, key, "is empty; give a position for each frame");
}

/* An axis with a single position stays there. */
static void read_camera(fields_t *fields, const rules_t *rules, scroll_play_t *play)
{
    int xs[PLAY_MAX_FRAMES] = {0}, ys[PLAY_MAX_FRAMES] = {0};
    point_t limit = rules_camera_limit(rules);
    field_require(fields, "camera_x");
    int x_count = read_axis(fields, "camera_x", limit.x, rules->speed.x, xs);
    int y_count = read_axis(fields, "camera_y", limit.y, rules->speed.y, ys);
    if (x_count > 1 && y_count > 1 && x_count != y_count)
        field_refuse(fields, "camera_y",
                     "has %d positions and camera_x has %d; give as many, or one", y_count,
                     x_count);
    play->frame_count = MAX(MAX(x_count, y_count), 1);
    for (int i = 0; i < play->frame_count; i++)
        play->camera[i] = (point_t){xs[x_count > 1 ? i : 0], ys[y_count > 1 ? i : 0]};
}

static int required_int(fields_t *fields, const char *key, int low, int high)
{
    field_require(fields, key);
    return field_int(fields, key, low, high, low);
}

static actor_t read_actor(fields_t fields, const rules_t *rules, int frame_count)
{
    actor_t actor = {.is_hero = field_flag(&fields, "hero", false)};
    if (!actor.is_hero) {
        actor.x = required_int(&fields, "x", -SPRITE_RANGE, rules->columns * 16 + SPRITE_RANGE);
        actor.y = required_int(&fields, "y", -SPRITE_RANGE, rules->rows * 16 + SPRITE_RANGE);
        actor.dx = field_int(&fields, "dx", -SPRITE_MAX_SPEED, SPRITE_MAX_SPEED, 0);
        actor.dy = field_int(&fields, "dy", -SPRITE_MAX_SPEED, SPRITE_MAX_SPEED, 0);
        actor.turn = field_int(&fields, "turn", 0, UINT8_MAX, 0);
    }
    point_t least = rules->smallest, most = rules->largest;
    actor.width = field_int(&fields, "width", least.x, most.x, most.x);
    actor.height = field_int(&fields, "height", least.y, most.y, most.y);
    actor.look = field_int(&fields, "look", 0, LOOK_COUNT - 1, LOOK_SOLID);
    const art_t *art = rules->art;
    if (art->image_count && actor.look >= art->image_count)
        field_refuse(&fields, "look", "is image %d, and the engine has %d", actor.look,
                     art->image_count);
    actor.first = field_int(&fields, "first_frame", 1, frame_count, 1);
    actor.last = field_int(&fields, "last_frame", actor.first, frame_count, frame_count);
    fields_close(&fields);
    return actor;
}

static edit_t read_edit(fields_t fields, const rules_t *rules, int frame_count)
{
    edit_t edit = {.frame = required_int(&fields, "frame", 1, frame_count)};
    edit.column = required_int(&fields, "column", 0, rules->columns - 1);
    edit.row = required_int(&fields, "row", 0, rules->rows - 1);
    edit.tile = required_int(&fields, "tile", 0, rules_tile_count(rules) - 1);
    fields_close(&fields);
    return edit;
}

static void read_play(const rules_t *rules, fields_t *fields, scroll_play_t *play)
{
    play->level = field_int(fields, "level", 0, UINT16_MAX, LEVEL_OF_COLUMNS);
    play->ram = field_int(fields, "ram", 0, UINT16_MAX, RAM_OF_ZEROS);
    read_camera(fields, rules, play);
    int actors = play->actor_count = (int)field_count(fields, "sprites", TWINBEAM_MAX_SPRITES);
    for (int i = 0; i < actors; i++)
        play->actors[i] = read_actor(field_item(fields, "sprites", i), rules, play->frame_count);
    int edits = play->edit_count = (int)field_count(fields, "tile_edits", PLAY_MAX_EDITS);
    for (int i = 0; i < edits; i++)
        play->edits[i] = read_edit(field_item(fields, "tile_edits", i), rules, play->frame_count);

    scroll_play_normalise(play, rules);
    if (play->actor_count != actors)
        field_refuse(fields, "sprites",
                     "are too many; give at most one hero and %d others, or raise the setting "
                     "\"enemies\"",
                     rules->enemies);
    if (play->edit_count != edits)
        field_refuse(fields, "tile_edits", "are too many; this target takes %d in a frame",
                     rules->tile_edits ? TWINBEAM_MAX_EDITS : 0);
}

void scroll_play_from_json(const target_t *target, fields_t *fields, void *input)
{
    read_play(scroll_rules(target), fields, input);
}

void scroll_play_from_json_cut_down(const target_t *target, fields_t *fields, void *input)
{
    art_t *art = allocate(1, sizeof *art);
    art->tile_count = ART_MAX_TILES;
    rules_t widest = default_rules();
    widest.art = art;
    widest.columns = LEVEL_MAX_COLUMNS;
    widest.rows = LEVEL_MAX_ROWS;
    widest.area = (area_t){0};
    widest.speed = (point_t){INT16_MAX, INT16_MAX};
    widest.smallest = (point_t){1, 1};
    widest.largest = (point_t){SPRITE_MAX_SIZE, SPRITE_MAX_SIZE};
    widest.enemies = TWINBEAM_MAX_SPRITES;
    read_play(&widest, fields, input);
    scroll_play_normalise(input, scroll_rules(target));
    free(art);
}
