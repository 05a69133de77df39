/* The causes that a scroller's finding can have. */
#ifndef HARNESS_ATARI_SCROLLER_CAUSES_H
#define HARNESS_ATARI_SCROLLER_CAUSES_H

#include "harness/atari/scroller/wrong_cell.h"
#include "harness/core/verdict.h"

typedef enum {
    SCROLL_FOLD,
    SCROLL_MISSED_EDIT,
    SCROLL_LOST_EDIT,
    SCROLL_GUARD_IGNORED,
    SCROLL_TRAIL,
    SCROLL_RESTORE_ORDER,
    SCROLL_SPRITE_ORDER,
    SCROLL_MISSING_SPRITE,
    SCROLL_STALE_SCENERY,
    SCROLL_UNINITIALISED,
    SCROLL_WRONG_SCROLL,
    SCROLL_WRONG_PALETTE,
    SCROLL_CHANGED,
    SCROLL_CRASH,
    SCROLL_HANG,
    SCROLL_STRAY_WRITE,
    SCROLL_BAD_REGISTER,
    SCROLL_UNEXPLAINED,
    SCROLL_CAUSE_COUNT,
} scroll_cause_t;

typedef struct {
    const char *name, *summary, *advice;
} cause_text_t;

extern const cause_text_t scroll_causes[SCROLL_CAUSE_COUNT];

/* The first sign of one fault. */
typedef struct {
    scroll_cause_t cause;
    char site[VERDICT_SITE_SIZE];
    unsigned sides;          /* those that have it */
    wrong_cell_t wrong_cell; /* for a fault, only its side and frame are set, and its line is -1 */
    int origin;              /* of the wrong cell's pixels, if the cause rests on one */
    sandbox_fault_t fault;
    st_write_t refused_write;
} scroll_sign_t;

#endif
