#include "harness/atari/scroller/reach.h"

#include "harness/atari/scroller/fold_kinds.h"
#include "harness/atari/scroller/input.h"
#include "harness/atari/scroller/scroll.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"

enum { UNKNOWN = INT16_MIN };

/* Where a fault showed. */
typedef struct {
    unsigned sides;
    int drawn;        /* the frame that was on display, or that the engine stopped in */
    uint64_t handed;  /* see hash_handed() */
    point_t from, to; /* the first and last wrong pixel of one line, in the world; or UNKNOWN */
    int colour;       /* that was wrong; or -1 */
    int sprite;       /* that was missing; or -1 */
    int guard[EDGE_COUNT]; /* that was declared; or UNKNOWN */
} fault_place_t;

static const char *const guard_keys[EDGE_COUNT] = {"left_guard", "right_guard", "top_guard",
                                                   "bottom_guard"};

/* What the engine is handed up to a frame. Limits and a play area move sprites about. */
static uint64_t hash_handed(const rules_t *rules, const scroll_play_t *play, int last_frame)
{
    uint64_t hash = 0;
    for (const actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++)
        for (int frame = actor->first; frame <= MIN(actor->last, last_frame); frame++) {
            point_t at = scroll_play_actor_at(play, rules, actor, frame);
            const int32_t values[] = {frame, at.x, at.y, actor->width, actor->height};
            hash = hash_more(hash, values, sizeof values);
        }
    for (int i = 0; i < play->edit_count && play->edits[i].frame <= last_frame; i++) {
        const int32_t values[] = {play->edits[i].frame, play->edits[i].column, play->edits[i].row};
        hash = hash_more(hash, values, sizeof values);
    }
    return hash;
}

static json_t *evidence_of_frame(const target_t *target, const scroll_play_t *play, unsigned sides,
                                 int drawn)
{
    static const char *const machines[] = {NULL, "ste", "stf", "both"};
    return json_pack("{s:s, s:i, s:o}", "machines", machines[sides], "frame", drawn, "handed",
                     json_of_hash(hash_handed(scroll_rules(target), play, drawn)));
}

static json_t *record(target_t *target, const void *input, const verdict_t *verdict)
{
    scroll_t *scroll = scroll_ready(target);
    diagnosis_t diagnosis;
    diagnose(scroll->diagnoser, input, NULL, &diagnosis);
    const scroll_sign_t *sign = sign_of_verdict(&diagnosis, verdict);
    if (!sign)
        return NULL;
    const wrong_cell_t *wrong_cell = &sign->wrong_cell;
    bool is_picture = sign->fault.kind == FAULT_NONE;
    int drawn = is_picture ? wrong_cell->drawn : wrong_cell->frame;
    json_t *evidence = evidence_of_frame(target, input, sign->sides, drawn);
    const int *guard = side_rules(scroll->runner, wrong_cell->side)->guard;
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        if (guard[edge] != TWINBEAM_NO_GUARD)
            json_object_set_new(evidence, guard_keys[edge], json_integer(guard[edge]));
    if (!is_picture || sign->cause == SCROLL_CHANGED)
        return evidence;
    scroll_runner_seek(scroll->runner, input, 0, wrong_cell->frame);
    area_t window = view_window(&scroll->runner->sides[wrong_cell->side].view);
    unsigned wrong = (wrong_cell->wrong ? wrong_cell->wrong : ALL_PIXELS) &
                     pixel_span(window.left - wrong_cell->at.x, window.right - wrong_cell->at.x);
    if (wrong)
        json_object_update_new(evidence,
                               json_pack("{s:i, s:i, s:i}", "first_x",
                                         wrong_cell->at.x + __builtin_clz(wrong) - 16, "last_x",
                                         wrong_cell->at.x + 15 - __builtin_ctz(wrong), "y",
                                         wrong_cell->at.y));
    if (sign->cause == SCROLL_WRONG_PALETTE)
        json_object_set_new(evidence, "colour", json_integer(wrong_cell->wrong_colour));
    if (sign->cause == SCROLL_MISSING_SPRITE)
        json_object_set_new(evidence, "sprite", json_integer(wrong_cell->top_sprite));
    return evidence;
}

static int side_of(const verdict_t *verdict)
{
    return text_starts_with(verdict->symptom, "stf") ? SIDE_STF : SIDE_STE;
}

/* A case without evidence was made on an engine that had the whole screen and no lag. Any pixel of
   its line may have been the wrong one. */
