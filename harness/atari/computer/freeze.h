/* Tells a program that has frozen from one that waits, works, or has come to its end.

   A program is frozen if its picture stands still and nothing can reach it: whatever is pressed,
   the code outside its interrupt handlers reads nothing that a handler changes, asks no device,
   calls no TOS and gets no work done. */
#ifndef HARNESS_ATARI_COMPUTER_FREEZE_H
#define HARNESS_ATARI_COMPUTER_FREEZE_H

#include "harness/atari/computer/computer_machine.h"

enum { FREEZE_STILL_FRAMES = 25 }; /* of a play, before it is looked into */

typedef enum {
    LOOP_ALIVE,
    LOOP_RESTS, /* it calls TOS, as for Vsync, and otherwise does nothing */
    LOOP_HALTS, /* it tests nothing, and the picture had come to rest: an ending */
    LOOP_FROZEN,
} loop_kind_t;

typedef struct {
    loop_kind_t kind;
    st_site_t site;
    uint32_t awaited; /* an address that it reads; or 0 */
} st_loop_t;

/* Of the machine as it stands, which it leaves there. */
st_loop_t freeze_examine(computer_machine_t *machine);

#endif
