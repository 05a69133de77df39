/* What becomes of a console that looks dead or stuck, if it is left to run on. A sound game may
   restart, work for a while with interrupts off, or wait for any one button. Each of these spoils
   the console. */
#ifndef HARNESS_SEGA_CONSOLE_AFTERMATH_H
#define HARNESS_SEGA_CONSOLE_AFTERMATH_H

#include "models/sega/console.h"

/* The loop that a console is in, from stepping through two frames. */
typedef struct {
    console_place_t place;    /* its first instruction among the outermost; or the HALT */
    uint16_t lowest, highest; /* that PC gets */
    bool halts;               /* it runs no instruction at all */
    bool keeps_time;          /* it waits for interrupts, or polls a port in a wait that ends */
    bool repeats;             /* it comes back to the same registers and RAM */
    bool interrupts_on;
} loop_t;

loop_t aftermath_loop(console_t *console);
static inline bool loop_holds(const loop_t *loop, const console_t *console)
{
    return console->cpu.pc >= loop->lowest && console->cpu.pc <= loop->highest;
}

/* Whether it never again reads a pad, writes video or sound, or keeps time, Pause or no Pause.
   If so, `loop` is where it stays. */
bool aftermath_has_stopped(console_t *console, loop_t *loop);
/* Whether the picture stays as it is, whichever buttons are pressed. */
bool aftermath_ignores_buttons(console_t *console);
bool aftermath_keeps_restarting(console_t *console);

#endif
