/* A console between two frames, without all that comes from its set-up: the switches, memory that
   was never written, and R. Machines that differ only in those have one snapshot. */
#ifndef HARNESS_SEGA_CONSOLE_SNAPSHOT_H
#define HARNESS_SEGA_CONSOLE_SNAPSHOT_H

#include "harness/sega/console/setup.h"

typedef struct {
    uint8_t *bytes; /* the owner frees them */
    bool has_cartridge_ram;
    uint64_t hash;
} snapshot_t;

/* Leaves the console fit only for snapshot_restore(). */
snapshot_t snapshot_take(console_t *console);
void snapshot_restore(const snapshot_t *snapshot, const setup_t *setup, uint8_t r,
                      console_t *console);
/* Work RAM, with zeros where it was never written. */
const uint8_t *snapshot_ram(const snapshot_t *snapshot);

#endif
