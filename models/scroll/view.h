/* What one machine should display now, by what its engine declares. */
#ifndef MODELS_SCROLL_VIEW_H
#define MODELS_SCROLL_VIEW_H

#include "models/scroll/world.h"

typedef struct {
    const rules_t *rules;
    const machine_rules_t *machine;
    const world_t *world;         /* as of the frame that is on display */
    point_t corner;               /* the world position of the screen's top left pixel */
    uint32_t shown;               /* the ids of the sprites that show */
    uint16_t palette[ST_COLOURS]; /* the level's, as the machine keeps it */
} view_t;

/* `type` is TWINBEAM_STF or TWINBEAM_STE. The guard counts from the camera that it is handed. */
view_t view_of(const world_t *world, const rules_t *rules, int type);
/* The sprites that show if the guard counts from the camera as the machine rounds it. */
uint32_t view_shown_from_rounded(const view_t *view);
/* The world position of the screen's top left pixel, for a machine that is handed this camera. */
point_t view_corner_for(const view_t *view, point_t camera);
/* The part of the world that is in the play area. */
area_t view_window(const view_t *view);
/* The colours that a line should have: the level's, but for those that are the engine's there. */
void view_line_palette(const view_t *view, int y, const shifter_line_t *line,
                       uint16_t palette[ST_COLOURS]);

static inline bool view_shows(const view_t *view, const twinbeam_sprite_t *sprite)
{
    return view->shown >> sprite->id & 1;
}

#endif
