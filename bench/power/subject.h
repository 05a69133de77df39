/* A program with some faults planted in it. */
#ifndef BENCH_POWER_SUBJECT_H
#define BENCH_POWER_SUBJECT_H

#include "bench/faults/faults.h"
#include "harness/core/target.h"

typedef struct {
    char *name;      /* TARGET, as `fuzz` takes it */
    json_t *defines; /* its --define settings; or null */
} subject_t;

/* From now on the game is built with left and right swapped. */
void subject_swap_directions(void);
/* Builds it under `folder`, unless it is there. Call subject_free() whatever this gives. */
bool subject_make(subject_t *subject, family_t family, fault_set_t planted, const char *folder,
                  problem_t *problem);
void subject_free(subject_t *subject);
/* Only one faulty video chip can be open at a time. */
target_t *subject_open(family_t family, fault_set_t planted, const char *folder,
                       problem_t *problem);

/* Runs a command, an array that it takes over, and gives its exit status or -1. */
int command_run(json_t *words, const char *output_path, problem_t *problem);

#endif
