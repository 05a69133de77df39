/* Moves a play's presses, for a build that keeps other time than the one that it was made on. */
#ifndef HARNESS_SEGA_CONSOLE_RETIME_H
#define HARNESS_SEGA_CONSOLE_RETIME_H

#include "harness/sega/console/landmarks.h"

/* In frames. The end of the play moves with its last press. */
typedef struct {
    int shift;   /* for every press; may be negative */
    int spacing; /* more between one press and the next */
    int hold;    /* more for each press; the spacing grows by as much */
    int repeats; /* of all the presses, each time after a pause */
} retiming_t;

void retime(rom_input_t *input, retiming_t retiming);
/* Plays it, and holds each press back until the landmark that came before it has come again. If
   `impatient`, taps the buttons while it waits, as for a title screen that is new. */
void retime_by_cues(game_t *game, const landmarks_t *landmarks, bool impatient, rom_input_t *input);

#endif
