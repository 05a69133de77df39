/* What a scroll engine for the Atari ST needs in order to be fuzzed by twinbeam.
 *
 * An engine defines `twinbeam_scroller`. It is run twice over the same play, as an STe and as an
 * STf, and what each shifter displays is compared with a picture drawn straight from the level.
 * Static variables are welcome: every run on either machine starts with their initial values.
 *
 * Later versions only add fields at the end of twinbeam_level_t, twinbeam_st_t, twinbeam_frame_t
 * and twinbeam_scroller_t, so an engine built against this header keeps working. It is
 * freestanding C, and compiles for the 68000 too. */
#ifndef TWINBEAM_SCROLLER_H
#define TWINBEAM_SCROLLER_H

#include <stdint.h>

#define TWINBEAM_SCROLLER_VERSION 2

enum {
    TWINBEAM_WIDTH = 320,
    TWINBEAM_HEIGHT = 200,
    TWINBEAM_MAX_SPRITES = 16, /* in one frame */
    TWINBEAM_MAX_EDITS = 16,   /* in one frame */
    TWINBEAM_NO_GUARD = -1,
};

enum { TWINBEAM_STF, TWINBEAM_STE };
enum { TWINBEAM_LEFT, TWINBEAM_RIGHT, TWINBEAM_TOP, TWINBEAM_BOTTOM };

/* Video registers, one byte each. The STf ignores writes to those marked STe, and to the counter.
 */
enum {
    TWINBEAM_BASE_HIGH = 0xFF8201, /* writing the high or the middle byte clears the low one */
    TWINBEAM_BASE_MID = 0xFF8203,
    TWINBEAM_COUNTER_HIGH = 0xFF8205,
    TWINBEAM_COUNTER_MID = 0xFF8207,
    TWINBEAM_COUNTER_LOW = 0xFF8209,
    TWINBEAM_BASE_LOW = 0xFF820D,            /* STe */
    TWINBEAM_LINEWIDTH = 0xFF820F,           /* STe: words skipped after each line */
    TWINBEAM_PALETTE = 0xFF8240,             /* 16 words, high byte first */
    TWINBEAM_HSCROLL_NO_PREFETCH = 0xFF8264, /* STe */
    TWINBEAM_HSCROLL = 0xFF8265,             /* STe: unless 0, each line fetches 8 bytes more */
};

/* The blitter, for an engine that declares "blitter=ste". It reads and writes ST RAM. Write these
   with write_word(), or the last four also with write() and TWINBEAM_NOW. A blit is over when the
   write that starts it returns. */
enum {
    TWINBEAM_BLIT_HALFTONE = 0xFF8A00, /* 16 words */
    TWINBEAM_BLIT_SOURCE_X_STEP = 0xFF8A20,
    TWINBEAM_BLIT_SOURCE_Y_STEP = 0xFF8A22,
    TWINBEAM_BLIT_SOURCE = 0xFF8A24, /* two words */
    TWINBEAM_BLIT_FIRST_MASK = 0xFF8A28,
    TWINBEAM_BLIT_MIDDLE_MASK = 0xFF8A2A,
    TWINBEAM_BLIT_LAST_MASK = 0xFF8A2C,
    TWINBEAM_BLIT_DESTINATION_X_STEP = 0xFF8A2E,
    TWINBEAM_BLIT_DESTINATION_Y_STEP = 0xFF8A30,
    TWINBEAM_BLIT_DESTINATION = 0xFF8A32, /* two words */
    TWINBEAM_BLIT_WORDS = 0xFF8A36,
    TWINBEAM_BLIT_LINES = 0xFF8A38,
    TWINBEAM_BLIT_SELECT = 0xFF8A3A,
    TWINBEAM_BLIT_OPERATION = 0xFF8A3B,
    TWINBEAM_BLIT_CONTROL = 0xFF8A3C, /* $80 starts it */
    TWINBEAM_BLIT_SKEW = 0xFF8A3D,
};

/* When a register write lands. A line number, 0 to 199, means just before that line. */
enum {
    TWINBEAM_NOW = -2, /* before the base is copied to the counter for the coming picture */
    TWINBEAM_VBL =
        -1, /* in the VBL handler, after that copy: a base written here is a frame late */
};

/* 16 pixels as they lie in ST RAM: plane 0 is the low colour bit, and bit 15 is leftmost. The words
   are big-endian on every host. Copy and mask them as they are; to shift one, use twinbeam_word. */
typedef struct {
    uint16_t plane[4];
} twinbeam_group_t;

typedef struct {
    twinbeam_group_t line[16];
} twinbeam_tile_t;

