#include "harness/atari/scroller/experiments.h"

enum { FIRST_RECOLOURING = 2, LAST_RECOLOURING = 12 };

static void recolour(scroll_play_t *play, int change)
{
    play->level += change;
    for (int i = 0; i < play->actor_count; i++)
        play->actors[i].look += change * LOOK_COUNT;
}

const wrong_cell_t *experiment_result(experiments_t *runs, experiment_t experiment, int index)
{
    if (runs->has_run[experiment])
        return &runs->results[experiment][index];
    scroll_play_t *play = &runs->altered;
    *play = *runs->play;
    if (experiment == WITH_SCENERY_ONLY) {
        play->actor_count = play->edit_count = 0;
    } else if (experiment == WITHOUT_SPRITES) {
        play->actor_count = 0;
    } else if (experiment == WITH_OTHER_RAM) {
        play->ram = play->ram == RAM_OF_ZEROS ? RAM_OF_ONES : RAM_OF_ZEROS;
    } else {
        recolour(play, (int)(experiment - WITH_OTHER_COLOURS) + FIRST_RECOLOURING);
    }
    evidence_revisit(runs->studied->items, runs->studied->count, runs->runner, play, EVERY_ACTOR,
                     runs->results[experiment]);
    runs->has_run[experiment] = true;
    return &runs->results[experiment][index];
}

bool experiment_stays_wrong(experiments_t *runs, const wrong_cell_t *wrong_cell,
                            const scroll_play_t *play, uint32_t cast)
{
    wrong_cell_t again;
    evidence_revisit(wrong_cell, 1, runs->runner, play, cast, &again);
    return again.wrong != 0;
}

/* An engine that draws a hidden sprite does so even if it has never been shown. */
static bool draws_hidden_sprite(experiments_t *runs, const wrong_cell_t *wrong_cell)
{
    scroll_play_t *play = &runs->altered;
    *play = *runs->play;
    for (actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++) {
        if (actor->first > wrong_cell->drawn || actor->last < wrong_cell->drawn)
            actor->last = 0;
        point_t at =
            scroll_play_actor_at(play, &runs->runner->bench->rules, actor, wrong_cell->drawn);
        actor->x = at.x;
        actor->y = at.y;
        actor->first = wrong_cell->drawn;
    }
    return experiment_stays_wrong(runs, wrong_cell, play, EVERY_ACTOR);
}

static bool reaches(const experiments_t *runs, int id, int frame, const wrong_cell_t *wrong_cell)
{
    const actor_t *actor = &runs->play->actors[id];
    if (frame < actor->first || frame > actor->last)
        return false;
    point_t corner = scroll_play_actor_at(runs->play, &runs->runner->bench->rules, actor, frame);
    return wrong_cell_is_reached(wrong_cell, corner, (point_t){actor->width, actor->height},
                                 &(point_t){0});
}

bool sprites_have_met(const experiments_t *runs, const wrong_cell_t *wrong_cell)
{
    for (int frame = 1; frame < wrong_cell->drawn; frame++)
        for (int id = 0, count = 0; id < runs->play->actor_count; id++)
            if (reaches(runs, id, frame, wrong_cell) && ++count == 2)
                return true;
    return false;
}

bool experiment_depends_on_ram(experiments_t *runs, int index)
{
    return experiment_result(runs, WITH_OTHER_RAM, index)->content !=
           runs->studied->items[index].content;
}

static bool is_at_alias(const experiments_t *runs, const actor_t *actor, int frame,
                        const wrong_cell_t *cell)
{
    if (frame < actor->first || frame > actor->last)
        return false;
    point_t name,
        corner = scroll_play_actor_at(runs->play, &runs->runner->bench->rules, actor, frame);
    return wrong_cell_is_reached(cell, corner, (point_t){actor->width, actor->height}, &name) &&
           (name.x != cell->at.x || name.y != cell->at.y);
}

static bool visits_alias(const experiments_t *runs, const actor_t *actor, const wrong_cell_t *cell)
{
    for (int frame = 1; frame <= cell->drawn; frame++)
        if (is_at_alias(runs, actor, frame, cell))
            return true;
    return false;
}

/* Whether the cell ends up otherwise if each sprite is left out while it is at an alias. */
static bool needs_visits(experiments_t *runs, const wrong_cell_t *cell)
{
    scroll_runner_t *runner = runs->runner;
    scroll_runner_start(runner, runs->play, 0, 1u << cell->side);
    for (int frame = 1; frame <= cell->frame; frame++) {
        runner->cast = 0;
        for (int id = 0; id < runs->play->actor_count; id++)
            runner->cast |= (uint32_t)!is_at_alias(runs, &runs->play->actors[id], frame, cell)
                            << id;
        scroll_runner_step(runner);
    }
    return planar_fetch(runner->sides[cell->side].ram, cell->address) != cell->content;
}

