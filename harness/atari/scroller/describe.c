/* Tells people what went wrong in a play, on which machine, and why. */
#include <signal.h>

#include "harness/atari/scroller/fold.h"
#include "harness/atari/scroller/input.h"
#include "harness/atari/scroller/pictures.h"
#include "harness/atari/scroller/places.h"
#include "harness/base/memory.h"

static void tell_fault(const bench_t *bench, const scroll_sign_t *sign, story_t *story)
{
    const sandbox_fault_t *fault = &sign->fault;
    const st_write_t *write = &sign->refused_write;
    char what[160];
    if (fault->kind == FAULT_SIGNAL)
        text_format(what, sizeof what, "is stopped by SIG%s (%s)", sigabbrev_np((int)fault->value),
                    sigdescr_np((int)fault->value));
    else if (fault->kind == FAULT_PAST_RAM && fault->value < 0)
        text_format(what, sizeof what, "writes %jd byte%s before address 0",
                    (intmax_t)-fault->value, text_plural(-fault->value));
    else if (fault->kind == FAULT_PAST_RAM)
        text_format(what, sizeof what, "writes to address $%06jX, and RAM ends at $%06X",
                    (uintmax_t)fault->value, ST_RAM_SIZE - 1);
    else if (fault->kind == FAULT_REGISTER && fault->value == REFUSED_NO_BLITTER)
        text_format(what, sizeof what,
                    "writes to the blitter, at $%06X, and is not declared to have one there",
                    write->address);
    else if (fault->kind == FAULT_REGISTER && fault->value == REFUSED_BLIT_PAST_RAM)
        text_format(what, sizeof what, "has the blitter write to $%06X, and RAM ends at $%06X",
                    write->address, ST_RAM_SIZE - 1);
    else if (fault->kind == FAULT_REGISTER && fault->value == REFUSED_ENDLESS_BLIT)
        text_format(what, sizeof what,
                    "asks the blitter for over %d accesses; a count of 0 means 65,536",
                    ST_MAX_BLITTER_ACCESSES);
    else if (fault->kind == FAULT_REGISTER)
        text_format(what, sizeof what, "writes $%02X to $%06X, with `when` %d", write->value,
                    write->address, write->when);
    else
        text_format(what, sizeof what, "%s",
                    fault->kind == FAULT_EXIT          ? "ends its process"
                    : fault->kind == FAULT_PAST_STATE  ? "writes past the end of its state"
                    : fault->kind == FAULT_WROTE_LEVEL ? "writes to the level or the frame"
                                                       : "never returns");
    story_say(story, STORY_WHAT, "On frame %d, as an %s, it %s.", sign->wrong_cell.frame,
              side_machine_name(sign->wrong_cell.side), what);
    source_place_t place = locate_fault(&bench->plugin, fault);
    if (!*place.function)
        return;
    char where[sizeof place];
    text_format(where, sizeof where, "%s", place.function);
    if (place.line)
        text_append(where, sizeof where, " at %s:%d", place.file, place.line);
    story_say(story, STORY_TRAIL,
              fault->kind == FAULT_HANG ? "It is stuck in %s." : "It stops in %s.", where);
    json_object_set_new(story->facts, "place", text_json(where));
}

/* The smallest rectangle around the pixels that differ, and how many they are. */
static int count_differences(const screen_t *a, const screen_t *b, rect_t *box)
{
    int count = 0, left = TWINBEAM_WIDTH, top = TWINBEAM_HEIGHT, right = 0, bottom = 0;
    for (int y = 0; y < TWINBEAM_HEIGHT; y++)
        for (int x = 0; x < TWINBEAM_WIDTH; x++)
            if (a->pixels[y][x] != b->pixels[y][x]) {
                count++;
                left = MIN(left, x);
                top = MIN(top, y);
                right = MAX(right, x + 1);
                bottom = y + 1;
            }
    *box = (rect_t){left, top, right - left, bottom - top};
    return count;
}

