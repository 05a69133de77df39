#include "harness/atari/scroller/evidence.h"

#include "harness/base/memory.h"

enum {
    MAX_A_FRAME = 24,
    REMEMBERED = 2 * MAX_A_FRAME, /* a patch that stays is a wrong cell only once */
};

static uint32_t patch_ends(const errors_t *errors, int line)
{
    uint32_t above = line > 0 ? errors->lines[line - 1] : 0;
    uint32_t below = line + 1 < TWINBEAM_HEIGHT ? errors->lines[line + 1] : 0;
    return errors->lines[line] & ~(above & below);
}

static bool is_known(const scroll_evidence_t *evidence, const wrong_cell_t *wrong_cell)
{
    for (int i = MAX(evidence->count - REMEMBERED, 0); i < evidence->count; i++) {
        const wrong_cell_t *old = &evidence->items[i];
        if (old->address == wrong_cell->address && old->content == wrong_cell->content &&
            old->at.x == wrong_cell->at.x && old->at.y == wrong_cell->at.y &&
            !(wrong_cell->wrong & ~old->wrong))
            return true;
    }
    return false;
}

/* False if the rest of the frame says nothing more. */
static bool add_wrong_cell(scroll_evidence_t *evidence, const scroll_runner_t *runner,
                           wrong_cell_t wrong_cell, bool leads, int ring)
{
    const side_t *other = &runner->sides[!wrong_cell.side];
    const area_t area = runner->bench->rules.area;
    int left = wrong_cell.at.x - runner->sides[wrong_cell.side].view.corner.x;
    wrong_cell.is_shared =
        other->is_running &&
        !(planar_unlike(displayed_pixels(runner, wrong_cell.side, wrong_cell.line, left),
                        displayed_pixels(runner, !wrong_cell.side, wrong_cell.line, left)) &
          pixel_span(area.left - left, area.right - left));
    wrong_cell_trace(&wrong_cell, runner, ring);
    if (leads)
        wrong_cell_check_scroll(&wrong_cell, runner);
    evidence->items[evidence->count++] = wrong_cell;
    return !wrong_cell.is_displaced;
}

void evidence_gather(scroll_evidence_t *evidence, const scroll_runner_t *runner, int side,
                     const errors_t *errors, int ring)
{
    int total = 0, room = MIN(MAX_WRONG_CELLS / runner->play->frame_count - 1, MAX_A_FRAME);
    int first = -1, broad = -1, half = area_size(runner->bench->rules.area).x / 32;
    for (int line = TWINBEAM_HEIGHT - 1; line >= 0; line--)
        if (errors->lines[line]) {
            total += __builtin_popcount(patch_ends(errors, line));
            first = line;
            broad = __builtin_popcount(errors->lines[line]) >= half ? line : broad;
        }
    /* A line that is fetched from the wrong place may lie below a smaller fault. */
    if (broad > first &&
        !add_wrong_cell(evidence, runner,
                        wrong_cell_find(runner, side, broad, __builtin_ctz(errors->lines[broad])),
                        true, ring))
        return;
    for (int line = 0, index = 0; line < TWINBEAM_HEIGHT; line++)
        for (uint32_t ends = patch_ends(errors, line); ends; ends &= ends - 1, index++) {
            if (index * room % total >= room)
                continue;
            wrong_cell_t wrong_cell = wrong_cell_find(runner, side, line, __builtin_ctz(ends));
            if (is_known(evidence, &wrong_cell) && (index > 0 || total < half))
                continue;
            if (!add_wrong_cell(evidence, runner, wrong_cell, index == 0, ring))
                return;
        }
}

void evidence_revisit(const wrong_cell_t *wrong_cells, int count, scroll_runner_t *runner,
                      const scroll_play_t *play, uint32_t cast, wrong_cell_t *revisited)
{
    int side = wrong_cells->side;
    scroll_runner_start(runner, play, cast, 1u << side);
    for (int i = 0; i < count; i++) {
        while (runner->world->frame.number < wrong_cells[i].frame && scroll_runner_step(runner))
            continue;
        revisited[i] = wrong_cells[i];
        if (runner->sides[side].is_running) {
            if (side_rules(runner, side)->step.x > 1 || side_rules(runner, side)->step.y > 1)
                scroll_runner_find_errors(runner, side,
                                          &(errors_t){0}); /* settles which sprites show */
            revisited[i] = wrong_cell_at(runner, side, wrong_cells[i].line, wrong_cells[i].x);
            revisited[i].is_shared = wrong_cells[i].is_shared;
            wrong_cell_trace(&revisited[i], runner, wrong_cells[i].ring);
            if (wrong_cells[i].leads_frame)
                wrong_cell_check_scroll(&revisited[i], runner);
        }
    }
}

