/* Sorts what a record shows into bugs and notes. */
#ifndef HARNESS_ATARI_EMULATORS_JUDGE_H
#define HARNESS_ATARI_EMULATORS_JUDGE_H

#include "harness/atari/emulators/record.h"

typedef enum {
    /* Bugs. */
    SYMPTOM_EDGE,    /* pictures that stay different, starting at the left or right edge */
    SYMPTOM_PICTURE, /* the same, starting anywhere else */
    SYMPTOM_CRASH,
    SYMPTOM_HANG, /* of one side */
    SYMPTOM_EXIT, /* of one side */
    /* Notes. */
    SYMPTOM_FLICKER,
    SYMPTOM_GUARD,       /* a difference that hidden sprites could account for */
    SYMPTOM_OUT_OF_STEP, /* one that an inexact comparison could account for */
    SYMPTOM_STALL,       /* of both sides, which may be waiting for a key */
    SYMPTOM_KINDS,
} symptom_kind_t;

typedef struct {
    int tick; /* the first; 0 if this was not seen */
    /* Of pictures. */
    int last_tick, count;
    rect_t area; /* on the first tick */
    /* Of an ending. */
    int side;
    ending_t ending;
} symptom_t;

/* The first of each kind. */
typedef struct {
    symptom_t symptoms[SYMPTOM_KINDS];
    const char *doubt; /* as in difference_t */
} judgement_t;

judgement_t judge_record(const hatari_setup_t *setup, const steering_t *play,
                         const record_t *record);

static inline bool symptom_is_bug(symptom_kind_t kind)
{
    return kind < SYMPTOM_FLICKER;
}

/* "edge", "out-of-step" */
const char *symptom_name(symptom_kind_t kind);

#endif
