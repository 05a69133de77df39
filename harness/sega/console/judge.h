/* Decides from two runs' frames whether a player would meet a bug, or there is only a note. */
#ifndef HARNESS_SEGA_CONSOLE_JUDGE_H
#define HARNESS_SEGA_CONSOLE_JUDGE_H

#include "harness/sega/console/segment.h"

enum {
    /* A picture that the other side shows within this many frames is only early or late. */
    JUDGE_LAG_FRAMES = 48,
    /* Differing frames closer than this are one episode, so that what blinks still adds up. */
    JUDGE_GAP_FRAMES = 40,
    JUDGE_START_UP_SECONDS = 3,
    JUDGE_HANG_SECONDS = 5,
};

/* In rising order of interest. */
typedef enum {
    SYMPTOM_NONE,
    SYMPTOM_UNFINISHED, /* the input ends too soon to tell */
    SYMPTOM_FLAG,
    SYMPTOM_SOUND,
    SYMPTOM_LAG,
    SYMPTOM_START_UP,
    SYMPTOM_FLICKER,
    SYMPTOM_DRIFT,  /* lasting, but one side ran late and so met the presses at other moments */
    SYMPTOM_RANDOM, /* lasting, but only because random numbers come from R */
    SYMPTOM_PICTURE,
    SYMPTOM_VIDEO_MODE,
    SYMPTOM_HANG,
    SYMPTOM_CRASH,
    SYMPTOM_COUNT,
} symptom_t;

/* Frames count from 1. */
typedef struct {
    int first, last, differing;
    int unbroken; /* differing frames in a row, up to the last */
    /* Where the longest such run starts: a brief flicker before it may have another cause. */
    int onset, longest;
} episode_t;

typedef struct {
    /* Set by the caller; the rest starts as zeros. */
    const frame_record_t *sides[2];
    int frames;
    int frames_a_second;
    int lasting;           /* how many differing frames make a bug */
    int first_press;       /* 0 if there is none */
    quirk_set_t differing; /* the switches in which the sides differ */
    severity_t enough;
    int last_frame;

    int judged;
    bool done;
    symptom_t symptom;
    int frame, certain_at;
    episode_t episode, worst;
    bool episode_drifts;
    bool changed_late[2]; /* since both sides last changed picture together */
    int r_parted;         /* the first frame on which they read R with different values */
    int r_first_read;
    unsigned signs[2];
    int silent[2]; /* frames since each was last alive */
} judge_t;

/* Judges as far as it can with `available` frames of each side. */
void judge_advance(judge_t *judge, int available);
difference_t judge_difference(const judge_t *judge);
/* The signs of a crash that this side has shown and the other has not. */
unsigned judge_crash_signs(const judge_t *judge, int side);

#endif
