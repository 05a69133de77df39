/* Presses one after another, for an experiment that starts wherever a machine stands. */
#ifndef HARNESS_ATARI_COMPUTER_SCRIPT_H
#define HARNESS_ATARI_COMPUTER_SCRIPT_H

#include "harness/atari/computer/computer_machine.h"

enum { SCRIPT_PRESSES = 96 };

/* Starts as zeros. */
typedef struct {
    int frames, count;
    press_t presses[SCRIPT_PRESSES];
} st_script_t;

/* Holding nothing is a wait, and so is a press for which there is no room. */
void script_hold(st_script_t *script, controls_t held, int frames);
void script_append(st_script_t *script, const st_script_t *more);
/* `edges` may be null. */
void script_run(const st_script_t *script, computer_machine_t *machine, uint8_t *edges);

#endif