/* Leaves the machine's picture in runner->seen, and in runner->expected what it should be. */
static bool matches_reference(scroll_runner_t *runner, int index)
{
    const side_t *side = &runner->sides[index];
    int machine = index % MACHINE_COUNT;
    scroll_runner_find_errors(runner, machine, &(errors_t){0}); /* settles which sprites show */
    reference_draw(&runner->expected, &runner->sides[machine].view, side->machine->lines,
                   side->ram);
    screen_capture(&runner->seen, side->machine->lines, side->ram);
    return side->is_running && memcmp(&runner->seen, &runner->expected, sizeof runner->seen) == 0;
}

/* Leaves the reference in runner->expected, and the wrong picture in runner->seen. */
static void tell_who_is_wrong(scroll_runner_t *runner, int side, story_t *story)
{
    bool has_base = runner->bench->base.name != NULL;
    int other = has_base ? side + MACHINE_COUNT : !side;
    bool other_is_right = matches_reference(runner, other),
         is_right = matches_reference(runner, side);
    const bool is_second = pictures_are_stacked(runner->bench) || side == SIDE_STE;
    const bool shows_other = has_base || !pictures_are_stacked(runner->bench);
    story->is_wrong[is_second] = !is_right;
    story->is_wrong[!is_second] = shows_other && !other_is_right &&
                                  runner->sides[other].is_running && runner->sides[other].is_due;
    if (has_base)
        story_say(story, STORY_WHAT,
                  "Against a picture drawn straight from the level, the new version is %s there "
                  "and the base is %s.",
                  is_right ? "right" : "wrong", other_is_right ? "right" : "wrong");
    else if (!runner->sides[other].is_running || !runner->sides[other].is_due)
        story_say(story, STORY_WHAT,
                  "The %s is wrong: it differs from a picture drawn straight from the level.",
                  side_machine_name(side));
    else if (other_is_right)
        story_say(story, STORY_WHAT,
                  "The %s is wrong: a picture drawn straight from the level agrees with the %s's.",
                  side_machine_name(side), side_machine_name(other));
    else
        story_say(story, STORY_WHAT,
                  "Both machines are wrong: a picture drawn straight from the level differs from "
                  "each.");
}

static int top_of_side(const scroll_runner_t *runner, int side)
{
    return pictures_are_stacked(runner->bench) ? side * TWINBEAM_HEIGHT : 0;
}

/* The play with its camera moving on as it last did, until that frame. */
static scroll_play_t *lengthen(const scroll_play_t *play, const rules_t *rules, int frame_count)
{
    scroll_play_t *longer = allocate(1, sizeof *longer);
    *longer = *play;
    scroll_play_resize(longer, CLAMP(frame_count, play->frame_count, PLAY_MAX_FRAMES));
    point_t step = {0, 0};
    for (int i = play->frame_count - 1; i > 0 && !step.x && !step.y; i--)
        step = (point_t){play->camera[i].x - play->camera[i - 1].x,
                         play->camera[i].y - play->camera[i - 1].y};
    for (int i = play->frame_count; i < longer->frame_count; i++)
        longer->camera[i] =
            (point_t){longer->camera[i - 1].x + step.x, longer->camera[i - 1].y + step.y};
    scroll_play_normalise(longer, rules);
    return longer;
}

/* A shrunk case ends as the first wrong pixels scroll in, which is too soon for a person. */
static void tell_sequel(scroll_runner_t *runner, const scroll_play_t *play,
                        const wrong_cell_t *wrong_cell, story_t *story)
{
    enum { MOST_GROWTH = 24, CLEAR_OF_EDGE = 3, SEQUEL_FRAMES = 30 };
    const int side = wrong_cell->side, first = wrong_cell->frame;
    scroll_play_t *longer = lengthen(play, &runner->bench->rules, first + SEQUEL_FRAMES);
    scroll_runner_seek(runner, longer, EVERY_SIDE, first);
    int most = 0, frame = first, grown = first;
    rect_t box, widest = {0};
    do {
        matches_reference(runner, side);
        const int count = count_differences(&runner->seen, &runner->expected, &box);
        if (!runner->sides[side].is_running || count < most || (count == most && grown == first))
            break;
        frame = runner->world->frame.number;
        grown = count > most ? frame : grown;
        most = count;
        widest = box;
    } while (frame < MIN(first + MOST_GROWTH, grown + CLEAR_OF_EDGE) && scroll_runner_step(runner));
    story->sequel = longer;
    if (frame == first)
        return;
    story->telling_frame = frame;
    story_say(story, STORY_WHAT,
              "To show it better, the pictures go on with the camera moving as before. By frame "
              "%d, %d pixels are wrong.",
              frame, most);
    widest.y += top_of_side(runner, side);
    story_mark(story, MARK_AREA, "differing pixels", frame, widest);
}

