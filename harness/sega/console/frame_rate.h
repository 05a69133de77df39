/* A game may run slower or faster at the other frame rate, and may know which it has. So the two
   are not compared frame by frame, but by how they end. */
#ifndef HARNESS_SEGA_CONSOLE_FRAME_RATE_H
#define HARNESS_SEGA_CONSOLE_FRAME_RATE_H

#include "harness/sega/console/ending.h"

/* Side 0 has the campaign's rate, and side 1 the other. */
typedef struct {
    play_ending_t endings[2];
    int victim;   /* the side that dies or stands still because of its rate; or -1 */
    bool garbled; /* neither does, but they settle on pictures that are far apart */
} rates_t;

/* `own` is how the play ends on side 0. */
rates_t rates_compare(rom_t *rom, const play_t *play, const play_ending_t *own);
/* 50 or 60. */
int rate_of_side(const rom_t *rom, int side);

#endif
