/* Chooses the state to return to.

   No one measure of progress suits all games. Some strategies try the states that are new in one
   way. Others press on towards a goal: to travel, to score, to survive, or to try every situation.
   Each gets frames by what it has lately found. */
#ifndef HARNESS_GAME_STRATEGY_H
#define HARNESS_GAME_STRATEGY_H

#include "harness/game/archive.h"

/* Those before these are the kinds of novelty. */
enum {
    STRATEGY_SITUATION = NOVELTY_PLACE,
    STRATEGY_TRAVEL = NOVELTY_DISTANCE,
    STRATEGY_SCORE = NOVELTY_POINTS,
    STRATEGY_SURVIVE = NOVELTY_TIME,
    STRATEGY_DEPTH = NOVELTY_KINDS,
    STRATEGIES
};

typedef struct {
    uint64_t turns;         /* the frames that it has had, each divided by its share at the time */
    uint64_t frames, yield; /* lately */
    uint64_t barren_frames; /* since it last found much */
} strategy_record_t;

typedef struct {
    uint32_t barren_frames[STRATEGIES]; /* since each last found more of the program there */
    bool has_stakes;                    /* lives are lost there */
    bool is_passed;                     /* a later one has stakes */
    int entered_from, most_views;
    int losses; /* on the way in */
} area_record_t;

/* Starts as zeros. */
typedef struct {
    strategy_record_t strategies[STRATEGIES];
    area_record_t areas[MOST_AREAS];
    int last_area;
    uint32_t situation_tries[UINT16_MAX + 1];
} strategist_t;

typedef struct {
    int strategy;
    int area;            /* to which the choice was confined; or negative */
    kept_state_t *state; /* it lasts until the next is added */
} choice_t;

/* Counts a try of the state. */
choice_t strategy_choose(strategist_t *strategist, state_archive_t *archive, rng_t *rng);
void strategy_reward(strategist_t *strategist, choice_t choice, int frames, int yield,
                     int new_program);
/* Is shown each leg that is played. Gives what it earns for going further than any in its area. */
int strategy_note_leg(strategist_t *strategist, const standing_t *before, const standing_t *after);

#endif
