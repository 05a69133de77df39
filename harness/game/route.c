#include "harness/game/route.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"

uint64_t route_hash_after(uint64_t hash, const controls_t controls[LEG_FRAMES])
{
    return hash_more(hash, controls, LEG_FRAMES * sizeof *controls);
}

route_t *route_extend(route_t *before, const controls_t controls[LEG_FRAMES])
{
    route_t *route = allocate(1, sizeof *route);
    *route = (route_t){.before = before,
                       .users = 1,
                       .frames = route_frames(before) + LEG_FRAMES,
                       .presses = before ? before->presses : 0,
                       .hash = route_hash_after(before ? before->hash : 0, controls)};
    memcpy(route->controls, controls, sizeof route->controls);
    controls_t held = route_held(before);
    for (int i = 0; i < LEG_FRAMES; held = controls[i++])
        route->presses += __builtin_popcountll(controls[i] & ~held);
    return route;
}

route_t *route_share(route_t *route)
{
    if (route)
        route->users++;
    return route;
}

void route_release(route_t *route)
{
    while (route && --route->users == 0) {
        route_t *before = route->before;
        free(route);
        route = before;
    }
}

void route_press(const route_t *route, play_t *play)
{
    const int frames = route_frames(route);
    controls_t *held = allocate((size_t)frames + 1, sizeof *held), ever = 0;
    for (; route; route = route->before)
        memcpy(held + route->frames - LEG_FRAMES, route->controls, sizeof route->controls);
    for (int frame = 0; frame < frames; frame++)
        ever |= held[frame];
    for (const control_t *control = play->format->controls; control->name; control++) {
        for (int frame = 0, first = 0; frame <= frames && ever & control->value; frame++) {
            if ((held[frame] & control_mask(control)) == control->value)
                continue;
            if (frame > first)
                play_press(play, first + 1, frame - first, control->value);
            first = frame + 1;
        }
    }
    free(held);
}
