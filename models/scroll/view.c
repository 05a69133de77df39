#include "models/scroll/view.h"

static uint32_t shown_from(const view_t *view, point_t camera)
{
    const twinbeam_frame_t *frame = &view->world->frame;
    area_t window = rules_window(view->rules, camera), visible = view_window(view);
    uint32_t shown = 0;
    for (int i = 0; i < frame->sprite_count; i++) {
        const twinbeam_sprite_t *sprite = &frame->sprites[i];
        bool is_shown = sprite_is_shown(visible, sprite, NULL);
        for (int edge = 0; edge < EDGE_COUNT; edge++) {
            int guard = view->machine->guard[edge];
            is_shown &=
                guard == TWINBEAM_NO_GUARD || sprite_overhang(window, sprite, edge) <= guard;
        }
        shown |= (uint32_t)is_shown << sprite->id;
    }
    return shown;
}

view_t view_of(const world_t *world, const rules_t *rules, int type)
{
    enum { STF_COLOUR_BITS = 0x777 };
    view_t view = {.rules = rules, .machine = &rules->machines[type], .world = world};
    view.corner = view_corner_for(&view, frame_camera(&world->frame));
    view.shown = shown_from(&view, frame_camera(&world->frame));
    for (int i = 0; i < ST_COLOURS; i++)
        view.palette[i] = world->level.palette[i] & (type == TWINBEAM_STF ? STF_COLOUR_BITS : ~0);
    return view;
}

uint32_t view_shown_from_rounded(const view_t *view)
{
    return shown_from(view, machine_camera(view->machine, frame_camera(&view->world->frame)));
}

point_t view_corner_for(const view_t *view, point_t camera)
{
    point_t origin = rules_camera_origin(view->rules), at = machine_camera(view->machine, camera);
    return (point_t){at.x - origin.x, at.y - origin.y};
}

area_t view_window(const view_t *view)
{
    return rules_window(view->rules,
                        machine_camera(view->machine, frame_camera(&view->world->frame)));
}

void view_line_palette(const view_t *view, int y, const shifter_line_t *line,
                       uint16_t palette[ST_COLOURS])
{
    const rules_t *rules = view->rules;
    memcpy(palette, view->palette, sizeof view->palette);
    if (y >= rules->raster_first && y <= rules->raster_last)
        for (unsigned rest = rules->raster_colours; rest; rest &= rest - 1)
            palette[__builtin_ctz(rest)] = line->palette[__builtin_ctz(rest)];
}
