/* The Mode 4 video chip of the Master Systems and the Genesis, a scanline at a time.

   The owner calls vdp_start_line() each time that the V counter is due to change, and between
   those calls uses the ports. Their `cycle` is the Z80 cycle within the line, 0 to 227, and must
   not run backwards. A line is drawn as it starts, so a write shows from the next one. */
#ifndef MODELS_SEGA_VDP_H
#define MODELS_SEGA_VDP_H

#include <string.h>

#include "models/common/renderer.h"
#include "models/sega/quirks.h"
#include "models/sega/vdp_line.h"

enum {
    VDP_CYCLES_PER_LINE = 228,
    VDP_LINES_NTSC = 262,
    VDP_LINES_PAL = 313,
    VDP_HEIGHT = 192,
    VDP_REGISTERS = 11,
};

enum {
    REG_MODE0 = 0,
    REG_MODE1 = 1,
    REG_NAME_TABLE = 2,
    REG_LOW_PLANE_MASK = 3,
    REG_HIGH_PLANE_MASK = 4,
    REG_SPRITE_TABLE = 5,
    REG_SPRITE_TILES = 6,
    REG_BACKDROP = 7,
    REG_SCROLL_X = 8,
    REG_SCROLL_Y = 9,
    REG_LINE_COUNTER = 10,
};

enum {
    MODE0_M2 = 0x02,
    MODE0_MODE4 = 0x04,
    MODE0_SHIFT_SPRITES = 0x08,
    MODE0_LINE_IRQ = 0x10,
    MODE0_MASK = 0x20,
    MODE0_LOCK_TOP = 0x40,
    MODE0_LOCK_RIGHT = 0x80,

    MODE1_ZOOM = 0x01,
    MODE1_TALL_SPRITES = 0x02,
    MODE1_MODE5 = 0x04,
    MODE1_M3 = 0x08,
    MODE1_M1 = 0x10,
    MODE1_FRAME_IRQ = 0x20,
    MODE1_DISPLAY = 0x40,
};

enum {
    STATUS_LOW_BITS = 0x1F,
    STATUS_COLLISION = 0x20,
    STATUS_OVERFLOW = 0x40,
    STATUS_FRAME = 0x80,
};

/* The top two bits of a command. */
enum { CODE_READ, CODE_WRITE, CODE_REGISTER, CODE_CRAM };

/* The sprite table: Y bytes first, then pairs of X and tile. */
enum { SPRITE_TABLE_PAIRS = 128, SPRITE_TERMINATOR = 0xD0 };

/* Ways in which video memory that was never written can matter. */
enum {
    UNWRITTEN_BACKGROUND = 1, /* A displayed name table row, or a tile that it names. */
    UNWRITTEN_COLOUR = 2,     /* A CRAM entry on the screen. */
    UNWRITTEN_SPRITE = 4,     /* A scanned Y, or a selected sprite's X, tile or pattern. */
    UNWRITTEN_BLANK_SCAN = 8, /* A Y scanned with the display off: at most the overflow flag. */
    UNWRITTEN_READ = 16,      /* A byte returned by the data port. */
    UNWRITTEN_FETCH = 32,     /* A byte put in the read buffer. */
    UNWRITTEN_ANY = 63,
};

/* It may report a use that changed nothing, but misses none. */
typedef struct {
    uint32_t vram[VDP_TILES]; /* Bit n of word t: byte 32t + n has never been written. */
    uint32_t cram;            /* Bit n: nor has entry n. */
    /* Bit n: the tiles of the name table row at 64 * (32 * coloured_table + n) use only written
       entries. Any change to VRAM clears it. */
    uint32_t coloured_rows;
    /* Bit n of word w: as a name table row, bytes from 64 * (64w + n) need no second look. */
    uint64_t clean_rows[VDP_VRAM_SIZE / NAME_ROW_SIZE / 64];
    uint8_t watch; /* The owner sets the UNWRITTEN_ uses to look for, */
    uint8_t used;  /* and reads, and may clear, those that were seen. */
    bool in_buffer;
    uint8_t coloured_table;
} vdp_unwritten_t;

/* What the Genesis's sprite line buffer holds between lines: 4-bit colours, 0 for empty. Every
   machine keeps it, and asks for the switch only when a leftover would be hit or shown. */
