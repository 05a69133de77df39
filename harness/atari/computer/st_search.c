/* The games' search, for a machine with a keyboard. That search plays the first pad, so its new
   presses are moved to whatever steers this program, and keys that it answers are put in. */
#include "harness/atari/computer/controls.h"
#include "harness/atari/computer/st_target.h"
#include "harness/base/memory.h"
#include "harness/game/improvise.h"

enum {
    OTHER_DEVICE_ONE_IN = 6,
    KEY_BURST_ONE_IN = 8,
    KEY_TAP_FRAMES = 4,
    KEY_MUTANT_ONE_IN = 12,
    KEY_EXPANSIONS = 4,
    FRAMES_AFTER_KEY = 200,
};

static controls_t any_answer(const tryout_t *tryout, rng_t *rng, controls_t otherwise)
{
    return tryout->answer_count ? tryout->answers[rng_below(rng, (uint32_t)tryout->answer_count)]
                                : otherwise;
}

/* What stands in for each of the first pad's controls. */
static void choose_layout(const tryout_t *tryout, rng_t *rng, controls_t layout[PAD_CONTROLS])
{
    enum { FIRE = 4, FIRE_2 };
    steering_t steering = tryout->steering;
    if (steering == NOT_STEERED || rng_one_in(rng, OTHER_DEVICE_ONE_IN))
        steering = rng_one_in(rng, 2) ? STEERED_BY_JOYSTICK : rng_below(rng, NOT_STEERED);
    for (int i = 0; i < PAD_CONTROLS; i++)
        layout[i] = steering == STEERED_BY_OTHER_KEYS
                        ? any_answer(tryout, rng, 0)
                        : (controls_t)1 << (steering_shift(steering) + i);
    if (steering == STEERED_BY_MOUSE) {
        for (int i = 0, is_fast = rng_one_in(rng, 3); is_fast && i < FIRE; i++)
            layout[i] |= (controls_t)CONTROL_FIRE << ST_MOUSE_SHIFT;
        layout[FIRE] = (controls_t)1 << ST_BUTTON_SHIFT;
        layout[FIRE_2] = layout[FIRE] << rng_one_in(rng, 2);
    } else if (steering != STEERED_BY_JOYPAD) {
        if (steering == STEERED_BY_CURSOR_KEYS)
            layout[FIRE] = any_answer(tryout, rng, CONTROL_FIRE_2);
        /* The space bar often pauses or quits. */
        const controls_t seconds[] = {CONTROL_FIRE_2, layout[FIRE], any_answer(tryout, rng, 0)};
        layout[FIRE_2] = seconds[rng_below(rng, COUNT_OF(seconds))];
    }
}

static const way_in_t *any_way_in(st_target_t *atari, rng_t *rng)
{
    const opening_t *opening = st_opening(atari);
    return &opening->ways[rng_below(rng, (uint32_t)opening->way_count)];
}

static void move_presses(st_target_t *atari, rng_t *rng, play_t *play, int first)
{
    controls_t layout[PAD_CONTROLS];
    choose_layout(&any_way_in(atari, rng)->tryout, rng, layout);
    for (press_t *press = play->presses + first; press < play->presses + play->press_count;
         press++) {
        const controls_t held = press->held;
        press->held = held >> PAD_CONTROLS << PAD_CONTROLS;
        for (int i = 0; i < PAD_CONTROLS; i++)
            if (held >> i & 1)
                press->held = controls_with(play->format, press->held, layout[i]);
    }
    play_tidy(play);
}

/* A later screen may wait for a key that no earlier one answers. */
static void add_key_burst(rng_t *rng, play_t *play)
{
    uint32_t count = 0;
    while (st_play_format.controls[count].name)
        count++;
    for (int frame = 1; frame <= play->frames;) {
        const controls_t key = st_play_format.controls[rng_below(rng, count)].value;
        if (!st_control_is_key(key))
            continue;
        play_press(play, frame, KEY_TAP_FRAMES, key);
        frame += KEY_TAP_FRAMES + 1;
    }
    play_tidy(play);
}

void st_adapt_presses(void *state, rng_t *rng, play_t *play)
{
    move_presses(state, rng, play, 0);
    /* A shorter one is an experiment with the pad. */
    if (play->frames >= SEGMENT_FRAMES && rng_one_in(rng, KEY_BURST_ONE_IN))
        add_key_burst(rng, play);
}

