/* Decides from two runs' frames whether a player would meet a bug, or there is only a note.

       judge_t judge = {{records_a, records_b}, frames, judge_usual_rules(60)};
       judge_advance(&judge, frames);
       difference_t difference = judge_difference(&judge);
*/
#ifndef HARNESS_GAME_JUDGE_H
#define HARNESS_GAME_JUDGE_H

#include "harness/game/machine.h"

enum {
    JUDGE_LAG_FRAMES = 48, /* as a rule */
    /* Differing frames closer than this are one episode, so that what blinks still adds up. */
    JUDGE_GAP_FRAMES = 40,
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
    SYMPTOM_STALL,  /* both sides hang */
    SYMPTOM_DRIFT,  /* lasting, but one side ran late and so met the presses at other moments */
    SYMPTOM_RANDOM, /* lasting, but only because random numbers come from the counter */
    SYMPTOM_PICTURE,
    SYMPTOM_VIDEO_MODE,
    SYMPTOM_EXIT,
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

/* In frames. */
typedef struct {
    int frames_a_second;
    int lasting;    /* how many differing frames make a bug */
    int lag;        /* a picture that the other side shows within so many is only early or late */
    int start_up;   /* no difference within the first so many is a bug */
    int overrun;    /* are run past the end of a play, for a late side to catch up */
    int stop_slack; /* a side that stops within so many of the other stops with it */
    bool excuses_drift;
    bool ignores_border; /* it goes by inner pictures */
    uint8_t
        final_signs; /* once both sides have shown one of these crash signs, no more is judged */
    switches_t garbling; /* events that spoil a frame's picture, where others are a bug at once */
} judge_rules_t;

judge_rules_t judge_usual_rules(int frames_a_second);

typedef struct {
    /* Set by the caller; the rest starts as zeros. */
    const frame_record_t *sides[2];
    int frames;
    judge_rules_t rules;
    int first_press;      /* 0 if there is none */
    switches_t differing; /* the switches in which the sides differ */
    severity_t enough;
    int last_frame;
    const bool *excused; /* by frame, from 1: pictures that are not to be judged; may be null */

    int judged;
    bool done;
    symptom_t symptom;
    int frame, certain_at;
    episode_t episode, worst;
    bool episode_drifts;
    bool changed_late[2]; /* since both sides last changed picture together */
    int counter_parted;   /* the first frame on which they read the counter with different values */
    int counter_first_read;
    unsigned signs[2];
    int silent[2];           /* frames since each was last alive */
    int scanned, stopped_at; /* the first frame on which a side has stopped; or 0 */
    stop_t stops[2];
    symptom_t ending; /* what those amount to */
} judge_t;

/* Judges as far as it can with `available` frames of each side. */
void judge_advance(judge_t *judge, int available);
difference_t judge_difference(const judge_t *judge);
/* How many frames of each side it needs in all, as far as it knows. */
int judge_frames_needed(const judge_t *judge);
/* Whether a side shows a picture in this frame that the other shows at no time near it. */
bool judge_pictures_differ(const judge_t *judge, int frame);
/* Says what a player meets. */
void judge_tell(const judge_t *judge, story_t *story);
/* The signs of a crash that this side has shown and the other has not. */
unsigned judge_crash_signs(const judge_t *judge, int side);

#endif
