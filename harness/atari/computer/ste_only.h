/* Many programs are for the STe only. That is no bug, unless one asks which machine it is on and
   then crashes or hangs. */
#ifndef HARNESS_ATARI_COMPUTER_STE_ONLY_H
#define HARNESS_ATARI_COMPUTER_STE_ONLY_H

#include "harness/atari/computer/computer_machine.h"
#include "harness/atari/computer/describe.h"

/* What a program does when it is left alone. */
typedef struct {
    bool asks; /* it reads the machine's cookie, or probes the STe's hardware */
    bool is_ste_only;
    char on_stf[ST_OUTCOME_SIZE]; /* if so, a clause: "it quit in frame 3, with code 0" */
} st_fitness_t;

enum { START_FRAMES = 15 * ST_FRAMES_A_SECOND };

/* Leaves the STe after START_FRAMES. */
st_fitness_t st_find_fitness(computer_machine_t *ste, computer_machine_t *stf);
/* Whether an STf has crashed for want of the STe's hardware, with no picture shown yet. */
bool st_lacks_ste_hardware(const computer_machine_t *stf);

#endif
