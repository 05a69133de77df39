/* Explores a game on side A alone, without drawing. It returns to a kept state, plays on for as
   long as that finds something new, and keeps the new states. */
#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/game/coverage.h"
#include "harness/game/game_run.h"
#include "harness/game/leads.h"
#include "harness/game/moves.h"
#include "harness/game/strategy.h"
#include "models/common/util.h"

enum {
    DYING_LEGS = 4, /* a state is kept once it has lasted so long without a loss */
    MOVE_LEGS = 16,
    MOST_LEGS = 64, /* from one return */
    HERO_ONE_IN = 32,
    HERO_HELD_FRAMES = 12,
    HERO_FRAMES = 20,
    SPARE_PRESSES = 256,
    DRAWING_COST = 3, /* of a compared frame, in the explorer's frames */
    /* What makes a route worth comparing. Mere waiting does not. */
    YIELD_NEWS = 16,
    CONSULT_NEWS = 256,
    READ_NEWS = 1024,
    CRASH_NEWS = 8192,
    DEPTH_A_FEATURE = 64,
};

typedef struct {
    frame_counts_t *counts;
    game_t *game;
    machine_t *machine;
    play_t *scratch;
    game_run_t *run; /* for its setup */
    rng_t rng;
    uint32_t junk_seed;
    visits_t *visits;
    state_archive_t archive;
    strategist_t strategist;
    leads_t leads;
    novelty_meter_t meter;
    program_coverage_t coverage;
    int known_lives; /* of the meter's, those that the archive has been told of */
    uint32_t highest[MAX_PROGRESS_VARIABLES];
} game_explorer_t;

/* A stretch of play from one kept state. */
typedef struct {
    route_t *route, *lead;
    standing_t standing;
    bool has_ram;
    uint8_t ram[WATCHED_RAM_SIZE];
    uint32_t style;
    bool travels; /* only getting further keeps it going */
    int furthest;
    int legs, barren_legs, yield, new_program;
    kept_state_t waiting[DYING_LEGS];
    key_claims_t claims[DYING_LEGS];
    bool is_compared;  /* it follows a play that has been, */
    uint8_t *features; /* and just now, if this is not null */
} outing_t;

static size_t visits_size(const target_t *target)
{
    const machine_t *machine = game_of(target)->machines[0];
    return machine->kind->save && !target->slow ? visits_size_for(machine) : 0;
}

static uint64_t work_of(const game_t *game, uint64_t frames)
{
    return frames * WORK_OF_A_RUN / (uint64_t)game->frames;
}

static uint64_t work_compared(const target_t *target)
{
    const game_t *game = game_of(target);
    return work_of(game, game->cache.added * SEGMENT_FRAMES * DRAWING_COST);
}

static void adapt_presses(game_explorer_t *explorer)
{
    if (explorer->game->adapt_presses)
        explorer->game->adapt_presses(explorer->game, &explorer->rng, explorer->scratch);
}

static void *open_explorer(target_t *target, uint64_t seed, visits_t *visits)
{
    game_explorer_t *explorer = allocate(1, sizeof *explorer);
    explorer->counts = &target->counts;
    game_t *game = explorer->game = game_of(target);
    machine_t *machine = explorer->machine = game->machines[0];
    explorer->scratch = allocate(2, sizeof(play_t));
    for (int i = 0; i < 2; i++)
        play_reset(&explorer->scratch[i], game->format, 1);
    explorer->run = game_run_open(game, &explorer->scratch[1], &(trial_t){0});
    explorer->rng = rng_stream(seed, 0);
    explorer->junk_seed = (uint32_t)rng_next(&explorer->rng) | 1;
    explorer->visits = visits;
    coverage_open(&explorer->coverage, machine);
    explorer->archive = (state_archive_t){machine->kind->discard, .max_bytes = ARCHIVE_MAX_BYTES};
    adapt_presses(explorer);
    machine->kind->power_on(machine, explorer->run->setups);
    archive_add(&explorer->archive, (kept_state_t){.snapshot = machine->kind->save(machine)});
    return explorer;
}

