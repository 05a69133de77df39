/* Plays on Hatari what our own ST has played. Hatari's keyboard is sent the very bytes that ours
   sent. A real TOS loads files more slowly, so the play waits at each call that loads. */
#ifndef HARNESS_ATARI_EXPORT_HATARI_PLAY_H
#define HARNESS_ATARI_EXPORT_HATARI_PLAY_H

#include "harness/atari/computer/st_run.h"
#include "harness/atari/emulators/session.h"

/* How many frames late the first press comes, which may start the game's clock, and the rest. */
typedef struct {
    int first, rest;
} press_delays_t;

typedef struct hatari_play hatari_play_t;

/* Borrows the run and the setup, whose first side it uses. Gives null if the problem is set. */
hatari_play_t *hatari_play_open(const st_run_t *run, const hatari_setup_t *setup, fill_t fill,
                                press_delays_t delays, problem_t *problem);
void hatari_play_close(hatari_play_t *play);
/* Runs on to the end of this frame of our own machine's count, which may lie past the play's end.
   Gives false once the program has ended. */
bool hatari_play_reach(hatari_play_t *play, int frame);
session_t *hatari_play_session(const hatari_play_t *play);
/* Where Hatari has what our machine has at this address. */
uint32_t hatari_play_address(const hatari_play_t *play, uint32_t address);

#endif
