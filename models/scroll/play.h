/* A play: all that a scroller is shown in one run. */
#ifndef MODELS_SCROLL_PLAY_H
#define MODELS_SCROLL_PLAY_H

#include "models/scroll/rules.h"

enum {
    PLAY_MAX_FRAMES = 2000,
    PLAY_MAX_EDITS = 64,
    SPRITE_MAX_SPEED = 12,
    SPRITE_RANGE = 256,   /* how far outside the level a sprite may start */
    LEVEL_OF_COLUMNS = 0, /* column g is all colour 1 + g % 13 */
    OWN_LEVEL = 1,        /* the only level of an engine that has its own map */
    RAM_OF_ZEROS = 0,
    RAM_OF_ONES = 1,
    LOOK_SOLID = 0,
    LOOK_COUNT = 256, /* adding this to a look changes its colours, and keeps its mask */
};

typedef struct {
    bool is_hero; /* stays in the middle of the play area; x, y, dx, dy and turn are 0 */
    int x, y;     /* in the world, on its first frame */
    int dx, dy;
    int turn;        /* it turns back every so many frames; 0 for never */
    int first, last; /* the frames of its life */
    int width, height;
    int look; /* LOOK_SOLID, or the seed of a masked picture; or one of the engine's images */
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
} scroll_play_t;

/* Makes any play keep to the rules, and leaves alone one that does. A camera that moves too fast
   chases its path at top speed. */
void scroll_play_normalise(scroll_play_t *play, const rules_t *rules);

/* How many steps of dx and dy an actor is from its start. */
int actor_steps(const actor_t *actor, int frame);
/* Where an actor is in the world, on a frame of its life. */
point_t scroll_play_actor_at(const scroll_play_t *play, const rules_t *rules, const actor_t *actor,
                             int frame);

#endif
