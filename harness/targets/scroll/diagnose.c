/* A cause is named in two steps. The pixels of a wrong cell suggest where they came from; altered
   runs then settle what the pixels cannot. */
#include "harness/targets/scroll/diagnose.h"

#include "harness/base/memory.h"
#include "harness/targets/scroll/evidence.h"
#include "harness/targets/scroll/features.h"

/* Runs that look again at all of one machine's witnesses. */
typedef enum {
    WITH_SCENERY_ONLY,
    WITH_OTHER_RAM,
    /* In other colours, a match that was chance is gone and a real one stays. */
    WITH_OTHER_COLOURS,
    WITH_THIRD_COLOURS,
    EXPERIMENT_COUNT,
} experiment_t;

enum { RING_UNKNOWN = -1 };

struct clinic {
    rig_t *rig;
    int ring;
    evidence_t evidence[MACHINE_COUNT];
    bool are_wrong_alike; /* the machines are wrong in the same places on every frame */
    play_t altered;

    /* The machine under study. */
    const play_t *play;
    evidence_t *studied;
    bool has_run[EXPERIMENT_COUNT], has_watched;
    witness_t results[EXPERIMENT_COUNT][MAX_WITNESSES];
    sign_t signs[SCROLL_CAUSE_COUNT];
    unsigned proven; /* the origins behind those signs */
    int displaced_frame;
};

clinic_t *clinic_new(rig_t *rig)
{
    clinic_t *clinic = allocate(1, sizeof *clinic);
    clinic->rig = rig;
    clinic->ring = RING_UNKNOWN;
    return clinic;
}

void clinic_free(clinic_t *clinic)
{
    free(clinic);
}

static const witness_t *result_of(clinic_t *clinic, experiment_t experiment, int index)
{
    if (clinic->has_run[experiment])
        return &clinic->results[experiment][index];
    play_t *play = &clinic->altered;
    *play = *clinic->play;
    if (experiment == WITH_SCENERY_ONLY) {
        play->actor_count = play->edit_count = 0;
    } else if (experiment == WITH_OTHER_RAM) {
        play->ram = play->ram == RAM_OF_ZEROS ? RAM_OF_ONES : RAM_OF_ZEROS;
    } else {
        play->level += (int)experiment;
        for (int i = 0; i < play->actor_count; i++)
            play->actors[i].look += (int)experiment * LOOK_COUNT;
    }
    evidence_revisit(clinic->studied->items, clinic->studied->count, clinic->rig, play, EVERY_ACTOR,
                     clinic->results[experiment]);
    clinic->has_run[experiment] = true;
    return &clinic->results[experiment][index];
}

static bool stays_wrong(clinic_t *clinic, const witness_t *witness, const play_t *play,
                        uint32_t cast)
{
    witness_t again;
    evidence_revisit(witness, 1, clinic->rig, play, cast, &again);
    return again.wrong != 0;
}

/* An engine that draws a hidden sprite does so even if it has never been shown. */
static bool draws_hidden_sprite(clinic_t *clinic, const witness_t *witness)
{
    play_t *play = &clinic->altered;
    *play = *clinic->play;
    for (actor_t *actor = play->actors; actor < play->actors + play->actor_count; actor++) {
        if (actor->first > witness->frame || actor->last < witness->frame)
            actor->last = 0;
        point_t at = play_actor_at(play, &clinic->rig->bench->rules, actor, witness->frame);
        actor->x = at.x;
        actor->y = at.y;
        actor->first = witness->frame;
    }
    return stays_wrong(clinic, witness, play, EVERY_ACTOR);
}

static bool reaches(const clinic_t *clinic, int id, int frame, const witness_t *witness)
{
    const actor_t *actor = &clinic->play->actors[id];
    if (frame < actor->first || frame > actor->last)
        return false;
    point_t corner = play_actor_at(clinic->play, &clinic->rig->bench->rules, actor, frame);
    return witness_is_reached(witness, corner, (point_t){actor->width, actor->height},
                              &(point_t){0});
}

static bool sprites_have_met(const clinic_t *clinic, const witness_t *witness)
{
    for (int frame = 1; frame < witness->frame; frame++)
        for (int id = 0, count = 0; id < clinic->play->actor_count; id++)
            if (reaches(clinic, id, frame, witness) && ++count == 2)
                return true;
    return false;
}

/* Restoring in the wrong order takes two sprites on one cell; a trail takes one. */
static scroll_cause_t cause_of_leftover(clinic_t *clinic, const witness_t *witness)
{
    if (!sprites_have_met(clinic, witness))
        return SCROLL_TRAIL;
    for (uint32_t rest = witness->old_sprites; rest; rest &= rest - 1)
        if (stays_wrong(clinic, witness, clinic->play, rest & -rest))
            return SCROLL_TRAIL;
    return SCROLL_RESTORE_ORDER;
}