static void tell_picture(scroll_runner_t *runner, const scroll_play_t *play,
                         const scroll_sign_t *sign, story_t *story)
{
    int side = sign->wrong_cell.side, frame = sign->wrong_cell.frame;
    bool has_base = runner->bench->base.name != NULL;
    scroll_runner_seek(runner, play, EVERY_SIDE, frame);
    tell_who_is_wrong(runner, side, story);
    story_add_figure(story, "reference", "That frame, drawn straight from the level.",
                     picture_of_screen(&runner->expected));
    if (has_base) {
        const side_t *base = &runner->sides[side + MACHINE_COUNT];
        screen_capture(&runner->expected, base->machine->lines, base->ram);
    }
    rect_t box;
    int count = count_differences(&runner->seen, &runner->expected, &box);
    story_say(story, STORY_WHAT,
              "On frame %d, %d pixel%s on the %s differ%s, within x %d-%d, y %d-%d.", frame, count,
              text_plural(count), side_machine_name(side), count == 1 ? "s" : "", box.x,
              box.x + box.width - 1, box.y, box.y + box.height - 1);
    json_object_set_new(story->facts, "pixels",
                        json_pack("{s:i, s:i, s:i, s:i, s:i}", "count", count, "x", box.x, "y",
                                  box.y, "width", box.width, "height", box.height));
    box.y += top_of_side(runner, side);
    story_mark(story, MARK_AREA, "differing pixels", frame, box);
}

static void mark_sprites(scroll_runner_t *runner, const scroll_play_t *play,
                         const wrong_cell_t *wrong_cell, story_t *story)
{
    enum { MARKED_FRAMES = 16 };
    const view_t *view = &runner->sides[wrong_cell->side].view;
    scroll_runner_seek(runner, play, 0, wrong_cell->frame - MARKED_FRAMES);
    while (runner->world->frame.number < wrong_cell->frame && scroll_runner_step(runner))
        for (int i = 0; i < view->world->frame.sprite_count; i++) {
            const twinbeam_sprite_t *sprite = &view->world->frame.sprites[i];
            char label[48];
            text_format(label, sizeof label, "sprite %d%s", sprite->id,
                        view_shows(view, sprite) ? "" : ", hidden");
            if (sprite_is_shown(view_window(view), sprite, NULL))
                story_mark(
                    story, MARK_SPRITE, label, runner->world->frame.number,
                    (rect_t){sprite->x - view->corner.x,
                             sprite->y - view->corner.y + top_of_side(runner, wrong_cell->side),
                             sprite->image->width, sprite->image->height});
        }
}

/* The runner is at the wrong cell's frame. */
static void tell_sprites_at(const scroll_runner_t *runner, const wrong_cell_t *wrong_cell,
                            story_t *story)
{
    const view_t *view = &runner->sides[wrong_cell->side].view;
    const twinbeam_frame_t *frame = &view->world->frame;
    for (const twinbeam_sprite_t *sprite = frame->sprites;
         sprite < frame->sprites + frame->sprite_count; sprite++) {
        point_t size = {sprite->image->width, sprite->image->height};
        if (wrong_cell_is_reached(wrong_cell, (point_t){sprite->x, sprite->y}, size, &(point_t){0}))
            story_say(story, STORY_WHAT,
                      "Sprite %d is there: %dx%d, at %d, %d on the screen and %d, %d in the world.",
                      sprite->id, size.x, size.y, sprite->x - view->corner.x,
                      sprite->y - view->corner.y, sprite->x, sprite->y);
    }
}

