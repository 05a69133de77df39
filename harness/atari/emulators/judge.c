#include "harness/atari/emulators/judge.h"

#include "harness/base/memory.h"
#include "models/common/util.h"

enum {
    LONGEST_GAP = 2, /* a fault in one of three buffers shows on every third tick */
    EDGE_GAP = 3,    /* wrong pixels may happen to have the right colour */
    EDGE_WIDTH = 32,
    START_UP_VBLS = 150, /* by VBL, the machines are expected to differ while a program sets up */
};

static const char out_of_step[] =
    "the two sides went out of step; give --tick and --joystick for an exact comparison";
static const char stalled[] =
    "both sides stopped ticking; it has hung, or waits for a key where fire should do";

typedef struct {
    const hatari_setup_t *setup;
    const record_t *record;
    bool *in_step; /* by tick */
    judgement_t judgement;
} court_t;

const char *symptom_name(symptom_kind_t kind)
{
    static const char *const names[SYMPTOM_KINDS] = {
        "edge", "picture", "crash", "hang", "exit", "flicker", "guard", "out-of-step", "stall",
    };
    return names[kind];
}

static bool picture_changes(const moment_t *moment, int side)
{
    return moment->hashes[side] != moment[-1].hashes[side];
}

/* An inexact comparison means something only while the sides keep the same pace. Before the stick
   first moves they can fall in step again; after it, they may have played different games. */
static void follow_pace(const court_t *court, const steering_t *play)
{
    const hatari_setup_t *setup = court->setup;
    bool steered = false;
    court->in_step[0] = true;
    for (int tick = 1; tick <= court->record->recorded; tick++) {
        const moment_t *moment = &court->record->moments[tick];
        bool in_step = court->in_step[tick - 1];
        steered |= steering_stick(play, tick) != 0;
        if (!setup->by_tick && picture_changes(moment, 0) != picture_changes(moment, 1))
            in_step = false;
        if (!setup->by_variable && steered && moment->vbls[0] != moment->vbls[1])
            in_step = false;
        court->in_step[tick] = in_step || (!steered && moment->hashes[0] == moment->hashes[1]);
    }
}

static const uint64_t *hashes_at(const record_t *record, int tick, bool guarded)
{
    return guarded ? record->moments[tick].guarded_hashes : record->moments[tick].hashes;
}

/* Whether either side shows a picture that the other does not show at about that time. */
static bool differs(const record_t *record, int tick, bool guarded)
{
    const uint64_t *now = hashes_at(record, tick, guarded);
    bool found[2] = {false, false};
    for (int near = MAX(tick - DRIFT_TICKS, 1); near <= MIN(tick + DRIFT_TICKS, record->recorded);
         near++)
        for (int side = 0; side < 2; side++)
            found[side] |= now[side] == hashes_at(record, near, guarded)[!side];
    return !found[0] || !found[1];
}

static void see(court_t *court, symptom_kind_t kind, symptom_t symptom)
{
    if (!court->judgement.symptoms[kind].tick)
        court->judgement.symptoms[kind] = symptom;
}

static bool is_at_edge(const hatari_setup_t *setup, rect_t area)
{
    int gap = MIN(area.x, ATARI_WIDTH - area.x - area.width);
    return gap <= setup->guard_width + EDGE_GAP && area.width <= EDGE_WIDTH;
}

/* The difference that starts at a tick, up to where the sides agree again. */
static symptom_t follow_difference(const record_t *record, int tick)
{
    symptom_t symptom = {.tick = tick, .last_tick = tick, .area = record->moments[tick].area};
    for (; tick <= record->ticks && tick <= symptom.last_tick + LONGEST_GAP + 1; tick++)
        if (differs(record, tick, true)) {
            symptom.last_tick = tick;
            symptom.count++;
        }
    return symptom;
}

/* A side that was merely late catches up with a change of its own, just after the difference. */
static bool kept_pace(const court_t *court, const symptom_t *symptom)
{
    const record_t *record = court->record;
    int after = MIN(symptom->last_tick + DRIFT_TICKS + 1, record->recorded);
    for (int tick = symptom->tick; tick <= after; tick++)
        if (!court->in_step[tick] ||
            (!court->setup->by_tick && picture_changes(&record->moments[tick], 0) !=
                                           picture_changes(&record->moments[tick], 1)))
            return false;
    return true;
}

static void judge_difference(court_t *court, symptom_t symptom)
{
    const hatari_setup_t *setup = court->setup;
    bool at_start_up = !setup->by_tick && symptom.last_tick <= START_UP_VBLS;
    bool cut_short = symptom.last_tick + LONGEST_GAP >= court->record->ticks;
    if (!kept_pace(court, &symptom)) {
        if (!at_start_up)
            see(court, SYMPTOM_OUT_OF_STEP, symptom);
        else if (cut_short)
            court->judgement.doubt = out_of_step;
    } else if (symptom.count < setup->lasting) {
        if (!at_start_up && !cut_short)
            see(court, SYMPTOM_FLICKER, symptom);
    } else {
        see(court, is_at_edge(setup, symptom.area) ? SYMPTOM_EDGE : SYMPTOM_PICTURE, symptom);
    }
}

static void judge_pictures(court_t *court)
{
    const record_t *record = court->record;
    for (int tick = 1; tick <= record->ticks; tick++) {
        if (differs(record, tick, true)) {
            symptom_t symptom = follow_difference(record, tick);
            judge_difference(court, symptom);
            tick = symptom.last_tick;
        } else if (differs(record, tick, false) && court->in_step[tick]) {
            see(court, SYMPTOM_GUARD, (symptom_t){.tick = tick});
        }
    }
}

static void judge_ending(court_t *court, int side, int ticks)
{
    const ending_t *ending = &court->record->endings[side], *other = &court->record->endings[!side];
    symptom_t symptom = {.tick = CLAMP(ending->tick, 1, ticks), .side = side, .ending = *ending};
    if (ending->kind == ENDING_CRASH)
        see(court, SYMPTOM_CRASH, symptom);
    else if (ending->kind == ENDING_STALL && other->kind == ENDING_STALL)
        see(court, SYMPTOM_STALL, symptom);
    else if (ending->kind == ENDING_NONE || ending->kind == other->kind ||
             other->kind == ENDING_CRASH)
        return;
    else if (!court->in_step[court->record->recorded])
        see(court, SYMPTOM_OUT_OF_STEP, symptom);
    else
        see(court, ending->kind == ENDING_STALL ? SYMPTOM_HANG : SYMPTOM_EXIT, symptom);
}

judgement_t judge_record(const hatari_setup_t *setup, const steering_t *play,
                         const record_t *record)
{
    court_t court = {.setup = setup,
                     .record = record,
                     .in_step = allocate((size_t)record->recorded + 1, sizeof(bool))};
    follow_pace(&court, play);
    judge_pictures(&court);
    for (int side = 0; side < 2; side++)
        judge_ending(&court, side, steering_ticks(play));
    if (court.judgement.symptoms[SYMPTOM_STALL].tick)
        court.judgement.doubt = stalled;
    else if (court.judgement.symptoms[SYMPTOM_OUT_OF_STEP].tick)
        court.judgement.doubt = out_of_step;
    free(court.in_step);
    return court.judgement;
}
