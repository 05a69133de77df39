#include "models/scroll/rules.h"

#include <string.h>

#include "models/common/util.h"

rules_t default_rules(void)
{
    static art_t no_art;
    const machine_rules_t machine = {.runs = true, .step = {1, 1}, .period = 1};
    rules_t rules = {.columns = 128,
                     .rows = 32,
                     .speed = {8, 8},
                     .smallest = {8, 8},
                     .largest = {32, 32},
                     .enemies = 7,
                     .tile_edits = true,
                     .frames = 256,
                     .area = {0, 0, TWINBEAM_WIDTH, TWINBEAM_HEIGHT},
                     .raster_last = TWINBEAM_HEIGHT - 1,
                     .machines = {machine, machine},
                     .art = &no_art};
    rules_set_guard(&rules, TWINBEAM_NO_GUARD);
    return rules;
}

void rules_set_guard(rules_t *rules, int guard)
{
    for (int machine = 0; machine < MACHINE_COUNT; machine++)
        for (int edge = 0; edge < EDGE_COUNT; edge++)
            rules->machines[machine].guard[edge] = guard;
}

point_t rules_camera_origin(const rules_t *rules)
{
    return rules->camera_at_screen ? (point_t){0, 0} : (point_t){rules->area.left, rules->area.top};
}

area_t rules_window(const rules_t *rules, point_t camera)
{
    point_t origin = rules_camera_origin(rules);
    int x = camera.x - origin.x, y = camera.y - origin.y;
    return (area_t){x + rules->area.left, y + rules->area.top, x + rules->area.right,
                    y + rules->area.bottom};
}

point_t rules_camera_limit(const rules_t *rules)
{
    point_t size = rules->camera_at_screen ? (point_t){TWINBEAM_WIDTH, TWINBEAM_HEIGHT}
                                           : area_size(rules->area);
    return (point_t){MAX(rules->columns * 16 - size.x, 0), MAX(rules->rows * 16 - size.y, 0)};
}

bool rules_machines_show_alike(const rules_t *rules)
{
    const machine_rules_t *a = &rules->machines[TWINBEAM_STE], *b = &rules->machines[TWINBEAM_STF];
    return a->step.x == b->step.x && a->step.y == b->step.y && a->period == b->period &&
           a->phase == b->phase && a->lag == b->lag && !memcmp(a->guard, b->guard, sizeof a->guard);
}

int rules_tile_count(const rules_t *rules)
{
    return rules->art->tile_count ? rules->art->tile_count : TEXTURED_TILES;
}

int machine_drawn_frame(const machine_rules_t *machine, int frame)
{
    int since_first = frame - machine->lag - 1 - machine->phase;
    return since_first < 0 ? 0 : frame - machine->lag - since_first % machine->period;
}

point_t machine_camera(const machine_rules_t *machine, point_t camera)
{
    return (point_t){camera.x - camera.x % machine->step.x, camera.y - camera.y % machine->step.y};
}

int sprite_overhang(area_t window, const twinbeam_sprite_t *sprite, int edge)
{
    switch (edge) {
    case TWINBEAM_LEFT:
        return window.left - sprite->x;
    case TWINBEAM_RIGHT:
        return sprite->x + sprite->image->width - window.right;
    case TWINBEAM_TOP:
        return window.top - sprite->y;
    default:
        return sprite->y + sprite->image->height - window.bottom;
    }
}

bool sprite_is_shown(area_t window, const twinbeam_sprite_t *sprite, const int *guard)
{
    for (int edge = 0; edge < EDGE_COUNT; edge++) {
        int overhang = sprite_overhang(window, sprite, edge);
        if (overhang >= (edge < TWINBEAM_TOP ? sprite->image->width : sprite->image->height) ||
            (guard && guard[edge] != TWINBEAM_NO_GUARD && overhang > guard[edge]))
            return false;
    }
    return true;
}
