/* The controls that lead from power-on to a state, as a chain of short legs. Routes that begin
   alike share those legs. The null route is power-on itself. */
#ifndef HARNESS_GAME_ROUTE_H
#define HARNESS_GAME_ROUTE_H

#include "harness/game/play.h"

enum { LEG_FRAMES = 16 };

typedef struct route {
    struct route *before;
    int users;
    int frames, presses; /* from power-on, as is the hash */
    uint64_t hash;
    int news;          /* how much its last leg reached first */
    bool ends_a_play;  /* one that stops here is still wanted, whatever plays go on from here */
    bool handed_over;  /* a play that begins with it has been made, */
    bool visits_noted; /* and compared */
    controls_t controls[LEG_FRAMES];
} route_t;

/* Both give a route that the caller releases. The first takes over `before`. */
route_t *route_extend(route_t *before, const controls_t controls[LEG_FRAMES]);
route_t *route_share(route_t *route);
void route_release(route_t *route);

uint64_t route_hash_after(uint64_t hash, const controls_t controls[LEG_FRAMES]);
/* Gives an empty play the route's presses, one for each time that a control is held. */
void route_press(const route_t *route, play_t *play);

static inline int route_frames(const route_t *route)
{
    return route ? route->frames : 0;
}

static inline controls_t route_held(const route_t *route)
{
    return route ? route->controls[LEG_FRAMES - 1] : 0;
}

#endif
