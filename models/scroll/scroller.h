/* The built-in engine: the STe scrolls in hardware over a folding strip, the STf in software.
   Which of its designs are correct is left to arithmetic; nothing here plants a fault. */
#ifndef MODELS_SCROLL_SCROLLER_H
#define MODELS_SCROLL_SCROLLER_H

#include "models/atari/shifter.h"
#include "models/scroll/play.h"

enum {
    VISIBLE_COLUMNS = SCREEN_GROUPS + 1,
    MAX_STRIDE = SCREEN_GROUPS + UINT8_MAX / 4, /* LINEWIDTH is a byte, and counts words */
    MAX_BUFFERS = 2,
    SAVED_GROUPS = (SPRITE_MAX_SIZE / 16 + 1) * SPRITE_MAX_SIZE,
};

typedef enum { FILL_EAGER, FILL_LAZY } scroll_fill_t;
typedef enum { ERASE_RESTORE, ERASE_REDRAW } erase_t;
typedef enum { CLIP_NONE, CLIP_ERASE, CLIP_ALL } clip_t;
typedef enum { ORDER_FILL_FIRST, ORDER_ERASE_FIRST } order_t;
typedef enum { RESTORE_REVERSE, RESTORE_FORWARD } restore_t;

typedef struct {
    int left_margin, right_margin; /* columns beside the 21 that can be visible */
    int ring;                      /* lines after which the strip wraps; 0 for none */
    int buffers;
    scroll_fill_t fill; /* keep the window centred, or move it only when it must */
    erase_t erase;      /* put back a saved copy, or redraw from the level */
    clip_t clip;        /* which work on sprites stays inside the window */
    order_t order;      /* of filling what enters the window, and erasing old sprites */
    restore_t restore;  /* the order in which sprites are erased */
} design_t;

/* Its areas are in columns and lines of the world. */
typedef struct {
    uint32_t address;
    area_t window; /* the part of the world that the strip holds */
    area_t drawn[TWINBEAM_MAX_SPRITES], edited[MAX_BUFFERS * TWINBEAM_MAX_EDITS];
    int drawn_count, edited_count;
} strip_t;

/* The engine's state. Its owner sets the design and the rules; starting sets the rest. */
typedef struct {
    design_t design;
    rules_t rules;
    strip_t strips[MAX_BUFFERS];
    twinbeam_group_t saved[MAX_BUFFERS][TWINBEAM_MAX_SPRITES][SAVED_GROUPS];
} scroller_t;

extern const twinbeam_scroller_t builtin_scroller;

int design_stride(const design_t *design);
/* The bytes, from address 0, that the engine uses on a machine. They may not fit. */
uint32_t design_memory(const design_t *design, const rules_t *rules, int machine);

/* Whether the engine draws a sprite. */
bool scroller_shows(const twinbeam_st_t *st, const twinbeam_frame_t *frame,
                    const twinbeam_sprite_t *sprite);
/* The two halves of the engine. */
uint32_t strip_size(const design_t *design, const rules_t *rules);
void strip_frame(twinbeam_st_t *st, const twinbeam_frame_t *frame);
void software_frame(twinbeam_st_t *st, const twinbeam_frame_t *frame);
/* Writes the base registers now, or the counter before a line. */
void show_address(twinbeam_st_t *st, int when, uint32_t address);

#endif
