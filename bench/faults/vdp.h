/* A video chip with the mistakes that emulators make. */
#ifndef BENCH_FAULTS_VDP_H
#define BENCH_FAULTS_VDP_H

#include "bench/faults/faults.h"
#include "harness/sega/scene/player.h"

/* A process has one such chip: this replaces the faults that it had. */
const scene_chip_t *faulty_chip(fault_set_t faults_to_plant);

#endif
