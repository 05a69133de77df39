/* What the files of the video chip share. */
#ifndef MODELS_SEGA_VDP_INTERNAL_H
#define MODELS_SEGA_VDP_INTERNAL_H

#include <string.h>

#include "models/common/util.h"
#include "models/sega/vdp.h"

enum {
    VRAM_BLOCK_SIZE = 256,   /* 64 blocks, so that a set of them is one word. */
    GAP_PATTERN_OFFSET = 12, /* In the sprite table. */
};

/* Bit n stands for sprite n. */
typedef struct {
    uint64_t on_line, terminators;
} vdp_scan_t;

/* The work that a fast renderer does differently from the plain one. */
typedef struct {
    /* `above` is the number of the line above; `height` is that of a sprite. */
    vdp_scan_t (*scan)(const uint8_t y_bytes[VDP_SPRITES], uint8_t above, int height);
    /* Adds the positions at which two of the line's sprites are opaque. */
    void (*find_overlaps)(const vdp_line_t *line, vdp_pixel_set_t *overlaps);
    /* Returns the VRAM blocks that it read, or 0 to have the line drawn again next time. */
    uint64_t (*draw)(const uint8_t *vram, const vdp_line_t *line, uint8_t pixels[VDP_WIDTH]);
} vdp_kernels_t;

extern const vdp_kernels_t vdp_plain_kernels, vdp_portable_kernels;
#ifdef __x86_64__
extern const vdp_kernels_t vdp_avx2_kernels;
#endif

static inline const vdp_kernels_t *vdp_kernels(const vdp_t *vdp)
{
#ifdef __x86_64__
    if (vdp->renderer == RENDERER_AVX2)
        return &vdp_avx2_kernels;
#endif
    return vdp->renderer == RENDERER_PLAIN ? &vdp_plain_kernels : &vdp_portable_kernels;
}

/* vdp_plain.c. Painting fills the empty ones of the first `width` cells of a line buffer with the
   line's sprites, and adds to `hits` each x at which a pixel found its cell occupied. */
void vdp_paint_sprites(const vdp_line_t *line, uint8_t *cells, int width, vdp_pixel_set_t *hits);
void vdp_draw_cells(const uint8_t *vram, const vdp_line_t *line, const uint8_t cells[VDP_WIDTH],
                    uint8_t pixels[VDP_WIDTH]);

/* vdp_portable.c */
void vdp_find_overlaps_by_bits(const vdp_line_t *line, vdp_pixel_set_t *overlaps);

/* vdp_background.c. The line's sprites must have been selected. */
void vdp_plan_background(vdp_t *vdp, vdp_line_t *line);
/* Turns the plan of the line above into this line's. No port may have been used since. */
void vdp_plan_next_background(vdp_t *vdp, vdp_line_t *line);

/* vdp_sprites.c. Selection returns the ninth sprite on line y, or 0 if there is none. */
int vdp_select_sprites(vdp_t *vdp, int y, vdp_line_t *line);
/* How many lines from y on no sprite reaches, on any machine. */
int vdp_lines_without_sprites(const vdp_t *vdp, int y);
void vdp_raise_overflow(vdp_t *vdp, int ninth);
void vdp_scan_with_display_off(vdp_t *vdp);
uint16_t vdp_sprite_row_address(vdp_t *vdp, int tile, int row);

/* vdp_line_buffer.c. The first returns true, and fills `cells`, if the buffer shows more than the
   line's own sprites. */
bool vdp_buffer_picture_line(vdp_t *vdp, const vdp_line_t *line, uint8_t cells[VDP_WIDTH]);
void vdp_buffer_border_line(vdp_t *vdp);
/* How many of the border lines after this one leave the buffer and the switches as they are. */
int vdp_idle_border_lines(const vdp_t *vdp);
/* Raises the collision flag for the overlaps that are due by this dot of the line. */
void vdp_settle_overlaps(vdp_t *vdp, int dot);

/* vdp_frame.c. `cells` is NULL, or what the line buffer shows. */
void vdp_output_line(const vdp_t *vdp, const vdp_line_t *line, const uint8_t *cells,
                     vdp_frame_t *frame);

