/* What the explorer has met of a program: branches, data, unwritten memory and switches. */
#ifndef HARNESS_GAME_COVERAGE_H
#define HARNESS_GAME_COVERAGE_H

#include "harness/game/novelty.h"
#include "harness/game/progress.h"
#include "harness/game/visits.h"

typedef struct {
    const machine_t *machine;
    int branch_count;
    uint8_t branches[EDGE_COUNT], unwritten[READ_FEATURES];
    uint8_t *leg_blocks; /* for a frame_job_t's `read`, as `branches` is for its `edges` */
    uint8_t *blocks;
    uint16_t *owners;     /* by block: the area whose loading first read it; or 0 */
    uint32_t *new_blocks; /* those of the last leg */
    uint8_t consults[MOST_AREAS][MAX_SWITCHES];
} program_coverage_t;

/* Takes zeros. */
void coverage_open(program_coverage_t *coverage, const machine_t *machine);
void coverage_close(program_coverage_t *coverage);
/* Fills in what was new in the leg just run. If it is part of a compared play, that play's features
   and the visits get the data that it read; otherwise both are null. */
void coverage_measure(program_coverage_t *coverage, leg_t *leg, uint8_t *features,
                      visits_t *visits);
/* Once the leg's standing is known. If it was loading an area, its new data is that area's own. */
void coverage_note_area(program_coverage_t *coverage, const leg_t *leg, const standing_t *standing);
/* How many of the leg's switches are due another comparison in this area: the first time that each
   is consulted, and ever more rarely after. */
int coverage_count_consults(program_coverage_t *coverage, const leg_t *leg, int area);

#endif
