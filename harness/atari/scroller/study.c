/* A cause is named in two steps. The pixels of a wrong cell suggest where they came from; altered
   runs then settle what the pixels cannot. */
#include "harness/atari/scroller/study.h"

#include "harness/atari/scroller/layout.h"
#include "harness/base/memory.h"

/* Runs that look again at all of one machine's wrong cells. */
typedef enum {
    WITH_SCENERY_ONLY,
    WITHOUT_SPRITES,
    WITH_OTHER_RAM,
    /* In other colours, a match that was chance is gone and a real one stays. */
    WITH_OTHER_COLOURS,
    WITH_THIRD_COLOURS,
    EXPERIMENT_COUNT,
} experiment_t;

enum { FIRST_RECOLOURING = 2, LAST_RECOLOURING = 12 };

struct study {
    scroll_runner_t *runner;
    scroll_play_t altered;
    const scroll_play_t *play;
    scroll_evidence_t *studied;
    bool has_run[EXPERIMENT_COUNT], has_watched;
    wrong_cell_t results[EXPERIMENT_COUNT][MAX_WRONG_CELLS];
    reading_t readings[MAX_WRONG_CELLS];
    unsigned proven;                     /* origins */
    scroll_cause_t causes[ORIGIN_COUNT]; /* of those */
    int displaced_frame;
};

study_t *study_new(scroll_runner_t *runner)
{
    study_t *study = allocate(1, sizeof *study);
    study->runner = runner;
    return study;
}

void study_free(study_t *study)
{
    free(study);
}

static void recolour(scroll_play_t *play, int change)
{
    play->level += change;
    for (int i = 0; i < play->actor_count; i++)
        play->actors[i].look += change * LOOK_COUNT;
}

static const wrong_cell_t *result_of(study_t *study, experiment_t experiment, int index)
{
    if (study->has_run[experiment])
        return &study->results[experiment][index];
    scroll_play_t *play = &study->altered;
    *play = *study->play;
    if (experiment == WITH_SCENERY_ONLY) {
        play->actor_count = play->edit_count = 0;
    } else if (experiment == WITHOUT_SPRITES) {
        play->actor_count = 0;
    } else if (experiment == WITH_OTHER_RAM) {
        play->ram = play->ram == RAM_OF_ZEROS ? RAM_OF_ONES : RAM_OF_ZEROS;
    } else {
        recolour(play, (int)(experiment - WITH_OTHER_COLOURS) + FIRST_RECOLOURING);
    }
    evidence_revisit(study->studied->items, study->studied->count, study->runner, play, EVERY_ACTOR,
                     study->results[experiment]);
    study->has_run[experiment] = true;
    return &study->results[experiment][index];
}

static bool stays_wrong(study_t *study, const wrong_cell_t *wrong_cell, const scroll_play_t *play,
                        uint32_t cast)
{
    wrong_cell_t again;
    evidence_revisit(wrong_cell, 1, study->runner, play, cast, &again);
    return again.wrong != 0;
}

/* An engine that draws a hidden sprite does so even if it has never been shown. */
static bool draws_hidden_sprite(study_t *study, const wrong_cell_t *wrong_cell)
{
    scroll_play_t *play = &study->altered;
    *play = *study->play;
    for (actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++) {
        if (actor->first > wrong_cell->drawn || actor->last < wrong_cell->drawn)
            actor->last = 0;
        point_t at =
            scroll_play_actor_at(play, &study->runner->bench->rules, actor, wrong_cell->drawn);
        actor->x = at.x;
        actor->y = at.y;
        actor->first = wrong_cell->drawn;
    }
    return stays_wrong(study, wrong_cell, play, EVERY_ACTOR);
}

static bool reaches(const study_t *study, int id, int frame, const wrong_cell_t *wrong_cell)
{
    const actor_t *actor = &study->play->actors[id];
    if (frame < actor->first || frame > actor->last)
        return false;
    point_t corner = scroll_play_actor_at(study->play, &study->runner->bench->rules, actor, frame);
    return wrong_cell_is_reached(wrong_cell, corner, (point_t){actor->width, actor->height},
                                 &(point_t){0});
}