static void close_explorer(void *state)
{
    game_explorer_t *explorer = state;
    leads_free(&explorer->leads);
    archive_free(&explorer->archive);
    game_run_close(explorer->run);
    coverage_close(&explorer->coverage);
    free(explorer->scratch);
    free(explorer);
}

static void restore(const game_explorer_t *explorer, const snapshot_t *snapshot)
{
    explorer->machine->kind->restore(explorer->machine, explorer->run->setups, snapshot);
}

/* Holds each control alone, from one state, and lets go, so that a speed is not taken for a place.
 */
static int look_for_hero(game_explorer_t *explorer, const snapshot_t *start)
{
    machine_t *machine = explorer->machine;
    snapshot_t ends[PAD_CONTROLS + 1];
    const uint8_t *after[PAD_CONTROLS + 1];
    play_reset(explorer->scratch, explorer->game->format, PAD_CONTROLS + 1);
    for (int i = 0; i < PAD_CONTROLS; i++)
        play_press(explorer->scratch, i + 1, 1, (controls_t)1 << i);
    adapt_presses(explorer);
    controls_t *pad = play_controls(explorer->scratch);
    for (int i = 0; i <= PAD_CONTROLS; i++) {
        restore(explorer, start);
        for (int frame = 0; frame < HERO_FRAMES; frame++)
            machine->kind->run_frame(machine,
                                     &(frame_job_t){frame && frame <= HERO_HELD_FRAMES ? pad[i] : 0,
                                                    .switches = explorer->game->switches[0]});
        ends[i] = machine->kind->save(machine);
        after[i] = ends[i].ram;
    }
    free(pad);
    habits_find_hero(&explorer->meter.habits, after);
    for (int i = 0; i <= PAD_CONTROLS; i++)
        machine->kind->discard(ends[i].state);
    return (PAD_CONTROLS + 1) * HERO_FRAMES;
}

/* Variables that the author names. */
static void note_progress(game_explorer_t *explorer, leg_t *leg, uint8_t *features)
{
    const variables_t *variables = &explorer->game->progress;
    for (int i = 0; i < variables->count; i++) {
        const uint32_t value =
            explorer->machine->kind->read_variable(explorer->machine, &variables->items[i]);
        leg->progress_hash = hash_more(leg->progress_hash, &value, sizeof value);
        leg->progress += value > explorer->highest[i];
        explorer->highest[i] = MAX(explorer->highest[i], value);
        if (features)
            visits_raise(explorer->visits, FIRST_VISIT_PROGRESS + i, value);
    }
}

static leg_t run_leg(game_explorer_t *explorer, const controls_t *controls, uint8_t *features)
{
    machine_t *machine = explorer->machine;
    leg_t leg = {0};
    for (int i = 0; i < LEG_FRAMES; i++) {
        machine->kind->run_frame(
            machine, &(frame_job_t){controls[i], explorer->game->switches[0],
                                    .edges = explorer->coverage.branches,
                                    .read = explorer->coverage.leg_blocks,
                                    .executed = features ? explorer->visits->marks : NULL});
        leg.pressed |= controls[i];
    }
    coverage_measure(&explorer->coverage, &leg, features, explorer->visits);
    if (machine->kind->look)
        machine->kind->look(machine, &leg.sight);
    if (!leg.sight.crashed)
        note_progress(explorer, &leg, features);
    return leg;
}

static outing_t *outing_begin(game_explorer_t *explorer, const kept_state_t *from)
{
    outing_t *outing = allocate(1, sizeof *outing);
    outing->route = route_share(from->route);
    outing->standing = from->standing;
    outing->furthest = from->standing.bearings.distance;
    outing->has_ram = from->snapshot.ram != NULL;
    if (outing->has_ram)
        memcpy(outing->ram, from->snapshot.ram, sizeof outing->ram);
    restore(explorer, &from->snapshot);
    habits_begin(&explorer->meter.habits);
    return outing;
}