/* Each line is (width + 15) / 16 groups, with one big-endian mask word for each. A set mask bit is
   opaque. Transparent pixels, and those past the width, are 0 in the mask and in every plane. */
typedef struct {
    int16_t width, height;
    const twinbeam_group_t *pixels;
    const uint16_t *mask;
} twinbeam_image_t;

typedef struct {
    int16_t columns, rows;
    const uint8_t *map; /* columns * rows tile numbers, row by row, with this frame's edits made */
    const twinbeam_tile_t *tiles;
    const twinbeam_image_t *images; /* all that sprites will use, for engines that pre-shift */
    int16_t tile_count, image_count;
    const uint16_t *palette; /* 16 colours, $0RGB in the host's byte order; already loaded */
} twinbeam_level_t;

typedef struct {
    int16_t x, y; /* of the top left pixel, in the world; it may be off the screen and the level */
    int16_t id;   /* below TWINBEAM_MAX_SPRITES, and the same for as long as the sprite lives */
    const twinbeam_image_t *image;
} twinbeam_sprite_t;

typedef struct {
    int16_t column, row;
    uint8_t tile;
} twinbeam_edit_t;

typedef struct {
    int32_t number;             /* from 1 */
    int16_t camera_x, camera_y; /* the world position of the play area's top left pixel */
    int16_t sprite_count, edit_count;
    const twinbeam_sprite_t *sprites; /* every living sprite, back to front */
    const twinbeam_edit_t *edits;     /* the tiles that changed since the last frame */
} twinbeam_frame_t;

typedef struct twinbeam_st twinbeam_st_t;
struct twinbeam_st {
    int32_t machine; /* TWINBEAM_STF or TWINBEAM_STE */
    uint8_t *ram;    /* ram[a] is the byte at ST address a; it starts out holding junk */
    uint32_t ram_start, ram_end; /* the engine's addresses; the start is a multiple of 256 */
    const twinbeam_level_t *level;
    void *state; /* state_size zeroed bytes, for an engine that prefers not to use statics */
    /* These take the `st` that the engine was handed, never a copy. A write for the VBL or a line
       is made once, in the coming picture. */
    void (*write)(twinbeam_st_t *st, int when, uint32_t address, uint8_t value);
    uint8_t (*read)(twinbeam_st_t *st, uint32_t address);

    /* Since version 2. A word goes to an even address, and lands now. */
    void (*write_word)(twinbeam_st_t *st, uint32_t address, uint16_t value);
    uint16_t (*read_word)(twinbeam_st_t *st, uint32_t address);
    /* This machine's guard at TWINBEAM_LEFT and the other edges, as declared or as an option
       overrides it. An engine that goes by this can have its guard varied without a rebuild. */
    int32_t guard[4];
};

typedef struct {
    int32_t version; /* TWINBEAM_SCROLLER_VERSION */
    /* The engine hides each sprite that overhangs an edge of the play area by more than this many
       pixels, and shows all others. With TWINBEAM_NO_GUARD it shows every part that is inside. */
    int32_t guard;
    /* What the engine is, and the play that it is made for, such as
       "play-area=320x184 stf-step=4x1 speed=4 sprite-size=16x16". May be null. */
    const char *settings;
    uint32_t state_size;
    /* Called once, before the first frame. May be null. */
    void (*start)(twinbeam_st_t *st);
    /* Draws a frame and sets the registers. The next picture must show it, unless the settings
       declare a lag or a lower rate. */
    void (*frame)(twinbeam_st_t *st, const twinbeam_frame_t *frame);

    /* Since version 2, and may be null. Gives the game's own tiles, map, images or palette, which
       are copied and played with. Any of the four that is null is made up; a map needs its tiles.
       It is called in a process of its own, so `start` cannot rely on its having run. */
    const twinbeam_level_t *(*own_level)(void);
} twinbeam_scroller_t;

extern const twinbeam_scroller_t twinbeam_scroller;

/* Converts a word between the ST's byte order and the host's, either way. */
static inline uint16_t twinbeam_word(uint16_t word)
{
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    return word;
#else
    return (uint16_t)(word << 8 | word >> 8);
#endif
}

/* The tile at a place in the level. All around the level is tile 0. */
static inline const twinbeam_tile_t *twinbeam_tile(const twinbeam_level_t *level, int column,
                                                   int row)
{
    if (column < 0 || column >= level->columns || row < 0 || row >= level->rows)
        return &level->tiles[0];
    return &level->tiles[level->map[(int16_t)row * level->columns + column]];
}

#endif