static press_t *clone_presses(const play_t *play)
{
    const size_t count = (size_t)play->press_count;
    return memcpy(allocate(count + 1, sizeof(press_t)), play->presses, count * sizeof(press_t));
}

/* Frees the old ones, which end with a press of nothing. */
static void move_new_presses(st_target_t *atari, rng_t *rng, play_t *play, press_t *old)
{
    int kept = 0;
    while (kept < play->press_count && old[kept].frame == play->presses[kept].frame &&
           old[kept].held == play->presses[kept].held)
        kept++;
    free(old);
    move_presses(atari, rng, play, kept);
}

/* After so many frames, presses one that the program answers there, and plays on. */
static bool press_answer(st_target_t *atari, rng_t *rng, play_t *play, int frames, size_t rank)
{
    frames -= frames % SEGMENT_FRAMES;
    game_run_t *run = game_run_open(&atari->game, play, &(trial_t){0});
    player_t player = game_run_player(run, 0);
    player_seek(&player, frames);
    game_run_close(run);
    const tryout_t tryout = *st_tryout(atari);
    st_script_t script = {0};
    if (tryout.password.length && (rank < 2 || tryout.answer_count == 0))
        script = password_script(&tryout.password, rank % 2 == 0);
    else if (tryout.answer_count)
        script_hold(&script, tryout.answers[rank % (size_t)tryout.answer_count],
                    TRYOUT_PRESS_FRAMES);
    else
        return false;
    play_let_go(play, frames + 1);
    for (const press_t *it = script.presses; it < script.presses + script.count; it++)
        play_press(play, frames + it->frame, it->length, it->held);
    frames += script.frames;
    play->frames = MIN(frames + FRAMES_AFTER_KEY, PLAY_MAX_FRAMES);
    play_tidy(play);
    const int count = play->press_count;
    improvise(play, rng, frames + FRAMES_AFTER_KEY / 2, play->frames, rng_one_in(rng, 2));
    move_presses(atari, rng, play, count);
    return true;
}

/* Most plays begin with the opening, or with a part of it. */
static void generate(const target_t *target, rng_t *rng, uint64_t index, void *input)
{
    st_target_t *atari = target->state;
    play_t *play = input;
    play_generate(target, rng, index, input);
    if (index == 0)
        return;
    const way_in_t *way = index == 1 ? st_opening(atari)->ways : any_way_in(atari, rng);
    const st_script_t *opening = &way->script;
    int kept =
        index > 1 && rng_one_in(rng, 4) ? rng_between(rng, -1, opening->count) : opening->count;
    if (kept >= 0) {
        const bool is_whole = kept == opening->count;
        const int start = !is_whole ? opening->presses[kept].frame
                          : way->tryout.steering != NOT_STEERED
                              ? opening->frames + 1
                              : rng_between(rng, 1, opening->frames + 1);
        play_reset(play, play->format, MIN(start + atari->game.frames, PLAY_MAX_FRAMES));
        for (int i = 0; i < kept && opening->presses[i].frame < start; i++)
            play->presses[play->press_count++] = opening->presses[i];
        kept = play->press_count;
        improvise(play, rng, start, play->frames, false);
    }
    move_presses(atari, rng, play, MAX(kept, 0));
}

static void mutate(const target_t *target, rng_t *rng, const void *donor, void *input)
{
    play_t *play = input;
    if (rng_one_in(rng, KEY_MUTANT_ONE_IN)) {
        const int frames = rng_between(rng, 1, play->frames);
        if (press_answer(target->state, rng, play, frames, rng_below(rng, MOST_ANSWERS)))
            return;
    }
    press_t *old = clone_presses(play);
    play_mutate(target, rng, donor, input);
    move_new_presses(target->state, rng, play, old);
}

/* A play that found something new may end on a screen that waits. */
static bool expand(const target_t *target, rng_t *rng, feature_list_t new_features, size_t step,
                   void *input)
{
    play_t *play = input;
    if (step < KEY_EXPANSIONS && press_answer(target->state, rng, play, play->frames, step))
        return true;
    press_t *old = clone_presses(play);
    const bool expanded = play_expand(target, rng, new_features,
                                      step < KEY_EXPANSIONS ? step : step - KEY_EXPANSIONS, input);
    move_new_presses(target->state, rng, play, old);
    return expanded;
}

const input_format_t st_input_format = {
    PLAY_COMMON_FUNCTIONS,   .generate = generate,        .mutate = mutate,
    .expand = expand,        .encode = play_encode,       .decode = play_decode,
    .to_json = play_to_json, .from_json = play_from_json,
};