static fault_place_t guess_place(const kept_case_t *kept)
{
    const verdict_t *verdict = kept->verdict;
    const scroll_play_t *play = kept->input;
    const rules_t plain = default_rules();
    int frame = CLAMP(verdict->frame, 1, play->frame_count);
    fault_place_t place = {.sides = 1u << side_of(verdict),
                           .drawn = frame,
                           .handed = hash_handed(&plain, play, frame),
                           .from = {UNKNOWN, UNKNOWN},
                           .colour = -1,
                           .sprite = -1,
                           .guard = {UNKNOWN, UNKNOWN, UNKNOWN, UNKNOWN}};
    point_t camera = play->camera[frame - 1];
    if (verdict->line >= 0) {
        place.from = (point_t){camera.x, camera.y + verdict->line};
        place.to = (point_t){camera.x + TWINBEAM_WIDTH - 1, place.from.y};
    }
    if (strcmp(verdict->causes[0], scroll_causes[SCROLL_WRONG_PALETTE].name) == 0)
        place.colour = ST_COLOURS;
    return place;
}

static void open_evidence(kept_case_t *kept, fields_t *evidence)
{
    static const char *const machines[] = {"ste", "stf", "both", NULL};
    fault_place_t *place = kept->state = allocate(1, sizeof *place);
    if (!evidence->object) {
        *place = guess_place(kept);
        return;
    }
    place->sides = 1u + (unsigned)field_choice(evidence, "machines", machines, 0);
    place->drawn = field_int(evidence, "frame", 1, PLAY_MAX_FRAMES, 1);
    place->handed = field_hash(evidence, "handed", 0);
    place->from.x = field_int(evidence, "first_x", INT16_MIN, INT16_MAX, UNKNOWN);
    place->to.x = field_int(evidence, "last_x", place->from.x, INT16_MAX, place->from.x);
    place->from.y = place->to.y = field_int(evidence, "y", INT16_MIN, INT16_MAX, UNKNOWN);
    place->colour = field_int(evidence, "colour", -1, ST_COLOURS - 1, -1);
    place->sprite = field_int(evidence, "sprite", -1, TWINBEAM_MAX_SPRITES - 1, -1);
    for (int edge = 0; edge < EDGE_COUNT; edge++)
        place->guard[edge] = field_int(evidence, guard_keys[edge], 0, INT32_MAX, UNKNOWN);
}

/* For a machine that now shows the last frame later. */
static bool hold_last_frame(const rules_t *rules, scroll_play_t *play)
{
    scroll_play_resize(play, MIN(play->frame_count + MAX_LAG + MAX_PERIOD, PLAY_MAX_FRAMES));
    const machine_rules_t *machines = rules->machines;
    return machines[0].lag + machines[1].lag > 0 || machines[0].period * machines[1].period > 1;
}

/* A fault at the guard moves when the guard does. */
static bool follow_guard(const kept_case_t *kept, const scroll_runner_t *runner, int edge,
                         scroll_play_t *play)
{
    const fault_place_t *place = kept->state;
    int guard = side_rules(runner, side_of(kept->verdict))->guard[edge];
    if (place->guard[edge] == UNKNOWN || guard == TWINBEAM_NO_GUARD || guard == place->guard[edge])
        return false;
    int outwards = CLAMP(guard - place->guard[edge], -SPRITE_RANGE, SPRITE_RANGE);
    int step = edge == TWINBEAM_LEFT || edge == TWINBEAM_TOP ? -outwards : outwards;
    for (actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++)
        *(edge < TWINBEAM_TOP ? &actor->x : &actor->y) += step;
    scroll_play_normalise(play, &runner->bench->rules);
    return true;
}

static bool is_fold(const verdict_t *verdict)
{
    return strcmp(verdict->causes[0], scroll_causes[SCROLL_FOLD].name) == 0;
}

static offer_t attempt(const kept_case_t *kept, size_t step, void *input)
{
    enum { HOLD, FIXED_PLAY, FIRST_EDGE, STEPS = FIRST_EDGE + EDGE_COUNT };
    const verdict_t *old = kept->verdict;
    scroll_runner_t *runner = scroll_ready(kept->target)->runner;
    bool is_made;
    if (step == HOLD)
        is_made = hold_last_frame(&runner->bench->rules, input);
    else if (step == FIXED_PLAY)
        is_made = is_fold(old) && find_folding_play(runner, side_of(old), old->site, input);
    else if (step < STEPS)
        is_made = follow_guard(kept, runner, (int)step - FIRST_EDGE, input);
    else
        return OFFER_EXHAUSTED;
    return is_made ? OFFER_MADE : OFFER_SKIPPED;
}

