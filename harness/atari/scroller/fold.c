#include "harness/atari/scroller/fold.h"

#include "harness/atari/scroller/evidence.h"
#include "harness/atari/scroller/pictures.h"
#include "harness/base/memory.h"

enum { NOBODY = -1, EXTRA_FRAMES = 4, GAP = 8, COLOUR_GAP = 0x202020 };

static bool cell_changes(scroll_runner_t *runner, const scroll_play_t *play, uint32_t cast,
                         const wrong_cell_t *wrong_cell)
{
    planar_t *history = evidence_watch(wrong_cell, 1, runner, play, cast);
    bool changes = history[wrong_cell->frame - 1] != wrong_cell->content;
    free(history);
    return changes;
}

typedef struct {
    int sprite, edit; /* indices in the play; a sprite is blamed before an edit */
    int frame;
    rect_t culprit; /* on the screen, on that frame */
} damage_t;

static rect_t culprit_on_screen(const rules_t *rules, const scroll_play_t *play,
                                const damage_t *damage)
{
    point_t camera = play->camera[damage->frame - 1], origin = rules_camera_origin(rules);
    camera = (point_t){camera.x - origin.x, camera.y - origin.y};
    if (damage->sprite != NOBODY) {
        const actor_t *actor = &play->actors[damage->sprite];
        point_t at = scroll_play_actor_at(play, rules, actor,
                                          CLAMP(damage->frame, actor->first, actor->last));
        return (rect_t){at.x - camera.x, at.y - camera.y, actor->width, actor->height};
    }
    if (damage->edit == NOBODY)
        return (rect_t){0};
    const edit_t *edit = &play->edits[damage->edit];
    return (rect_t){edit->column * 16 - camera.x, edit->row * 16 - camera.y, 16, 16};
}

/* Takes away every sprite and edit that the wrong cell can do without, and blames the last that is
   left. The damage dates from the last frame that changed the cell, with that one or without. */
static damage_t find_damage(scroll_runner_t *runner, const scroll_play_t *play,
                            const wrong_cell_t *wrong_cell)
{
    damage_t damage = {.sprite = NOBODY, .edit = NOBODY, .frame = wrong_cell->frame};
    scroll_play_t *fewer = allocate(2, sizeof *fewer), *tried = fewer + 1;
    *fewer = *play;
    for (int i = play->edit_count - 1; i >= 0; i--) {
        *tried = *fewer;
        memmove(&tried->edits[i], &tried->edits[i + 1], (--tried->edit_count - i) * sizeof(edit_t));
        if (!cell_changes(runner, tried, EVERY_ACTOR, wrong_cell))
            *fewer = *tried;
        else if (damage.edit == NOBODY)
            damage.edit = i;
    }
    uint32_t cast = EVERY_ACTOR;
    for (int id = 0; id < play->actor_count; id++) {
        /* One that merely stands in front of the ghost changes the cell too, but leaves it wrong.
         */
        wrong_cell_t again;
        uint32_t others = cast & ~(1u << id);
        evidence_revisit(wrong_cell, 1, runner, fewer, others, &again);
        if (again.wrong)
            cast = others;
        else
            damage.sprite = id;
    }

    planar_t *with = evidence_watch(wrong_cell, 1, runner, fewer, cast);
    if (damage.sprite == NOBODY)
        fewer->edit_count = 0;
    planar_t *without = evidence_watch(wrong_cell, 1, runner, fewer, 0);
    for (int i = wrong_cell->frame - 2; i >= 0; i--, damage.frame--)
        if (with[i] == without[i] || with[i] != with[i + 1] || without[i] != without[i + 1])
            break;
    free(without);
    free(with);
    free(fewer);
    damage.culprit = culprit_on_screen(&runner->bench->rules, play, &damage);
    return damage;
}

static json_t *point_to_json(point_t point)
{
    return json_pack("{s:i, s:i, s:i}", "x", point.x, "y", point.y, "column", point.x >> 4);
}

