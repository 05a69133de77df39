/* The memory that AFL++'s mutator shares with its target. afl-fuzz loads a mutator into its own
   process, where no twinbeam target can be opened: it may compile code, start an emulator or be
   built with sanitizers. So the mutator only passes parents over, and takes back the input that
   the worker made after its last run. The two never run at the same time. */
#ifndef FUZZ_AFL_HANDOFF_H
#define FUZZ_AFL_HANDOFF_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Holds the descriptor. */
#define HANDOFF_VARIABLE "TWINBEAM_AFL_HANDOFF"

enum { HANDOFF_MAX_SIZE = 1 << 20 }; /* AFL++'s own limit */

typedef struct {
    size_t size;
    uint8_t bytes[HANDOFF_MAX_SIZE];
} handoff_input_t;

typedef struct {
    handoff_input_t parent, donor;
    handoff_input_t next; /* its size is 0 once the mutator has taken it */
    bool fresh;           /* the input about to run was `next` */
} handoff_t;

#endif