static bool sprites_have_met(const study_t *study, const wrong_cell_t *wrong_cell)
{
    for (int frame = 1; frame < wrong_cell->drawn; frame++)
        for (int id = 0, count = 0; id < study->play->actor_count; id++)
            if (reaches(study, id, frame, wrong_cell) && ++count == 2)
                return true;
    return false;
}

/* Restoring in the wrong order takes two sprites on one cell; a trail takes one. */
static scroll_cause_t cause_of_leftover(study_t *study, const wrong_cell_t *wrong_cell)
{
    if (!sprites_have_met(study, wrong_cell))
        return SCROLL_TRAIL;
    for (uint32_t rest = wrong_cell->old_sprites; rest; rest &= rest - 1)
        if (stays_wrong(study, wrong_cell, study->play, rest & -rest))
            return SCROLL_TRAIL;
    return SCROLL_RESTORE_ORDER;
}

/* Whether the cell has been beyond any strip's margin since its last edit. It has then been filled
   afresh, so the old tile comes from the engine's map and not from its buffer. */
static bool has_been_far(const scroll_play_t *play, const wrong_cell_t *wrong_cell)
{
    const point_t at = wrong_cell->at;
    int edited = wrong_cell->drawn;
    for (const edit_t *edit = play->edits; edit < play->edits + play->edit_count; edit++)
        if (edit->frame <= wrong_cell->drawn && edit->column == at.x / 16 && edit->row == at.y / 16)
            edited = edit->frame;
    for (int frame = edited; frame < wrong_cell->drawn; frame++) {
        int across = at.x - play->camera[frame - 1].x, down = at.y - play->camera[frame - 1].y;
        if (across < -TWINBEAM_WIDTH || across >= 2 * TWINBEAM_WIDTH || down < -TWINBEAM_HEIGHT ||
            down >= 2 * TWINBEAM_HEIGHT)
            return true;
    }
    return false;
}

static scroll_cause_t cause_of_origin(study_t *study, const wrong_cell_t *wrong_cell, int origin)
{
    switch (origin) {
    case ORIGIN_OLD_TILE:
        return has_been_far(study->play, wrong_cell) ? SCROLL_LOST_EDIT : SCROLL_MISSED_EDIT;
    case ORIGIN_HIDDEN_SPRITE:
        return SCROLL_GUARD_IGNORED;
    case ORIGIN_OLD_SPRITE:
        return cause_of_leftover(study, wrong_cell);
    case ORIGIN_LOWER_SPRITE:
        /* What is behind a missing sprite shows too. */
        return wrong_cell->top_sprite >= 0 &&
                       stays_wrong(study, wrong_cell, study->play, 1u << wrong_cell->top_sprite)
                   ? SCROLL_MISSING_SPRITE
                   : SCROLL_SPRITE_ORDER;
    case ORIGIN_UNDERNEATH:
        return SCROLL_MISSING_SPRITE;
    default:
        return SCROLL_FOLD;
    }
}

static void note(study_t *study, int index, scroll_cause_t cause, const wrong_cell_t *wrong_cell,
                 int origin)
{
    study->readings[index] = (reading_t){wrong_cell, cause, origin, true};
}

static unsigned family_of(int origin)
{
    return 1u << origin & ANY_ALIAS ? ANY_ALIAS : 1u << origin;
}

static void prove(study_t *study, int index, int origin)
{
    const wrong_cell_t *wrong_cell = &study->studied->items[index];
    scroll_cause_t cause = cause_of_origin(study, wrong_cell, origin);
    note(study, index, cause, wrong_cell, origin);
    if (cause == SCROLL_MISSING_SPRITE)
        origin = ORIGIN_UNDERNEATH;
    study->proven |= family_of(origin);
    for (unsigned rest = family_of(origin); rest; rest &= rest - 1)
        study->causes[__builtin_ctz(rest)] = cause;
}

static bool depends_on_ram(study_t *study, int index)
{
    return result_of(study, WITH_OTHER_RAM, index)->content != study->studied->items[index].content;
}

