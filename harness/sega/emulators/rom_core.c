/* A game on a libretro core. The input is the joypad; both sides start from the same RAM.

   Two right emulators need not keep a game in step: they cut frames at different lines, and start
   at different cycles. So the core gets the presses with each of a few delays, and a game that
   parts from itself on our own console under as small a jolt is no evidence. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/emulators/rom_bench.h"
#include "harness/sega/emulators/rom_presses.h"
#include "models/common/util.h"

enum { GATE_RUNS = 10, SHRINK_LIMIT = 40 };

/* Our model shows a write from the next line, so the seam of a raster effect is not exact. */
enum { RASTER_SEAM_LINES = 2 };

static bool claims(const char *name, const json_t *settings)
{
    return json_object_get(settings, "core") && rom_kind.claims(name, settings);
}

static bool open_bench(target_t *target, fields_t *settings, problem_t *problem)
{
    bool opened = rom_presses_open(target, sizeof(bench_t), settings, problem);
    bench_t *bench = target->state;
    if (!opened || !core_side_open(&bench->core, target, settings, problem))
        return false;
    bench->game.pair = bench->core.pair;
    target->gate_runs = GATE_RUNS;
    target->shrink_limit = SHRINK_LIMIT;
    text_append(target->title, sizeof target->title, " on the %s", target->sides[1]);
    return true;
}

static void close_bench(target_t *target)
{
    bench_t *bench = target->state;
    bench_forget(bench);
    core_process_stop(&bench->core.process);
    rom_kind.close(target);
}

/* Only a lasting difference in the picture has a severity. One that the end of the input cuts short
   has only a frame. */
static difference_t judge_pictures(const bench_t *bench, const footage_t *ours,
                                   const frame_record_t *others)
{
    judge_t judge = {.sides = {ours->frames, others},
                     .frames = ours->count,
                     .frames_a_second = game_frames_a_second(&bench->game),
                     .lasting = bench->game.lasting,
                     .enough = SEVERITY_BUG};
    judge_advance(&judge, ours->count);
    difference_t difference = judge_difference(&judge);
    if (difference.severity == SEVERITY_BUG)
        return difference;
    bool cut_short = judge.episode.differing && judge.episode.last == ours->count;
    return (difference_t){.symptom = "", .frame = cut_short ? judge.episode.first : 0};
}

/* A frame or two more, won only by delaying the end of the game, excuses nothing. */
static bool agrees_better(const difference_t *a, const difference_t *b)
{
    if (a->frame == 0 || abs(a->frame - b->frame) > JUDGE_LAG_FRAMES)
        return a->frame == 0 || a->frame > b->frame;
    return a->severity != b->severity ? a->severity > b->severity : a->frame > b->frame;
}

/* Under the delay that keeps the core in step longest. */
static difference_t judge_core(target_t *target, const footage_t *ours, size_t *best_delay)
{
    bench_t *bench = target->state;
    difference_t best = judge_pictures(bench, ours, bench_film_theirs(target, 0));
    size_t delays = bench->input.press_count ? PRESS_DELAYS : 1;
    for (size_t delay = 1; delay < delays && best.frame && !bench->failed; delay++) {
        difference_t other = judge_pictures(bench, ours, bench_film_theirs(target, delay));
        if (agrees_better(&other, &best)) {
            best = other;
            *best_delay = delay;
        }
    }
    return best;
}

/* The frame from which the game parts from itself under a jolt; or 0. */
static int parts_from_itself(bench_t *bench, const footage_t *ours, jolt_t jolt)
{
    footage_t jolted = bench_film_ours(bench, 0, jolt, NULL);
    int frame = judge_pictures(bench, ours, jolted.frames).frame;
    free(jolted.frames);
    return frame;
}

typedef struct {
    viewer_t viewer;
    int tallest; /* run of differing lines */
} gauge_t;

static void gauge_frame(viewer_t *viewer, int frame, const uint64_t hashes[2],
                        const picture_t pictures[2])
{
    (void)frame, (void)hashes;
    gauge_t *gauge = (gauge_t *)viewer;
    for (int y = 0, run = 0; pictures && y < MAX(pictures[0].height, pictures[1].height); y++) {
        bool same = y < MIN(pictures[0].height, pictures[1].height) &&
                    memcmp(pictures[0].pixels + y * VDP_WIDTH, pictures[1].pixels + y * VDP_WIDTH,
                           VDP_WIDTH * sizeof *pictures->pixels) == 0;
        run = same ? 0 : run + 1;
        gauge->tallest = MAX(gauge->tallest, run);
    }
}

/* Shifted presses excuse only a difference that starts when theirs does: a core that kept in step
   for longer than that has been getting them on time. */
