/* What each byte of a game's RAM is for, as far as the way that it changes can tell: a counter such
   as the level or a key, the lives, the score, or the hero's position. No symbol or hint is needed.
 */
#ifndef HARNESS_GAME_HABITS_H
#define HARNESS_GAME_HABITS_H

#include "harness/game/machine.h"

enum { SMALL_VALUES = 32, MOST_COUNTERS = 32, HERO_BYTES = 4 };

typedef struct {
    uint32_t changed_at; /* the look that last saw it change */
    uint32_t changes;
    uint32_t hasty;      /* those that came soon after another */
    uint32_t ups, downs; /* by one, among small values */
    uint32_t leaps;      /* to or from a value that is no number of lives */
    uint32_t down_from;  /* a bit for each value */
    uint32_t hasty_downs, scoring_downs;
    uint32_t rises, falls;        /* by any amount, but for carries and loading */
    uint32_t rose_from;           /* a bit for each value, as far as they go round */
    uint32_t unarmed_downs;       /* with no button pressed for a while */
    int32_t carries[2];           /* votes that the byte below or above is its high byte */
    int32_t votes[2], strides[2]; /* that it is the hero's x or y, and how far it then moved */
} byte_habits_t;

/* Starts as zeros. */
typedef struct {
    byte_habits_t bytes[WATCHED_RAM_SIZE];
    uint32_t looks, first_look, armed_look; /* the last two are of the stretch of play in hand */
    uint32_t unarmed_looks;
    int gain;        /* of the last look: 0, or more the rarer the score-like byte that rose */
    bool is_loading; /* so many calm bytes changed in the last look */
    int counter_count, hero_count;
    uint16_t counters[MOST_COUNTERS]; /* those that change least come first */
    uint16_t hero[HERO_BYTES];
    uint8_t hero_shifts[HERO_BYTES];
} habits_t;

/* The next look does not follow from the last. */
void habits_begin(habits_t *habits);
/* Takes RAM before and after a few frames, and lists the bytes that changed. Gives their number. */
int habits_look(habits_t *habits, const uint8_t *before, const uint8_t *after, controls_t pressed,
                uint16_t changed[WATCHED_RAM_SIZE]);
bool habits_is_calm(const habits_t *habits, int cell);
/* Whether this change is like the loss of a life, or of some health. */
bool habits_is_loss(const habits_t *habits, int cell, int before, int after);
/* Likewise, with less evidence. */
bool habits_may_be_loss(const habits_t *habits, int cell, int before, int after);

/* Takes RAM as it is after each control of the pad alone, and last after none, all from one state.
 */
void habits_find_hero(habits_t *habits, const uint8_t *const after[PAD_CONTROLS + 1]);
/* A hash of where he is, in steps of about his own size, doubled so many times. */
uint64_t habits_hero_place(const habits_t *habits, const uint8_t *ram, int doublings);

#endif