bool experiment_is_carried_by_chance(experiments_t *runs, const wrong_cell_t *wrong_cell)
{
    scroll_play_t *play = &runs->altered;
    *play = *runs->play;
    wrong_cell_t again;
    for (actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++) {
        if (!visits_alias(runs, actor, wrong_cell))
            continue;
        int last = actor->last;
        actor->last = 0;
        evidence_revisit(wrong_cell, 1, runs->runner, play, EVERY_ACTOR, &again);
        actor->last = again.content == wrong_cell->content ? 0 : last;
    }
    again = *wrong_cell;
    evidence_find_carried(&again, 1, runs->runner, play);
    return !again.is_carried;
}

/* Whether work on a rectangle reaches the cell under another name, or while it is out of view. */
static bool reaches_unseen(const experiments_t *runs, const wrong_cell_t *wrong_cell, int frame,
                           point_t corner, point_t size)
{
    area_t window = rules_window(&runs->runner->bench->rules, runs->play->camera[frame - 1]);
    point_t name;
    return wrong_cell_is_reached(wrong_cell, corner, size, &name) &&
           (name.x != wrong_cell->at.x || name.y != wrong_cell->at.y ||
            !cell_is_in_view(name, window));
}

/* A fold needs such work by a sprite or an edit. */
static bool is_worked_on_unseen(const experiments_t *runs, const wrong_cell_t *wrong_cell)
{
    const scroll_play_t *play = runs->play;
    for (const actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++)
        for (int frame = actor->first; frame <= MIN(actor->last, wrong_cell->drawn); frame++)
            if (reaches_unseen(
                    runs, wrong_cell, frame,
                    scroll_play_actor_at(play, &runs->runner->bench->rules, actor, frame),
                    (point_t){actor->width, actor->height}))
                return true;
    for (const edit_t *edit = play->edits; edit < play->edits + play->edit_count; edit++)
        if (edit->frame <= wrong_cell->drawn &&
            reaches_unseen(runs, wrong_cell, edit->frame,
                           (point_t){edit->column * 16, edit->row * 16}, (point_t){16, 16}))
            return true;
    return false;
}

unsigned experiment_lasting_fits(experiments_t *runs, int index)
{
    const wrong_cell_t *wrong_cell = &runs->studied->items[index];
    unsigned fits = wrong_cell_fits(wrong_cell);
    int pixels = 0;
    /* A cell has nine aliases, so a few pixels need more colourings before one of them is sure. */
    for (int change = FIRST_RECOLOURING; fits && change <= LAST_RECOLOURING; change++) {
        experiment_t run = WITH_OTHER_COLOURS + change - FIRST_RECOLOURING;
        wrong_cell_t again;
        if (run <= WITH_THIRD_COLOURS) {
            again = *experiment_result(runs, run, index);
        } else if (fits & ANY_ALIAS && pixels < CONVINCING_PIXELS / 2) {
            runs->altered = *runs->play;
            recolour(&runs->altered, change);
            evidence_revisit(wrong_cell, 1, runs->runner, &runs->altered, EVERY_ACTOR, &again);
        } else {
            break;
        }
        fits &= wrong_cell_fits(&again);
        pixels += __builtin_popcount(again.wrong);
    }
    if (fits & ~ANY_ALIAS && !is_worked_on_unseen(runs, wrong_cell))
        fits &= ~(unsigned)ANY_ALIAS;
    /* A moving sprite can put the very same pixels at both names. */
    if (fits & ANY_ALIAS && fits & 1u << ORIGIN_OLD_SPRITE &&
        wrong_cell->alias_sprites & wrong_cell->old_sprites && !needs_visits(runs, wrong_cell))
        fits &= ~(unsigned)ANY_ALIAS;
    /* On top of a sprite, pixels that pass for a far sprite's must also go when that one does. */
    if (fits & ANY_ALIAS && wrong_cell->wrong & wrong_cell->covered) {
        wrong_cell_t again;
        evidence_revisit(wrong_cell, 1, runs->runner, runs->play, ~wrong_cell->alias_sprites,
                         &again);
        fits &= again.content == wrong_cell->content ? ~(unsigned)ANY_ALIAS : ~0u;
    }
    const unsigned either = 1u << ORIGIN_HIDDEN_SPRITE | 1u << ORIGIN_OLD_SPRITE;
    if ((fits & either) == either && !draws_hidden_sprite(runs, wrong_cell))
        fits &= ~(1u << ORIGIN_HIDDEN_SPRITE);
    return fits;
}
