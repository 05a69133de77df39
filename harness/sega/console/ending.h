/* How a play ends on one machine: side A, with some switches flipped. */
#ifndef HARNESS_SEGA_CONSOLE_ENDING_H
#define HARNESS_SEGA_CONSOLE_ENDING_H

#include "harness/sega/console/aftermath.h"
#include "harness/sega/console/rom.h"
#include "harness/sega/console/wild_jump.h"

/* From the best to the worst. */
typedef enum {
    ENDING_ALIVE,
    ENDING_RESTARTS, /* over and over */
    ENDING_STILL,    /* the program runs, but no button changes its picture */
    ENDING_STOPPED,  /* the processor can never go on */
    ENDING_WILD,
} ending_kind_t;

typedef struct {
    rom_t *rom;
    const play_t *play;
    switches_t flipped;
    const parts_t *parts; /* as in trial_t */
} solo_t;

typedef struct {
    ending_kind_t kind;
    int frame; /* on which it died; or from which its picture has stood still; or 0 */
    uint64_t picture;
    bool stack_overflowed;        /* shortly before it died */
    console_place_t stack_holder; /* if so */
    bool switched_memory_off;
    wild_jump_t wild;
    loop_t loop;
} play_ending_t;

/* Plays it, as the second side of a run. The caller closes that. */
game_run_t *solo_play(const solo_t *solo);
/* Leaves that side's console as it is after so many frames. */
void solo_console(const game_run_t *run, int frames, console_t *console);
/* Runs that console's next frame with the play's buttons, or with none once the play is over. */
void solo_run_frame(const game_run_t *run, console_t *console, vdp_frame_t *picture);
/* A copy that goes on for long enough, with no button held, for a slower machine to catch up. The
   caller frees it. */
play_t *play_lengthened(const play_t *play);

/* Never gives ENDING_STILL, which is slow to find. */
play_ending_t ending_of(const solo_t *solo);
/* The same, but gives `like` without a closer look if it seems to die as that did. */
play_ending_t ending_beside(const solo_t *solo, const play_ending_t *like);
/* Makes it ENDING_STILL if that is what it is. */
void ending_try_buttons(const solo_t *solo, play_ending_t *ending);
/* The instruction at fault, unless it is alive or restarts. */
console_place_t ending_place(const play_ending_t *ending);
/* Whether the presses have changed any picture. */
bool solo_has_answered(const solo_t *solo);
/* Whether `other` is spared what `solo` has met, and not only because it played another way. */
bool ending_is_spared(const solo_t *solo, const play_ending_t *ending, const solo_t *other);

#endif