/* Names a cell that sprites and edits have no part in. False if they have. */
static bool judge_scenery(study_t *study, int index)
{
    const wrong_cell_t *wrong_cell = &study->studied->items[index];
    if (wrong_cell->frame == study->displaced_frame)
        return true;
    bool is_plain = wrong_cell->is_displaced || wrong_cell->is_misfetched || !wrong_cell->wrong;
    const wrong_cell_t *bare = is_plain ? wrong_cell : result_of(study, WITH_SCENERY_ONLY, index);
    if (bare->is_displaced || bare->is_misfetched) {
        note(study, index, SCROLL_WRONG_SCROLL, bare, 0);
        study->displaced_frame = bare->frame;
        return true;
    }
    if (!wrong_cell->wrong)
        note(study, index, wrong_cell->wrong_colour < 0 ? SCROLL_UNEXPLAINED : SCROLL_WRONG_PALETTE,
             wrong_cell, 0);
    if (!bare->wrong)
        return !wrong_cell->wrong;
    unsigned aliases = wrong_cell_fits(bare) & ANY_ALIAS;
    if (depends_on_ram(study, index))
        note(study, index, SCROLL_UNINITIALISED, wrong_cell, 0);
    else if (aliases)
        note(study, index, SCROLL_STALE_SCENERY, bare, likeliest_origin(aliases));
    else
        note(study, index, SCROLL_UNEXPLAINED, wrong_cell, 0);
    return true;
}

/* Many pixels that all come from one place, and could come from no other. */
static void judge_if_plain(study_t *study, int index, unsigned origins)
{
    const wrong_cell_t *wrong_cell = &study->studied->items[index];
    unsigned fits = wrong_cell_fits(wrong_cell);
    if (!(fits & origins) || fits & study->proven || study->play->level == LEVEL_OF_COLUMNS ||
        __builtin_popcount(wrong_cell->wrong) < CONVINCING_PIXELS)
        return;
    int origin = likeliest_origin(fits);
    if (!(fits & ~family_of(origin)))
        prove(study, index, origin);
}

static bool is_explained_by(const wrong_cell_t *wrong_cell, unsigned origins)
{
    uint16_t rest = wrong_cell->wrong;
    for (; origins; origins &= origins - 1)
        rest &= (uint16_t)~wrong_cell->explains[__builtin_ctz(origins)];
    return rest == 0;
}

static bool is_accounted_for(const study_t *study, const wrong_cell_t *wrong_cell)
{
    return is_explained_by(wrong_cell, study->proven);
}

static bool is_at_alias(const study_t *study, const actor_t *actor, int frame,
                        const wrong_cell_t *cell)
{
    if (frame < actor->first || frame > actor->last)
        return false;
    point_t name,
        corner = scroll_play_actor_at(study->play, &study->runner->bench->rules, actor, frame);
    return wrong_cell_is_reached(cell, corner, (point_t){actor->width, actor->height}, &name) &&
           (name.x != cell->at.x || name.y != cell->at.y);
}

static bool visits_alias(const study_t *study, const actor_t *actor, const wrong_cell_t *cell)
{
    for (int frame = 1; frame <= cell->drawn; frame++)
        if (is_at_alias(study, actor, frame, cell))
            return true;
    return false;
}

/* Whether the cell ends up otherwise if each sprite is left out while it is at an alias. */
static bool needs_visits(study_t *study, const wrong_cell_t *cell)
{
    scroll_runner_t *runner = study->runner;
    scroll_runner_start(runner, study->play, 0, 1u << cell->side);
    for (int frame = 1; frame <= cell->frame; frame++) {
        runner->cast = 0;
        for (int id = 0; id < study->play->actor_count; id++)
            runner->cast |= (uint32_t)!is_at_alias(study, &study->play->actors[id], frame, cell)
                            << id;
        scroll_runner_step(runner);
    }
    return planar_fetch(runner->sides[cell->side].ram, cell->address) != cell->content;
}

/* One sprite may leave a cell just as another covers it under its new name. The cell then ends up
   the same without the first. */
static bool is_carried_by_chance(study_t *study, const wrong_cell_t *wrong_cell)
{
    scroll_play_t *play = &study->altered;
    *play = *study->play;
    wrong_cell_t again;
    for (actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++) {
        if (!visits_alias(study, actor, wrong_cell))
            continue;
        int last = actor->last;
        actor->last = 0;
        evidence_revisit(wrong_cell, 1, study->runner, play, EVERY_ACTOR, &again);
        actor->last = again.content == wrong_cell->content ? 0 : last;
    }
    again = *wrong_cell;
    evidence_find_carried(&again, 1, study->runner, play);
    return !again.is_carried;
}

