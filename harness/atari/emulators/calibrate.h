/* Finds each side's picture lag by trying the program out. */
#ifndef HARNESS_ATARI_EMULATORS_CALIBRATE_H
#define HARNESS_ATARI_EMULATORS_CALIBRATE_H

#include "harness/atari/emulators/setup.h"

/* Sets the lags under which most pictures agree. Fails for a program that cannot be compared as
   it is set up; one that crashes is left for the campaign to find. */
bool calibrate(hatari_setup_t *setup, problem_t *problem);

#endif
