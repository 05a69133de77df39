/* The planted faults: the known answers of the benchmark of finding power. */
#ifndef BENCH_FAULTS_FAULTS_H
#define BENCH_FAULTS_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

#define FAULTY_VDP "faulty-vdp"

typedef enum { FAMILY_VDP, FAMILY_GAME, FAMILY_SCROLLER, FAMILY_COUNT } family_t;

typedef enum {
    FAULT_LIVE_SCROLL_Y,
    FAULT_EAGER_LINE_COUNTER,
    FAULT_STICKY_LATCH,
    FAULT_ADDRESS_CARRY,
    FAULT_SPRITE_TOP_EDGE,
    FAULT_MASK_EMPTIED,
    FAULT_CODE2_BOTH,
    FAULT_ZOOMED_OVERFLOW,
    FAULT_HIDDEN_SPRITE_FREE,
    FAULT_STALE_FLIPPED_TILE,
    FAULT_MOVED_SPRITE_TABLE,
    FAULTS_OF_VDP,
    FAULT_COUNT = FAULTS_OF_VDP + 16,
} fault_id_t;

/* Bit n stands for row n of the table. */
typedef uint32_t fault_set_t;

typedef enum {
    DEPTH_PLAIN,
    DEPTH_IN_QUIRK, /* it fires only inside a known quirk's trigger */
    DEPTH_DEEP,     /* it needs three or more rare conditions, or a long approach */
} depth_t;

typedef struct {
    const char *name; /* as the faulty source spells it */
    family_t family;
    depth_t depth;
    const char *cause; /* what a game's finding must name */
} planted_fault_t;

extern const planted_fault_t faults[FAULT_COUNT];
extern const char *const family_names[FAMILY_COUNT];

static inline fault_set_t fault_bit(int row)
{
    return (fault_set_t)1 << row;
}

/* The faults with this name, or of the family or depth with it; 0 if there is none. */
fault_set_t faults_named(const char *name);

#endif