/* False unless the cell's history shows a fold. */
static bool judge_by_history(study_t *study, int index)
{
    scroll_evidence_t *evidence = study->studied;
    wrong_cell_t *wrong_cell = &evidence->items[index];
    if (wrong_cell->stride < VISIBLE_COLUMNS || is_accounted_for(study, wrong_cell))
        return false;
    if (!study->has_watched)
        evidence_find_carried(wrong_cell, evidence->count - index, study->runner, study->play);
    study->has_watched = true;
    if (!wrong_cell->is_carried || is_carried_by_chance(study, wrong_cell))
        return false;
    wrong_cell->touched_alias = wrong_cell->carried_from;
    prove(study, index, ORIGIN_TOUCHED_ALIAS);
    return true;
}

/* Whether work on a rectangle reaches the cell under another name, or while it is out of view. */
static bool reaches_unseen(const study_t *study, const wrong_cell_t *wrong_cell, int frame,
                           point_t corner, point_t size)
{
    area_t window = rules_window(&study->runner->bench->rules, study->play->camera[frame - 1]);
    point_t name;
    return wrong_cell_is_reached(wrong_cell, corner, size, &name) &&
           (name.x != wrong_cell->at.x || name.y != wrong_cell->at.y ||
            !cell_is_in_view(name, window));
}

/* A fold needs such work by a sprite or an edit. */
static bool is_worked_on_unseen(const study_t *study, const wrong_cell_t *wrong_cell)
{
    const scroll_play_t *play = study->play;
    for (const actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++)
        for (int frame = actor->first; frame <= MIN(actor->last, wrong_cell->drawn); frame++)
            if (reaches_unseen(
                    study, wrong_cell, frame,
                    scroll_play_actor_at(play, &study->runner->bench->rules, actor, frame),
                    (point_t){actor->width, actor->height}))
                return true;
    for (const edit_t *edit = play->edits; edit < play->edits + play->edit_count; edit++)
        if (edit->frame <= wrong_cell->drawn &&
            reaches_unseen(study, wrong_cell, edit->frame,
                           (point_t){edit->column * 16, edit->row * 16}, (point_t){16, 16}))
            return true;
    return false;
}

static unsigned lasting_fits(study_t *study, int index)
{
    const wrong_cell_t *wrong_cell = &study->studied->items[index];
    unsigned fits = wrong_cell_fits(wrong_cell);
    int pixels = 0;
    /* A cell has nine aliases, so a few pixels need more colourings before one of them is sure. */
    for (int change = FIRST_RECOLOURING; fits && change <= LAST_RECOLOURING; change++) {
        experiment_t run = WITH_OTHER_COLOURS + change - FIRST_RECOLOURING;
        wrong_cell_t again;
        if (run <= WITH_THIRD_COLOURS) {
            again = *result_of(study, run, index);
        } else if (fits & ANY_ALIAS && pixels < CONVINCING_PIXELS / 2) {
            study->altered = *study->play;
            recolour(&study->altered, change);
            evidence_revisit(wrong_cell, 1, study->runner, &study->altered, EVERY_ACTOR, &again);
        } else {
            break;
        }
        fits &= wrong_cell_fits(&again);
        pixels += __builtin_popcount(again.wrong);
    }
    if (fits & ~ANY_ALIAS && !is_worked_on_unseen(study, wrong_cell))
        fits &= ~(unsigned)ANY_ALIAS;
    /* A moving sprite can put the very same pixels at both names. */
    if (fits & ANY_ALIAS && fits & 1u << ORIGIN_OLD_SPRITE &&
        wrong_cell->alias_sprites & wrong_cell->old_sprites && !needs_visits(study, wrong_cell))
        fits &= ~(unsigned)ANY_ALIAS;
    /* On top of a sprite, pixels that pass for a far sprite's must also go when that one does. */
    if (fits & ANY_ALIAS && wrong_cell->wrong & wrong_cell->covered) {
        wrong_cell_t again;
        evidence_revisit(wrong_cell, 1, study->runner, study->play, ~wrong_cell->alias_sprites,
                         &again);
        fits &= again.content == wrong_cell->content ? ~(unsigned)ANY_ALIAS : ~0u;
    }
    const unsigned either = 1u << ORIGIN_HIDDEN_SPRITE | 1u << ORIGIN_OLD_SPRITE;
    if ((fits & either) == either && !draws_hidden_sprite(study, wrong_cell))
        fits &= ~(1u << ORIGIN_HIDDEN_SPRITE);
    return fits;
}