void tell_alias(const scroll_sign_t *sign, story_t *story)
{
    const wrong_cell_t *wrong_cell = &sign->wrong_cell;
    point_t at = wrong_cell->at, alias = wrong_cell_alias(wrong_cell, sign->origin);
    char ring[64] = "";
    if (wrong_cell->ring)
        text_format(ring, sizeof ring, " and a ring of %d lines", wrong_cell->ring);
    story_say(story, STORY_WHAT,
              "With %d columns in a line%s, column %d of line %d (x %d) and column %d of line %d "
              "(x %d) share the address $%06X. The screen needs the first, and the cell "
              "holds pixels that belong to the second.",
              wrong_cell->stride, ring, at.x >> 4, at.y, at.x, alias.x >> 4, alias.y, alias.x,
              wrong_cell->address);
    json_object_update_new(story->facts,
                           json_pack("{s:o, s:i, s:i, s:o, s:o}", "address",
                                     json_of_hex(wrong_cell->address, 6), "stride",
                                     wrong_cell->stride, "ring", wrong_cell->ring, "shown_for",
                                     point_to_json(at), "shared_with", point_to_json(alias)));
}

static void tell_damage(const scroll_play_t *play, const wrong_cell_t *wrong_cell, damage_t damage,
                        story_t *story)
{
    const char *when = damage.frame < wrong_cell->drawn ? "off screen" : "in view";
    if (damage.sprite != NOBODY) {
        rect_t box = damage.culprit;
        story_say(story, STORY_TRAIL,
                  "Frame %d: drawing or erasing sprite %d, which is %dx%d at %d, %d on the screen, "
                  "damages $%06X, %s.",
                  damage.frame, damage.sprite, box.width, box.height, box.x, box.y,
                  wrong_cell->address, when);
        json_object_set_new(story->facts, "sprite", json_integer(damage.sprite));
    } else if (damage.edit != NOBODY) {
        const edit_t *edit = &play->edits[damage.edit];
        story_say(story, STORY_TRAIL,
                  "Frame %d: redrawing the edited tile at column %d, row %d damages $%06X, %s.",
                  damage.frame, edit->column, edit->row, wrong_cell->address, when);
        json_object_set_new(story->facts, "tile_edit", json_integer(damage.edit));
    }
    point_t camera = play->camera[wrong_cell->drawn - 1];
    story_say(story, STORY_TRAIL, "Frame %d: with the camera at %d, %d, that cell is displayed.",
              wrong_cell->frame, camera.x, camera.y);
    json_object_set_new(story->facts, "damage_frame", json_integer(damage.frame));
}

/* The wrong cells that hang together with this one, in a column and in a line through it. */
static rect_t wrong_patch(const scroll_runner_t *runner, const wrong_cell_t *wrong_cell, int x,
                          int line)
{
    int side = wrong_cell->side, top = line, bottom = line + 1, left = x, right = x + 16;
    while (top > 0 && wrong_cell_at(runner, side, top - 1, x).wrong)
        top--;
    while (bottom < TWINBEAM_HEIGHT && wrong_cell_at(runner, side, bottom, x).wrong)
        bottom++;
    while (left >= 16 && wrong_cell_at(runner, side, line, left - 16).wrong)
        left -= 16;
    while (right < TWINBEAM_WIDTH && wrong_cell_at(runner, side, line, right).wrong)
        right += 16;
    return (rect_t){(left - x) / 16, top - line, (right - left) / 16, bottom - top};
}

