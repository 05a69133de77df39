/* The STe's blitter, at the level of its registers.

       blitter_t blitter = {0};
       blitter_memory_t memory = {.ram = ram, .ram_size = sizeof ram};
       blitter_write_word(&blitter, TWINBEAM_BLIT_LINES, 16);           and the other registers
       blitter_write_byte(&blitter, TWINBEAM_BLIT_CONTROL, BLITTER_BUSY | BLITTER_HOG);
       blitter_run(&blitter, &memory, UINT32_MAX);
*/
#ifndef MODELS_ATARI_BLITTER_H
#define MODELS_ATARI_BLITTER_H

#include <stdbool.h>
#include <stdint.h>

#include <twinbeam/scroller.h> /* for the registers' addresses */

enum {
    BLITTER_END = 0xFF8A40,

    BLITTER_BUSY = 0x80, /* in the control byte, above the halftone line */
    BLITTER_HOG = 0x40,
    BLITTER_SMUDGE = 0x20,
    BLITTER_EXTRA_FIRST_READ = 0x80, /* in the skew byte, above the shift */
    BLITTER_NO_LAST_READ = 0x40,

    BLITTER_ACCESS_CYCLES = 4,
    BLITTER_START_CYCLES = 8, /* to take the bus and give it back */
};

typedef struct {
    uint32_t address;
    int16_t x_step, y_step;
} blitter_pointer_t;

/* All zero is a blitter after reset. */
typedef struct {
    uint16_t halftone[16];
    blitter_pointer_t source, destination;
    uint16_t masks[3];
    uint32_t words_per_line, words_left, lines_left; /* up to 65,536 */
    uint8_t select, operation, control, skew;
    uint32_t buffer; /* the last two source words */
    uint16_t bus;    /* the last word read or written */
} blitter_t;

/* Words are big-endian in `ram`, if they are below `ram_size` or, given `pages`, in one that is
   marked fast (see memory.h). The others go to the two functions. Without those they read as 0 and
   are lost. */
typedef struct {
    uint8_t *ram;
    uint32_t ram_size;
    const uint8_t *pages; /* or null */
    uint16_t (*read)(void *context, uint32_t address);
    void (*write)(void *context, uint32_t address, uint16_t value);
    void *context;
} blitter_memory_t;

/* Addresses have 24 bits. A byte written to a word register is ignored, as on the chip. */
void blitter_write_word(blitter_t *blitter, uint32_t address, uint16_t value);
void blitter_write_byte(blitter_t *blitter, uint32_t address, uint8_t value);
uint16_t blitter_read_word(const blitter_t *blitter, uint32_t address);
uint8_t blitter_read_byte(const blitter_t *blitter, uint32_t address);

static inline bool blitter_busy(const blitter_t *blitter)
{
    return blitter->control & BLITTER_BUSY;
}

/* Each bit of the operation is one row of its truth table. The VDI numbers its own in the same way.
 */
static inline unsigned blitter_combine(unsigned operation, unsigned s, unsigned d)
{
    return (-(operation & 1) & s & d) | (-(operation >> 1 & 1) & s & ~d) |
           (-(operation >> 2 & 1) & ~s & d) | (-(operation >> 3 & 1) & ~s & ~d);
}

/* Does whole words while it is busy and has made fewer than `limit` accesses. Gives how many it
   made. One blit can ask for 2^34, so a caller that does not trust the registers sets a limit. */
uint32_t blitter_run(blitter_t *blitter, const blitter_memory_t *memory, uint32_t limit);

#endif
