/* The target for an Atari program or floppy on our own ST. Side A is an STe and side B an STf, and
   each is judged alone, since they seldom show the same picture at the same time. With --base the
   sides are two builds on one machine. */
#ifndef HARNESS_ATARI_COMPUTER_ST_TARGET_H
#define HARNESS_ATARI_COMPUTER_ST_TARGET_H

#include "harness/atari/computer/freeze.h"
#include "harness/atari/computer/ghost.h"
#include "harness/atari/computer/opening.h"
#include "harness/atari/computer/ste_only.h"
#include "harness/game/game_run.h"

enum { KEPT_RESULTS = 1 << 13, KEPT_TRYOUTS = 64, ST_DOUBT_SIZE = 256 };

/* What experiments gave, so that none is made twice. A key of 0 is none. */
typedef struct {
    uint64_t key;
    ghost_t ghost; /* its frame is 0 if there was none */
} kept_ghost_t;

typedef struct {
    uint64_t key;
    st_loop_t loop;
} kept_loop_t;

typedef struct {
    uint64_t key;
    tryout_t tryout;
} kept_tryout_t;

typedef struct {
    game_t game;
    atari_software_t builds[2]; /* the second is the base */
    computer_machine_t machines[2];
    st_fitness_t fitness;
    bool needs_both, clean_ram;

    kept_ghost_t ghosts[KEPT_RESULTS];
    kept_loop_t loops[KEPT_RESULTS];
    kept_tryout_t tryouts[KEPT_TRYOUTS];
    opening_t *opening;
    char doubt[ST_DOUBT_SIZE];
} st_target_t;

/* The one that the search plays on: the first, unless the program starts only on the STf. */
static inline computer_machine_t *st_searched(const st_target_t *atari)
{
    return (computer_machine_t *)atari->game.machines[0];
}

/* Found on first use. */
const opening_t *st_opening(st_target_t *atari);
/* Of that machine as it stands. It lasts until the next. */
const tryout_t *st_tryout(st_target_t *atari);

/* As in target_kind_t. */
extern const input_format_t st_input_format;
void st_adapt_presses(void *state, rng_t *rng, play_t *play); /* as in game_t */
extern const reach_kind_t st_reach;
difference_t st_compare(target_t *target, const void *input, const trial_t *trial);
/* Shows the two machines or, given a ghost or junk in RAM, one with and without that. */
void st_show(st_target_t *atari, const play_t *play, const verdict_t *verdict, viewer_t *viewer);
void st_tell(target_t *target, const void *input, const verdict_t *verdict, story_t *story);

#endif
