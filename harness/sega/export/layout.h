/* Where things are in a scene cartridge and in the RAM that it leaves. player.asm and panel.asm
   hold the same figures. */
#ifndef HARNESS_SEGA_EXPORT_LAYOUT_H
#define HARNESS_SEGA_EXPORT_LAYOUT_H

enum {
    CART_CRAM = 0x0800,
    CART_IS_PAL = 0x0820,
    CART_ROW_COUNT = 0x0821,
    CART_REGISTERS = 0x0822, /* commands for all; of the modes only the height */
    CART_ROWS = 0x0840,
    CART_VERDICT_TEXTS = 0x08C0,
    CART_SCREEN_TEXT = 0x0A00,
    CART_CODE = 0x0D00,
    CART_VRAM = 0x3FE0,
    CART_SIZE = 0x8000,

    CART_IDLE_LOOP = 0x007E, /* where it waits once the verdict is on screen */
};

/* Offsets from $C000. */
enum {
    CELL_VERDICT = 0x0000,
    CELL_PROGRESS = 0x0001,
    CELL_ROW_VALUES = 0x0010,
    CELL_FINISHED = 0x00FF,
    CELL_PORT_READS = 0x0100,  /* a byte for each of the script's accesses */
    CELL_SPARE_FRAME = 0x0220, /* for the lines of frames that there is no room to keep */
    CELL_LINES = 0x0400,       /* a byte for each line of each kept frame */
    CELL_LINES_END = 0x1F00,
};

enum {
    PROGRESS_CUED = 1, /* set during the picture before the scene's first */
    PROGRESS_PLAYED = 2,
    FINISHED_MARK = 0xA5,
    LINE_INTERRUPT_BIT = 0x01, /* in a line's byte, unless that keeps the low status bits */
};

typedef enum { LIKE_NEITHER, LIKE_A, LIKE_B, LIKE_BOTH, WRONG_STANDARD } likeness_t;

/* Times are those at which an IN or OUT that began then would reach the port. */
enum {
    CODE_FIRST_LINE = 96, /* of the frame before the scene */
    CODE_FIRST_CYCLE = 137,
    WATCH_TO_STATUS_CYCLES = 85,  /* from the RST that calls watch_lines to its first reading */
    INTERRUPT_CYCLES = 35,        /* from its acknowledgement to the address in IX */
    STATUS_TO_RETURN_CYCLES = 47, /* from its last reading until it has returned */
};

#endif
