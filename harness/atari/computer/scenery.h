/* Remembers what each place of a scrolling world has shown, and picks out scenery that may be a
   ghost: it came into view unlike what the place showed at another time, or like what the same
   memory showed for another place. That is cheap and often wrong; ghost.h decides.

   It looks at patches of one column by four lines. A patch has settled once one address has shown
   it unchanged from two camera positions, which only hardware scrolling does. */
#ifndef HARNESS_ATARI_COMPUTER_SCENERY_H
#define HARNESS_ATARI_COMPUTER_SCENERY_H

#include "harness/atari/computer/camera.h"
#include "models/atari/memory.h"

enum {
    PATCH_LINES = 4,
    /* A column that enters may be finished within these, and so may a line. */
    EDGE_COLUMNS = 2,
    EDGE_LINES = 8,
    PLACE_LOOKS = 3,
    MOST_SUSPECTS = 64, /* in one frame; the rest wait */
    SCENERY_PLACES = 256 * 64,
    SCENERY_PATCHES = ST_MAX_RAM / GROUP_BYTES / PATCH_LINES + 256,
};

/* What one place has shown: hashes, with the lowest bit set if it came or went in plain view. */
typedef struct {
    uint32_t place;
    uint32_t looks[PLACE_LOOKS];
} scenery_place_t;

/* What one patch of memory last showed. */
typedef struct {
    uint32_t place, earlier_place, look;
    uint16_t step, frame;
    uint16_t hidden_since; /* the frame that last showed it, before it came into view again */
    uint8_t positions;
    bool is_inner : 1, came_as_is : 1, was_suspected : 1;
} scenery_patch_t;

enum {
    SCENERY_BLOCKS =
        (SCENERY_PLACES * sizeof(scenery_place_t) + SCENERY_PATCHES * sizeof(scenery_patch_t)) /
            ST_BLOCK_SIZE +
        1
};

/* Starts as zeros. A snapshot holds the blocks. */
typedef struct {
    union {
        struct {
            scenery_place_t places[SCENERY_PLACES];
            scenery_patch_t patches[SCENERY_PATCHES];
        };
        uint8_t blocks[SCENERY_BLOCKS][ST_BLOCK_SIZE];
    };
    bool changed[SCENERY_BLOCKS];
} st_scenery_t;

typedef struct {
    uint32_t address; /* of its first line */
    int column, line; /* on the screen */
    int hidden_since;
    uint32_t other_looks[PLACE_LOOKS]; /* of its place; 0 for none */
} suspect_t;

typedef struct {
    int count;
    suspect_t items[MOST_SUSPECTS];
} suspects_t;

/* Takes frame `number`, which the camera has followed, and replaces the suspects. */
void scenery_see(st_scenery_t *scenery, const st_camera_t *camera, const st_frame_t *frame,
                 int number, suspects_t *suspects);
/* Never 0, and even. */
uint32_t scenery_look(const planar_t lines[PATCH_LINES]);

#endif
