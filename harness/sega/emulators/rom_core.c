/* A game on a libretro core. The input is the joypad; both sides start from the same RAM.

   Two right emulators need not keep a game in step: they cut frames at different lines, and start
   at different cycles. So the core gets the presses with each of a few delays, and a game that
   parts from itself on our own console under as small a perturbation is no evidence. */
#include <string.h>

#include "harness/base/memory.h"
#include "harness/game/base_build.h"
#include "harness/sega/console/conclude.h"
#include "harness/sega/emulators/core_machine.h"
#include "models/common/util.h"

/* Our model shows a write from the next line, so the seam of a raster effect is not exact. */
enum { RASTER_SEAM_LINES = 2 };
enum { OURS, THEIRS };

typedef struct {
    rom_t rom;
    core_side_t core;
    framed_console_t ours;
    core_machine_t theirs;
    game_t on_core; /* those two */

    /* Of the last comparison. */
    const play_t *play;
    bool failed;
    quirk_set_t unknown_cause; /* if its difference is only a note for this reason */
} rom_core_t;

/* One side's run. */
typedef struct {
    quirk_set_t flipped;
    int delay; /* of the presses, in frames */
    perturbation_t perturbation;
} side_variation_t;

typedef struct {
    frame_record_t *frames;
    int count; /* up to any mode that we do not draw */
    quirk_set_t consulted;
} side_frames_t;

static bool claims(const char *name, const json_t *settings)
{
    (void)name;
    return json_object_get(settings, "core");
}

static bool open_core(target_t *target, fields_t *settings, problem_t *problem)
{
    bool opened = core_rom_open(target, sizeof(rom_core_t), settings, problem);
    rom_core_t *state = target->state;
    if (!opened || !core_side_open(&state->core, target, settings, problem))
        return false;
    state->rom.pair = state->core.pair;
    core_machine_open(&state->theirs, target, &state->core.process);
    framed_console_open(&state->ours, &state->theirs);
    state->on_core = (game_t){state->rom.game.format,
                              {&state->ours.machine, &state->theirs.machine},
                              {state->core.pair.quirks[0]},
                              .rules = state->rom.game.rules};
    text_append(target->title, sizeof target->title, " on the %s", target->sides[1]);
    return true;
}

static void close_core(target_t *target)
{
    rom_core_t *state = target->state;
    segment_cache_free(&state->on_core.cache);
    core_process_stop(&state->core.process);
    rom_close(target);
}

/* Varies that side. All that a machine is told outside its setup goes into its identity. */
static game_run_t *open_run(rom_core_t *state, int side, side_variation_t how)
{
    const unsigned hides = state->theirs.request.plan.hides_left_column;
    state->ours.perturbation = how.perturbation;
    state->ours.machine.identity =
        hides | how.perturbation.cycles_and_r << 1 | how.perturbation.presses_at_blanking << 2;
    state->theirs.machine.identity = ~(uint64_t)hides;
    game_run_t *run =
        game_run_open(&state->on_core, state->play, &(trial_t){.flipped = how.flipped});
    const int frames = state->play->frames;
    controls_t *delayed = game_run_own_controls(run, side);
    for (int i = 0; i < frames; i++)
        delayed[i] =
            (unsigned)(i - how.delay) < (unsigned)frames ? run->controls[i - how.delay] : 0;
    return run;
}

/* The caller frees the frames. */
static side_frames_t record(rom_core_t *state, int side, side_variation_t how, uint8_t *features)
{
    game_run_t *run = open_run(state, side, how);
    side_frames_t recorded = {.frames =
                                  allocate((size_t)state->play->frames, sizeof(frame_record_t))};
    for (player_t player = game_run_player(run, side); player.played < player.frames;) {
        const int first = player.played, length = player_advance(&player, NULL);
        for (int i = 0; i < length; i++) {
            recorded.frames[first + i] = player.segment->frames[i];
            recorded.count += !player.segment->frames[i].own[0];
        }
        recorded.consulted |= player.segment->consulted;
        for (size_t i = 0; features && i < player.segment->edge_count; i++)
            features[player.segment->edges[i]] = 1;
    }
    state->failed |= recorded.frames[state->play->frames - 1].stop != STOP_NONE;
    game_run_close(run);
    return recorded;
}

static void show(rom_core_t *state, quirk_set_t flipped, int delay, viewer_t *viewer)
{
    game_run_t *run = open_run(state, THEIRS, (side_variation_t){flipped, .delay = delay});
    game_run_play(run, &(trial_t){.viewer = viewer}, &(frame_counts_t){0});
    game_run_close(run);
}

/* Only a lasting difference in the picture has a severity. One that the end of the input cuts short
   has only a frame. */
