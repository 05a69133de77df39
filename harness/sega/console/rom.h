/* An opened ROM target: the state behind target_t, and the functions of its table. */
#ifndef HARNESS_SEGA_CONSOLE_ROM_H
#define HARNESS_SEGA_CONSOLE_ROM_H

#include "harness/game/game_run.h"
#include "harness/sega/console/arrays.h"
#include "harness/sega/console/console_machine.h"
#include "harness/sega/console/places.h"
#include "models/sega/bios.h"

enum { HARM_MEMO_SIZE = 64, SITE_MEMOS = 1024 };

/* What stepping through one frame has told sites.c. */
typedef struct {
    uint64_t key;
    console_place_t place;
    bool only_restores; /* it sets a mode that something else asked for long before */
    int colour;
} site_memo_t;

typedef struct {
    game_t game;
    rom_file_t file, base;
    symbols_t symbols, base_symbols;
    sega_pair_t pair;
    console_machine_t consoles[2];
    bool checks_everything, checks_frame_rate; /* see twins.h */
    bios_check_t header;

    /* What rom_name_parts() has learnt from its fixed runs. */
    cell_reads_t *usual_reads;
    struct {
        cell_range_t read, harmful;
    } harm[HARM_MEMO_SIZE];
    size_t harm_count;
    site_memo_t site_memos[SITE_MEMOS];
    struct {
        uint64_t key, spared;
    } phase_memo; /* of the last play that phase_counters_of() was given */
} rom_t;

static inline rom_t *rom_of(const game_run_t *run)
{
    return (rom_t *)run->game;
}

/* As game_run_open(), and keeps to the trial's site. */
game_run_t *rom_run_open(rom_t *rom, const play_t *play, const trial_t *trial);
/* As game_run_play(), and asks whether a lasting difference is only other random numbers. */
void rom_run_play(game_run_t *run, const trial_t *trial, frame_counts_t *counts);

/* For a kind whose state is `size` bytes and starts with a rom_t. */
bool rom_open(target_t *target, size_t size, fields_t *settings, problem_t *problem);
void rom_close(target_t *target);
extern const input_format_t rom_input;

difference_t rom_compare(target_t *target, const void *input, const trial_t *trial);
void rom_name_parts(target_t *target, const void *input, size_t row, verdict_t *verdict,
                    parts_t *group);
void rom_describe(target_t *target, const void *input, const verdict_t *verdict, story_t *story);
extern const reach_kind_t rom_reach;

#endif