/* Whether the cell holds a sprite's leftovers on top of a ghost. */
static bool is_mixed(study_t *study, int index)
{
    const unsigned both = ANY_ALIAS | 1u << ORIGIN_OLD_SPRITE;
    const wrong_cell_t *wrong_cell = &study->studied->items[index];
    return wrong_cell->old_sprites && !(wrong_cell->wrong & wrong_cell->covered) &&
           is_explained_by(wrong_cell, both) &&
           is_explained_by(result_of(study, WITH_OTHER_COLOURS, index), both) &&
           is_explained_by(result_of(study, WITH_THIRD_COLOURS, index), both);
}

/* False if it stays unexplained. */
static bool judge_closely(study_t *study, int index)
{
    const wrong_cell_t *wrong_cell = &study->studied->items[index];
    if (is_accounted_for(study, wrong_cell)) {
        unsigned fits = wrong_cell_fits(wrong_cell) & study->proven;
        int origin = fits ? likeliest_origin(fits) : 0;
        if (fits)
            study->readings[index] = (reading_t){wrong_cell, study->causes[origin], origin, false};
        return true;
    }
    unsigned fits = lasting_fits(study, index);
    if (fits)
        prove(study, index, likeliest_origin(fits));
    else if (is_mixed(study, index))
        prove(study, index, ORIGIN_OLD_SPRITE);
    else if (depends_on_ram(study, index))
        note(study, index, SCROLL_UNINITIALISED, wrong_cell, 0);
    else
        return false;
    return true;
}

/* A sprite that is drawn wrongly has parts that merely look missing, or left behind. */
static void drop_sprite_readings(study_t *study)
{
    for (int i = 0; i < study->studied->count; i++) {
        reading_t *reading = &study->readings[i];
        if (reading->cause >= SCROLL_GUARD_IGNORED && reading->cause <= SCROLL_MISSING_SPRITE)
            reading->wrong_cell = NULL;
    }
}

const reading_t *study_evidence(study_t *study, const scroll_play_t *play,
                                scroll_evidence_t *evidence)
{
    const int count = evidence->count;
    study->play = play;
    study->studied = evidence;
    study->proven = 0;
    study->displaced_frame = 0;
    study->has_watched = false;
    memset(study->has_run, 0, sizeof study->has_run);
    memset(study->readings, 0, count * sizeof *study->readings);
    find_misfetched(evidence, study->runner, play, &study->altered);
    bool is_open[MAX_WRONG_CELLS], any_open = false;
    for (int i = 0; i < count; i++) {
        is_open[i] = !judge_scenery(study, i);
        if (is_open[i])
            judge_if_plain(study, i, ANY_ALIAS);
    }
    for (int i = 0; i < count; i++)
        is_open[i] = is_open[i] && !judge_by_history(study, i);
    for (int i = 0; i < count; i++)
        if (is_open[i])
            judge_if_plain(study, i, ~(unsigned)ANY_ALIAS);
    for (int i = 0; i < count; i++)
        is_open[i] = is_open[i] && !study->readings[i].wrong_cell && !judge_closely(study, i);
    for (int i = 0; i < count; i++)
        if (is_open[i] && !is_accounted_for(study, &evidence->items[i])) {
            note(study, i, SCROLL_UNEXPLAINED, &evidence->items[i], 0);
            any_open = true;
        }
    if (any_open)
        drop_sprite_readings(study);
    return study->readings;
}

bool study_confirm(study_t *study, int index)
{
    reading_t *reading = &study->readings[index];
    unsigned family = family_of(reading->origin);
    if (wrong_cell_fits(reading->wrong_cell) & study->proven & ~family ||
        !(lasting_fits(study, index) & family))
        return false;
    reading->cause = cause_of_origin(study, reading->wrong_cell, reading->origin);
    return true;
}

bool study_needs_sprites(study_t *study, int index)
{
    const scroll_play_t *play = study->play;
    return play->actor_count > 0 &&
           (play->edit_count == 0 || !result_of(study, WITHOUT_SPRITES, index)->wrong);
}