static void keep_waiting_state(game_explorer_t *explorer, outing_t *outing, int slot)
{
    kept_state_t *state = &outing->waiting[slot];
    if (state->route) {
        outing->yield += novelty_yield(&state->novelty);
        archive_add(&explorer->archive, *state);
    }
    *state = (kept_state_t){0};
    outing->claims[slot].count = 0;
}

/* The hero was dying in these, and a sound state may have their keys. What else they reached will
   not be new again, so a state that has any of that stays. */
static void drop_waiting_states(game_explorer_t *explorer, outing_t *outing)
{
    for (int slot = 0; slot < DYING_LEGS; slot++) {
        kept_state_t *state = &outing->waiting[slot];
        novelty_give_back(&explorer->meter, &outing->claims[slot]);
        outing->claims[slot].count = 0;
        outing->standing.depth -= novelty_depth(&state->novelty);
        state->standing.losses++;
        if (!state->novelty.amounts[NOVELTY_PROGRAM] && !state->novelty.amounts[NOVELTY_VALUE])
            archive_discard(&explorer->archive, state);
    }
}

static void note_lead(outing_t *outing, int news)
{
    outing->route->news = news;
    route_release(outing->lead);
    outing->lead = route_share(outing->route);
}

/* False if it has just crashed. */
static bool outing_advance(game_explorer_t *explorer, outing_t *outing, const controls_t *controls)
{
    machine_t *machine = explorer->machine;
    leg_t leg = run_leg(explorer, controls, outing->features);
    outing->route = route_extend(outing->route, controls);
    outing->route->handed_over = outing->is_compared;
    outing->route->visits_noted = outing->features != NULL;
    const int slot = outing->legs++ % DYING_LEGS;
    /* A crashed program runs through data, and would pass for a great explorer. One that does so
       whatever is pressed may mean to. */
    if (leg.sight.crashed && !outing->standing.crashed && outing->route->presses) {
        note_lead(outing, leg.new_program ? CRASH_NEWS : 1);
        return false;
    }
    outing->standing.crashed = leg.sight.crashed;

    snapshot_t snapshot = machine->kind->save(machine);
    restore(explorer, &snapshot);
    leg.before = outing->ram;
    leg.after = outing->has_ram ? snapshot.ram : NULL;
    key_claims_t claims;
    const standing_t before = outing->standing;
    const novelty_t novelty = novelty_measure(&explorer->meter, &leg, &outing->standing, &claims);
    for (; explorer->known_lives < explorer->meter.lives_count; explorer->known_lives++)
        for (size_t i = 0; i < explorer->archive.count; i++)
            standing_learn_of_lives(&explorer->archive.states[i].standing,
                                    explorer->meter.lives[explorer->known_lives]);
    outing->yield += strategy_note_leg(&explorer->strategist, &before, &outing->standing);
    coverage_note_area(&explorer->coverage, &leg, &outing->standing);
    outing->new_program += leg.new_program;
    if (leg.after)
        memcpy(outing->ram, leg.after, sizeof outing->ram);
    if (outing->standing.losses > before.losses)
        drop_waiting_states(explorer, outing);
    keep_waiting_state(explorer, outing, slot);

    const int worth = novelty_worth(&novelty);
    const int distance = outing->standing.bearings.distance;
    const bool is_fruitful =
        outing->travels ? distance > outing->furthest || leg.new_program : worth > 2;
    outing->furthest =
        outing->standing.bearings.is_new ? distance : MAX(outing->furthest, distance);
    outing->barren_legs = is_fruitful ? 0 : outing->barren_legs + 1;
    const int news =
        (worth > novelty.amounts[NOVELTY_TIME]) + YIELD_NEWS * novelty_yield(&novelty) +
        CONSULT_NEWS * coverage_count_consults(&explorer->coverage, &leg, outing->standing.area);
    if (news)
        note_lead(outing, news);
    /* The next press may close whatever shows the junk. */
    if (leg.new_reads && !outing->is_compared) {
        outing->route->ends_a_play = true;
        outing->route->news += READ_NEWS;
        leads_add(&explorer->leads, route_share(outing->route));
    }
    if (!worth) {
        machine->kind->discard(snapshot.state);
        return true;
    }
    outing->claims[slot] = claims;
    outing->waiting[slot] = (kept_state_t){snapshot, route_share(outing->route), outing->standing,
                                           novelty, .style = outing->style};
    return true;
}

