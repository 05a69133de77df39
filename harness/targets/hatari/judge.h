/* Sorts what a record shows into bugs and notes. */
#ifndef HARNESS_TARGETS_HATARI_JUDGE_H
#define HARNESS_TARGETS_HATARI_JUDGE_H

#include "harness/targets/hatari/record.h"

typedef enum {
    /* Bugs. */
    SIGHT_EDGE,    /* pictures that stay different, starting at the left or right edge */
    SIGHT_PICTURE, /* the same, starting anywhere else */
    SIGHT_CRASH,
    SIGHT_HANG, /* of one side */
    SIGHT_EXIT, /* of one side */
    /* Notes. */
    SIGHT_FLICKER,
    SIGHT_GUARD,       /* a difference that hidden sprites could account for */
    SIGHT_OUT_OF_STEP, /* one that an inexact comparison could account for */
    SIGHT_STALL,       /* of both sides, which may be waiting for a key */
    SIGHT_KINDS,
} sight_kind_t;

typedef struct {
    int tick; /* the first; 0 if this was not seen */
    /* Of pictures. */
    int last_tick, count;
    rect_t area; /* on the first tick */
    /* Of an ending. */
    int side;
    ending_t ending;
} sight_t;

/* The first of each kind. */
typedef struct {
    sight_t sights[SIGHT_KINDS];
    const char *doubt; /* as in difference_t */
} judgement_t;

judgement_t judge_record(const setup_t *setup, const steering_t *play, const record_t *record);

static inline bool sight_is_bug(sight_kind_t kind)
{
    return kind < SIGHT_FLICKER;
}

/* "edge", "out-of-step" */
const char *sight_name(sight_kind_t kind);

#endif