/* Whether the cell has been beyond any strip's margin since its last edit. It has then been filled
   afresh, so the old tile comes from the engine's map and not from its buffer. */
static bool has_been_far(const play_t *play, const witness_t *witness)
{
    const point_t at = witness->at;
    int edited = witness->frame;
    for (const edit_t *edit = play->edits; edit < play->edits + play->edit_count; edit++)
        if (edit->frame <= witness->frame && edit->column == at.x / 16 && edit->row == at.y / 16)
            edited = edit->frame;
    for (int frame = edited; frame < witness->frame; frame++) {
        int across = at.x - play->camera[frame - 1].x, down = at.y - play->camera[frame - 1].y;
        if (across < -TWINBEAM_WIDTH || across >= 2 * TWINBEAM_WIDTH || down < -TWINBEAM_HEIGHT ||
            down >= 2 * TWINBEAM_HEIGHT)
            return true;
    }
    return false;
}

static scroll_cause_t cause_of_origin(clinic_t *clinic, const witness_t *witness, int origin)
{
    switch (origin) {
    case ORIGIN_OLD_TILE:
        return has_been_far(clinic->play, witness) ? SCROLL_LOST_EDIT : SCROLL_MISSED_EDIT;
    case ORIGIN_HIDDEN_SPRITE:
        return SCROLL_GUARD_IGNORED;
    case ORIGIN_OLD_SPRITE:
        return cause_of_leftover(clinic, witness);
    case ORIGIN_LOWER_SPRITE:
        return SCROLL_SPRITE_ORDER;
    case ORIGIN_UNDERNEATH:
        return SCROLL_MISSING_SPRITE;
    default:
        return SCROLL_FOLD;
    }
}

static void keep_earliest(sign_t *kept, const sign_t *sign)
{
    unsigned sides = kept->sides | sign->sides;
    if (sign->sides && (!kept->sides || sign->witness.frame < kept->witness.frame))
        *kept = *sign;
    kept->sides = sides;
}

static void note(clinic_t *clinic, scroll_cause_t cause, const witness_t *witness, int origin)
{
    keep_earliest(&clinic->signs[cause],
                  &(sign_t){.sides = 1u << witness->side, .witness = *witness, .origin = origin});
}

static unsigned family_of(int origin)
{
    return 1u << origin & ANY_ALIAS ? ANY_ALIAS : 1u << origin;
}

static void prove(clinic_t *clinic, const witness_t *witness, int origin)
{
    note(clinic, cause_of_origin(clinic, witness, origin), witness, origin);
    clinic->proven |= family_of(origin);
}

static bool depends_on_ram(clinic_t *clinic, int index)
{
    return result_of(clinic, WITH_OTHER_RAM, index)->content !=
           clinic->studied->items[index].content;
}

/* Names a cell that sprites and edits have no part in. False if they have. */
static bool judge_scenery(clinic_t *clinic, int index)
{
    const witness_t *witness = &clinic->studied->items[index];
    const witness_t *bare = witness->is_displaced || !witness->wrong
                                ? witness
                                : result_of(clinic, WITH_SCENERY_ONLY, index);
    if (bare->is_displaced) {
        note(clinic, SCROLL_WRONG_SCROLL, bare, 0);
        clinic->displaced_frame = bare->frame;
    }
    if (witness->frame == clinic->displaced_frame)
        return true;
    if (!witness->wrong)
        note(clinic, SCROLL_WRONG_PALETTE, witness, 0);
    if (!bare->wrong)
        return !witness->wrong;
    unsigned aliases = witness_fits(bare) & ANY_ALIAS;
    if (depends_on_ram(clinic, index))
        note(clinic, SCROLL_UNINITIALISED, witness, 0);
    else if (aliases)
        note(clinic, SCROLL_STALE_SCENERY, bare, likeliest_origin(aliases));
    else
        note(clinic, SCROLL_UNEXPLAINED, witness, 0);
    return true;
}

/* Many pixels that all come from one place, and could come from no other. */
static void judge_if_plain(clinic_t *clinic, const witness_t *witness, unsigned origins)
{
    unsigned fits = witness_fits(witness);
    if (!(fits & origins) || fits & clinic->proven || clinic->play->level == LEVEL_OF_COLUMNS ||
        __builtin_popcount(witness->wrong) < CONVINCING_PIXELS)
        return;
    int origin = likeliest_origin(fits);
    if (!(fits & ~family_of(origin)))
        prove(clinic, witness, origin);
}