static void outing_end(game_explorer_t *explorer, outing_t *outing)
{
    for (int i = 0; i < DYING_LEGS; i++)
        keep_waiting_state(explorer, outing, (outing->legs + i) % DYING_LEGS);
    if (outing->lead)
        leads_add(&explorer->leads, outing->lead);
    route_release(outing->route);
}

/* Long enough for a difference that begins in the last leg to prove lasting. */
static int tail_frames(const game_t *game)
{
    return game->rules.lasting + game->rules.lag + 2 * LEG_FRAMES;
}

static bool has_room(const game_t *game, const route_t *route)
{
    const int most = game->format->max_frames ? game->format->max_frames : PLAY_MAX_FRAMES;
    return !route || (route->frames + LEG_FRAMES + tail_frames(game) <= most &&
                      route->presses + SPARE_PRESSES <= PLAY_MAX_PRESSES);
}

/* Gives the frames that it ran. */
static int explore_once(game_explorer_t *explorer, const play_t *donor)
{
    rng_t *rng = &explorer->rng;
    const choice_t choice = strategy_choose(&explorer->strategist, &explorer->archive, rng);
    const kept_state_t *from = choice.state;
    int frames = LEG_FRAMES; /* a return is never free */
    const bool knows_hero = explorer->meter.habits.hero_count > 1;
    if (from->snapshot.ram && rng_one_in(rng, knows_hero ? HERO_ONE_IN : HERO_ONE_IN / 4))
        frames += look_for_hero(explorer, &from->snapshot);

    const bool is_patient =
        choice.strategy == STRATEGY_SCORE || choice.strategy == STRATEGY_SURVIVE;
    const int patience = rng_one_in(rng, 8) ? rng_between(rng, 1, MOST_LEGS)
                                            : rng_between(rng, 1, is_patient ? 24 : 4);
    const int most_losses = rng_one_in(rng, 4) ? INT32_MAX : from->standing.losses;
    outing_t *outing = outing_begin(explorer, from);
    outing->travels = choice.strategy == STRATEGY_TRAVEL;
    outing->style = moves_vary_style(rng, from->style);
    controls_t *controls = NULL;
    while (has_room(explorer->game, outing->route) && outing->legs < MOST_LEGS &&
           outing->barren_legs < DYING_LEGS + patience - 1 &&
           outing->standing.losses <= most_losses) {
        const int leg = outing->legs % MOVE_LEGS;
        if (leg == 0) {
            moves_make(explorer->scratch, rng, MOVE_LEGS * LEG_FRAMES, outing->style, donor);
            adapt_presses(explorer);
            free(controls);
            controls = play_controls(explorer->scratch);
        }
        if (!outing_advance(explorer, outing, controls + leg * LEG_FRAMES))
            break;
    }
    outing_end(explorer, outing);
    strategy_reward(&explorer->strategist, choice, (outing->legs + 1) * LEG_FRAMES, outing->yield,
                    outing->new_program);
    frames += outing->legs * LEG_FRAMES;
    explorer->counts->explored += (uint64_t)outing->legs * LEG_FRAMES;
    free(controls);
    free(outing);
    return frames;
}

static uint64_t explore(void *state, uint64_t work, const void *donor)
{
    game_explorer_t *explorer = state;
    uint64_t frames = 0;
    while (work_of(explorer->game, frames) < work)
        frames += (uint64_t)explore_once(explorer, donor);
    return work_of(explorer->game, frames);
}

