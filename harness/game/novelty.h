/* Says how new a state is, in several ways at once.

   A state has many keys: the hero's place together with each counter, each part of the scenery, and
   so on. It is new by each key that no state has had, or none with so few losses or nearly so soon.
   So a new level is new by all of them, an old room with a key by a few, and another score by one.
 */
#ifndef HARNESS_GAME_NOVELTY_H
#define HARNESS_GAME_NOVELTY_H

#include "harness/game/distance.h"
#include "harness/game/habits.h"

typedef enum {
    NOVELTY_PROGRAM, /* a branch, a block of data, or a read of unwritten memory */
    NOVELTY_VALUE,   /* a small value of some byte */
    NOVELTY_SCENERY,
    NOVELTY_PLACE,
    NOVELTY_DISTANCE, /* a place on the map of the world */
    NOVELTY_POINTS,   /* no state has scored so often in its area, */
    NOVELTY_TIME,     /* or lasted so long there */
    NOVELTY_KINDS,
} novelty_kind_t;

enum { LEG_DEPTH = 2 }; /* what time costs, so that a route gains nothing by wandering */
enum {
    MOST_AREAS = 1024,
    LOADING_LEGS = 4, /* loads so close together are of one area */
    SOME_BLOCKS = 4,  /* of data tell which area is being loaded */
    MOST_LIVES_CELLS = 4,
};
enum { NOVELTY_KEYS = 1 << 22, MOST_CLAIMS = MOST_COUNTERS + 2 * SCENERY_PARTS + 16 };

enum { SITUATIONS = 4 };

typedef struct {
    int amounts[NOVELTY_KINDS];
    /* Hashes of the rarest 1, 2, 4 and 8 counters together: say, the level and the keys held. */
    uint16_t situations[SITUATIONS];
    bool is_new_in_situation; /* the hero has not been here in one of those */
} novelty_t;

/* What a state inherits along its route. */
typedef struct {
    int depth; /* the novelty on the way to it, less the time */
    int losses, legs;
    int area;              /* the last screen or level that it saw loaded */
    int area_legs, points; /* since then */
    bearings_t bearings;
    uint64_t fallen[4]; /* a bit for each cell that has stepped down, by its low byte */
    bool crashed;
} standing_t;

/* The keys that one state took, so that it can give them back if it proves to be dying. */
typedef struct {
    int count;
    struct {
        uint32_t key;
        uint16_t earlier;
    } items[MOST_CLAIMS];
} key_claims_t;

/* Starts as zeros. */
typedef struct {
    habits_t habits;
    world_map_t map;
    int last_area;
    int lives_count; /* of the cells below, which have been taken for lives, in order */
    int lives[MOST_LIVES_CELLS];
    uint32_t keys_taken;
    uint32_t values[WATCHED_RAM_SIZE]; /* a bit for each small value that it has had */
    uint16_t keys[NOVELTY_KEYS]; /* the losses and time of the best state; 0 if there was none */
} novelty_meter_t;

/* One leg of play. */
typedef struct {
    const uint8_t *before, *after; /* RAM; both may be null */
    controls_t pressed;
    sight_t sight;
    int new_program; /* how many branches, blocks and reads were the first of their kind */
    int new_blocks, new_reads; /* among those */
    int known_area;            /* the latest of whose own data it read much; or 0 */
    int progress;              /* how many of the author's variables are higher than ever */
    uint64_t progress_hash;
} leg_t;

/* Brings the standing up to the end of the leg. */
novelty_t novelty_measure(novelty_meter_t *meter, const leg_t *leg, standing_t *standing,
                          key_claims_t *claims);
void novelty_give_back(novelty_meter_t *meter, const key_claims_t *claims);
/* For a state from before this cell was known for lives: counts the losses that it may have had. */
void standing_learn_of_lives(standing_t *standing, int cell);
/* All kinds as one number, which is 0 only if there is none. */
int novelty_worth(const novelty_t *novelty);
/* What it earns for the strategy that found it. Records of points and time cost nothing to set. */
int novelty_yield(const novelty_t *novelty);
/* What it adds to the depth. Small steps add none. */
int novelty_depth(const novelty_t *novelty);

#endif
