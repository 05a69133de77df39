#include "harness/atari/scroller/diagnose.h"

#include "harness/atari/scroller/features.h"
#include "harness/atari/scroller/layout.h"
#include "harness/atari/scroller/sites.h"
#include "harness/atari/scroller/study.h"
#include "harness/base/memory.h"

enum { RING_UNKNOWN = -1 };

struct diagnoser {
    scroll_runner_t *runner;
    study_t *study;
    site_namer_t *namer;
    int ring;
    scroll_play_t scratch;
    scroll_evidence_t evidence[MACHINE_COUNT];
    bool are_wrong_alike; /* the machines are wrong in the same places on every frame */
};

diagnoser_t *diagnoser_new(scroll_runner_t *runner)
{
    diagnoser_t *diagnoser = allocate(1, sizeof *diagnoser);
    diagnoser->runner = runner;
    diagnoser->study = study_new(runner);
    diagnoser->namer = site_namer_new(runner);
    diagnoser->ring = RING_UNKNOWN;
    return diagnoser;
}

void diagnoser_free(diagnoser_t *diagnoser)
{
    if (!diagnoser)
        return;
    study_free(diagnoser->study);
    site_namer_free(diagnoser->namer);
    free(diagnoser);
}

const scroll_sign_t *diagnosis_find(const diagnosis_t *diagnosis, scroll_cause_t cause,
                                    const char *site)
{
    const scroll_sign_t *first = NULL;
    for (const scroll_sign_t *sign = diagnosis->signs; sign < diagnosis->signs + diagnosis->count;
         sign++)
        if (sign->cause == cause && (!*site || strcmp(sign->site, site) == 0) &&
            (!first || sign->wrong_cell.frame < first->wrong_cell.frame))
            first = sign;
    return first;
}

/* Keeps the earliest sign of each fault. */
static void add_sign(diagnosis_t *diagnosis, scroll_sign_t sign)
{
    const scroll_sign_t *known = diagnosis_find(diagnosis, sign.cause, sign.site);
    sign.sides = 1u << sign.wrong_cell.side;
    if (known) {
        scroll_sign_t *kept = &diagnosis->signs[known - diagnosis->signs];
        sign.sides = kept->sides |= sign.sides;
        if (sign.wrong_cell.frame < kept->wrong_cell.frame)
            *kept = sign;
    } else if (diagnosis->count < MAX_VERDICTS) {
        int place = diagnosis->count++;
        for (; place > 0 && diagnosis->signs[place - 1].cause > sign.cause; place--)
            diagnosis->signs[place] = diagnosis->signs[place - 1];
        diagnosis->signs[place] = sign;
    }
}

static scroll_sign_t sign_of_reading(diagnoser_t *diagnoser, const reading_t *reading, int index)
{
    scroll_sign_t sign = {
        .cause = reading->cause, .wrong_cell = *reading->wrong_cell, .origin = reading->origin};
    bool asks = sign.cause == SCROLL_FOLD || sign.cause == SCROLL_MISSED_EDIT;
    name_site(diagnoser->namer, &sign, asks && study_needs_sprites(diagnoser->study, index));
    return sign;
}

static void add_signs_of(diagnoser_t *diagnoser, const scroll_play_t *play,
                         scroll_evidence_t *evidence, diagnosis_t *diagnosis)
{
    const reading_t *readings = study_evidence(diagnoser->study, play, evidence);
    site_namer_begin(diagnoser->namer, play);
    for (int i = 0; i < evidence->count; i++)
        if (readings[i].wrong_cell && readings[i].is_proven)
            add_sign(diagnosis, sign_of_reading(diagnoser, &readings[i], i));
    /* The rest may show a second fault with a proven cause, or an earlier sign of a fold. */
    for (int i = 0; i < evidence->count; i++) {
        if (!readings[i].wrong_cell || readings[i].is_proven)
            continue;
        scroll_sign_t sign = sign_of_reading(diagnoser, &readings[i], i);
        if (!diagnosis_find(diagnosis, sign.cause, sign.site)) {
            if (study_confirm(diagnoser->study, i))
                add_sign(diagnosis, sign_of_reading(diagnoser, &readings[i], i));
        } else if (sign.cause == SCROLL_FOLD) {
            add_sign(diagnosis, sign);
        }
    }
}

