/* What an engine declares: what it is on each machine, and what the game may ask of it. */
#ifndef MODELS_SCROLL_RULES_H
#define MODELS_SCROLL_RULES_H

#include <stdbool.h>

#include <twinbeam/scroller.h>

enum {
    LEVEL_MAX_COLUMNS = 512,
    LEVEL_MAX_ROWS = 256,
    SPRITE_MAX_SIZE = 64,
    SPRITE_MAX_GROUPS = SPRITE_MAX_SIZE / 16 * SPRITE_MAX_SIZE,
    TEXTURED_TILES = 64,
    ART_MAX_TILES = 256,
    ART_MAX_IMAGES = 256,
    MACHINE_COUNT = 2,
    EDGE_COUNT = 4,
    MAX_STEP = 16,
    MAX_PERIOD = 8,
    MAX_LAG = 8,
};

typedef struct {
    int x, y;
} point_t;

/* Right and bottom are one past the end. */
typedef struct {
    int left, top, right, bottom;
} area_t;

/* An engine's own tiles, map, images and palette. A count of 0 leaves that part to be made up. */
typedef struct {
    int tile_count, columns, rows, image_count;
    bool has_palette;
    uint16_t palette[16];
    twinbeam_tile_t tiles[ART_MAX_TILES];
    uint8_t map[LEVEL_MAX_COLUMNS * LEVEL_MAX_ROWS];
    twinbeam_image_t images[ART_MAX_IMAGES];
    twinbeam_group_t pixels[ART_MAX_IMAGES][SPRITE_MAX_GROUPS];
    uint16_t masks[ART_MAX_IMAGES][SPRITE_MAX_GROUPS];
} art_t;

typedef struct {
    bool runs, has_blitter;
    point_t step;          /* it shows the camera rounded down to a multiple of this */
    int period, phase;     /* it draws frame 1 + phase, and every `period` frames from there */
    int lag;               /* frames between drawing a picture and showing it */
    int guard[EDGE_COUNT]; /* as in twinbeam_st_t */
} machine_rules_t;

typedef struct {
    int columns, rows;         /* of the level */
    point_t speed;             /* the camera's top speed, in pixels a frame */
    point_t smallest, largest; /* sprite sizes */
    int enemies;
    bool enemies_stay_on_screen;
    bool tile_edits;
    int frames; /* the longest play that is made up; a case file may be longer */

    area_t area;             /* the play area, on the screen; the other pixels are the engine's */
    bool camera_at_screen;   /* the camera gives the screen's corner, not the play area's */
    uint16_t raster_colours; /* bit i: the engine sets colour i as it likes, */
    int raster_first, raster_last;           /* on these lines */
    machine_rules_t machines[MACHINE_COUNT]; /* by TWINBEAM_STF and TWINBEAM_STE */
    const art_t *art;                        /* never null */
} rules_t;

rules_t default_rules(void);
/* Gives every edge of both machines one guard. */
void rules_set_guard(rules_t *rules, int guard);

/* The screen's pixel whose world position the camera gives. */
point_t rules_camera_origin(const rules_t *rules);
/* The part of the world that the play area shows. */
area_t rules_window(const rules_t *rules, point_t camera);
/* The furthest that the camera can go. */
point_t rules_camera_limit(const rules_t *rules);
/* Whether both machines should display the same picture on every frame. */
bool rules_machines_show_alike(const rules_t *rules);
/* How many tiles an edit can choose from. */
int rules_tile_count(const rules_t *rules);

/* The frame whose picture a machine displays during `frame`; 0 if none is due yet. */
int machine_drawn_frame(const machine_rules_t *machine, int frame);
/* The camera as a machine shows it. */
point_t machine_camera(const machine_rules_t *machine, point_t camera);

/* By how many pixels a sprite sticks out past an edge; 0 or less if it does not. */
int sprite_overhang(area_t window, const twinbeam_sprite_t *sprite, int edge);
/* Whether a sprite has pixels in the window, and the guard lets them show. It may be null. */
bool sprite_is_shown(area_t window, const twinbeam_sprite_t *sprite, const int *guard);

static inline point_t area_size(area_t area)
{
    return (point_t){area.right - area.left, area.bottom - area.top};
}

static inline point_t frame_camera(const twinbeam_frame_t *frame)
{
    return (point_t){frame->camera_x, frame->camera_y};
}

#endif
