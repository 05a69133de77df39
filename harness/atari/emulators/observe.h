/* Runs a play on Hatari, and puts what the judge makes of it in this target's words. */
#ifndef HARNESS_ATARI_EMULATORS_OBSERVE_H
#define HARNESS_ATARI_EMULATORS_OBSERVE_H

#include "harness/atari/emulators/hatari_machine.h"

typedef enum {
    /* Bugs. */
    SEEN_EDGE,    /* pictures that stay different, starting at the left or right edge */
    SEEN_PICTURE, /* the same, starting anywhere else */
    SEEN_CRASH,
    SEEN_HANG, /* of one side */
    SEEN_EXIT, /* of one side */
    /* Notes. */
    SEEN_FLICKER,
    SEEN_GUARD,       /* a difference that hidden sprites could account for */
    SEEN_OUT_OF_STEP, /* one that an inexact comparison could account for */
    SEEN_STALL,       /* of both sides, which may be waiting for a key */
    SEEN_KINDS,
} seen_kind_t;

typedef struct {
    int tick; /* the first; 0 if this was not seen */
    /* Of pictures. */
    int count;
    rect_t area; /* on the first tick */
    /* Of an ending. */
    int side;
    ending_t ending;
} seen_t;

/* The first of each kind. */
typedef struct {
    seen_t symptoms[SEEN_KINDS];
    const char *doubt; /* as in difference_t */
} judgement_t;

/* The state of a target. */
typedef struct {
    game_t game;
    hatari_setup_t setup;
    play_format_t format;
    hatari_machine_t machines[2];
    /* Saving and describing a case would each run its play again, so the latest is kept. */
    uint64_t latest_input;
    judgement_t latest;
    bool knows_waiting; /* waiting_doubt() is asked once, when first needed */
    const char *waiting;
} hatari_t;

/* Sets up the game, once the setup has been read. */
void observe_open(target_t *target);
/* Always runs it. The viewer may be null. */
judgement_t observe_play(target_t *target, const play_t *play, viewer_t *viewer);

static inline bool symptom_is_bug(seen_kind_t kind)
{
    return kind < SEEN_FLICKER;
}

/* "edge", "out-of-step" */
const char *symptom_name(seen_kind_t kind);

#endif
