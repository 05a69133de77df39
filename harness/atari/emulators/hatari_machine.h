/* One side on Hatari as a machine, whose frames are its ticks. */
#ifndef HARNESS_ATARI_EMULATORS_HATARI_MACHINE_H
#define HARNESS_ATARI_EMULATORS_HATARI_MACHINE_H

#include "harness/atari/emulators/session.h"

typedef struct {
    machine_t machine;
    const hatari_setup_t *setup;
    const hatari_side_t *side;
    problem_t *failure;
    session_t *session; /* of the run in hand; or null */
    picture_t picture;  /* a program that has ended keeps its last */
    int played;
} hatari_machine_t;

hatari_machine_t hatari_machine(const hatari_setup_t *setup, int side, problem_t *failure);
void hatari_machine_stop(hatari_machine_t *machine);

#endif
