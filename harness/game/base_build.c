#include "harness/game/base_build.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"
#include "models/common/util.h"

enum {
    NEW,
    BASE,
    MOST_SLIPS = 100,
    NEAR = 2,          /* frames between reading the controls and showing what they did */
    BRIEFEST_NOTE = 8, /* frames: a screen that is being drawn shows another part of itself */
};

const char *game_base_path(fields_t *settings)
{
    return json_string_value(json_array_get(field_texts(settings, "base", 1), 0));
}

void game_use_base(target_t *target)
{
    game_t *game = game_of(target);
    game->has_base = game->clean_power_on = true;
    game->switches[BASE] = game->switches[NEW];
    game->rules.start_up = 0;
    game->rules.excuses_drift = false;
    target->hash = hash_more(target->hash, &game->machines[BASE]->identity, sizeof(uint64_t));
    target->is_game = false;
    target->switch_count = target->flippable = 0;
    target->reach = &game_reach;
    text_format(target->sides[NEW], sizeof target->sides[NEW], "new build");
    text_format(target->sides[BASE], sizeof target->sides[BASE], "base build");
}

/* From this frame of the base on, the new build is so many frames behind. */
typedef struct {
    int frame, behind;
} slip_t;

static bool first_shows(const game_run_t *run, int side, int frame, uint64_t picture)
{
    const frame_record_t *records = run->records[side];
    return frame > 1 && frame <= run->judge.scanned && records[frame - 1].picture == picture &&
           records[frame - 2].picture != picture;
}

/* The next time, before the difference, that a picture of the base comes early or late. Its frame
   is 0 if there is none. */
static slip_t next_slip(const game_run_t *run, slip_t last)
{
    for (int frame = last.frame + 1; frame < run->judge.worst.onset; frame++) {
        const uint64_t picture = run->records[BASE][frame - 1].picture;
        if (!first_shows(run, BASE, frame, picture))
            continue;
        int step = 0, behind = last.behind; /* the nearest first: 0, 1, -1, 2... */
        while (abs(behind) <= run->game->rules.lag &&
               !first_shows(run, NEW, frame + behind, picture))
            behind = last.behind + (++step % 2 ? (step + 1) / 2 : -step / 2);
        if (step && abs(behind) <= run->game->rules.lag)
            return (slip_t){frame, behind};
    }
    return (slip_t){0};
}

typedef struct {
    slip_t slip; /* the last that was followed */
    bool unsure; /* the difference may come of a press that could not be placed */
} following_t;

static bool is_lasting(const judge_t *judge)
{
    return judge->worst.differing >= judge->rules.lasting;
}

/* Plays it again for each slip that comes before a lasting difference. */
static following_t play_following(game_run_t *run, const trial_t *trial, frame_counts_t *counts)
{
    const trial_t to_a_bug = {
        .features = trial->features, .enough = SEVERITY_BUG, .last_frame = trial->last_frame};
    const int frames = run->setups->frames;
    controls_t *moved = game_run_own_controls(run, NEW);
    /* The counter would differ with any change to the code, and so would all that is random. */
    run->setups[NEW].counter_series = run->setups[BASE].counter_series = 1;
    following_t following = {0};
    game_run_play(run, &to_a_bug, counts);
    for (int slips = 1; is_lasting(&run->judge) && run->play->press_count; slips++) {
        const slip_t slip = next_slip(run, following.slip);
        if (!slip.frame)
            break;
        if (slips > MOST_SLIPS)
            return (following_t){following.slip, true};
        for (int i = slip.frame + MIN(slip.behind, following.slip.behind) - 1; i < frames; i++)
            moved[MAX(i, 0)] = run->controls[CLAMP(i - slip.behind, 0, frames - 1)];
        following.slip = slip;
        game_run_play(run, &to_a_bug, counts);
    }
    const int slipped = following.slip.frame;
    for (int i = MAX(slipped - NEAR, 1); slipped && i < MIN(slipped + NEAR, frames); i++)
        following.unsure |= run->controls[i] != run->controls[i - 1] &&
                            run->judge.worst.first <= slipped + 2 * NEAR;
    return following;
}

/* Whether the base, made a little slower, parts from itself as soon as the new build does. Such a
   game takes random numbers from the time that it has to spare, or shows its lost frames. */
