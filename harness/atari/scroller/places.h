/* Where in its source an engine crashed or hung. */
#ifndef HARNESS_ATARI_SCROLLER_PLACES_H
#define HARNESS_ATARI_SCROLLER_PLACES_H

#include "harness/atari/scroller/sandbox.h"

typedef struct {
    char function[64]; /* or empty */
    char file[128];    /* without its folder; or empty */
    int line;
    /* Stands for the line's text, so it stays the same when lines are added above; or empty. */
    char line_tag[8];
} source_place_t;

/* The statement that faulted or, for a hang, the innermost function that holds the whole loop. */
source_place_t locate_fault(const plugin_t *plugin, const sandbox_fault_t *fault);

#endif