static bool is_explained_by(const witness_t *witness, unsigned origins)
{
    uint16_t rest = witness->wrong;
    for (; origins; origins &= origins - 1)
        rest &= (uint16_t)~witness->explains[__builtin_ctz(origins)];
    return rest == 0;
}

static bool is_accounted_for(const clinic_t *clinic, const witness_t *witness)
{
    return is_explained_by(witness, clinic->proven);
}

/* False unless the cell's history shows a fold. */
static bool judge_by_history(clinic_t *clinic, int index)
{
    evidence_t *evidence = clinic->studied;
    witness_t *witness = &evidence->items[index];
    if (witness->stride < VISIBLE_COLUMNS || is_accounted_for(clinic, witness))
        return false;
    if (!clinic->has_watched)
        evidence_find_carried(witness, evidence->count - index, clinic->rig, clinic->play);
    clinic->has_watched = true;
    if (!witness->is_carried)
        return false;
    witness->touched_alias = witness->carried_from;
    prove(clinic, witness, ORIGIN_TOUCHED_ALIAS);
    return true;
}

static unsigned lasting_fits(clinic_t *clinic, int index)
{
    const witness_t *witness = &clinic->studied->items[index];
    unsigned fits = witness_fits(witness);
    for (experiment_t run = WITH_OTHER_COLOURS; fits && run <= WITH_THIRD_COLOURS; run++)
        fits &= witness_fits(result_of(clinic, run, index));
    /* On top of a sprite, pixels that pass for a far sprite's must also go when that one does. */
    if (fits & ANY_ALIAS && witness->wrong & witness->covered) {
        witness_t again;
        evidence_revisit(witness, 1, clinic->rig, clinic->play, ~witness->alias_sprites, &again);
        fits &= again.content == witness->content ? ~(unsigned)ANY_ALIAS : ~0u;
    }
    const unsigned either = 1u << ORIGIN_HIDDEN_SPRITE | 1u << ORIGIN_OLD_SPRITE;
    if ((fits & either) == either && !draws_hidden_sprite(clinic, witness))
        fits &= ~(1u << ORIGIN_HIDDEN_SPRITE);
    return fits;
}

/* Whether the cell holds a sprite's leftovers on top of a ghost. */
static bool is_mixed(clinic_t *clinic, int index)
{
    const unsigned both = ANY_ALIAS | 1u << ORIGIN_OLD_SPRITE;
    const witness_t *witness = &clinic->studied->items[index];
    return witness->old_sprites && !(witness->wrong & witness->covered) &&
           is_explained_by(witness, both) &&
           is_explained_by(result_of(clinic, WITH_OTHER_COLOURS, index), both) &&
           is_explained_by(result_of(clinic, WITH_THIRD_COLOURS, index), both);
}

/* False if it stays unexplained. */
static bool judge_closely(clinic_t *clinic, int index)
{
    const witness_t *witness = &clinic->studied->items[index];
    if (is_accounted_for(clinic, witness)) {
        unsigned fits = witness_fits(witness) & clinic->proven & ANY_ALIAS;
        if (fits) /* it may be an earlier sign than the one that gave the proof */
            note(clinic, SCROLL_FOLD, witness, likeliest_origin(fits));
        return true;
    }
    unsigned fits = lasting_fits(clinic, index);
    if (fits)
        prove(clinic, witness, likeliest_origin(fits));
    else if (is_mixed(clinic, index))
        prove(clinic, witness, ORIGIN_OLD_SPRITE);
    else if (depends_on_ram(clinic, index))
        note(clinic, SCROLL_UNINITIALISED, witness, 0);
    else
        return false;
    return true;
}

/* A sprite that is drawn wrongly has parts that merely look missing, or left behind. */
static void note_unexplained(clinic_t *clinic, const witness_t *witness)
{
    note(clinic, SCROLL_UNEXPLAINED, witness, 0);
    for (int cause = SCROLL_GUARD_IGNORED; cause <= SCROLL_MISSING_SPRITE; cause++)
        clinic->signs[cause].sides = 0;
}