static bool is_down_to_timing(const game_run_t *run, frame_counts_t *counts)
{
    static const int stolen[] = {37, 150, 600};
    const int by = run->judge.worst.onset + run->game->rules.lag;
    bool parts = false;
    for (size_t i = 0; i < COUNT_OF(stolen) && !parts && run->setups[BASE].machine->kind->save;
         i++) {
        game_run_t *control = game_run_open(run->game, run->play, &(trial_t){0});
        control->setups[NEW].machine = control->setups[BASE].machine;
        control->setups[NEW].stolen_cycles = stolen[i];
        play_following(control, &(trial_t){.last_frame = run->judge.judged + run->game->rules.lag},
                       counts);
        parts = is_lasting(&control->judge) && control->judge.worst.onset <= by;
        game_run_close(control);
    }
    return parts;
}

static void name(verdicts_t *named, severity_t severity, const char *cause, const char *symptom,
                 int frame)
{
    verdict_t verdict = verdict_make(severity, symptom, frame, -1);
    verdict_add_cause(&verdict, cause);
    if (named)
        verdicts_add(named, &verdict);
}

static bool stays_undrawn(const judge_t *judge)
{
    int frames = 0;
    for (int i = 0; i < judge->judged; i++)
        frames += judge->sides[NEW][i].events || judge->sides[BASE][i].events;
    return frames >= judge->rules.lasting;
}

difference_t base_build_compare(game_run_t *run, const trial_t *trial, frame_counts_t *counts)
{
    const following_t following =
        play_following(run, &(trial_t){.features = trial->features}, counts);
    const judge_t *judge = &run->judge;
    const difference_t change = game_run_difference(run);
    difference_t result = {.symptom = "", .doubt = change.doubt};
    const bool lasts = is_lasting(judge);
    if (!lasts && judge->stops[NEW] == STOP_CRASHED && judge->stops[BASE] == STOP_CRASHED) {
        result.doubt = "both builds crash";
    } else if (lasts && (following.unsure || is_down_to_timing(run, counts))) {
        result.doubt = following.unsure
                           ? "the builds keep such different time that the presses cannot follow"
                           : "a few cycles more or less change what the game shows; fix its random "
                             "seed while you compare builds";
        name(trial->named, SEVERITY_NOTE, CAUSE_GAME_TIMING, "drift", change.frame);
    } else if (change.severity == SEVERITY_BUG) {
        name(trial->named, SEVERITY_BUG, CAUSE_CHANGED_PICTURE, change.symptom, change.frame);
    } else if (stays_undrawn(judge)) {
        result.doubt = "it uses a video mode that twinbeam does not draw";
    } else if (judge->worst.longest >= BRIEFEST_NOTE &&
               judge->worst.last + judge->rules.lag < judge->judged) {
        name(trial->named, SEVERITY_NOTE, CAUSE_CHANGED_PICTURE, "flicker", judge->worst.first);
    }
    if (trial->viewer)
        game_run_play(run, &(trial_t){.viewer = trial->viewer}, counts);
    return result;
}

void base_build_describe(game_run_t *run, const verdict_t *verdict, frame_counts_t *counts,
                         story_t *story)
{
    const following_t following = play_following(run, &(trial_t){0}, counts);
    const int behind = following.slip.behind;
    const episode_t *worst = &run->judge.worst;
    if (run->judge.symptom >= SYMPTOM_PICTURE)
        judge_tell(&run->judge, story);
    else
        story_say(story, STORY_WHAT,
                  "The pictures differ on %d frames from frame %d. To count that as a bug, give "
                  "--lasting %d.",
                  worst->differing, worst->first, worst->differing);
    if (following.unsure && is_lasting(&run->judge)) {
        story_say(story, STORY_WHAT,
                  "By then the new build has lost or gained frames so often, or so near a press, "
                  "that the presses could not follow it. That alone may be the reason.");
        return;
    }
    if (strcmp(verdict->causes[0], CAUSE_GAME_TIMING) == 0) {
        story_say(story, STORY_WHAT,
                  "A few cycles more or less change the base's picture here too, so this says "
                  "nothing against the new build, and nothing after it was compared.");
        story_say(story, STORY_ADVICE,
                  "If the game takes random numbers from the time that it waits, give both builds "
                  "a fixed seed.");
        return;
    }
    if (behind)
        story_say(story, STORY_WHAT,
                  "By then the new build is %d frame%s %s, and gets its presses that much %s. If "
                  "the game counts frames in an interrupt, that alone can change the picture.",
                  abs(behind), text_plural((uint64_t)abs(behind)), behind > 0 ? "behind" : "ahead",
                  behind > 0 ? "later" : "sooner");
    story_say(story, STORY_ADVICE, "If you meant this change, make the new build your base.");
}
