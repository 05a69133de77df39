/* One side running one play: boots the program, counts its ticks, feeds it, and sees it end. */
#ifndef HARNESS_ATARI_EMULATORS_SESSION_H
#define HARNESS_ATARI_EMULATORS_SESSION_H

#include "harness/atari/emulators/joystick_input.h"
#include "harness/atari/emulators/setup.h"

/* A side runs a little past its play. */
enum { SESSION_MAX_TICKS = JOYSTICK_MAX_TICKS + 256 };

/* A picture may turn up this many ticks early or late on the other side and still agree. */
enum { LAG_TICKS = 2 };

/* What a session is fed. The last tick's controls stay held. */
typedef struct {
    const controls_t *controls;
    int ticks;
    fill_t fill;
} feed_t;

typedef struct {
    stop_t kind;
    int tick; /* the last that was reached */
    /* Of a crash. */
    const char *fault; /* "bus-error" */
    uint32_t address;
    int64_t offset; /* from the start of the text */
} ending_t;

typedef struct {
    const hatari_setup_t *setup;
    const hatari_side_t *side;
    feed_t feed;
    debugger_t debugger;
    ending_t ending;

    uint32_t text, parent; /* the program's address, and the basepage of what started it */
    int first_vbl, vbl;
    uint8_t sent_stick;
    int ticks;
    int tick_vbls[SESSION_MAX_TICKS + 1]; /* [0] is when the program started */
} session_t;

/* Runs to the program's first instruction. If the tool fails, here or later, the problem is set
   and the ending is STOP_BROKEN. */
session_t *session_open(const hatari_setup_t *setup, const hatari_side_t *side, feed_t feed,
                        problem_t *problem);
void session_close(session_t *session);
/* Whether a disk's boot sector hands the machine back to TOS, as a virus guard or a banner does. */
bool session_boot_sector_returns(const hatari_setup_t *setup, const hatari_side_t *side,
                                 problem_t *problem);

/* Each of these gives false, and leaves any picture alone, once the program has ended. */

/* To the next stop of any kind, such as a breakpoint of the caller's. */
bool session_step(session_t *session);
bool session_next_vbl(session_t *session);
/* The last whole frame, in the colours that both sides' machines have. */
bool session_picture(session_t *session, picture_t *picture);
/* Runs on until a tick is on screen. Ticks must be asked for in order. */
bool session_picture_of(session_t *session, int tick, picture_t *picture);

#endif