static void note_change(diagnoser_t *diagnoser, int side, const errors_t *errors,
                        diagnosis_t *diagnosis)
{
    int line = 0;
    while (!errors->lines[line])
        line++;
    scroll_sign_t sign = {.cause = SCROLL_CHANGED,
                          .wrong_cell = wrong_cell_at(diagnoser->runner, side, line,
                                                      16 * __builtin_ctz(errors->lines[line]))};
    sign.wrong_cell.is_shared = diagnoser->are_wrong_alike;
    name_site(diagnoser->namer, &sign, false);
    add_sign(diagnosis, sign);
}

static scroll_cause_t cause_of_fault(const sandbox_fault_t *fault)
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

static void note_fault(diagnoser_t *diagnoser, int index, diagnosis_t *diagnosis)
{
    const side_t *side = &diagnoser->runner->sides[index];
    if (side->fault.kind == FAULT_NONE)
        return;
    scroll_sign_t sign = {.cause = cause_of_fault(&side->fault),
                          .wrong_cell = {.side = index, .frame = side->fault_frame, .line = -1},
                          .fault = side->fault,
                          .refused_write = side->machine->refused_write};
    name_site(diagnoser->namer, &sign, false);
    add_sign(diagnosis, sign);
}

static void observe(diagnoser_t *diagnoser, const scroll_play_t *play, uint8_t *features,
                    diagnosis_t *diagnosis)
{
    scroll_runner_t *runner = diagnoser->runner;
    diagnosis->count = diagnosis->frames_compared = 0;
    diagnoser->evidence[SIDE_STE].count = diagnoser->evidence[SIDE_STF].count = 0;
    diagnoser->are_wrong_alike = true;
    scroll_runner_start(runner, play, EVERY_ACTOR, EVERY_SIDE);
    while (scroll_runner_step(runner) &&
           (runner->sides[SIDE_STE].is_running || runner->sides[SIDE_STF].is_running)) {
        diagnosis->frames_compared++;
        if (features)
            add_frame_features(features, runner);
        errors_t errors[MACHINE_COUNT];
        bool is_wrong[MACHINE_COUNT];
        for (int side = 0; side < MACHINE_COUNT; side++)
            is_wrong[side] = scroll_runner_find_errors(runner, side, &errors[side]);
        diagnoser->are_wrong_alike &=
            is_wrong[0] == is_wrong[1] &&
            (!is_wrong[0] || memcmp(errors[0].lines, errors[1].lines, sizeof errors->lines) == 0);
        for (int side = 0; side < MACHINE_COUNT; side++)
            if (is_wrong[side] && runner->bench->base.name)
                note_change(diagnoser, side, &errors[side], diagnosis);
            else if (is_wrong[side])
                evidence_gather(&diagnoser->evidence[side], runner, side, &errors[side],
                                diagnoser->ring);
    }
    diagnosis->base_faulted = false;
    for (int side = 0; side < MACHINE_COUNT; side++) {
        note_fault(diagnoser, side, diagnosis);
        diagnosis->base_faulted |= side_rules(runner, side)->runs &&
                                   runner->sides[side + MACHINE_COUNT].fault.kind != FAULT_NONE;
    }
}

void diagnose(diagnoser_t *diagnoser, const scroll_play_t *play, uint8_t *features,
              diagnosis_t *diagnosis)
{
    if (diagnoser->ring == RING_UNKNOWN) {
        diagnoser->ring = measure_ring(diagnoser->runner, &diagnoser->scratch);
        diagnoser->runner->stf_copies_strip =
            measure_copying(diagnoser->runner, &diagnoser->scratch);
    }
    observe(diagnoser, play, features, diagnosis);
    if (scroll_runner_fault_is_doubtful(diagnoser->runner))
        observe(diagnoser, play, features, diagnosis);
    if (features)
        add_code_features(features, diagnoser->runner);
    for (int side = 0; side < MACHINE_COUNT; side++)
        if (diagnoser->evidence[side].count > 0)
            add_signs_of(diagnoser, play, &diagnoser->evidence[side], diagnosis);
    /* An STf that copies its screen from a buffer of its own has the STe's fault, with no trace of
       where it came from. */
    const scroll_sign_t *unexplained = diagnosis_find(diagnosis, SCROLL_UNEXPLAINED, "");
    if (unexplained && diagnoser->are_wrong_alike && unexplained->sides != BOTH_MACHINES &&
        diagnosis->count > 1)
        diagnosis->count--;
}
