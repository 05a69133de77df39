#include "harness/game/distance.h"

#include <stdlib.h>

#include "harness/base/hash.h"
#include "models/common/util.h"

/* A backdrop that goes round and round is no way on. */
enum { CAMERA_SHIFT = 6, MOST_PIXELS_IN_VAIN = 512 };

/* Gives the place's distance, which is `fresh` if it is new. */
static int distance_of(world_map_t *map, uint64_t place, int fresh)
{
    const uint32_t slot = (uint32_t)(place % MAPPED_PLACES), check = (uint32_t)(place >> 32) | 1;
    if (map->places[slot].check != check) {
        map->places[slot].check = check;
        map->places[slot].distance = fresh;
    }
    return map->places[slot].distance;
}

uint64_t distance_follow(world_map_t *map, bearings_t *bearings, const sight_t *sight,
                         uint64_t hero, bool is_loading)
{
    int parts = 0, changed = 0;
    for (int i = 0; i < SCENERY_PARTS; i++) {
        parts += sight->scenery[i] != 0;
        changed += bearings->scenery[i] != (uint32_t)sight->scenery[i];
        bearings->scenery[i] = (uint32_t)sight->scenery[i];
    }
    bool scrolled = false;
    for (int axis = 0; axis < 2; axis++) {
        const int step =
            (uint8_t)(sight->scroll[axis] - bearings->scroll[axis] - INT8_MIN) + INT8_MIN;
        bearings->in_vain = changed > 1 ? 0 : bearings->in_vain + abs(step);
        bearings->camera[axis] += bearings->in_vain < MOST_PIXELS_IN_VAIN ? step : 0;
        bearings->scroll[axis] = sight->scroll[axis];
        scrolled |= step != 0;
    }
    bearings->is_new = sight->is_blank != bearings->was_blank ||
                       (changed * 2 > parts && (!scrolled || is_loading));
    bearings->was_blank = sight->is_blank;
    if (bearings->is_new) {
        bearings->room = hash_bytes(bearings->scenery, sizeof bearings->scenery);
        bearings->camera[0] = bearings->camera[1] = bearings->distance = 0;
    }
    const int camera[2] = {bearings->camera[0] >> CAMERA_SHIFT,
                           bearings->camera[1] >> CAMERA_SHIFT};
    const uint64_t view = hash_more(bearings->room, camera, sizeof camera);
    const uint64_t place = hash_more(view, &hero, sizeof hero);
    const int views = bearings->distance / VIEW_DISTANCE,
              steps = bearings->distance % VIEW_DISTANCE;
    const int now = distance_of(map, view, views + 1);
    bearings->distance =
        now * VIEW_DISTANCE +
        distance_of(map, place, now == views ? MIN(steps + 1, VIEW_DISTANCE - 1) : 0);
    return place;
}