typedef struct {
    uint8_t masked[VDP_MASK_WIDTH];
    uint8_t line_192[VDP_WIDTH];
    bool any_on_line_192;
} vdp_leftovers_t;

/* This line's overlaps that have not raised the collision flag yet. */
typedef struct {
    vdp_pixel_set_t pixels;
    uint8_t masked_pairs; /* Bit x: two of this line's sprites overlap under the mask. */
    uint8_t masked_hits;  /* Bit x: a sprite was painted on an occupied cell there. */
    bool on_line_192;
    bool any;
} vdp_overlaps_t;

/* The last data access or read command of the picture, until its slot has passed. */
typedef struct {
    int16_t slot;  /* In half dots from the start of this line, */
    int16_t cycle; /* and when the access was made. */
    bool waits, writing, to_cram;
    /* What is needed to take it back. A read replaces the buffers, and a write a byte of memory. */
    bool old_unwritten;
    uint8_t old, old_written;
    uint16_t address;
} vdp_request_t;

/* What a Genesis has beyond Mode 4. */
typedef struct {
    uint8_t step; /* Register 15. The address moves by this in Mode 5, and by one more in Mode 4. */
    uint8_t high_address, high_code; /* From the third byte of a command. */
    bool third_byte_next;
    uint8_t frozen_v_counter;
} vdp_mode5_t;

/* After vdp_reset() the owner may fill vram, cram (6-bit values) and regs directly. */
typedef struct {
    quirks_t quirks;
    /* Switches whose mode was displayed but is not drawn: QUIRK_MODE5, QUIRK_TMS_MODES and the two
       text modes. The owner may clear it. */
    quirk_set_t events;
    uint8_t mode_changes[2]; /* The bits of registers 0 and 1 that have changed; likewise. */
    uint64_t written_blocks; /* Bit n: VRAM from 256n has changed since line 0 began. */
    renderer_t renderer;     /* All give the same pixels, state and consultations. */
    bool pal;

    uint8_t regs[VDP_REGISTERS];
    uint16_t line;           /* 0 is the first line of the picture. */
    uint16_t height;         /* Of the mode that this line started in. */
    uint16_t counted_height; /* What the counters go by: the same, except in Mode 5. */
    uint8_t scroll_y;        /* Register 9 as this frame began. */
    uint8_t status;          /* The three flags. */
    uint8_t ninth;           /* The sprite that raised the overflow flag. */
    uint8_t h_counter;       /* What port $7F reads. */
    uint8_t line_counter;
    bool line_pending;
    /* The counter ran out as this line began. Cycle 0 still sees the request as it was before. */
    bool line_counted, line_was_pending;

    uint16_t address;
    uint8_t code;
    uint8_t first_byte;
    bool second_byte_next;
    bool first_byte_unused; /* A half command that a Master System has put in the address. */
    uint8_t buffer;
    uint8_t buffer_or_written; /* The read buffer of a chip that loads it on writes too. */
    vdp_request_t request;
    /* An access went wrong because it came this few cycles after the last; or 0. The owner may
       clear it. */
    uint8_t too_fast;
    vdp_mode5_t mode5;

    vdp_overlaps_t overlaps;
    vdp_leftovers_t leftovers;
    uint8_t cram[VDP_CRAM_SIZE];
    uint8_t vram[VDP_VRAM_SIZE];
    vdp_unwritten_t unwritten;
} vdp_t;

/* What lets the fast renderers keep lines of the last picture. It goes by contents alone. */
typedef struct {
    uint8_t vram[VDP_VRAM_SIZE]; /* As line 0 began. */
    vdp_line_t lines[VDP_MAX_HEIGHT];
    uint64_t blocks_read[VDP_MAX_HEIGHT]; /* 0 if the line cannot be kept. */
    uint64_t stale_blocks, written_blocks;
    int rows_valid;
} vdp_frame_memo_t;

/* A picture. Zero it once, then only read it. Any machine or snapshot may draw the next frame in
   it, but one machine must draw the whole of that frame, from line 0. */
typedef struct {
    uint8_t pixels[VDP_MAX_HEIGHT][VDP_WIDTH]; /* --BBGGRR */
    int height;      /* The rows so far, so it is final once the picture has ended. */
    int lines_drawn; /* If 0, and the height is the same, this is the last picture again. */
    vdp_frame_memo_t memo;
} vdp_frame_t;

/* Zero memory and registers, but $FF in register 10, on the last line of a frame, with the best
   renderer that this processor runs. */