/* Lets the camera run on while that brings more of the ghost into view. Gives the last frame. */
static int run_on(scroll_runner_t *runner, scroll_play_t *play, const wrong_cell_t *wrong_cell)
{
    int frame = wrong_cell->frame;
    point_t *camera = &play->camera[frame - 1], before = play->camera[MAX(frame - 2, 0)];
    area_t window = rules_window(&runner->bench->rules, *camera);
    int step = camera->x - before.x, left = wrong_cell->at.x - window.left;
    for (int extra = 0; extra < EXTRA_FRAMES && frame < PLAY_MAX_FRAMES; extra++, left -= step) {
        if (!(step < 0 && left < 8) && !(step > 0 && left > area_size(window).x - 24))
            break;
        camera[1] = (point_t){camera->x + step, camera->y};
        camera++;
        frame++;
    }
    play->frame_count = frame;
    while (play->edit_count > 0 && play->edits[play->edit_count - 1].frame > wrong_cell->frame)
        play->edit_count--;
    scroll_play_normalise(play, &runner->bench->rules);
    return frame;
}

/* False if this play does not show the ghost. */
static bool draw_figure(scroll_runner_t *runner, scroll_play_t *play,
                        const wrong_cell_t *wrong_cell, const damage_t *damage, story_t *story)
{
    unsigned sides = 1u << wrong_cell->side;
    const view_t *view = &runner->sides[wrong_cell->side].view;
    const area_t area = runner->bench->rules.area;
    int frame = run_on(runner, play, wrong_cell), x, line;
    for (;; frame = wrong_cell->frame) {
        scroll_runner_seek(runner, play, sides, frame);
        x = CLAMP(wrong_cell->at.x - view->corner.x, area.left, area.right - 1);
        line = CLAMP(wrong_cell->at.y - view->corner.y, area.top, area.bottom - 1);
        if (runner->sides[wrong_cell->side].is_running &&
            wrong_cell_at(runner, wrong_cell->side, line, x).wrong)
            break;
        if (frame == wrong_cell->frame)
            return false;
    }
    const side_t *side = &runner->sides[wrong_cell->side];
    rect_t patch = wrong_patch(runner, wrong_cell, x, line);
    screen_capture(&runner->seen, side->machine->lines, side->ram);
    picture_t screen = picture_of_screen(&runner->seen);
    picture_mark_damage(&screen, (point_t){wrong_cell->at.x - view->corner.x, line}, patch);
    scroll_runner_seek(runner, play, sides, damage->frame);
    picture_t strip = picture_of_strip(runner, wrong_cell, patch, damage->culprit);

    picture_t both = picture_new(strip.width + GAP + screen.width, strip.height);
    picture_fill(&both, (rect_t){0, 0, both.width, both.height}, COLOUR_GAP);
    picture_paste(&both, 0, 0, &strip);
    picture_paste(&both, strip.width + GAP, (strip.height - screen.height) / 2, &screen);
    char caption[sizeof story->figures->caption];
    text_format(caption, sizeof caption,
                "%sLeft: the strip in memory on frame %d, with the visible window in white, the "
                "culprit in black and the damage in yellow. Right: the %s's screen on frame %d%s.",
                play->level == LEVEL_OF_COLUMNS && !runner->bench->rules.art->tile_count
                    ? "One flat colour per column. "
                    : "",
                damage->frame, side_machine_name(wrong_cell->side), frame,
                frame > wrong_cell->frame ? ", had the camera kept going" : "");
    story_add_figure(story, "strip", caption, both);
    picture_free(&strip);
    picture_free(&screen);
    return true;
}

void tell_fold(scroll_runner_t *runner, const scroll_play_t *play, const scroll_sign_t *sign,
               story_t *story)
{
    const wrong_cell_t *wrong_cell = &sign->wrong_cell;
    tell_alias(sign, story);
    damage_t damage = find_damage(runner, play, wrong_cell);
    tell_damage(play, wrong_cell, damage, story);
    if (!wrong_cell->stride || wrong_cell->stride > MAX_STRIDE)
        return;
    /* Flat columns hide a vertical fold, so that one is drawn on the play's own level. */
    scroll_play_t *shown = allocate(1, sizeof *shown);
    const int levels[] = {LEVEL_OF_COLUMNS, play->level};
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        *shown = *play;
        shown->level = levels[i];
        if (draw_figure(runner, shown, wrong_cell, &damage, story))
            break;
    }
    free(shown);
}
