/* Plays one play on both sides of a trial, and has the result judged.

       game_run_t *run = game_run_open(game, play, &trial);
       game_run_play(run, &trial, &target->counts);
       difference_t difference = game_run_difference(run);
       game_run_close(run);
*/
#ifndef HARNESS_GAME_GAME_RUN_H
#define HARNESS_GAME_GAME_RUN_H

#include "harness/game/game.h"
#include "harness/game/progress.h"

typedef struct game_run {
    game_t *game;
    const play_t *play;
    setup_t setups[2];
    controls_t *controls;
    bool *idle_frames; /* optional: for a setup to borrow; the run frees them */
    bool afresh;       /* as in player_t */
    /* Optional: may edit the machines between two segments. */
    void (*meddle)(const struct game_run *run, player_t players[2]);
    int meddle_after; /* so many frames */

    frame_record_t *records[2];
    judge_t judge;
    switches_t consulted;
    progress_t progress[2]; /* kept only for a trial with features */
} game_run_t;

/* Borrows the play. Part i of the switch for cells is cell i. */
game_run_t *game_run_open(game_t *game, const play_t *play, const trial_t *trial);
void game_run_close(game_run_t *run);
/* Gives one side controls of its own, which start as the play's, for the caller to edit. */
controls_t *game_run_own_controls(game_run_t *run, int side);
/* At the start of one side's run. */
player_t game_run_player(const game_run_t *run, int side);
/* Leaves the outcome in run->judge. */
void game_run_play(game_run_t *run, const trial_t *trial, frame_counts_t *counts);
difference_t game_run_difference(const game_run_t *run);
/* The cells that one side, as it is, reads unwritten in this play. As player_collect_reads(). */
cell_reads_t *game_collect_reads(game_t *game, const play_t *play, int side, cell_reads_t *reads);

#endif