/* vdp.c */
uint8_t vdp_running_v_counter(const vdp_t *vdp);

/* vdp_ports.c. Setting the address is what any second control byte does; taking the command also
   writes the register. */
void vdp_set_address(vdp_t *vdp, uint8_t second_byte);
void vdp_take_command(vdp_t *vdp, uint8_t second_byte);
void vdp_set_register(vdp_t *vdp, int number, uint8_t value);
uint8_t vdp_read_buffer(vdp_t *vdp);

/* vdp_slots.c. A request stores the byte last written, or fetches one. */
void vdp_request(vdp_t *vdp, bool writing, int cycle);
/* For an access while a request waits. Those that return true have done all of it. */
bool vdp_write_too_soon(vdp_t *vdp, uint8_t value, int cycle);
bool vdp_read_too_soon(vdp_t *vdp, uint8_t *value, int cycle);
void vdp_first_byte_too_soon(vdp_t *vdp, int cycle);
bool vdp_command_too_soon(vdp_t *vdp, uint8_t value, int cycle);
/* A line starts while a request waits. */
void vdp_carry_request_over(vdp_t *vdp);

/* vdp_mode5.c */
void vdp_mode5_write_control(vdp_t *vdp, uint8_t value);
void vdp_mode5_write_data(vdp_t *vdp, uint8_t value);
uint8_t vdp_mode5_read_data(vdp_t *vdp);

/* vdp_unwritten.c */
void vdp_note_use(vdp_t *vdp, uint8_t use, int address, int size);
void vdp_note_picture_uses(vdp_t *vdp, const vdp_line_t *line, const uint8_t *cells);

static inline bool vdp_watches(const vdp_t *vdp, uint8_t uses)
{
    return vdp->unwritten.watch & ~vdp->unwritten.used & uses;
}

static inline bool vdp_has(vdp_t *vdp, quirk_t quirk)
{
    return has_quirk(&vdp->quirks, quirk);
}

/* Records that a mode which is not drawn has been entered, on the machines that have it. */
static inline void vdp_record_event(vdp_t *vdp, quirk_t mode)
{
    if (!(vdp->events & QUIRK_BIT(mode)) && vdp_has(vdp, mode))
        vdp->events |= QUIRK_BIT(mode);
}

static inline bool vdp_in_mode4(const vdp_t *vdp)
{
    return vdp->regs[REG_MODE0] & MODE0_MODE4;
}

static inline bool vdp_in_mode5(vdp_t *vdp)
{
    return (vdp->regs[REG_MODE1] & MODE1_MODE5) && vdp_has(vdp, QUIRK_MODE5);
}

/* In Mode 5, M2 stops what the two counter ports read. */
static inline bool vdp_asks_to_freeze_counters(const vdp_t *vdp)
{
    return (vdp->regs[REG_MODE1] & MODE1_MODE5) && (vdp->regs[REG_MODE0] & MODE0_M2);
}

static inline bool vdp_display_on(const vdp_t *vdp)
{
    return vdp->regs[REG_MODE1] & MODE1_DISPLAY;
}

/* On other lines no Z80 is fast enough to meet a waiting request. */
static inline bool vdp_slots_are_scarce(const vdp_t *vdp)
{
    return vdp_display_on(vdp) && vdp_in_mode4(vdp) &&
           (vdp->line < vdp->height || vdp->line == vdp_lines_per_frame(vdp) - 1);
}

static inline bool vdp_masked(const vdp_t *vdp)
{
    return vdp->regs[REG_MODE0] & MODE0_MASK;
}

/* A line has 342 dots. */
static inline int vdp_dot(int cycle)
{
    return cycle * 3 / 2;
}

static inline uint64_t vdp_block_bit(int address)
{
    return (uint64_t)1 << ((unsigned)address / VRAM_BLOCK_SIZE);
}

static inline uint64_t vdp_load64(const void *bytes)
{
    uint64_t word;
    memcpy(&word, bytes, sizeof word);
    return word;
}

#endif
