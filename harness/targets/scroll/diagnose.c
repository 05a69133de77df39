#include "harness/targets/scroll/diagnose.h"

#include "harness/base/memory.h"
#include "harness/targets/scroll/features.h"
#include "harness/targets/scroll/layout.h"
#include "harness/targets/scroll/sites.h"
#include "harness/targets/scroll/study.h"

enum { RING_UNKNOWN = -1 };

struct clinic {
    rig_t *rig;
    study_t *study;
    site_namer_t *namer;
    int ring;
    play_t scratch;
    evidence_t evidence[MACHINE_COUNT];
    bool are_wrong_alike; /* the machines are wrong in the same places on every frame */
};

clinic_t *clinic_new(rig_t *rig)
{
    clinic_t *clinic = allocate(1, sizeof *clinic);
    clinic->rig = rig;
    clinic->study = study_new(rig);
    clinic->namer = site_namer_new(rig);
    clinic->ring = RING_UNKNOWN;
    return clinic;
}

void clinic_free(clinic_t *clinic)
{
    if (!clinic)
        return;
    study_free(clinic->study);
    site_namer_free(clinic->namer);
    free(clinic);
}

const sign_t *diagnosis_find(const diagnosis_t *diagnosis, scroll_cause_t cause, const char *site)
{
    const sign_t *first = NULL;
    for (const sign_t *sign = diagnosis->signs; sign < diagnosis->signs + diagnosis->count; sign++)
        if (sign->cause == cause && (!*site || strcmp(sign->site, site) == 0) &&
            (!first || sign->witness.frame < first->witness.frame))
            first = sign;
    return first;
}

/* Keeps the earliest sign of each fault. */
static void add_sign(diagnosis_t *diagnosis, sign_t sign)
{
    const sign_t *known = diagnosis_find(diagnosis, sign.cause, sign.site);
    sign.sides = 1u << sign.witness.side;
    if (known) {
        sign_t *kept = &diagnosis->signs[known - diagnosis->signs];
        sign.sides = kept->sides |= sign.sides;
        if (sign.witness.frame < kept->witness.frame)
            *kept = sign;
    } else if (diagnosis->count < MAX_VERDICTS) {
        int place = diagnosis->count++;
        for (; place > 0 && diagnosis->signs[place - 1].cause > sign.cause; place--)
            diagnosis->signs[place] = diagnosis->signs[place - 1];
        diagnosis->signs[place] = sign;
    }
}

static sign_t sign_of_reading(clinic_t *clinic, const reading_t *reading, int index)
{
    sign_t sign = {
        .cause = reading->cause, .witness = *reading->witness, .origin = reading->origin};
    bool asks = sign.cause == SCROLL_FOLD || sign.cause == SCROLL_MISSED_EDIT;
    name_site(clinic->namer, &sign, asks && study_needs_sprites(clinic->study, index));
    return sign;
}

static void add_signs_of(clinic_t *clinic, const play_t *play, evidence_t *evidence,
                         diagnosis_t *diagnosis)
{
    const reading_t *readings = study_evidence(clinic->study, play, evidence);
    site_namer_begin(clinic->namer, play);
    for (int i = 0; i < evidence->count; i++)
        if (readings[i].witness && readings[i].is_proven)
            add_sign(diagnosis, sign_of_reading(clinic, &readings[i], i));
    /* The rest may show a second fault with a proven cause, or an earlier sign of a fold. */
    for (int i = 0; i < evidence->count; i++) {
        if (!readings[i].witness || readings[i].is_proven)
            continue;
        sign_t sign = sign_of_reading(clinic, &readings[i], i);
        if (!diagnosis_find(diagnosis, sign.cause, sign.site)) {
            if (study_confirm(clinic->study, i))
                add_sign(diagnosis, sign_of_reading(clinic, &readings[i], i));
        } else if (sign.cause == SCROLL_FOLD) {
            add_sign(diagnosis, sign);
        }
    }
}

