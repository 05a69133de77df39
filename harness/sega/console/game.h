/* An opened ROM target: the state behind target_t, and the functions of its table. */
#ifndef HARNESS_SEGA_CONSOLE_GAME_H
#define HARNESS_SEGA_CONSOLE_GAME_H

#include "harness/sega/console/arrays.h"
#include "harness/sega/console/judge.h"
#include "harness/sega/console/places.h"
#include "harness/sega/console/progress.h"
#include "harness/sega/console/runner.h"
#include "harness/sega/formats/rom_file.h"
#include "harness/sega/formats/symbols.h"

/* clang-format off */
#define ROM_LENGTH_OPTIONS \
    {"frames", OPTION_NUMBER, "N", "length of a fresh input (default 15 seconds' worth)"}, \
    {"lasting", OPTION_NUMBER, "N", "differing frames that make a bug (default a second's worth)"}
/* clang-format on */

enum { HARM_MEMO_SIZE = 64, SITE_MEMOS = 1024 };

/* What stepping through one frame has told sites.c. */
typedef struct {
    uint64_t key;
    console_place_t place;
    bool only_restores; /* it sets a mode that something else asked for long before */
    int colour;
} site_memo_t;

typedef struct {
    rom_file_t file;
    symbols_t symbols;
    sega_pair_t pair;
    int frames;  /* of a fresh input */
    int lasting; /* how many differing frames make a bug */

    workbench_t bench;
    /* What rom_name_parts() has learnt from its fixed runs. */
    cell_reads_t *usual_reads;
    struct {
        cell_range_t read, harmful;
    } harm[HARM_MEMO_SIZE];
    size_t harm_count;
    site_memo_t site_memos[SITE_MEMOS];
} game_t;

/* Both machines of a trial, ready to play an input. */
typedef struct {
    game_t *game;
    const rom_input_t *input;
    setup_t setups[2];
    buttons_t *buttons;
    bool *idle_frames; /* of the second side, in a trial of one site */
    frame_record_t *records[2];
    judge_t judge;
    progress_t progress[2]; /* kept only for a trial with features */
    quirk_set_t consulted;
    int graft_frame; /* see chance.h; 0 for none */
} game_run_t;

game_run_t *game_run_open(game_t *game, const rom_input_t *input, const trial_t *trial);
void game_run_close(game_run_t *game_run);
runner_t game_run_runner(const game_run_t *game_run, int side);
/* Leaves the outcome in match->judge. */
void game_run_play(game_run_t *game_run, const trial_t *trial, frame_counts_t *counts);
/* The same, without asking whether a lasting difference is only chance. */
void game_run_play_plainly(game_run_t *game_run, const trial_t *trial, frame_counts_t *counts);

static inline int game_frames_a_second(const game_t *game)
{
    return game->pair.pal ? 50 : 60;
}

difference_t rom_compare(target_t *target, const void *input, const trial_t *trial);
void rom_name_parts(target_t *target, const void *input, size_t row, verdict_t *verdict,
                    parts_t *group);
void rom_generate(const target_t *target, rng_t *rng, uint64_t index, void *input);
void rom_mutate(const target_t *target, rng_t *rng, const void *donor, void *input);
bool rom_expand(const target_t *target, rng_t *rng, feature_list_t new_features, size_t step,
                void *input);
void rom_branch_at_milestone(game_t *game, rng_t *rng, rom_input_t *input);
/* Gives bytes that the game reads before writing them the values that it compares them with. */
void rom_poke_what_is_read(game_t *game, rng_t *rng, rom_input_t *input);
json_t *rom_to_json(const target_t *target, const void *input);
void rom_from_json(const target_t *target, fields_t *fields, void *input);
void rom_describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story);
void rom_survey(target_t *target, const void *inputs, size_t count, survey_t *survey);
extern const shrink_pass_t rom_passes[];
extern const struct reach_kind rom_reach;

#endif
