#include "harness/atari/emulators/observe.h"

#include "harness/base/memory.h"
#include "harness/game/game_run.h"
#include "harness/game/pace.h"
#include "models/common/util.h"

enum {
    /* How much later than one side the other may end and still count as ending with it. */
    ENDING_SLACK_TICKS = 4,
    ENDING_SLACK_VBLS = 100,
    START_UP_VBLS = 150, /* by VBL, the machines are expected to differ while a program sets up */
    EDGE_GAP = 3,        /* wrong pixels may happen to have the right colour */
    EDGE_WIDTH = 32,
};

const char *symptom_name(seen_kind_t kind)
{
    static const char *const names[SEEN_KINDS] = {
        "edge", "picture", "crash", "hang", "exit", "flicker", "guard", "out-of-step", "stall",
    };
    return names[kind];
}

void observe_open(target_t *target)
{
    hatari_t *hatari = target->state;
    const hatari_setup_t *setup = &hatari->setup;
    hatari->format = joystick_format(setup->megabytes);
    for (int side = 0; side < 2; side++)
        hatari->machines[side] = hatari_machine(setup, side, &target->failure);
    hatari->game =
        (game_t){&hatari->format,
                 {&hatari->machines[0].machine, &hatari->machines[1].machine},
                 .clean_power_on = setup->clean_ram,
                 .frames = setup->ticks,
                 .rules = {50, setup->lasting, .lag = LAG_TICKS, .overrun = LAG_TICKS,
                           .stop_slack = setup->by_tick ? ENDING_SLACK_TICKS : ENDING_SLACK_VBLS,
                           .ignores_border = true}};
}

static rect_t differing_area(const picture_t pictures[2], rect_t within)
{
    int left = ATARI_WIDTH, top = ATARI_HEIGHT, right = 0, bottom = 0;
    for (int y = within.y; y < within.y + within.height; y++)
        for (int x = within.x; x < within.x + within.width; x++)
            if (pictures[0].pixels[y * ATARI_WIDTH + x] !=
                pictures[1].pixels[y * ATARI_WIDTH + x]) {
                left = MIN(left, x);
                top = MIN(top, y);
                right = MAX(right, x + 1);
                bottom = y + 1;
            }
    return (rect_t){left, top, right - left, bottom - top};
}

/* Sees every picture, and passes on those that the trial's own viewer wants. */
typedef struct {
    viewer_t viewer, *next;
    rect_t inside, *areas; /* by tick */
} area_viewer_t;

static void measure_area(viewer_t *viewer, int tick, const uint64_t hashes[2],
                         const picture_t pictures[2])
{
    const area_viewer_t *own = (area_viewer_t *)viewer;
    viewer_t *next = own->next;
    if (hashes[0] != hashes[1])
        own->areas[tick] = differing_area(pictures, own->inside);
    if (next)
        next->show(next, tick, hashes,
                   tick >= next->first_picture && tick <= next->last_picture ? pictures : NULL);
}

static seen_t seen_in(episode_t episode, const rect_t *areas)
{
    return (seen_t){episode.first, episode.differing, .area = areas[episode.first]};
}

static void name_pictures(const hatari_setup_t *setup, const judge_t *judge, const pace_t *pace,
                          const rect_t *areas, seen_t *seen)
{
    const episode_t worst = judge->worst;
    const rect_t area = areas[worst.first];
    const int gap = MIN(area.x, ATARI_WIDTH - area.x - area.width);
    const bool at_edge = gap <= setup->guard_width + EDGE_GAP && area.width <= EDGE_WIDTH;
    const bool cut_short = worst.last + LAG_TICKS >= MIN(judge->last_frame, judge->frames);
    if (worst.differing >= setup->lasting)
        seen[at_edge ? SEEN_EDGE : SEEN_PICTURE] = seen_in(worst, areas);
    else if (worst.last > pace->settling && !cut_short)
        seen[SEEN_FLICKER] = seen_in(worst, areas);
    seen[SEEN_OUT_OF_STEP] = seen_in(pace->lost, areas);

    judge_t whole = *judge;
    whole.rules.ignores_border = false;
    for (int tick = MIN(judge->last_frame, judge->frames); tick > 0; tick--)
        if (pace->in_step[tick] && judge_pictures_differ(&whole, tick) &&
            !judge_pictures_differ(judge, tick))
            seen[SEEN_GUARD].tick = tick;
}

static void name_ending(const hatari_t *hatari, const judge_t *judge, const pace_t *pace,
                        seen_t *seen)
{
    const symptom_t symptom = judge->ending;
    const stop_t stop = symptom == SYMPTOM_CRASH  ? STOP_CRASHED
                        : symptom == SYMPTOM_EXIT ? STOP_QUIT
                                                  : STOP_HUNG;
    const seen_kind_t kind = symptom == SYMPTOM_CRASH        ? SEEN_CRASH
                             : symptom == SYMPTOM_STALL      ? SEEN_STALL
                             : !pace->in_step[judge->frames] ? SEEN_OUT_OF_STEP
                             : symptom == SYMPTOM_EXIT       ? SEEN_EXIT
                                                             : SEEN_HANG;
    const int side = judge->stops[0] != stop;
    const ending_t *ending = &hatari->machines[side].session->ending;
    if (symptom != SYMPTOM_NONE && !seen[kind].tick)
        seen[kind] =
            (seen_t){CLAMP(ending->tick, 1, judge->last_frame), .side = side, .ending = *ending};
}

judgement_t observe_play(target_t *target, const play_t *play, viewer_t *viewer)
{
    hatari_t *hatari = target->state;
    const hatari_setup_t *setup = &hatari->setup;
    area_viewer_t measurer = {{1, INT32_MAX, measure_area},
                              viewer,
                              inside_guard(setup),
                              allocate((size_t)play->frames + 1, sizeof(rect_t))};
    const trial_t trial = {.viewer = &measurer.viewer};
    game_run_t *run = game_run_open(&hatari->game, play, &trial);
    game_run_play(run, &trial, &target->counts);
    pace_t pace = {!setup->by_tick, !setup->by_variable,
                   .settling = setup->by_tick ? 0 : START_UP_VBLS};
    judge_at_pace(&run->judge, run->controls, &pace);

    judgement_t judgement = {0};
    name_pictures(setup, &run->judge, &pace, measurer.areas, judgement.symptoms);
    name_ending(hatari, &run->judge, &pace, judgement.symptoms);
    if (judgement.symptoms[SEEN_STALL].tick)
        judgement.doubt =
            "both sides stopped ticking; it has hung, or waits for a key where fire should do";
    else if (judgement.symptoms[SEEN_OUT_OF_STEP].tick || pace.never_found)
        judgement.doubt =
            "the two sides went out of step; give --tick and --joystick for an exact comparison";
    for (int side = 0; side < 2; side++)
        hatari_machine_stop(&hatari->machines[side]);
    game_run_close(run);
    free(pace.in_step);
    free(measurer.areas);
    return judgement;
}
