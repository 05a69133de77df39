/* The routes that reached something new, and wait to be compared on both sides. */
#ifndef HARNESS_GAME_LEADS_H
#define HARNESS_GAME_LEADS_H

#include "harness/game/route.h"

enum { MOST_LEADS = 256 };

/* Starts as zeros. */
typedef struct {
    int count;
    route_t *routes[MOST_LEADS];
} leads_t;

/* Takes over the route. When full, it forgets the poorer half. */
void leads_add(leads_t *leads, route_t *route);
/* The route with the most news for its frames, which are set to those not handed over before; or
   null. The caller releases it. Also gives whether it was wanted as the end of a play. */
route_t *leads_take(leads_t *leads, int *new_frames, bool *is_end);
void leads_free(leads_t *leads);

#endif
