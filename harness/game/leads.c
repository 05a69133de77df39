#include "harness/game/leads.h"

#include <stdlib.h>

#include "models/common/util.h"

/* What a play costs beyond its new frames. The more, the fewer and longer the plays. */
enum { OVERHEAD_FRAMES = 1000, OLD_FRAMES_A_FRAME = 4 };

typedef struct {
    route_t *route;
    int64_t value;
    int order;
} ranked_lead_t;

static int64_t value_of(const route_t *route)
{
    int64_t news = route->ends_a_play ? route->news : 0,
            frames = OVERHEAD_FRAMES + route->frames / OLD_FRAMES_A_FRAME;
    for (; route && !route->handed_over; route = route->before, frames += LEG_FRAMES)
        news += route->news;
    return news * PLAY_MAX_FRAMES * 2 / frames;
}

static int best_last(const void *first, const void *second)
{
    const ranked_lead_t *a = first, *b = second;
    return a->value != b->value ? ORDER_OF(a->value, b->value) : ORDER_OF(a->order, b->order);
}

/* Sorts them, and keeps so many at most of those that still have news. */
static void keep_best(leads_t *leads, int most)
{
    ranked_lead_t ranked[MOST_LEADS];
    const int count = leads->count;
    for (int i = 0; i < count; i++)
        ranked[i] = (ranked_lead_t){leads->routes[i], value_of(leads->routes[i]), i};
    qsort(ranked, (size_t)count, sizeof *ranked, best_last);
    leads->count = 0;
    for (int i = 0; i < count; i++) {
        if (ranked[i].value && count - i <= most)
            leads->routes[leads->count++] = ranked[i].route;
        else
            route_release(ranked[i].route);
    }
}

void leads_add(leads_t *leads, route_t *route)
{
    if (leads->count == MOST_LEADS)
        keep_best(leads, MOST_LEADS / 2);
    leads->routes[leads->count++] = route;
}

route_t *leads_take(leads_t *leads, int *new_frames, bool *is_end)
{
    keep_best(leads, MOST_LEADS);
    route_t *best = leads->count ? leads->routes[--leads->count] : NULL;
    *new_frames = 0;
    *is_end = best && best->ends_a_play;
    if (best)
        best->ends_a_play = false;
    for (route_t *leg = best; leg && !leg->handed_over; leg = leg->before) {
        leg->handed_over = true;
        *new_frames += LEG_FRAMES;
    }
    return best;
}

void leads_free(leads_t *leads)
{
    keep_best(leads, 0);
}