static difference_t judge_against(rom_core_t *state, const side_frames_t *ours, int side,
                                  side_variation_t how)
{
    frame_record_t *others = record(state, side, how, NULL).frames;
    judge_t judge = {
        {ours->frames, others}, ours->count, state->on_core.rules, .enough = SEVERITY_BUG};
    judge_advance(&judge, ours->count);
    free(others);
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

/* Under the delay that keeps the core in step longest. Most cores begin a frame with the blanking
   that ends ours. After a crash or a hang it tries no other, so that the process keeps its account.
 */
static difference_t judge_core(rom_core_t *state, const side_frames_t *ours, int *best_delay)
{
    static const int delays[] = {1, 0, 2, -1};
    const size_t count = state->play->press_count ? COUNT_OF(delays) : 1;
    difference_t best = {0};
    for (size_t i = 0; i < count && (i == 0 || best.frame) && !state->failed; i++) {
        difference_t other =
            judge_against(state, ours, THEIRS, (side_variation_t){.delay = delays[i]});
        if (i == 0 || state->failed || agrees_better(&other, &best)) {
            best = other;
            *best_delay = delays[i];
        }
    }
    return best;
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
static bool is_down_to_timing(rom_core_t *state, const side_frames_t *ours, int delay, int frame)
{
    int own =
        judge_against(state, ours, OURS, (side_variation_t){.perturbation.cycles_and_r = true})
            .frame;
    if (own && own <= frame + JUDGE_LAG_FRAMES)
        return true;
    /* A game may read the pad on only every other frame, or all the time. */
    static const side_variation_t shifts[] = {
        {.delay = -2},
        {.delay = -1},
        {.delay = 1},
        {.delay = 2},
        {.delay = -1, .perturbation.presses_at_blanking = true},
        {.perturbation.presses_at_blanking = true},
    };
    for (size_t i = 0; state->play->press_count && i < COUNT_OF(shifts); i++) {
        own = judge_against(state, ours, OURS, shifts[i]).frame;
        if (own && abs(own - frame) <= JUDGE_LAG_FRAMES)
            return true;
    }
    gauge_t gauge = {{frame, frame + state->on_core.rules.lasting, gauge_frame}, 0};
    show(state, 0, delay, &gauge.viewer);
    return gauge.tallest <= RASTER_SEAM_LINES;
}

/* The first switch that nobody knows the setting of, and that changes the game by that frame. */
static quirk_set_t find_unknown_cause(rom_core_t *state, const side_frames_t *ours, int frame)
{
    quirk_set_t unknown = ours->consulted & core_unknown_quirks(state->core.pair.machines[0]);
    for (; unknown; unknown &= unknown - 1) {
        int own =
            judge_against(state, ours, OURS, (side_variation_t){.flipped = unknown & -unknown})
                .frame;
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

static difference_t compare_with_core(rom_core_t *state, const side_frames_t *ours,
                                      const trial_t *trial)
{
    int delay = 0;
    difference_t difference = judge_core(state, ours, &delay);
    if (state->failed) {
        core_side_failed(&state->core, trial->named);
        difference.severity = SEVERITY_NONE;
    } else if (difference.severity && !trial->flipped) {
        state->unknown_cause = find_unknown_cause(state, ours, difference.frame);
        if (state->unknown_cause || is_down_to_timing(state, ours, delay, difference.frame)) {
            name_note(trial, state->unknown_cause ? "unknown-behaviour" : CAUSE_GAME_TIMING,
                      difference.frame);
            difference.severity = SEVERITY_NONE;
        }
    }
    if (trial->viewer && !problem_is_set(state->theirs.failure))
        show(state, trial->flipped, delay, trial->viewer);
    return difference;
}

/* The left column is left out if the core crops it, or if what it shows is unknown. */
static void load(rom_core_t *state, const play_t *play)
{
    const quirk_set_t gap =
        core_unknown_quirks(state->core.pair.machines[0]) & QUIRK_BIT(QUIRK_GAP_PATTERN);
    bool *hides = &state->theirs.request.plan.hides_left_column;
    state->play = play;
    state->failed = false;
    state->core.process.ending = CORE_FINISHED; /* a run that the cache has ended well */
    *hides = state->core.process.geometry.crops_mask;
    side_frames_t plain = record(state, OURS, (side_variation_t){0}, NULL);
    *hides |= (plain.consulted & gap) != 0;
    free(plain.frames);
}

static difference_t compare(target_t *target, const void *input, const trial_t *trial)
{
    rom_core_t *state = target->state;
    load(state, input);
    side_frames_t ours =
        record(state, OURS, (side_variation_t){.flipped = trial->flipped}, trial->features);
    difference_t difference = trial->against_a
                                  ? judge_against(state, &ours, OURS, (side_variation_t){0})
                                  : compare_with_core(state, &ours, trial);
    if (trial->named && !difference.severity && !state->failed)
        difference.doubt = rom_doubt_on_core(&state->rom, input);
    target->counts.drawn_twice += ours.count;
    difference.consulted = ours.consulted;
    free(ours.frames);
    return difference;
}

static void describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story)
{
    rom_core_t *state = target->state;
    compare(target, input, &(trial_t){0});
    core_side_tell(&state->core, target, verdict, story);
    if (state->failed)
        return;
    story->telling_frame =
        verdict->frame + state->on_core.rules.lasting - 1; /* the first is often a cut */
    story_say(story, STORY_WHAT,
              "From frame %d the picture on the %s stays different from that on our %s.",
              verdict->frame, target->sides[1], target->sides[0]);
    if (verdict->severity == SEVERITY_NOTE && state->unknown_cause)
        story_say(
            story, STORY_WHAT,
            "By then the game depends on %s, which is unknown or disputed on this machine. So "
            "this says nothing against the core.",
            quirk_table[__builtin_ctzll(state->unknown_cause)].name);
    else if (verdict->severity == SEVERITY_NOTE)
        story_say(story, STORY_WHAT,
                  "It is only the seam of a raster effect, or the game takes another course on our "
                  "own console too when cycles, R or the presses shift a little. So this says "
                  "nothing against the core.");
}

const target_kind_t rom_core_kind = {
    .name = ROM_CORE_KIND,
    .subject = "a ROM on a libretro core",
    .settings =
        (const option_t[]){CORE_OPTIONS, SEGA_PAL_OPTION, ROM_MAPPER_OPTION, GAME_OPTIONS, {0}},
    .claims = claims,
    .open = open_core,
    .close = close_core,
    .input = &rom_input,
    .reach = &game_reach,
    .survey = game_survey,
    .compare = compare,
    .describe = describe,
};