static void note_change(clinic_t *clinic, int side, const errors_t *errors, diagnosis_t *diagnosis)
{
    int line = 0;
    while (!errors->lines[line])
        line++;
    sign_t sign = {
        .cause = SCROLL_CHANGED,
        .witness = witness_at(clinic->rig, side, line, 16 * __builtin_ctz(errors->lines[line]))};
    sign.witness.is_shared = clinic->are_wrong_alike;
    name_site(clinic->namer, &sign, false);
    add_sign(diagnosis, sign);
}

static scroll_cause_t cause_of_fault(const fault_t *fault)
{
    switch (fault->kind) {
    case FAULT_SIGNAL:
    case FAULT_EXIT:
        return SCROLL_CRASH;
    case FAULT_HANG:
        return SCROLL_HANG;
    case FAULT_REGISTER:
        return fault->value == REFUSED_BLIT_PAST_RAM  ? SCROLL_STRAY_WRITE
               : fault->value == REFUSED_ENDLESS_BLIT ? SCROLL_HANG
                                                      : SCROLL_BAD_REGISTER;
    default:
        return SCROLL_STRAY_WRITE;
    }
}

static void note_fault(clinic_t *clinic, int index, diagnosis_t *diagnosis)
{
    const side_t *side = &clinic->rig->sides[index];
    if (side->fault.kind == FAULT_NONE)
        return;
    sign_t sign = {.cause = cause_of_fault(&side->fault),
                   .witness = {.side = index, .frame = side->fault_frame, .line = -1},
                   .fault = side->fault,
                   .refused_write = side->machine->refused_write};
    name_site(clinic->namer, &sign, false);
    add_sign(diagnosis, sign);
}

static void observe(clinic_t *clinic, const play_t *play, uint8_t *features, diagnosis_t *diagnosis)
{
    rig_t *rig = clinic->rig;
    diagnosis->count = diagnosis->frames_compared = 0;
    clinic->evidence[SIDE_STE].count = clinic->evidence[SIDE_STF].count = 0;
    clinic->are_wrong_alike = true;
    rig_start(rig, play, EVERY_ACTOR, EVERY_SIDE);
    while (rig_step(rig) && (rig->sides[SIDE_STE].is_running || rig->sides[SIDE_STF].is_running)) {
        diagnosis->frames_compared++;
        if (features)
            add_frame_features(features, rig);
        errors_t errors[MACHINE_COUNT];
        bool is_wrong[MACHINE_COUNT];
        for (int side = 0; side < MACHINE_COUNT; side++)
            is_wrong[side] = rig_find_errors(rig, side, &errors[side]);
        clinic->are_wrong_alike &=
            is_wrong[0] == is_wrong[1] &&
            (!is_wrong[0] || memcmp(errors[0].lines, errors[1].lines, sizeof errors->lines) == 0);
        for (int side = 0; side < MACHINE_COUNT; side++)
            if (is_wrong[side] && rig->bench->base.name)
                note_change(clinic, side, &errors[side], diagnosis);
            else if (is_wrong[side])
                evidence_gather(&clinic->evidence[side], rig, side, &errors[side], clinic->ring);
    }
    for (int side = 0; side < MACHINE_COUNT; side++)
        note_fault(clinic, side, diagnosis);
}

void diagnose(clinic_t *clinic, const play_t *play, uint8_t *features, diagnosis_t *diagnosis)
{
    if (clinic->ring == RING_UNKNOWN) {
        clinic->ring = measure_ring(clinic->rig, &clinic->scratch);
        clinic->rig->stf_copies_strip = measure_copying(clinic->rig, &clinic->scratch);
    }
    observe(clinic, play, features, diagnosis);
    if (rig_fault_is_doubtful(clinic->rig))
        observe(clinic, play, features, diagnosis);
    if (features)
        add_code_features(features, clinic->rig);
    for (int side = 0; side < MACHINE_COUNT; side++)
        if (clinic->evidence[side].count > 0)
            add_signs_of(clinic, play, &clinic->evidence[side], diagnosis);
    /* An STf that copies its screen from a buffer of its own has the STe's fault, with no trace of
       where it came from. */
    const sign_t *unexplained = diagnosis_find(diagnosis, SCROLL_UNEXPLAINED, "");
    if (unexplained && clinic->are_wrong_alike && unexplained->sides != BOTH_MACHINES &&
        diagnosis->count > 1)
        diagnosis->count--;
}
