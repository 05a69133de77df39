/* A play: all that a scroller is shown in one run, and the rules that it keeps to. */
#ifndef MODELS_SCROLL_PLAY_H
#define MODELS_SCROLL_PLAY_H

#include <stdbool.h>

#include <twinbeam/scroller.h>

enum {
    PLAY_MAX_FRAMES = 2000,
    PLAY_MAX_EDITS = 64,
    LEVEL_MAX_COLUMNS = 512,
    LEVEL_MAX_ROWS = 256,
    SPRITE_MAX_SIZE = 64,
    SPRITE_MAX_SPEED = 12,
    SPRITE_RANGE = 256, /* how far outside the level a sprite may start */
    TEXTURED_TILES = 64,
    LEVEL_OF_COLUMNS = 0, /* column g is all colour 1 + g % 13 */
    RAM_OF_ZEROS = 0,
    RAM_OF_ONES = 1,
    LOOK_SOLID = 0,
    LOOK_COUNT = 256, /* adding this to a look changes its colours, and keeps its mask */
};

typedef struct {
    int x, y;
} point_t;

/* What the game may ask of its engine. */
typedef struct {
    int columns, rows;         /* of the level */
    point_t speed;             /* the camera's top speed, in pixels a frame */
    point_t smallest, largest; /* sprite sizes */
    int enemies;
    bool enemies_stay_on_screen;
    bool tile_edits;
    int frames; /* the longest play that is made up; a case file may be longer */
    int guard;  /* as in twinbeam_scroller_t */
} rules_t;

typedef struct {
    bool is_hero; /* stays in the middle of the screen; x, y, dx, dy and turn are 0 */
    int x, y;     /* in the world, on its first frame */
    int dx, dy;
    int turn;        /* it turns back every so many frames; 0 for never */
    int first, last; /* the frames of its life */
    int width, height;
    int look; /* LOOK_SOLID, or the seed of a masked picture */
} actor_t;

typedef struct {
    int frame, column, row, tile;
} edit_t;

/* Frames count from 1, and frame f is seen from camera[f - 1]. */
typedef struct {
    int level; /* LEVEL_OF_COLUMNS, or the seed of a map of textured tiles */
    int ram;   /* at power-on: RAM_OF_ZEROS, RAM_OF_ONES, or the seed of junk */
    int frame_count, actor_count, edit_count;
    actor_t actors[TWINBEAM_MAX_SPRITES]; /* back to front */
    edit_t edits[PLAY_MAX_EDITS];         /* by frame */
    point_t camera[PLAY_MAX_FRAMES];
} play_t;

/* The furthest that the camera can go. */
point_t rules_camera_limit(const rules_t *rules);
/* Makes any play keep to the rules, and leaves alone one that does. A camera that moves too fast
   chases its path at top speed. */
void play_normalise(play_t *play, const rules_t *rules);

/* How many steps of dx and dy an actor is from its start. */
int actor_steps(const actor_t *actor, int frame);
/* Where an actor is in the world, on a frame of its life. */
point_t play_actor_at(const play_t *play, const rules_t *rules, const actor_t *actor, int frame);
/* Whether a sprite has pixels on the screen, and the guard lets them show. */
bool sprite_is_shown(const twinbeam_frame_t *frame, const twinbeam_sprite_t *sprite, int guard);

#endif
