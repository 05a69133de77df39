/* What the screen should show, drawn straight from the level, and where a machine shows otherwise.
   The plain form works pixel by pixel and is the definition; the fast one must agree with it. */
#ifndef MODELS_SCROLL_REFERENCE_H
#define MODELS_SCROLL_REFERENCE_H

#include "models/scroll/view.h"

/* Palette words. */
typedef struct {
    uint16_t pixels[TWINBEAM_HEIGHT][TWINBEAM_WIDTH];
} screen_t;

/* For each line, bit i is set if any of pixels 16i to 16i + 15 has the wrong colour. */
typedef struct {
    uint32_t lines[TWINBEAM_HEIGHT];
} errors_t;

/* The pixels and colours that the engine declares its own are taken from what it displays. */
void reference_draw(screen_t *screen, const view_t *view,
                    const shifter_line_t lines[TWINBEAM_HEIGHT], const uint8_t *ram);
/* What a shifter displayed. */
void screen_capture(screen_t *screen, const shifter_line_t lines[TWINBEAM_HEIGHT],
                    const uint8_t *ram);
/* These give whether there is any error. */
bool screen_compare(const screen_t *screen, const screen_t *expected, errors_t *errors);

/* The 21 columns of the world that the screen touches. */
typedef struct {
    twinbeam_group_t groups[TWINBEAM_HEIGHT][SCREEN_GROUPS + 1];
    int fine_scroll;
} fast_reference_t;

void fast_reference_draw(fast_reference_t *reference, const view_t *view);
bool fast_reference_compare(const fast_reference_t *reference, const view_t *view,
                            const shifter_line_t lines[TWINBEAM_HEIGHT], const uint8_t *ram,
                            renderer_t renderer, errors_t *errors);
/* Compares two machines with each other. */
bool fast_compare_displays(const shifter_line_t a[TWINBEAM_HEIGHT], const uint8_t *a_ram,
                           const shifter_line_t b[TWINBEAM_HEIGHT], const uint8_t *b_ram,
                           renderer_t renderer, errors_t *errors);

/* One line of screen_capture() and of screen_compare(). */
void line_capture(uint16_t colours[TWINBEAM_WIDTH], const shifter_line_t *line, const uint8_t *ram);
uint32_t line_compare(const uint16_t a[TWINBEAM_WIDTH], const uint16_t b[TWINBEAM_WIDTH]);

#endif