planar_t *evidence_watch(const wrong_cell_t *wrong_cells, int count, scroll_runner_t *runner,
                         const scroll_play_t *play, uint32_t cast)
{
    int side = wrong_cells->side, frames = wrong_cells[count - 1].frame;
    planar_t *history = allocate((size_t)frames * count, sizeof *history);
    scroll_runner_start(runner, play, cast, 1u << side);
    for (int frame = 0; frame < frames && scroll_runner_step(runner); frame++)
        for (int i = 0; i < count; i++)
            history[frame * count + i] =
                planar_fetch(runner->sides[side].ram, wrong_cells[i].address);
    return history;
}

/* The pixels of the wrong cell's own position that no living actor covers. Sets `is_drawn` if the
   cell holds what shows of one of them. */
static uint16_t open_pixels(const wrong_cell_t *wrong_cell, const scroll_runner_t *runner,
                            planar_t cell, bool *is_drawn)
{
    int frame = runner->world->frame.number;
    uint16_t open = ALL_PIXELS;
    for (int id = runner->play->actor_count - 1; id >= 0; id--) {
        const actor_t *actor = &runner->play->actors[id];
        if (frame < actor->first || frame > actor->last)
            continue;
        point_t at = scroll_play_actor_at(runner->play, &runner->bench->rules, actor, frame);
        uint16_t mask;
        planar_t pixels = image_pixels(&runner->world->images[id], wrong_cell->at.x - at.x,
                                       wrong_cell->at.y - at.y, &mask);
        *is_drawn |= mask & open && !(planar_unlike(cell, pixels) & mask & open);
        open &= (uint16_t)~mask;
    }
    return open;
}

/* One cell, with sprites and without, as the last frame left it. */
typedef struct {
    planar_t cell, scenery;
    bool drawn_beyond; /* a sprite was drawn at its own position while it stood for another */
} cell_trace_t;

static void follow_cell(wrong_cell_t *wrong_cell, const scroll_runner_t *runner,
                        cell_trace_t *trace, planar_t cell)
{
    planar_t scenery = planar_fetch(runner->sides[wrong_cell->side].ram, wrong_cell->address);
    bool is_drawn = false;
    uint16_t open = cell == scenery ? ALL_PIXELS : open_pixels(wrong_cell, runner, cell, &is_drawn);
    /* A sprite that is drawn on a cell just as it is refilled carries nothing over. */
    bool is_fresh = scenery != trace->scenery && !trace->drawn_beyond && open &&
                    !(planar_unlike(cell, scenery) & open);
    if (cell == scenery || is_fresh)
        wrong_cell->is_carried = trace->drawn_beyond = false;
    point_t alias;
    if (cell != scenery && !trace->drawn_beyond &&
        wrong_cell_find_alias(wrong_cell, runner, scenery, &alias)) {
        wrong_cell->is_carried = true;
        wrong_cell->carried_from = alias;
        trace->drawn_beyond = is_drawn && cell != trace->cell;
    }
    trace->cell = cell;
    trace->scenery = scenery;
}

void evidence_find_carried(wrong_cell_t *wrong_cells, int count, scroll_runner_t *runner,
                           const scroll_play_t *play)
{
    int frames = wrong_cells[count - 1].frame;
    planar_t *history = evidence_watch(wrong_cells, count, runner, play, EVERY_ACTOR);
    cell_trace_t *traces = allocate(count, sizeof *traces);
    scroll_runner_start(runner, play, 0, 1u << wrong_cells->side);
    for (int frame = 0; frame < frames && scroll_runner_step(runner); frame++)
        for (int i = count - 1; i >= 0 && wrong_cells[i].frame > frame; i--)
            follow_cell(&wrong_cells[i], runner, &traces[i], history[frame * count + i]);
    free(traces);
    free(history);
}
