/* A target whose sides are two machines and whose input is a play. Its state starts with a game_t.
   The functions here fill in its kind, and give it the search, shrinking, re-timing and the survey.

       static bool open_toy(target_t *target, fields_t *settings, problem_t *problem)
       {
           toys_t *toys = target->state = allocate(1, sizeof *toys);
           ... load a program into each of toys->sides, and name the target and its sides ...
           toys->game = (game_t){&toy_format, {&toys->sides[0].machine, &toys->sides[1].machine}};
           return game_open(target, settings, 60);
       }
       static const option_t settings[] = {GAME_OPTIONS, {0}};
       const target_kind_t toy_kind = {
           .name = "toy", .settings = settings, .claims = claims, .open = open_toy, GAME_FUNCTIONS};
*/
#ifndef HARNESS_GAME_GAME_H
#define HARNESS_GAME_GAME_H

#include "harness/core/explorer.h"
#include "harness/core/reach.h"
#include "harness/game/judge.h"
#include "harness/game/player.h"

/* clang-format off */
#define GAME_OPTIONS \
    {"frames", OPTION_NUMBER, "N", "how many frames a new random play lasts (default 15 seconds' worth)"}, \
    {"lasting", OPTION_NUMBER, "N", "how many frames must differ to make a bug (default a second's worth)"}
#define GAME_FUNCTIONS \
    .close = game_close, .input = &play_input, .compare = game_compare, .reach = &game_reach, \
    .describe = game_describe, .survey = game_survey
/* All of a play's input format but how it is made and its forms in files; and with its mutators. */
#define PLAY_COMMON_FUNCTIONS \
    .size = sizeof(play_t), .max_encoded_size = PLAY_MAX_ENCODED_SIZE, .explorer = &game_explorer, \
    .cost = play_cost, .operation_name = "presses", .measure = play_measure, .passes = play_passes
#define PLAY_FUNCTIONS PLAY_COMMON_FUNCTIONS, .mutate = play_mutate, .expand = play_expand
/* clang-format on */

typedef struct {
    const play_format_t *format;
    machine_t *machines[2]; /* two, even if they are alike */
    switches_t switches[2];
    bool clean_power_on; /* the search leaves the power-on state alone */

    bool has_base;        /* see base_build.h */
    int frames;           /* of a fresh play */
    variables_t progress; /* by the author's word, higher is further; as side A has them */
    /* Optional: moves presses of the first pad to whatever steers this program. It is given the
       target's state, and may use the machines only the first time. */
    void (*adapt_presses)(void *state, rng_t *rng, play_t *play);
    judge_rules_t rules;
    segment_cache_t cache;
} game_t;

static inline game_t *game_of(const target_t *target)
{
    return target->state;
}

/* Null if the target is no game. */
game_t *target_game(const target_t *target);

/* Reads GAME_OPTIONS, and sets the usual rules and budgets. */
bool game_open(target_t *target, fields_t *settings, int frames_a_second);

/* As in target_kind_t. game_close() frees the state, and nothing that a machine holds. */
void game_close(target_t *target);
difference_t game_compare(target_t *target, const void *input, const trial_t *trial);
void game_describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story);
void game_survey(target_t *target, const void *inputs, size_t count, survey_t *survey);
/* Re-times a kept case, and knows by its pictures when it gets to its fault. */
extern const reach_kind_t game_reach;

/* As in input_format_t. */
extern const input_format_t play_input;
void play_generate(const target_t *target, rng_t *rng, uint64_t index, void *input);
void play_mutate(const target_t *target, rng_t *rng, const void *donor, void *input);
bool play_expand(const target_t *target, rng_t *rng, feature_list_t new_features, size_t step,
                 void *input);
void play_encode(const target_t *target, const void *input, writer_t *writer);
void play_decode(const target_t *target, reader_t *reader, void *input);
json_t *play_to_json(const target_t *target, const void *input);
void play_from_json(const target_t *target, fields_t *fields, void *input);
measure_t play_measure(const target_t *target, const void *input);
uint64_t play_cost(const target_t *target, const void *earlier, const void *input);
extern const shrink_pass_t play_passes[];

extern const explorer_kind_t game_explorer;

/* One of play_mutate()'s ways. It gives bytes that the game reads before writing them the values
   that it compares them with. */
void poke_what_is_read(game_t *game, rng_t *rng, play_t *play);

#endif
