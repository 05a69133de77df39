/* Which kinds of sprite an engine gets wrong: sizes, images, places in the list, edges. Fixed
   plays find that out, so the answer is the same whichever input showed the fault. */
#ifndef HARNESS_ATARI_SCROLLER_SPRITE_KINDS_H
#define HARNESS_ATARI_SCROLLER_SPRITE_KINDS_H

#include "harness/atari/scroller/scroll_runner.h"

typedef enum {
    SPRITE_MISSING,
    SPRITE_LEFT_BEHIND,
    SPRITE_NOT_HIDDEN,
    SPRITE_FAULTS
} sprite_fault_t;

/* The kinds that always have one fault on one machine. All zero until it is measured. */
typedef struct {
    bool is_measured;
    bool widths[SPRITE_MAX_SIZE + 1], heights[SPRITE_MAX_SIZE + 1], images[ART_MAX_IMAGES];
    bool every_size;
    int list_length;
    uint32_t list_places;
    unsigned edges;
} sprite_kinds_t;

/* The largest or the smallest sprite that a play can have. */
actor_t extreme_sprite(const rules_t *rules, bool is_largest);
void place_in_middle(actor_t *actor, area_t window);
/* Puts a sprite at the middle of an edge, sticking out past it. */
void place_at_edge(actor_t *actor, area_t window, int edge, int overhang);

void measure_sprite_kinds(sprite_kinds_t *kinds, scroll_runner_t *runner, int side,
                          sprite_fault_t fault, scroll_play_t *scratch);
/* Names the kind that an actor is of on a frame, such as "width-25-32"; false if it is of none. */
bool name_sprite_kind(const sprite_kinds_t *kinds, const rules_t *rules, const scroll_play_t *play,
                      int id, int frame, char *name, size_t size);

#endif