void vdp_reset(vdp_t *vdp, quirk_set_t quirks, bool pal);
/* Ends the current line and starts the next. With no frame, all but the pixels is still exact. */
void vdp_start_line(vdp_t *vdp, vdp_frame_t *frame);
/* The same as that many calls, but faster. */
void vdp_start_lines(vdp_t *vdp, vdp_frame_t *frame, int count);

void vdp_write_control(vdp_t *vdp, uint8_t value, int cycle);
void vdp_write_data(vdp_t *vdp, uint8_t value, int cycle);
uint8_t vdp_read_data(vdp_t *vdp, int cycle);
uint8_t vdp_read_status(vdp_t *vdp, int cycle);
uint8_t vdp_v_counter(vdp_t *vdp);
/* What the counter reads on a line, if it runs and the mode stays as it is. */
uint8_t vdp_v_counter_on(const vdp_t *vdp, int line);
/* A TH pin has risen: refreshes h_counter. */
void vdp_latch_h_counter(vdp_t *vdp, int cycle);
/* The Z80 takes the interrupt. Only Mode 5 notices. */
void vdp_acknowledge(vdp_t *vdp);

/* Between pictures: has every line of the next one drawn afresh. */
static inline void vdp_frame_forget(vdp_frame_t *frame)
{
    frame->height = 0;
}

/* Has every name table row looked at afresh for unwritten memory. It changes no result. */
static inline void vdp_forget_clean_rows(vdp_t *vdp)
{
    memset(vdp->unwritten.clean_rows, 0, sizeof vdp->unwritten.clean_rows);
    vdp->unwritten.coloured_rows = vdp->unwritten.coloured_table = 0;
}

static inline bool vdp_frame_irq(const vdp_t *vdp)
{
    return (vdp->status & STATUS_FRAME) && (vdp->regs[REG_MODE1] & MODE1_FRAME_IRQ);
}

/* The level of the interrupt line. Only a new line, its cycle 1, a control write, a status read or
   an acknowledge moves it. */
static inline bool vdp_irq_at(const vdp_t *vdp, int cycle)
{
    bool pending = cycle <= 0 && vdp->line_counted ? vdp->line_was_pending : vdp->line_pending;
    return vdp_frame_irq(vdp) || (pending && (vdp->regs[REG_MODE0] & MODE0_LINE_IRQ));
}

/* The same from cycle 1 on. */
static inline bool vdp_irq(const vdp_t *vdp)
{
    return vdp_irq_at(vdp, 1);
}

static inline int vdp_lines_per_frame(const vdp_t *vdp)
{
    return vdp->pal ? VDP_LINES_PAL : VDP_LINES_NTSC;
}

/* This line belongs to a picture of 192 lines, and so will all until a register is written. */
static inline bool vdp_keeps_usual_height(const vdp_t *vdp)
{
    return vdp->counted_height == VDP_HEIGHT &&
           !(vdp->regs[REG_MODE1] & (MODE1_M1 | MODE1_M3 | MODE1_MODE5));
}

static inline int vdp_sprite_table(const uint8_t regs[VDP_REGISTERS])
{
    return (regs[REG_SPRITE_TABLE] & 0x7E) << 7;
}

/* The address of sprite tile 0. */
static inline int vdp_sprite_tiles(const uint8_t regs[VDP_REGISTERS])
{
    return (regs[REG_SPRITE_TILES] & 4) << 11;
}

static inline int vdp_name_table(const uint8_t regs[VDP_REGISTERS], int height)
{
    int reg = regs[REG_NAME_TABLE];
    return height == VDP_HEIGHT ? (reg & 0x0E) << 10 : ((reg & 0x0C) << 10) + 0x700;
}

static inline uint16_t vdp_name_entry(const uint8_t *vram, int row_address, int column)
{
    const uint8_t *entry = &vram[row_address + 2 * (column & (VDP_COLUMNS - 1))];
    return (uint16_t)(entry[0] | entry[1] << 8);
}

/* A 6-bit colour as 0xRRGGBB, for people, at the Master System 2's output levels. */
static inline uint32_t vdp_colour_rgb(uint8_t colour)
{
    static const uint32_t levels[4] = {0, 89, 174, 255};
    return levels[colour & 3] << 16 | levels[colour >> 2 & 3] << 8 | levels[colour >> 4 & 3];
}

#endif
