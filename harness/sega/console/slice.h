/* Finds the instruction from which a value came. The one that writes a video register or reads a
   variable is often a library's, which many routines share; the fault is where the value or the
   pointer was made. */
#ifndef HARNESS_SEGA_CONSOLE_SLICE_H
#define HARNESS_SEGA_CONSOLE_SLICE_H

#include "harness/sega/console/console_machine.h"

typedef struct {
    z80_t cpu; /* before it */
    console_trace_t trace;
} logged_step_t;

/* Starts as {0}. The owner frees `steps`. */
typedef struct {
    logged_step_t *steps;
    size_t count, capacity;
} step_log_t;

/* Says whether the step just run is the one sought. `before` is the video chip's port state and
   registers as the step began; its memory is not filled in. */
typedef bool step_test_t(const void *context, const vdp_t *before, const console_t *after,
                         const console_trace_t *trace);

/* Logs the frame before this one, and this one up to the first step that passes the test. Gives
   whether there was one. The player is at its start. */
bool step_log_until(step_log_t *log, player_t player, int frame, step_test_t *test,
                    const void *context);

typedef struct {
    const logged_step_t *step;
    bool is_older; /* the step only fetched it from RAM, where it lay before the log began */
} slice_origin_t;

/* For these bits of the byte that step `index` sends to a port. The log is that of
   `frame`, and may be replaced by an earlier one. */
slice_origin_t slice_port_value(step_log_t *log, player_t player, int frame, size_t index,
                                uint8_t bits);
/* For the address from which the last step reads. */
slice_origin_t slice_address(const step_log_t *log);

#endif
