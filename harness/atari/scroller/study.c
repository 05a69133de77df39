/* A cause is named in two steps. The pixels of a wrong cell suggest where they came from; altered
   runs then settle what the pixels cannot. */
#include "harness/atari/scroller/study.h"

#include "harness/atari/scroller/experiments.h"
#include "harness/atari/scroller/layout.h"
#include "harness/base/memory.h"

struct study {
    experiments_t runs;
    bool has_watched;
    reading_t readings[MAX_WRONG_CELLS];
    unsigned proven;                     /* origins */
    scroll_cause_t causes[ORIGIN_COUNT]; /* of those */
    int displaced_frame;
};

study_t *study_new(scroll_runner_t *runner)
{
    study_t *study = allocate(1, sizeof *study);
    study->runs.runner = runner;
    return study;
}

void study_free(study_t *study)
{
    free(study);
}

/* Restoring in the wrong order takes two sprites on one cell; a trail takes one. */
static scroll_cause_t cause_of_leftover(study_t *study, const wrong_cell_t *wrong_cell)
{
    if (!sprites_have_met(&study->runs, wrong_cell))
        return SCROLL_TRAIL;
    for (uint32_t rest = wrong_cell->old_sprites; rest; rest &= rest - 1)
        if (experiment_stays_wrong(&study->runs, wrong_cell, study->runs.play, rest & -rest))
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
        return has_been_far(study->runs.play, wrong_cell) ? SCROLL_LOST_EDIT : SCROLL_MISSED_EDIT;
    case ORIGIN_HIDDEN_SPRITE:
        return SCROLL_GUARD_IGNORED;
    case ORIGIN_OLD_SPRITE:
        return cause_of_leftover(study, wrong_cell);
    case ORIGIN_LOWER_SPRITE:
        /* What is behind a missing sprite shows too. */
        return wrong_cell->top_sprite >= 0 &&
                       experiment_stays_wrong(&study->runs, wrong_cell, study->runs.play,
                                              1u << wrong_cell->top_sprite)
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
    const wrong_cell_t *wrong_cell = &study->runs.studied->items[index];
    scroll_cause_t cause = cause_of_origin(study, wrong_cell, origin);
    note(study, index, cause, wrong_cell, origin);
    if (cause == SCROLL_MISSING_SPRITE)
        origin = ORIGIN_UNDERNEATH;
    study->proven |= family_of(origin);
    for (unsigned rest = family_of(origin); rest; rest &= rest - 1)
        study->causes[__builtin_ctz(rest)] = cause;
}

/* Names a cell that sprites and edits have no part in. False if they have. */
static bool judge_scenery(study_t *study, int index)
{
    const wrong_cell_t *wrong_cell = &study->runs.studied->items[index];
    if (wrong_cell->frame == study->displaced_frame)
        return true;
    bool is_plain = wrong_cell->is_displaced || wrong_cell->is_misfetched || !wrong_cell->wrong;
    const wrong_cell_t *bare =
        is_plain ? wrong_cell : experiment_result(&study->runs, WITH_SCENERY_ONLY, index);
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
    if (experiment_depends_on_ram(&study->runs, index))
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
    const wrong_cell_t *wrong_cell = &study->runs.studied->items[index];
    unsigned fits = wrong_cell_fits(wrong_cell);
    if (!(fits & origins) || fits & study->proven || study->runs.play->level == LEVEL_OF_COLUMNS ||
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

/* False unless the cell's history shows a fold. */
static bool judge_by_history(study_t *study, int index)
{
    scroll_evidence_t *evidence = study->runs.studied;
    wrong_cell_t *wrong_cell = &evidence->items[index];
    if (wrong_cell->stride < VISIBLE_COLUMNS || is_accounted_for(study, wrong_cell))
        return false;
    if (!study->has_watched)
        evidence_find_carried(wrong_cell, evidence->count - index, study->runs.runner,
                              study->runs.play);
    study->has_watched = true;
    if (!wrong_cell->is_carried || experiment_is_carried_by_chance(&study->runs, wrong_cell))
        return false;
    wrong_cell->touched_alias = wrong_cell->carried_from;
    prove(study, index, ORIGIN_TOUCHED_ALIAS);
    return true;
}

/* Whether the cell holds a sprite's leftovers on top of a ghost. */
static bool is_mixed(study_t *study, int index)
{
    const unsigned both = ANY_ALIAS | 1u << ORIGIN_OLD_SPRITE;
    const wrong_cell_t *wrong_cell = &study->runs.studied->items[index];
    return wrong_cell->old_sprites && !(wrong_cell->wrong & wrong_cell->covered) &&
           is_explained_by(wrong_cell, both) &&
           is_explained_by(experiment_result(&study->runs, WITH_OTHER_COLOURS, index), both) &&
           is_explained_by(experiment_result(&study->runs, WITH_THIRD_COLOURS, index), both);
}

/* False if it stays unexplained. */
static bool judge_closely(study_t *study, int index)
{
    const wrong_cell_t *wrong_cell = &study->runs.studied->items[index];
    if (is_accounted_for(study, wrong_cell)) {
        unsigned fits = wrong_cell_fits(wrong_cell) & study->proven;
        int origin = fits ? likeliest_origin(fits) : 0;
        if (fits)
            study->readings[index] = (reading_t){wrong_cell, study->causes[origin], origin, false};
        return true;
    }
    unsigned fits = experiment_lasting_fits(&study->runs, index);
    if (fits)
        prove(study, index, likeliest_origin(fits));
    else if (is_mixed(study, index))
        prove(study, index, ORIGIN_OLD_SPRITE);
    else if (experiment_depends_on_ram(&study->runs, index))
        note(study, index, SCROLL_UNINITIALISED, wrong_cell, 0);
    else
        return false;
    return true;
}

/* A sprite that is drawn wrongly has parts that merely look missing, or left behind. */
static void drop_sprite_readings(study_t *study)
{
    for (int i = 0; i < study->runs.studied->count; i++) {
        reading_t *reading = &study->readings[i];
        if (reading->cause >= SCROLL_GUARD_IGNORED && reading->cause <= SCROLL_MISSING_SPRITE)
            reading->wrong_cell = NULL;
    }
}

const reading_t *study_evidence(study_t *study, const scroll_play_t *play,
                                scroll_evidence_t *evidence)
{
    const int count = evidence->count;
    study->runs.play = play;
    study->runs.studied = evidence;
    study->proven = 0;
    study->displaced_frame = 0;
    study->has_watched = false;
    memset(study->runs.has_run, 0, sizeof study->runs.has_run);
    memset(study->readings, 0, count * sizeof *study->readings);
    find_misfetched(evidence, study->runs.runner, play, &study->runs.altered);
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
        !(experiment_lasting_fits(&study->runs, index) & family))
        return false;
    reading->cause = cause_of_origin(study, reading->wrong_cell, reading->origin);
    return true;
}

bool study_needs_sprites(study_t *study, int index)
{
    const scroll_play_t *play = study->runs.play;
    return play->actor_count > 0 &&
           (play->edit_count == 0 ||
            !experiment_result(&study->runs, WITHOUT_SPRITES, index)->wrong);
}
