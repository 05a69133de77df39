/* Ways through a program's loader, title and menus. Every few seconds it presses whatever leads on
   best, and from a dead end it goes back and tries the next best, until it is in play. */
#ifndef HARNESS_ATARI_COMPUTER_OPENING_H
#define HARNESS_ATARI_COMPUTER_OPENING_H

#include "harness/atari/computer/tryout.h"

enum { MOST_WAYS_IN = 4 };

typedef struct {
    st_script_t script; /* from power-on */
    tryout_t tryout;    /* at its end */
} way_in_t;

typedef struct {
    /* Each to a screen that may be the game; or else one, as far as it got. */
    way_in_t ways[MOST_WAYS_IN];
    int way_count;
    /* It got into play; or the program is a demo, or has nothing more to show. */
    bool gets_past;
} opening_t;

/* It stops at so many ways in. */
void opening_find(computer_machine_t *machine, int most_ways, opening_t *opening);

#endif
