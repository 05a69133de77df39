/* Gathers witnesses from a run, and looks at the same cells again in altered runs. */
#ifndef HARNESS_TARGETS_SCROLL_EVIDENCE_H
#define HARNESS_TARGETS_SCROLL_EVIDENCE_H

#include "harness/targets/scroll/witness.h"

enum { MAX_WITNESSES = 3 * PLAY_MAX_FRAMES };

/* The witnesses against one machine, in order of their frames. */
typedef struct {
    int count;
    witness_t items[MAX_WITNESSES];
} evidence_t;

/* Adds the corners of each wrong patch of the current frame, or a fair sample of them. */
void evidence_gather(evidence_t *evidence, const rig_t *rig, int side, const errors_t *errors,
                     int ring);
/* Runs another play, and gives the cells that are then under `count` witnesses. If the machine
   faults first, they are as they were. */
void evidence_revisit(const witness_t *witnesses, int count, rig_t *rig, const play_t *play,
                      uint32_t cast, witness_t *revisited);
/* What the cells under `count` witnesses hold after each frame up to the last one's: element
   (frame - 1) * count + i is for witness i. The caller frees it. */
planar_t *evidence_watch(const witness_t *witnesses, int count, rig_t *rig, const play_t *play,
                         uint32_t cast);
/* Finds the cells that sprites have kept unlike the scenery ever since it was another position's,
   and gives that position. Saved backgrounds can carry pixels back and forth
   across the fold until the pixels alone no longer show it. */
void evidence_find_carried(witness_t *witnesses, int count, rig_t *rig, const play_t *play);

#endif
