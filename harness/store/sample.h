/* Which verdicts are shrunk. Runs are cut into windows, and the first verdict of each kind in each
   window is a sample. That depends on run numbers alone, so not on how the work was shared. */
#ifndef HARNESS_STORE_SAMPLE_H
#define HARNESS_STORE_SAMPLE_H

#include "harness/store/examples.h"

/* A kind of verdict: "bug/mask-collision", "bug/mode5@00:0121" or "?bug/unexplained-picture". */
typedef struct {
    char text[VERDICT_ID_SIZE + VERDICT_SITE_SIZE + 8];
} sample_key_t;

typedef struct {
    sample_key_t key; /* before it was shrunk */
    uint64_t run;
    uint64_t milliseconds; /* into this sitting */
    example_t example;
} sample_t;

sample_key_t sample_key(const verdict_t *verdict);
/* Whether verdicts of this kind may turn out to be different findings once they are shrunk. */
bool sample_key_is_rough(const char *key);
bool sample_same_window(const char *key, uint64_t run, uint64_t other_run);

#endif
