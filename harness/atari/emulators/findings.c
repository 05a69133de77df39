#include "harness/atari/emulators/findings.h"

#include "harness/atari/emulators/waiting.h"
#include "harness/base/memory.h"
#include "harness/core/input.h"
#include "models/common/util.h"

typedef enum { REPLAY_SAME, REPLAY_NEEDS_JUNK, REPLAY_DIFFERENT } replayed_t;

/* Further runs of one play, made when they are first needed. */
typedef struct {
    target_t *target;
    const play_t *play;
    bool has_run[2];
    judgement_t judgements[2]; /* as it is, and with clean RAM */
} replays_t;

/* A viewer that wants no picture is served from the cache. */
judgement_t findings_observe(target_t *target, const play_t *play, viewer_t *viewer)
{
    hatari_t *hatari = target->state;
    const uint64_t hash = input_hash(target, play);
    if (hatari->latest_input != hash ||
        (viewer && viewer->last_picture >= MAX(viewer->first_picture, 1)))
        hatari->latest = observe_play(target, play, viewer);
    else if (viewer)
        game_compare(target, play, &(trial_t){.viewer = viewer});
    hatari->latest_input = hash;
    return hatari->latest;
}

static bool shows_again(replays_t *replays, bool clean, seen_kind_t kind, const seen_t *symptom)
{
    if (!replays->has_run[clean]) {
        play_t *play = input_clone(replays->target, replays->play);
        play->fills[0] = clean ? (fill_t){0} : play->fills[0];
        replays->judgements[clean] = observe_play(replays->target, play, NULL);
        free(play);
        replays->has_run[clean] = true;
    }
    return replays->judgements[clean].symptoms[kind].tick == symptom->tick;
}

/* What shows with clean RAM too has repeated, so most findings take one replay. */
static replayed_t replay(replays_t *replays, seen_kind_t kind, const seen_t *symptom)
{
    if (shows_again(replays, true, kind, symptom))
        return REPLAY_SAME;
    bool has_junk = replays->play->fills[0].seed || replays->play->fills[0].value;
    return has_junk && shows_again(replays, false, kind, symptom) ? REPLAY_NEEDS_JUNK
                                                                  : REPLAY_DIFFERENT;
}

static verdict_t make_verdict(const hatari_setup_t *setup, seen_kind_t kind, const seen_t *symptom,
                              replayed_t replayed)
{
    const char *label = replayed == REPLAY_DIFFERENT                   ? LABEL_UNREPEATABLE
                        : !setup_is_exact(setup) && kind != SEEN_CRASH ? LABEL_INEXACT
                                                                       : "";
    bool is_bug = symptom_is_bug(kind) && replayed != REPLAY_DIFFERENT;
    char word[VERDICT_WORD_SIZE];
    text_format(word, sizeof word, "%s%s", symptom_name(kind), label);
    verdict_t verdict = verdict_make(is_bug ? SEVERITY_BUG : SEVERITY_NOTE, word, symptom->tick,
                                     symptom->count ? symptom->area.y : -1);

    bool needs_junk = is_bug && replayed == REPLAY_NEEDS_JUNK;
    if (needs_junk || kind == SEEN_EDGE || kind == SEEN_PICTURE) {
        verdict_add_cause(&verdict, needs_junk ? CAUSE_RAM : CAUSE_UNEXPLAINED);
        text_append(verdict.id, sizeof verdict.id, "-%s", word);
        return verdict;
    }
    verdict_add_cause(&verdict, symptom_name(kind));
    if (kind == SEEN_CRASH)
        text_append(verdict.id, sizeof verdict.id, "-%s", symptom->ending.fault);
    text_append(verdict.id, sizeof verdict.id, "%s", label);
    return verdict;
}

static const char *doubt_of(target_t *target, const judgement_t *judgement,
                            const verdicts_t *verdicts)
{
    hatari_t *hatari = target->state;
    if (judgement->doubt || !verdicts || verdicts_have_bug(verdicts) ||
        problem_is_set(&target->failure))
        return judgement->doubt;
    if (!hatari->knows_waiting)
        hatari->waiting = waiting_doubt(&hatari->setup, &target->failure);
    hatari->knows_waiting = true;
    return hatari->waiting;
}

difference_t findings_compare(target_t *target, const void *input, const trial_t *trial)
{
    judgement_t judgement = findings_observe(target, input, trial->viewer);
    replays_t replays = {.target = target, .play = input};
    for (seen_kind_t kind = 0;
         trial->named && !problem_is_set(&target->failure) && kind < SEEN_KINDS; kind++) {
        const seen_t *symptom = &judgement.symptoms[kind];
        if (!symptom->tick)
            continue;
        replayed_t replayed = replay(&replays, kind, symptom);
        verdict_t verdict =
            make_verdict(&((hatari_t *)target->state)->setup, kind, symptom, replayed);
        if (!problem_is_set(&target->failure))
            verdicts_add(trial->named, &verdict);
    }
    return (difference_t){.doubt = doubt_of(target, &judgement, trial->named)};
}