static bool is_compared(const fault_place_t *place, const view_t *view)
{
    const rules_t *rules = view->rules;
    area_t window = view_window(view);
    int line = place->from.y - view->corner.y;
    unsigned colours = place->colour == ST_COLOURS ? UINT16_MAX
                       : place->colour < 0         ? 0
                                                   : 1u << place->colour;
    if (place->from.x == UNKNOWN)
        return true;
    return place->from.x >= window.left && place->to.x < window.right &&
           place->from.y >= window.top && place->from.y < window.bottom &&
           !(colours & rules->raster_colours && line >= rules->raster_first &&
             line <= rules->raster_last) &&
           (place->sprite < 0 || view->shown >> place->sprite & 1);
}

/* Another fault in the same pixels could hide this one. */
static bool is_right(const fault_place_t *place, scroll_runner_t *runner, int side)
{
    errors_t errors;
    if (place->from.x == UNKNOWN || !scroll_runner_find_errors(runner, side, &errors))
        return true;
    point_t corner = runner->sides[side].view.corner;
    int first = (place->from.x - corner.x) / 16, last = (place->to.x - corner.x) / 16;
    return !(errors.lines[place->from.y - corner.y] & ((2u << last) - (1u << first)));
}

static bool side_arrives(const fault_place_t *place, scroll_runner_t *runner,
                         const scroll_play_t *play, int index)
{
    const side_t *side = &runner->sides[index];
    const side_t *base = runner->bench->base.name ? side + MACHINE_COUNT : side;
    scroll_runner_start(runner, play, EVERY_ACTOR, 1u << index | 1u << (index + MACHINE_COUNT));
    while (scroll_runner_step(runner) && side->is_running && base->is_running)
        if (side->is_due && side->view.world->frame.number >= place->drawn)
            return is_compared(place, &side->view) && is_right(place, runner, index);
    return false;
}

static bool begins_like_case(const kept_case_t *kept, const scroll_play_t *play)
{
    const fault_place_t *place = kept->state;
    const scroll_play_t *kept_play = kept->input;
    return play->frame_count >= place->drawn && kept_play->frame_count >= place->drawn &&
           memcmp(play->camera, kept_play->camera, place->drawn * sizeof *play->camera) == 0 &&
           hash_handed(scroll_rules(kept->target), play, place->drawn) == place->handed;
}

static bool arrives(const kept_case_t *kept, const void *input)
{
    const fault_place_t *place = kept->state;
    const scroll_play_t *play = input;
    scroll_runner_t *runner = scroll_ready(kept->target)->runner;
    if (!begins_like_case(kept, play))
        return false;
    for (int side = 0; side < MACHINE_COUNT; side++)
        if (place->sides >> side & 1 && !side_arrives(place, runner, play, side))
            return false;
    return true;
}

/* An edit to the faulty line, or half a cure, changes a fault's site. */
static bool may_be_fault(const kept_case_t *kept, const void *input, const verdict_t *verdict)
{
    const fault_place_t *place = kept->state;
    const verdict_t *old = kept->verdict;
    if (strcmp(old->causes[0], verdict->causes[0]) != 0 || !(place->sides >> side_of(verdict) & 1))
        return false;
    return (verdict->frame == old->frame && begins_like_case(kept, input)) ||
           (is_fold(old) && sprite_folds_overlap(old->site, verdict->site));
}

/* The author's play stands for the case on those of its machines that are left. */
static json_t *adopt(const kept_case_t *kept, const void *input)
{
    const fault_place_t *place = kept->state;
    const scroll_play_t *play = input;
    const scroll_runner_t *runner = scroll_ready(kept->target)->runner;
    unsigned sides = 0;
    int drawn = play->frame_count;
    for (int side = 0; side < MACHINE_COUNT; side++)
        if (place->sides >> side & 1 && side_rules(runner, side)->runs) {
            sides |= 1u << side;
            drawn = MIN(drawn, machine_drawn_frame(side_rules(runner, side), play->frame_count));
        }
    return sides && drawn > 0 ? evidence_of_frame(kept->target, play, sides, drawn) : NULL;
}

const reach_kind_t scroll_reach = {
    .record = record,
    .open = open_evidence,
    .read_outgrown = scroll_play_from_json_cut_down,
    .attempt = attempt,
    .arrives = arrives,
    .may_be_fault = may_be_fault,
    .adopt = adopt,
};
