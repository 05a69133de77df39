/* Whether plays get anywhere. Two machines that sit at a loading screen, or at a title that waits
   for a key, agree on every picture, which says nothing about the game. */
#ifndef HARNESS_ATARI_EMULATORS_WAITING_H
#define HARNESS_ATARI_EMULATORS_WAITING_H

#include "harness/atari/emulators/setup.h"

/* Runs the first side with and without input. Gives difference_t's doubt, or null for a program
   that answers the joystick, or that moves by itself and waits for nothing. */
const char *waiting_doubt(const hatari_setup_t *setup, problem_t *problem);

#endif
