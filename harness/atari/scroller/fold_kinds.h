/* Which work on sprites folds: drawing or erasing, of small sprites or large. Fixed plays find
   that out, so the answer is the same whichever input showed the fold. */
#ifndef HARNESS_ATARI_SCROLLER_FOLD_KINDS_H
#define HARNESS_ATARI_SCROLLER_FOLD_KINDS_H

#include "harness/atari/scroller/scroll_runner.h"

/* A sprite overhangs an edge as far as it may, and the camera leaves it at top speed. */
typedef struct {
    bool is_large;
    int edge;
    int fine;        /* where in a tile the camera starts */
    bool dies_first; /* the sprite is gone before the camera moves */
} fold_probe_t;

void make_fold_probe(scroll_play_t *play, const scroll_runner_t *runner, int side,
                     fold_probe_t probe);
/* Such as "sprite-erased" or "sprite-drawn-large-erased"; "sprite" if no fixed play folds. */
void name_sprite_folds(scroll_runner_t *runner, int side, scroll_play_t *scratch, char *name,
                       size_t size);
/* Whether two such names have some work in common. */
bool sprite_folds_overlap(const char *a, const char *b);
/* Finds a fixed play on which some work in such a name folds. */
bool find_folding_play(scroll_runner_t *runner, int side, const char *name, scroll_play_t *play);

#endif
