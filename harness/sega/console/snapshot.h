/* A console between two frames, without all that comes from its set-up: the switches, memory that
   was never written, and R. Machines that differ only in those have one snapshot. */
#ifndef HARNESS_SEGA_CONSOLE_SNAPSHOT_H
#define HARNESS_SEGA_CONSOLE_SNAPSHOT_H

#include "harness/sega/console/console_machine.h"

/* Leaves the console fit only for snapshot_restore(). Free the state with free(). */
snapshot_t snapshot_take(console_t *console);
void snapshot_restore(const snapshot_t *snapshot, const setup_t *setup, console_t *console);

#endif
