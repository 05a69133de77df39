/* Looks at one cell of ST RAM that a machine displays wrongly, and asks where its pixels could be
   from. It goes by what the engine wrote and what the shifter fetched, so it suits any engine. */
#ifndef HARNESS_ATARI_SCROLLER_WRONG_CELL_H
#define HARNESS_ATARI_SCROLLER_WRONG_CELL_H

#include "harness/atari/scroller/scroll_runner.h"

/* Sets of origins are bit masks. */
typedef enum {
    /* Nine for the world positions that share the cell's address: the eight one fold away, and in
       the middle any that a sprite or an edit has touched. */
    ORIGIN_ALIAS,
    ORIGIN_TOUCHED_ALIAS = ORIGIN_ALIAS + 4,
    ORIGIN_OLD_TILE = ORIGIN_ALIAS + 9,
    ORIGIN_HIDDEN_SPRITE, /* one that the guard hides */
    ORIGIN_OLD_SPRITE,    /* one that was here on an earlier frame */
    ORIGIN_LOWER_SPRITE,  /* one that should be behind another */
    ORIGIN_UNDERNEATH,    /* the scenery, or a sprite that should be behind another */
    ORIGIN_COUNT,
    ANY_ALIAS = (1 << ORIGIN_OLD_TILE) - 1,
} origin_t;

enum { CONVINCING_PIXELS = 10 /* of a group: more than match by chance */ };

typedef struct {
    planar_t content;
    int side, frame, line, x; /* a wrong pixel, on the screen */
    int drawn;                /* the frame that is on display */
    uint32_t address;
    point_t at; /* the world position that the cell's first pixel should show */
    int stride; /* groups from line to line; 0 if that is no whole number */
    int ring;   /* lines after which the addresses repeat; 0 if they do not */

    uint16_t wrong;                  /* pixels with the wrong palette index */
    uint16_t covered;                /* by the sprites of this frame */
    uint16_t explains[ORIGIN_COUNT]; /* the pixels that each origin would have given */
    /* It is on the frame's first wrong line, or first mostly wrong one, and that was checked for
       displacement. */
    bool leads_frame;
    bool is_carried;    /* see evidence_find_carried() */
    bool is_displaced;  /* the line shows good scenery, from `displacement` away */
    bool is_misfetched; /* its frame has a line that is: see find_misfetched() */
    bool is_in_strip;   /* of an STf that copies its screen from one */
    bool is_shared;     /* the other machine displays the same pixels there */
    point_t displacement;
    uint32_t drawn_at; /* where a misfetched line was drawn */
    int top_sprite;    /* the id of the one that should show at the first wrong pixel; or -1 */
    point_t touched_alias, carried_from;
    uint32_t alias_sprites;  /* whose pixels the alias origins found */
    uint32_t hidden_sprites; /* whose pixels ORIGIN_HIDDEN_SPRITE found */
    int wrong_colour;        /* the first in its line's palette; or -1 */
    uint32_t old_sprites;    /* whose pixels ORIGIN_OLD_SPRITE found */
} wrong_cell_t;

/* The first cell with a wrong index, or else the first cell, among 16 pixels of a line. */
wrong_cell_t wrong_cell_find(const scroll_runner_t *runner, int side, int line, int group);
/* The cell under a pixel of the current frame. */
wrong_cell_t wrong_cell_at(const scroll_runner_t *runner, int side, int line, int x);
/* The 16 pixels that a machine displays from `x` on, which may be left of the screen. */
planar_t displayed_pixels(const scroll_runner_t *runner, int side, int line, int x);
/* Fills in the origins. */
void wrong_cell_trace(wrong_cell_t *wrong_cell, const scroll_runner_t *runner, int ring);
/* Fills in the displacement. */
void wrong_cell_check_scroll(wrong_cell_t *wrong_cell, const scroll_runner_t *runner);

/* Whether all 16 pixels from a world position are in a window. */
bool cell_is_in_view(point_t cell, area_t window);
/* Whether work on a rectangle of the world reaches the wrong cell, and at which position. */
bool wrong_cell_is_reached(const wrong_cell_t *wrong_cell, point_t corner, point_t size,
                           point_t *name);
/* Whether some pixels are the scenery of a position that shares the wrong cell's address. */
bool wrong_cell_find_alias(const wrong_cell_t *wrong_cell, const scroll_runner_t *runner,
                           planar_t pixels, point_t *alias);

/* The origins that each explain every wrong pixel. */
unsigned wrong_cell_fits(const wrong_cell_t *wrong_cell);
/* The likeliest of a set of origins. */
int likeliest_origin(unsigned origins);
/* The world position of one of the nine alias origins. */
point_t wrong_cell_alias(const wrong_cell_t *wrong_cell, int origin);

#endif
