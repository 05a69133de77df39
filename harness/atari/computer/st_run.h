/* One play on one ST, from power-on to its end, and the faults that it shows there. */
#ifndef HARNESS_ATARI_COMPUTER_ST_RUN_H
#define HARNESS_ATARI_COMPUTER_ST_RUN_H

#include "harness/atari/computer/st_target.h"

#define CAUSE_FOLD "buffer-fold"
#define CAUSE_ST_CRASH "crash"
#define CAUSE_ST_FREEZE "freeze"
#define CAUSE_ST_JUNK "ram"
#define CAUSE_STE_ONLY "ste-only"

typedef struct {
    st_target_t *atari;
    int side;
    computer_machine_t *machine; /* that side's */
    setup_t setup;
    frame_record_t *records; /* one for each frame of the play */
    int frames_run;          /* the rest came from the cache */

    /* As it ended. */
    st_history_t history;
    st_outcome_t outcome;
    st_evidence_t evidence;
    st_loop_t loop;
} st_run_t;

/* Borrows the play, and leaves the machine at its end. `features` may be null. */
st_run_t *st_run_play(st_target_t *atari, int side, const play_t *play, switches_t switches,
                      uint8_t *features) __attribute__((returns_nonnull));
void st_run_free(st_run_t *run);
player_t st_run_player(const st_run_t *run);

/* The first ghost that shows after so many frames. */
bool st_run_next_ghost(const st_run_t *run, int frames, ghost_t *ghost);
/* How the run would go with junk in free RAM, if that does harm; otherwise its severity is none. */
difference_t st_run_with_junk(const st_run_t *run);

/* The fault's site, as verdict_t has it, and the code by which it is known in other builds. */
typedef struct {
    char name[VERDICT_SITE_SIZE];
    uint64_t identity;
} st_fault_site_t;
st_fault_site_t st_site_of_ghost(const computer_machine_t *machine, const ghost_t *ghost);
/* Of a run that has crashed or frozen. The machine is at its end. */
st_fault_site_t st_site_of_stop(const st_run_t *run);

static inline bool st_run_has_crashed(const st_run_t *run)
{
    return run->outcome.kind == ST_CRASHED || run->outcome.kind == ST_HALTED;
}

/* It stops in an empty loop before it has shown a picture. */
static inline bool st_run_halts_unseen(const st_run_t *run)
{
    return run->loop.kind == LOOP_HALTS && !run->history.has_picture;
}

/* Plays it on the side that shows this verdict, or else on the first. `ghost` gets its ghost. */
st_run_t *st_run_of_verdict(st_target_t *atari, const play_t *play, const verdict_t *verdict,
                            ghost_t *ghost);
/* Two, for the caller to free: the ghost's frame, and that with the damage undone. The ghost gets
   its whole area. */
st_frame_t *st_frames_of_ghost(const st_run_t *run, ghost_t *ghost);

#endif