static void study(clinic_t *clinic, evidence_t *evidence, diagnosis_t *diagnosis)
{
    clinic->studied = evidence;
    clinic->proven = 0;
    clinic->displaced_frame = 0;
    clinic->has_watched = false;
    memset(clinic->has_run, 0, sizeof clinic->has_run);
    memset(clinic->signs, 0, sizeof clinic->signs);
    bool is_open[MAX_WITNESSES];
    const int count = evidence->count;
    for (int i = 0; i < count; i++) {
        is_open[i] = !judge_scenery(clinic, i);
        if (is_open[i])
            judge_if_plain(clinic, &evidence->items[i], ANY_ALIAS);
    }
    for (int i = 0; i < count; i++)
        is_open[i] = is_open[i] && !judge_by_history(clinic, i);
    for (int i = 0; i < count; i++)
        if (is_open[i])
            judge_if_plain(clinic, &evidence->items[i], ~(unsigned)ANY_ALIAS);
    for (int i = 0; i < count; i++)
        is_open[i] = is_open[i] && !judge_closely(clinic, i);
    for (int i = 0; i < count; i++)
        if (is_open[i] && !is_accounted_for(clinic, &evidence->items[i]))
            note_unexplained(clinic, &evidence->items[i]);
    for (int cause = 0; cause < SCROLL_CAUSE_COUNT; cause++)
        keep_earliest(&diagnosis->signs[cause], &clinic->signs[cause]);
}

static void note_change(diagnosis_t *diagnosis, const rig_t *rig, int side, const errors_t *errors)
{
    int line = 0;
    while (!errors->lines[line])
        line++;
    witness_t witness = witness_find(rig, side, line, __builtin_ctz(errors->lines[line]));
    keep_earliest(&diagnosis->signs[SCROLL_CHANGED],
                  &(sign_t){.sides = 1u << side, .witness = witness});
}

static void note_fault(diagnosis_t *diagnosis, const rig_t *rig, int index)
{
    const side_t *side = &rig->sides[index];
    fault_kind_t kind = side->fault.kind;
    if (kind == FAULT_NONE)
        return;
    scroll_cause_t cause = kind == FAULT_SIGNAL || kind == FAULT_EXIT ? SCROLL_CRASH
                           : kind == FAULT_HANG                       ? SCROLL_HANG
                           : kind == FAULT_REGISTER                   ? SCROLL_BAD_REGISTER
                                                                      : SCROLL_STRAY_WRITE;
    keep_earliest(&diagnosis->signs[cause],
                  &(sign_t){.sides = 1u << index,
                            .witness = {.side = index, .frame = side->fault_frame, .line = -1},
                            .fault = side->fault,
                            .refused_write = side->machine->refused_write});
}

static void observe(clinic_t *clinic, uint8_t *features, diagnosis_t *diagnosis)
{
    rig_t *rig = clinic->rig;
    *diagnosis = (diagnosis_t){0};
    clinic->evidence[SIDE_STE].count = clinic->evidence[SIDE_STF].count = 0;
    clinic->are_wrong_alike = true;
    rig_start(rig, clinic->play, EVERY_ACTOR, EVERY_SIDE);
    while (rig_step(rig) && (rig->sides[SIDE_STE].is_running || rig->sides[SIDE_STF].is_running)) {
        diagnosis->frames_compared++;
        if (features)
            add_frame_features(features, rig);
        errors_t errors[MACHINE_COUNT];
        bool is_wrong[MACHINE_COUNT];
        for (int side = 0; side < MACHINE_COUNT; side++) {
            is_wrong[side] = rig_find_errors(rig, side, &errors[side]);
            if (is_wrong[side] && rig->bench->base.name)
                note_change(diagnosis, rig, side, &errors[side]);
            else if (is_wrong[side])
                evidence_gather(&clinic->evidence[side], rig, side, &errors[side], clinic->ring);
        }
        clinic->are_wrong_alike &=
            is_wrong[0] == is_wrong[1] &&
            (!is_wrong[0] || memcmp(errors[0].lines, errors[1].lines, sizeof errors->lines) == 0);
    }
    for (int side = 0; side < MACHINE_COUNT; side++)
        note_fault(diagnosis, rig, side);
}

void diagnose(clinic_t *clinic, const play_t *play, uint8_t *features, diagnosis_t *diagnosis)
{
    if (clinic->ring == RING_UNKNOWN)
        clinic->ring = measure_ring(clinic->rig, &clinic->altered);
    clinic->play = play;
    observe(clinic, features, diagnosis);
    if (rig_fault_is_doubtful(clinic->rig))
        observe(clinic, features, diagnosis);
    if (features)
        add_code_features(features, clinic->rig);
    for (int side = 0; side < MACHINE_COUNT; side++)
        if (clinic->evidence[side].count > 0)
            study(clinic, &clinic->evidence[side], diagnosis);
    /* An STf that copies its screen from the STe's buffer has the same fault, with no trace of
       where it came from. */
    sign_t *unexplained = &diagnosis->signs[SCROLL_UNEXPLAINED];
    if (clinic->are_wrong_alike && unexplained->sides != BOTH_MACHINES)
        unexplained->sides = 0;
}