/* The junk in memory is always the same, so that these plays share their beginnings in the cache.
 */
static uint64_t take(void *state, void *input)
{
    game_explorer_t *explorer = state;
    const game_t *game = explorer->game;
    int new_frames;
    bool reads_junk;
    route_t *route = leads_take(&explorer->leads, &new_frames, &reads_junk);
    if (!route)
        return 0;
    play_t *play = input;
    play_reset(play, game->format, route->frames + tail_frames(game));
    route_press(route, play);
    route_release(route);
    const bool is_dirty = (!rng_one_in(&explorer->rng, 3) || reads_junk) && !game->clean_power_on;
    for (int i = 0; is_dirty && i < PLAY_MEMORIES && game->format->memories[i].size; i++)
        play->fills[i].seed = explorer->junk_seed;
    play_tidy(play);
    return 1 + work_of(game, (uint64_t)new_frames + (uint64_t)tail_frames(game));
}

/* The last state on this play's way. With `is_noting`, the last whose visits are noted; those after
   it are about to be. */
static const kept_state_t *find_start(const state_archive_t *archive, const controls_t *controls,
                                      int legs, bool is_noting)
{
    uint64_t *hashes = allocate((size_t)legs + 1, sizeof *hashes);
    for (int i = 0; i < legs; i++)
        hashes[i + 1] = route_hash_after(hashes[i], controls + i * LEG_FRAMES);
    const kept_state_t *start = archive->states;
    route_t *last = NULL;
    for (const kept_state_t *state = start + 1; state < archive->states + archive->count; state++) {
        route_t *route = state->route;
        if (route->frames > legs * LEG_FRAMES || route->hash != hashes[route->frames / LEG_FRAMES])
            continue;
        if ((route->visits_noted || !is_noting) && route->frames > route_frames(start->route))
            start = state;
        if (route->frames > route_frames(last))
            last = route;
    }
    for (; is_noting && last && !last->visits_noted; last = last->before)
        last->handed_over = last->visits_noted = true;
    free(hashes);
    return start;
}

/* Gives the outing, ended, for the caller to free. */
static outing_t *follow(game_explorer_t *explorer, const play_t *play, bool is_compared,
                        uint8_t *features)
{
    controls_t *controls = play_controls(play);
    const int legs = play->frames / LEG_FRAMES;
    outing_t *outing =
        outing_begin(explorer, find_start(&explorer->archive, controls, legs, features != NULL));
    outing->is_compared = is_compared;
    outing->features = features;
    for (int leg = route_frames(outing->route) / LEG_FRAMES; leg < legs; leg++)
        if (!outing_advance(explorer, outing, controls + leg * LEG_FRAMES))
            break;
    outing_end(explorer, outing);
    free(controls);
    return outing;
}

static void learn(void *state, const void *input, uint8_t *features)
{
    game_explorer_t *explorer = state;
    const play_t *play = input;
    outing_t *outing = follow(explorer, play, true, features);
    visits_raise(explorer->visits, VISIT_LONGEST_PLAY, (uint32_t)play->frames);
    /* So that the corpus keeps a deep play, even one that runs nothing new. */
    memset(features + FIRST_DEPTH_FEATURE, 1,
           (size_t)CLAMP(outing->standing.depth / DEPTH_A_FEATURE, 0, DEPTH_FEATURES));
    free(outing);
}

static uint64_t adopt(void *state, const void *input, bool is_compared)
{
    game_explorer_t *explorer = state;
    outing_t *outing = follow(explorer, input, is_compared, NULL);
    const uint64_t frames = (uint64_t)outing->legs * LEG_FRAMES;
    free(outing);
    return 1 + work_of(explorer->game, frames);
}

const explorer_kind_t game_explorer = {visits_size, open_explorer, close_explorer, explore,
                                       take,        learn,         adopt,          work_compared};
