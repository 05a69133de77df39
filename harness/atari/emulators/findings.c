#include "harness/atari/emulators/findings.h"

#include "harness/atari/emulators/waiting.h"
#include "harness/base/memory.h"
#include "harness/core/input.h"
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

static bool shows_again(replays_t *replays, bool clean, symptom_kind_t kind,
                        const symptom_t *symptom)
{
    if (!replays->has_run[clean]) {
        steering_t play = *replays->play;
        play.fill = clean ? FILL_ZEROS : play.fill;
        record_t *record = run(replays->target, &play, NULL);
        replays->judgements[clean] = judge_record(replays->target->state, &play, record);
        free(record);
        replays->has_run[clean] = true;
    }
    return replays->judgements[clean].symptoms[kind].tick == symptom->tick;
}

/* What shows with clean RAM too has repeated, so most findings take one replay. */
static replayed_t replay(replays_t *replays, symptom_kind_t kind, const symptom_t *symptom)
{
    if (shows_again(replays, true, kind, symptom))
        return REPLAY_SAME;
    bool has_junk = replays->play->fill != FILL_ZEROS;
    return has_junk && shows_again(replays, false, kind, symptom) ? REPLAY_NEEDS_JUNK
                                                                  : REPLAY_DIFFERENT;
}

static verdict_t make_verdict(const hatari_setup_t *setup, symptom_kind_t kind,
                              const symptom_t *symptom, replayed_t replayed)
{
    const char *label = replayed == REPLAY_DIFFERENT                      ? LABEL_UNREPEATABLE
                        : !setup_is_exact(setup) && kind != SYMPTOM_CRASH ? LABEL_INEXACT
                                                                          : "";
    bool is_bug = symptom_is_bug(kind) && replayed != REPLAY_DIFFERENT;
    char word[VERDICT_WORD_SIZE];
    text_format(word, sizeof word, "%s%s", symptom_name(kind), label);
    verdict_t verdict = verdict_make(is_bug ? SEVERITY_BUG : SEVERITY_NOTE, word, symptom->tick,
                                     symptom->count ? symptom->area.y : -1);

    bool needs_junk = is_bug && replayed == REPLAY_NEEDS_JUNK;
    if (needs_junk || kind == SYMPTOM_EDGE || kind == SYMPTOM_PICTURE) {
        verdict_add_cause(&verdict, needs_junk ? CAUSE_RAM : CAUSE_UNEXPLAINED);
        text_append(verdict.id, sizeof verdict.id, "-%s", word);
        return verdict;
    }
    verdict_add_cause(&verdict, symptom_name(kind));
    if (kind == SYMPTOM_CRASH)
        text_append(verdict.id, sizeof verdict.id, "-%s", symptom->ending.fault);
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
    for (symptom_kind_t kind = 0;
         trial->named && !problem_is_set(&target->failure) && kind < SYMPTOM_KINDS; kind++) {
        const symptom_t *symptom = &judgement.symptoms[kind];
        if (!symptom->tick)
            continue;
        replayed_t replayed = replay(&replays, kind, symptom);
        verdict_t verdict = make_verdict(target->state, kind, symptom, replayed);
        if (!problem_is_set(&target->failure))
            verdicts_add(trial->named, &verdict);
    }
    return (difference_t){.doubt = doubt_of(target, &judgement, trial->named)};
}
