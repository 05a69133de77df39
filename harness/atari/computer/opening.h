/* A way through a program's loader, title and menus. Every few seconds it presses whatever the
   program answers best, until the picture can be steered. */
#ifndef HARNESS_ATARI_COMPUTER_OPENING_H
#define HARNESS_ATARI_COMPUTER_OPENING_H

#include "harness/atari/computer/tryout.h"

enum { OPENING_STAGES = 14 };

typedef struct {
    int frames, press_count;
    press_t presses[OPENING_STAGES];
    tryout_t tryout; /* at its end */
    /* It got into play; or the program is a demo, or has nothing more to show. */
    bool gets_past;
} opening_t;

opening_t opening_find(computer_machine_t *machine);

#endif
