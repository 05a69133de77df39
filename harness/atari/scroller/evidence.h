/* Gathers wrong cells from a run, and looks at the same cells again in altered runs. */
#ifndef HARNESS_ATARI_SCROLLER_EVIDENCE_H
#define HARNESS_ATARI_SCROLLER_EVIDENCE_H

#include "harness/atari/scroller/wrong_cell.h"

enum { MAX_WRONG_CELLS = 3 * PLAY_MAX_FRAMES };

/* The wrong cells of one machine, in order of their frames. */
typedef struct {
    int count;
    wrong_cell_t items[MAX_WRONG_CELLS];
} scroll_evidence_t;

/* Adds the corners of each wrong patch of the current frame, or a fair sample of them. */
void evidence_gather(scroll_evidence_t *evidence, const scroll_runner_t *runner, int side,
                     const errors_t *errors, int ring);
/* Runs another play, and gives the cells that are then under `count` wrong cells. If the machine
   faults first, they are as they were. */
void evidence_revisit(const wrong_cell_t *wrong_cells, int count, scroll_runner_t *runner,
                      const scroll_play_t *play, uint32_t cast, wrong_cell_t *revisited);
/* What the cells under `count` wrong cells hold after each frame up to the last one's: element
   (frame - 1) * count + i is for wrong cell i. The caller frees it. */
planar_t *evidence_watch(const wrong_cell_t *wrong_cells, int count, scroll_runner_t *runner,
                         const scroll_play_t *play, uint32_t cast);
/* Finds the cells that sprites have kept unlike the scenery ever since it was another position's,
   and gives that position. Saved backgrounds can carry pixels back and forth
   across the fold until the pixels alone no longer show it. */
void evidence_find_carried(wrong_cell_t *wrong_cells, int count, scroll_runner_t *runner,
                           const scroll_play_t *play);

#endif
