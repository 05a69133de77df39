/* How far a state is from where its room began.

   A room lasts until the screen is replaced, and the camera cuts it into views. A view is one
   stride further than the one from which it was first reached, and keeps that distance whoever
   comes later. So waiting gains nothing, turning back loses, and a better way to the front is at
   the front. Within a view, the hero's places count likewise, in smaller steps. */
#ifndef HARNESS_GAME_DISTANCE_H
#define HARNESS_GAME_DISTANCE_H

#include "harness/game/machine.h"

enum { MAPPED_PLACES = 1 << 17, VIEW_DISTANCE = 8 };

/* Starts as zeros. A new place may take the slot of an old one. */
typedef struct {
    struct {
        uint32_t check;
        int distance;
    } places[MAPPED_PLACES];
} world_map_t;

/* What a state inherits along its route. It starts as zeros. */
typedef struct {
    int distance;
    uint64_t room; /* the scenery when it began, */
    bool is_new;   /* in the last leg */
    int camera[2]; /* how far it has scrolled since, */
    int in_vain;   /* and lately with no change of scenery */
    bool was_blank;
    uint8_t scroll[2];
    uint32_t scenery[SCENERY_PARTS];
} bearings_t;

/* Brings the bearings up to this sight. `hero` is a hash of about where he is. Gives the place's.
 */
uint64_t distance_follow(world_map_t *map, bearings_t *bearings, const sight_t *sight,
                         uint64_t hero, bool is_loading);

#endif
