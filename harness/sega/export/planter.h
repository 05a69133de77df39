/* Patches a game so that it starts by putting a finding's power-on contents in place. */
#ifndef HARNESS_SEGA_EXPORT_PLANTER_H
#define HARNESS_SEGA_EXPORT_PLANTER_H

#include "harness/sega/console/rom.h"

typedef struct {
    uint8_t *image; /* the caller frees it */
    size_t size;
    bool plants; /* false if the sides start alike, and the image is the game as it was */
} planted_t;

/* Plants whatever the second machine of the run starts with and the first does not. The code goes
   in padding that the run is seen not to need. */
bool plant_contents(const game_run_t *game_run, planted_t *planted, problem_t *problem);

#endif