/* The runner is at the wrong cell's frame. */
static void tell_wrong_line(const scroll_runner_t *runner, const wrong_cell_t *wrong_cell,
                            story_t *story)
{
    if (wrong_cell->is_displaced)
        story_say(story, STORY_WHAT,
                  "Line %d is the first wrong one. It shows the world from %+d, %+d pixels away.",
                  wrong_cell->line, wrong_cell->displacement.x, wrong_cell->displacement.y);
    else
        story_say(story, STORY_WHAT,
                  "Line %d is the first wrong one. The engine draws it at $%06X, and the shifter "
                  "fetches it from $%06X.",
                  wrong_cell->line, wrong_cell->drawn_at,
                  runner->sides[wrong_cell->side].machine->lines[wrong_cell->line].address);
    json_object_set_new(story->facts, "first_wrong_line", json_integer(wrong_cell->line));
}

static void tell_details(scroll_runner_t *runner, const scroll_play_t *play, int cause,
                         const scroll_sign_t *sign, story_t *story)
{
    const wrong_cell_t *wrong_cell = &sign->wrong_cell;
    if (cause == SCROLL_FOLD)
        tell_fold(runner, play, sign, story);
    else if (cause == SCROLL_STALE_SCENERY)
        tell_alias(sign, story);
    else if (cause == SCROLL_WRONG_SCROLL)
        tell_wrong_line(runner, wrong_cell, story);
    else if (cause == SCROLL_WRONG_PALETTE)
        story_say(story, STORY_WHAT, "On line %d, colour %d is not the level's.", wrong_cell->line,
                  wrong_cell->wrong_colour);
    else if (cause != SCROLL_CHANGED)
        story_say(story, STORY_WHAT,
                  "One wrong cell is at address $%06X, for world position %d, %d.",
                  wrong_cell->address, wrong_cell->at.x, wrong_cell->at.y);
    if (cause == SCROLL_MISSING_SPRITE || cause == SCROLL_GUARD_IGNORED ||
        cause == SCROLL_SPRITE_ORDER)
        tell_sprites_at(runner, wrong_cell, story);
}

void scroll_describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    scroll_t *scroll = scroll_ready(target);
    diagnosis_t diagnosis;
    diagnose(scroll->diagnoser, input, NULL, &diagnosis);
    const scroll_sign_t *sign = sign_of_verdict(&diagnosis, verdict);
    if (!sign) {
        story_say(story, STORY_WHAT,
                  "This did not happen again. Does the engine read a clock, or memory that is not "
                  "its own?");
        return;
    }
    json_object_update_new(
        story->facts,
        json_pack("{s:s, s:i}", "wrong_side",
                  sign->sides == BOTH_MACHINES ? "both" : side_machine_name(sign->wrong_cell.side),
                  "frame", sign->wrong_cell.frame));
    const scroll_cause_t cause = sign->cause;
    if (scroll->bench.plugin.name && !scroll->bench.base.name)
        tell_undeclared(&scroll->undeclared, scroll->runner, &scroll->bench.rules, input, sign,
                        story);
    if (scroll_causes[cause].summary) {
        story_say(story, STORY_WHAT, "%s", scroll_causes[cause].summary);
        story_say(story, STORY_ADVICE, "%s", scroll_causes[cause].advice);
    }
    if (sign->fault.kind != FAULT_NONE) {
        tell_fault(&scroll->bench, sign, story);
    } else {
        tell_picture(scroll->runner, input, sign, story);
        tell_details(scroll->runner, input, cause, sign, story);
        if (cause != SCROLL_CHANGED)
            tell_sequel(scroll->runner, input, &sign->wrong_cell, story);
    }
    mark_sprites(scroll->runner, input, &sign->wrong_cell, story);
}
