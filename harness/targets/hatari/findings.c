#include "harness/targets/hatari/findings.h"

#include "harness/base/memory.h"
#include "harness/core/input.h"
#include "harness/targets/hatari/waiting.h"
#include "models/common/util.h"

typedef enum { REPLAY_SAME, REPLAY_NEEDS_JUNK, REPLAY_DIFFERENT } replayed_t;

/* Further runs of one play, made when they are first needed. */
typedef struct {
    target_t *target;
    const steering_t *play;
    bool has_run[2];
    judgement_t judgements[2]; /* as it is, and with clean RAM */
} replays_t;

static record_t *run(target_t *target, const steering_t *play, viewer_t *viewer)
{
    record_t *record = record_play(target->state, play, viewer, &target->failure);
    target->counts.drawn_twice += (uint64_t)record->ticks;
    return record;
}

static bool is_recorded(const target_t *target, const steering_t *play)
{
    const bench_t *bench = target->state;
    return bench->latest && bench->latest_input == input_hash(target, play) &&
           bench->latest->ticks == steering_ticks(play);
}

judgement_t findings_observe(target_t *target, const steering_t *play, viewer_t *viewer)
{
    bench_t *bench = target->state;
    bool wants_pictures = viewer && viewer->last_picture >= MAX(viewer->first_picture, 1);
    if (wants_pictures || !is_recorded(target, play)) {
        free(bench->latest);
        bench->latest = run(target, play, viewer);
        bench->latest_input = input_hash(target, play);
    } else if (viewer) {
        for (int tick = 1; tick <= bench->latest->ticks; tick++)
            viewer->show(viewer, tick, bench->latest->moments[tick].hashes, NULL);
    }
    return judge_record(&bench->setup, play, bench->latest);
}

static bool shows_again(replays_t *replays, bool clean, sight_kind_t kind, const sight_t *sight)
{
    if (!replays->has_run[clean]) {
        steering_t play = *replays->play;
        play.fill = clean ? FILL_ZEROS : play.fill;
        record_t *record = run(replays->target, &play, NULL);
        replays->judgements[clean] = judge_record(replays->target->state, &play, record);
        free(record);
        replays->has_run[clean] = true;
    }
    return replays->judgements[clean].sights[kind].tick == sight->tick;
}

/* What shows with clean RAM too has repeated, so most findings take one replay. */
static replayed_t replay(replays_t *replays, sight_kind_t kind, const sight_t *sight)
{
    if (shows_again(replays, true, kind, sight))
        return REPLAY_SAME;
    bool has_junk = replays->play->fill != FILL_ZEROS;
    return has_junk && shows_again(replays, false, kind, sight) ? REPLAY_NEEDS_JUNK
                                                                : REPLAY_DIFFERENT;
}

static verdict_t make_verdict(const setup_t *setup, sight_kind_t kind, const sight_t *sight,
                              replayed_t replayed)
{
    const char *label = replayed == REPLAY_DIFFERENT                    ? LABEL_UNREPEATABLE
                        : !setup_is_exact(setup) && kind != SIGHT_CRASH ? LABEL_INEXACT
                                                                        : "";
    bool is_bug = sight_is_bug(kind) && replayed != REPLAY_DIFFERENT;
    char symptom[VERDICT_WORD_SIZE];
    text_format(symptom, sizeof symptom, "%s%s", sight_name(kind), label);
    verdict_t verdict = verdict_make(is_bug ? SEVERITY_BUG : SEVERITY_NOTE, symptom, sight->tick,
                                     sight->count ? sight->area.y : -1);

    bool needs_junk = is_bug && replayed == REPLAY_NEEDS_JUNK;
    if (needs_junk || kind == SIGHT_EDGE || kind == SIGHT_PICTURE) {
        verdict_add_cause(&verdict, needs_junk ? CAUSE_RAM : CAUSE_UNEXPLAINED);
        text_append(verdict.id, sizeof verdict.id, "-%s", symptom);
        return verdict;
    }
    verdict_add_cause(&verdict, sight_name(kind));
    if (kind == SIGHT_CRASH)
        text_append(verdict.id, sizeof verdict.id, "-%s", sight->ending.fault);
    text_append(verdict.id, sizeof verdict.id, "%s", label);
    return verdict;
}

static const char *doubt_of(target_t *target, const judgement_t *judgement,
                            const verdicts_t *verdicts)
{
    bench_t *bench = target->state;
    if (judgement->doubt || !verdicts || verdicts_have_bug(verdicts) ||
        problem_is_set(&target->failure))
        return judgement->doubt;
    if (!bench->knows_waiting)
        bench->waiting = waiting_doubt(&bench->setup, &target->failure);
    bench->knows_waiting = true;
    return bench->waiting;
}

difference_t findings_compare(target_t *target, const void *input, const trial_t *trial)
{
    judgement_t judgement = findings_observe(target, input, trial->viewer);
    replays_t replays = {.target = target, .play = input};
    for (sight_kind_t kind = 0;
         trial->named && !problem_is_set(&target->failure) && kind < SIGHT_KINDS; kind++) {
        const sight_t *sight = &judgement.sights[kind];
        if (!sight->tick)
            continue;
        replayed_t replayed = replay(&replays, kind, sight);
        verdict_t verdict = make_verdict(target->state, kind, sight, replayed);
        if (!problem_is_set(&target->failure))
            verdicts_add(trial->named, &verdict);
    }
    return (difference_t){.doubt = doubt_of(target, &judgement, trial->named)};
}
