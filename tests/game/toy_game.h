/* A game on the least that a machine can be, as the only kind of target. After a logo, a dot walks
   right. The "program" says how long the logo lasts, and where the dot turns red. */
#ifndef TESTS_GAME_TOY_GAME_H
#define TESTS_GAME_TOY_GAME_H

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/game/base_build.h"
#include "tests/unit.h"

enum { TOY_WIDTH = 64, NEVER = 1000, KEY_A = 1 << 8, KEY_B = 2 << 8, KEYS = 3 << 8 };

typedef struct {
    machine_t machine;
    int logo, red_from;
    int frame, x, frames_run;
} toy_machine_t;

typedef struct {
    game_t game;
    toy_machine_t sides[2];
} toy_game_t;

static const play_format_t toy_format = {
    .controls = (const control_t[]){{"left", CONTROL_LEFT, CONTROL_RIGHT, 0},
                                    {"right", CONTROL_RIGHT, CONTROL_LEFT, 0},
                                    {"key-a", KEY_A, 0, KEYS},
                                    {"key-b", KEY_B, 0, KEYS},
                                    {"key-c", KEY_A | KEY_B, 0, KEYS},
                                    {"far", 1ULL << 40, 0, 0},
                                    {0}}};

static void toy_power_on(machine_t *machine, const setup_t *setup)
{
    (void)setup;
    toy_machine_t *toy = (toy_machine_t *)machine;
    toy->frame = toy->x = 0;
}

static void toy_run_frame(machine_t *machine, const frame_job_t *job)
{
    toy_machine_t *toy = (toy_machine_t *)machine;
    toy->frames_run++;
    toy->x += ++toy->frame > toy->logo && job->controls & CONTROL_RIGHT && toy->x < TOY_WIDTH - 1;
    picture_t picture = picture_new(TOY_WIDTH, 48);
    picture.pixels[toy->x] = toy->x >= toy->red_from ? 0xFF0000 : 0xFFFFFF;
    frame_job_take_picture(job, &picture);
}

static bool toy_claims(const char *name, const json_t *settings)
{
    (void)name, (void)settings;
    return true;
}

static bool toy_open(target_t *target, fields_t *settings, problem_t *problem)
{
    (void)problem;
    static const machine_kind_t kind = {.power_on = toy_power_on, .run_frame = toy_run_frame};
    toy_game_t *toy = target->state = allocate(1, sizeof *toy);
    const int logo = field_int(settings, "logo", 0, NEVER, 0);
    const int reds[2] = {NEVER, field_int(settings, "red-from", 0, NEVER, NEVER)};
    toy->game.format = &toy_format;
    for (int side = 0; side < 2; side++) {
        const int program[2] = {logo, reds[side]};
        toy->sides[side] =
            (toy_machine_t){{.kind = &kind, .identity = hash_bytes(program, sizeof program)},
                            logo,
                            reds[side],
                            0,
                            0,
                            0};
        toy->game.machines[side] = &toy->sides[side].machine;
    }
    text_format(target->title, sizeof target->title, "toy");
    const bool opened = game_open(target, settings, 10);
    if (field_flag(settings, "as-builds", false))
        game_use_base(target);
    return opened;
}

static const target_kind_t toy_kind = {.name = "toy",
                                       .bundled = (const char *const[]){"toy", NULL},
                                       .claims = toy_claims,
                                       .open = toy_open,
                                       GAME_FUNCTIONS};
const target_kind_t *const target_kinds[] = {&toy_kind, NULL};

/* The settings are JSON. */
static target_t *open_toy(const char *settings)
{
    problem_t problem = {0};
    json_t *spec = json_pack("{s:s, s:[s], s:o}", "kind", "toy", "names", "toy", "settings",
                             json_loads(settings, 0, NULL));
    target_t *target = target_open(spec, NULL, &problem);
    assert_string_equal(problem.message, "");
    json_decref(spec);
    return target;
}

/* Right is held from `first` for `length` frames. The caller frees it. */
static play_t *toy_walk(const target_t *target, int frames, int first, int length)
{
    play_t *play = input_new(target);
    play->frames = frames;
    play_press(play, first, length, CONTROL_RIGHT);
    play_tidy(play);
    return play;
}

#endif
