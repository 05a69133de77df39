/* The STf's and the STe's video shifter in low resolution, a line at a time. */
#ifndef MODELS_ATARI_SHIFTER_H
#define MODELS_ATARI_SHIFTER_H

#include <stdbool.h>
#include <stdint.h>

#include <twinbeam/scroller.h>

enum {
    ST_RAM_SIZE = 1 << 20,
    ST_COLOURS = 16,
    GROUP_BYTES = 8,
    SCREEN_GROUPS = TWINBEAM_WIDTH / 16,
    SCREEN_LINE_BYTES = SCREEN_GROUPS * GROUP_BYTES,
};

/* All zero is an STf after reset. */
typedef struct {
    bool is_ste;
    uint32_t base, counter;
    uint8_t linewidth, hscroll;
    bool skips_prefetch;          /* HSCROLL was last written through $FF8264 */
    uint16_t palette[ST_COLOURS]; /* the bits that the machine keeps */
} shifter_t;

/* All that decides one displayed line, apart from RAM. */
typedef struct {
    uint32_t address;
    uint8_t dropped; /* fetched pixels that are not shown, on the left */
    uint8_t blank;   /* pixels of colour 0 before the first fetched one: 0 or 16 */
    uint16_t palette[ST_COLOURS];
} shifter_line_t;

/* A byte access at a 24-bit address. What the machine lacks ignores writes and reads $FF. */
void shifter_write(shifter_t *shifter, uint32_t address, uint8_t value);
uint8_t shifter_read(const shifter_t *shifter, uint32_t address);

/* Copies the base to the counter, as happens just before the VBL handler runs. */
void shifter_begin_frame(shifter_t *shifter);
/* Displays one line, and moves the counter past it. */
void shifter_next_line(shifter_t *shifter, shifter_line_t *line);
/* The line's palette indices. `ram` holds ST_RAM_SIZE bytes; what lies past it reads as 0. */
void shifter_draw_line(const shifter_line_t *line, const uint8_t *ram,
                       uint8_t pixels[TWINBEAM_WIDTH]);

/* A palette word as 0xRRGGBB. */
uint32_t shifter_rgb(uint16_t colour);

#endif
