#include "harness/atari/scroller/fold_kinds.h"

#include "harness/atari/scroller/evidence.h"
#include "harness/atari/scroller/sprite_kinds.h"
#include "harness/base/text.h"

enum { DRAWN, ERASED, WORKS };
enum { SMALL, LARGE, SIZES };
enum {
    PAN = 64, /* pixels, which bring the opposite margin into view */
    MAX_PAN_FRAMES = 32,
    MAX_CELLS = 64,
    FINES = 3,
    PROBES = SIZES * EDGE_COUNT * FINES * 2,
};

void make_fold_probe(scroll_play_t *play, const scroll_runner_t *runner, int side,
                     fold_probe_t probe)
{
    const rules_t *rules = &runner->bench->rules;
    const machine_rules_t *machine = side_rules(runner, side);
    bool is_across = probe.edge < TWINBEAM_TOP;
    int speed = is_across ? rules->speed.x : rules->speed.y;
    int life = machine->phase + 2 * machine->period;
    int still = life + (probe.dies_first ? 2 * machine->period : 0);
    int step = probe.edge == TWINBEAM_LEFT || probe.edge == TWINBEAM_TOP ? speed : -speed;
    point_t limit = rules_camera_limit(rules);
    point_t start = {MIN(limit.x / 32 * 16 + probe.fine, limit.x),
                     MIN(limit.y / 32 * 16 + probe.fine, limit.y)};
    play->level = 1;
    play->ram = play->edit_count = 0;
    play->actor_count = 1;
    play->frame_count =
        still + (speed ? MIN(PAN / speed + 1, MAX_PAN_FRAMES) : 0) + machine->lag + machine->period;
    for (int i = 0; i < play->frame_count; i++) {
        int moved = MAX(i + 1 - still, 0) * step;
        play->camera[i] =
            (point_t){start.x + (is_across ? moved : 0), start.y + (is_across ? 0 : moved)};
    }
    actor_t *actor = play->actors;
    *actor = extreme_sprite(rules, probe.is_large);
    int most = (is_across ? actor->width : actor->height) - 1, guard = machine->guard[probe.edge];
    place_at_edge(actor, rules_window(rules, start), probe.edge,
                  guard == TWINBEAM_NO_GUARD ? most : MIN(guard, most));
    actor->first = 1;
    actor->last = probe.dies_first ? life : play->frame_count;
    scroll_play_normalise(play, rules);
}

/* The quarter of the play area that lies across from an edge, in groups and lines. */
static area_t far_side(area_t area, int edge)
{
    point_t quarter = {area_size(area).x / 4, area_size(area).y / 4};
    if (edge == TWINBEAM_LEFT)
        area.left = area.right - quarter.x;
    else if (edge == TWINBEAM_RIGHT)
        area.right = area.left + quarter.x;
    else if (edge == TWINBEAM_TOP)
        area.top = area.bottom - quarter.y;
    else
        area.bottom = area.top + quarter.y;
    return (area_t){area.left / 16, area.top, (area.right + 15) / 16, area.bottom};
}

/* Takes each frame's first wrong cell on the far side, since the sprite itself is never there. */
static int find_far_cells(scroll_runner_t *runner, int side, const scroll_play_t *play, int edge,
                          wrong_cell_t *cells)
{
    const area_t far = far_side(runner->bench->rules.area, edge);
    int count = 0;
    scroll_runner_start(runner, play, EVERY_ACTOR, 1u << side);
    while (count < MAX_CELLS && scroll_runner_step(runner)) {
        errors_t errors;
        if (!scroll_runner_find_errors(runner, side, &errors))
            continue;
        for (int line = far.top; line < far.bottom; line++) {
            uint32_t groups = errors.lines[line] & ((1u << far.right) - (1u << far.left));
            if (groups) {
                cells[count++] = wrong_cell_find(runner, side, line, __builtin_ctz(groups));
                break;
            }
        }
    }
    return count;
}

/* Wrong pixels that change with the sprite's colours were drawn; the others were put back. */
static void run_probe(scroll_runner_t *runner, int side, scroll_play_t *play, fold_probe_t probe,
                      bool folds[WORKS][SIZES])
{
    wrong_cell_t cells[MAX_CELLS], bare[MAX_CELLS], recoloured[MAX_CELLS];
    make_fold_probe(play, runner, side, probe);
    int count = find_far_cells(runner, side, play, probe.edge, cells);
    if (count == 0)
        return;
    evidence_revisit(cells, count, runner, play, 0, bare);
    play->actors[0].look += LOOK_COUNT;
    evidence_revisit(cells, count, runner, play, EVERY_ACTOR, recoloured);
    for (int i = 0; i < count; i++) {
        bool is_drawn = runner->bench->rules.art->image_count
                            ? recoloured[i].alias_sprites != 0
                            : recoloured[i].content != cells[i].content;
        if (!bare[i].wrong && (is_drawn || __builtin_popcount(cells[i].wrong) >= CONVINCING_PIXELS))
            folds[is_drawn ? DRAWN : ERASED][probe.is_large] = true;
    }
}

static const char *const work_words[WORKS] = {"drawn", "erased"};

static fold_probe_t nth_probe(int index)
{
    static const int fines[FINES] = {0, 8, 15};
    return (fold_probe_t){.is_large = index / (2 * FINES * EDGE_COUNT),
                          .edge = index / (2 * FINES) % EDGE_COUNT,
                          .fine = fines[index / 2 % FINES],
                          .dies_first = index % 2};
}

bool sprite_folds_overlap(const char *a, const char *b)
{
    for (int work = 0; work < WORKS; work++)
        if (strstr(a, work_words[work]) && strstr(b, work_words[work]))
            return true;
    return false;
}

bool find_folding_play(scroll_runner_t *runner, int side, const char *name, scroll_play_t *play)
{
    for (int i = 0; i < PROBES; i++) {
        bool folds[WORKS][SIZES] = {{false}};
        run_probe(runner, side, play, nth_probe(i), folds);
        for (int work = 0; work < WORKS; work++)
            if ((folds[work][SMALL] || folds[work][LARGE]) && strstr(name, work_words[work])) {
                make_fold_probe(play, runner, side, nth_probe(i));
                return true;
            }
    }
    return false;
}

void name_sprite_folds(scroll_runner_t *runner, int side, scroll_play_t *scratch, char *name,
                       size_t size)
{
    bool folds[WORKS][SIZES] = {{false}};
    for (int i = 0; i < PROBES; i++)
        run_probe(runner, side, scratch, nth_probe(i), folds);
    text_format(name, size, "sprite");
    for (int work = 0; work < WORKS; work++)
        if (folds[work][SMALL] || folds[work][LARGE])
            text_append(name, size, "-%s%s", work_words[work],
                        !folds[work][SMALL]   ? "-large"
                        : !folds[work][LARGE] ? "-small"
                                              : "");
}
