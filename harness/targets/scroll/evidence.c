#include "harness/targets/scroll/evidence.h"

#include "harness/base/memory.h"

enum {
    MAX_A_FRAME = 24,
    REMEMBERED = 2 * MAX_A_FRAME, /* a patch that stays is a witness only once */
};

static uint32_t patch_ends(const errors_t *errors, int line)
{
    uint32_t above = line > 0 ? errors->lines[line - 1] : 0;
    uint32_t below = line + 1 < TWINBEAM_HEIGHT ? errors->lines[line + 1] : 0;
    return errors->lines[line] & ~(above & below);
}

static bool is_known(const evidence_t *evidence, const witness_t *witness)
{
    for (int i = MAX(evidence->count - REMEMBERED, 0); i < evidence->count; i++) {
        const witness_t *old = &evidence->items[i];
        if (old->address == witness->address && old->content == witness->content &&
            old->at.x == witness->at.x && old->at.y == witness->at.y &&
            !(witness->wrong & ~old->wrong))
            return true;
    }
    return false;
}

/* False if the rest of the frame says nothing more. */
static bool add_witness(evidence_t *evidence, const rig_t *rig, witness_t witness, bool leads,
                        int ring)
{
    const side_t *other = &rig->sides[!witness.side];
    const area_t area = rig->bench->rules.area;
    int left = witness.at.x - rig->sides[witness.side].view.corner.x;
    witness.is_shared = other->is_running &&
                        !(planar_unlike(displayed_pixels(rig, witness.side, witness.line, left),
                                        displayed_pixels(rig, !witness.side, witness.line, left)) &
                          pixel_span(area.left - left, area.right - left));
    witness_trace(&witness, rig, ring);
    if (leads)
        witness_check_scroll(&witness, rig);
    evidence->items[evidence->count++] = witness;
    return !witness.is_displaced;
}

void evidence_gather(evidence_t *evidence, const rig_t *rig, int side, const errors_t *errors,
                     int ring)
{
    int total = 0, room = MIN(MAX_WITNESSES / rig->play->frame_count - 1, MAX_A_FRAME);
    int first = -1, broad = -1, half = area_size(rig->bench->rules.area).x / 32;
    for (int line = TWINBEAM_HEIGHT - 1; line >= 0; line--)
        if (errors->lines[line]) {
            total += __builtin_popcount(patch_ends(errors, line));
            first = line;
            broad = __builtin_popcount(errors->lines[line]) >= half ? line : broad;
        }
    /* A line that is fetched from the wrong place may lie below a smaller fault. */
    if (broad > first &&
        !add_witness(evidence, rig,
                     witness_find(rig, side, broad, __builtin_ctz(errors->lines[broad])), true,
                     ring))
        return;
    for (int line = 0, index = 0; line < TWINBEAM_HEIGHT; line++)
        for (uint32_t ends = patch_ends(errors, line); ends; ends &= ends - 1, index++) {
            if (index * room % total >= room)
                continue;
            witness_t witness = witness_find(rig, side, line, __builtin_ctz(ends));
            if (is_known(evidence, &witness) && (index > 0 || total < half))
                continue;
            if (!add_witness(evidence, rig, witness, index == 0, ring))
                return;
        }
}

void evidence_revisit(const witness_t *witnesses, int count, rig_t *rig, const play_t *play,
                      uint32_t cast, witness_t *revisited)
{
    int side = witnesses->side;
    rig_start(rig, play, cast, 1u << side);
    for (int i = 0; i < count; i++) {
        while (rig->world->frame.number < witnesses[i].frame && rig_step(rig))
            continue;
        revisited[i] = witnesses[i];
        if (rig->sides[side].is_running) {
            if (side_rules(rig, side)->step.x > 1 || side_rules(rig, side)->step.y > 1)
                rig_find_errors(rig, side, &(errors_t){0}); /* settles which sprites show */
            revisited[i] = witness_at(rig, side, witnesses[i].line, witnesses[i].x);
            revisited[i].is_shared = witnesses[i].is_shared;
            witness_trace(&revisited[i], rig, witnesses[i].ring);
            if (witnesses[i].leads_frame)
                witness_check_scroll(&revisited[i], rig);
        }
    }
}

planar_t *evidence_watch(const witness_t *witnesses, int count, rig_t *rig, const play_t *play,
                         uint32_t cast)
{
    int side = witnesses->side, frames = witnesses[count - 1].frame;
    planar_t *history = allocate((size_t)frames * count, sizeof *history);
    rig_start(rig, play, cast, 1u << side);
    for (int frame = 0; frame < frames && rig_step(rig); frame++)
        for (int i = 0; i < count; i++)
            history[frame * count + i] = planar_fetch(rig->sides[side].ram, witnesses[i].address);
    return history;
}

/* The pixels of the witness's own position that no living actor covers. Sets `is_drawn` if the
   cell holds what shows of one of them. */
static uint16_t open_pixels(const witness_t *witness, const rig_t *rig, planar_t cell,
                            bool *is_drawn)
{
    int frame = rig->world->frame.number;
    uint16_t open = ALL_PIXELS;
    for (int id = rig->play->actor_count - 1; id >= 0; id--) {
        const actor_t *actor = &rig->play->actors[id];
        if (frame < actor->first || frame > actor->last)
            continue;
        point_t at = play_actor_at(rig->play, &rig->bench->rules, actor, frame);
        uint16_t mask;
        planar_t pixels = image_pixels(&rig->world->images[id], witness->at.x - at.x,
                                       witness->at.y - at.y, &mask);
        *is_drawn |= mask & open && !(planar_unlike(cell, pixels) & mask & open);
        open &= (uint16_t)~mask;
    }
    return open;
}

/* One cell, with sprites and without, as the last frame left it. */
typedef struct {
    planar_t cell, scenery;
    bool drawn_beyond; /* a sprite was drawn at its own position while it stood for another */
} trace_t;

static void follow_cell(witness_t *witness, const rig_t *rig, trace_t *trace, planar_t cell)
{
    planar_t scenery = planar_fetch(rig->sides[witness->side].ram, witness->address);
    bool is_drawn = false;
    uint16_t open = cell == scenery ? ALL_PIXELS : open_pixels(witness, rig, cell, &is_drawn);
    /* A sprite that is drawn on a cell just as it is refilled carries nothing over. */
    bool is_fresh = scenery != trace->scenery && !trace->drawn_beyond && open &&
                    !(planar_unlike(cell, scenery) & open);
    if (cell == scenery || is_fresh)
        witness->is_carried = trace->drawn_beyond = false;
    point_t alias;
    if (cell != scenery && !trace->drawn_beyond &&
        witness_find_alias(witness, rig, scenery, &alias)) {
        witness->is_carried = true;
        witness->carried_from = alias;
        trace->drawn_beyond = is_drawn && cell != trace->cell;
    }
    trace->cell = cell;
    trace->scenery = scenery;
}

void evidence_find_carried(witness_t *witnesses, int count, rig_t *rig, const play_t *play)
{
    int frames = witnesses[count - 1].frame;
    planar_t *history = evidence_watch(witnesses, count, rig, play, EVERY_ACTOR);
    trace_t *traces = allocate(count, sizeof *traces);
    rig_start(rig, play, 0, 1u << witnesses->side);
    for (int frame = 0; frame < frames && rig_step(rig); frame++)
        for (int i = count - 1; i >= 0 && witnesses[i].frame > frame; i--)
            follow_cell(&witnesses[i], rig, &traces[i], history[frame * count + i]);
    free(traces);
    free(history);
}
