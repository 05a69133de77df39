/* Altered runs of a play, which settle what the pixels of a wrong cell cannot. */
#ifndef HARNESS_ATARI_SCROLLER_EXPERIMENTS_H
#define HARNESS_ATARI_SCROLLER_EXPERIMENTS_H

#include "harness/atari/scroller/evidence.h"

/* Runs that look again at all of one machine's wrong cells. */
typedef enum {
    WITH_SCENERY_ONLY,
    WITHOUT_SPRITES,
    WITH_OTHER_RAM,
    /* In other colours, a match that was chance is gone and a real one stays. */
    WITH_OTHER_COLOURS,
    WITH_THIRD_COLOURS,
    EXPERIMENT_COUNT,
} experiment_t;

/* Clear `has_run` for another play. An index is that of one of the studied cells. */
typedef struct {
    scroll_runner_t *runner;
    scroll_play_t altered;
    const scroll_play_t *play;
    scroll_evidence_t *studied;
    bool has_run[EXPERIMENT_COUNT];
    wrong_cell_t results[EXPERIMENT_COUNT][MAX_WRONG_CELLS];
} experiments_t;

const wrong_cell_t *experiment_result(experiments_t *runs, experiment_t experiment, int index);
/* In this play, with only the actors of `cast`. */
bool experiment_stays_wrong(experiments_t *runs, const wrong_cell_t *wrong_cell,
                            const scroll_play_t *play, uint32_t cast);
bool experiment_depends_on_ram(experiments_t *runs, int index);
/* One sprite may leave a cell just as another covers it under its new name. The cell then ends up
   the same without the first. */
bool experiment_is_carried_by_chance(experiments_t *runs, const wrong_cell_t *wrong_cell);
/* The origins that fit the cell however the play is altered. */
unsigned experiment_lasting_fits(experiments_t *runs, int index);
/* Whether two have been on the cell at once, before it was drawn. */
bool sprites_have_met(const experiments_t *runs, const wrong_cell_t *wrong_cell);

#endif