static bool is_down_to_timing(target_t *target, const footage_t *ours, size_t delay, int frame)
{
    bench_t *bench = target->state;
    int own = parts_from_itself(bench, ours, (jolt_t){.cycles_and_r = true});
    if (own && own <= frame + JUDGE_LAG_FRAMES)
        return true;
    /* A game may read the pad on only every other frame, or all the time. */
    static const jolt_t shifts[] = {
        {.press_delay = -2},
        {.press_delay = -1},
        {.press_delay = 1},
        {.press_delay = 2},
        {.press_delay = -1, .presses_at_blanking = true},
        {.presses_at_blanking = true},
    };
    for (size_t i = 0; bench->input.press_count && i < COUNT_OF(shifts); i++) {
        own = parts_from_itself(bench, ours, shifts[i]);
        if (own && abs(own - frame) <= JUDGE_LAG_FRAMES)
            return true;
    }
    gauge_t gauge = {{frame, frame + bench->game.lasting, gauge_frame}, 0};
    bench_show(target, 0, delay, &gauge.viewer);
    return gauge.tallest <= RASTER_SEAM_LINES;
}

/* The first switch that nobody knows the setting of, and that changes the game by that frame. */
static quirk_set_t find_unknown_cause(bench_t *bench, const footage_t *ours, int frame)
{
    quirk_set_t unknown = ours->consulted & core_unknown_quirks(bench->core.pair.machines[0]);
    for (; unknown; unknown &= unknown - 1) {
        footage_t other = bench_film_ours(bench, unknown & -unknown, (jolt_t){0}, NULL);
        int own = judge_pictures(bench, ours, other.frames).frame;
        free(other.frames);
        if (own && own <= frame + JUDGE_LAG_FRAMES)
            break;
    }
    return unknown & -unknown;
}

static void name_note(const trial_t *trial, const char *cause, int frame)
{
    verdict_t verdict = verdict_make(SEVERITY_NOTE, "drift", frame, -1);
    verdict_add_cause(&verdict, cause);
    if (trial->named)
        verdicts_add(trial->named, &verdict);
}

static difference_t compare_with_core(target_t *target, const footage_t *ours, const trial_t *trial)
{
    bench_t *bench = target->state;
    size_t delay = 0;
    difference_t difference = judge_core(target, ours, &delay);
    if (bench->failed) {
        core_side_failed(&bench->core, trial->named);
        difference.severity = SEVERITY_NONE;
        for (delay = PRESS_DELAYS - 1; !bench->theirs[delay];)
            delay--;
    } else if (difference.severity && !trial->flipped) {
        bench->unknown_cause = find_unknown_cause(bench, ours, difference.frame);
        if (bench->unknown_cause || is_down_to_timing(target, ours, delay, difference.frame)) {
            name_note(trial, bench->unknown_cause ? "unknown-behaviour" : "game-timing",
                      difference.frame);
            difference.severity = SEVERITY_NONE;
        }
    }
    if (trial->viewer && !problem_is_set(&target->failure))
        bench_show(target, trial->flipped, delay, trial->viewer);
    return difference;
}

static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    bench_t *bench = target->state;
    bench_load(bench, input);
    footage_t ours = bench_film_ours(bench, trial->flipped, (jolt_t){0}, trial->features);
    difference_t difference;
    if (trial->against_a) {
        footage_t plain = bench_film_ours(bench, 0, (jolt_t){0}, NULL);
        difference = judge_pictures(bench, &plain, ours.frames);
        free(plain.frames);
    } else {
        difference = compare_with_core(target, &ours, trial);
    }
    target->counts.drawn_twice += ours.count;
    difference.consulted = ours.consulted;
    free(ours.frames);
    return difference;
}

static void describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    bench_t *bench = target->state;
    compare(target, input, &(trial_t){0});
    core_side_tell(&bench->core, target, verdict, story);
    if (bench->failed)
        return;
    story->telling_frame = verdict->frame + bench->game.lasting - 1; /* the first is often a cut */
    story_say(story, STORY_WHAT,
              "From frame %d the picture on the %s stays different from that on our %s.",
              verdict->frame, target->sides[1], target->sides[0]);
    if (verdict->severity == SEVERITY_NOTE && bench->unknown_cause)
        story_say(
            story, STORY_WHAT,
            "By then the game depends on %s, which is unknown or disputed on this machine. So "
            "this says nothing against the core.",
            quirk_table[__builtin_ctzll(bench->unknown_cause)].name);
    else if (verdict->severity == SEVERITY_NOTE)
        story_say(story, STORY_WHAT,
                  "It is only the seam of a raster effect, or the game takes another course on our "
                  "own console too when cycles, R or the presses shift a little. So this says "
                  "nothing against the core.");
}

const target_kind_t rom_core_kind = {
    .name = ROM_CORE_KIND,
    .settings =
        (const option_t[]){
            CORE_OPTIONS, SEGA_PAL_OPTION, ROM_MAPPER_OPTION, ROM_LENGTH_OPTIONS, {0}},
    .claims = claims,
    .open = open_bench,
    .close = close_bench,
    .input = &rom_presses_input,
    .reach = &reach_by_pictures,
    .survey = rom_survey,
    .compare = compare,
    .describe = describe,
};
