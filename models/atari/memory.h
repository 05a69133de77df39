/* An ST's RAM, with what a fuzzer must know of it: which bytes nothing has written, and which
   blocks have changed since the last snapshot. A page that needs no such bookkeeping is marked
   fast, and the processor and the blitter then use it directly. */
#ifndef MODELS_ATARI_MEMORY_H
#define MODELS_ATARI_MEMORY_H

#include "models/m68k/m68k.h"

enum {
    ST_MEGABYTE = 1 << 20,
    ST_MAX_RAM = 4 * ST_MEGABYTE,
    ST_PROTECTED_RAM = 0x800, /* below this, only the supervisor may go */
    ST_BLOCK_SIZE = 4096,
    ST_STORE_BLOCKS = 512,
    ST_BLOCKS = (ST_MAX_RAM + ST_MAX_RAM / 8) / ST_BLOCK_SIZE + ST_STORE_BLOCKS,

    ST_MAX_HINTS = 8,

    ST_PAGE_FAST_READ = 1,
    ST_PAGE_FAST_WRITE = 2,
};

/* Addresses from `start`, up to but not including `end`. */
typedef struct {
    uint32_t start, end;
} st_range_t;

typedef struct {
    union {
        struct {
            uint8_t ram[ST_MAX_RAM];
            uint8_t unwritten[ST_MAX_RAM / 8];             /* a bit for each byte */
            uint8_t store[ST_STORE_BLOCKS][ST_BLOCK_SIZE]; /* what the program wrote to its drive */
        };
        uint8_t blocks[ST_BLOCKS][ST_BLOCK_SIZE];
    };
    bool changed[ST_BLOCKS];
    uint32_t size;
    st_range_t watched_reads, watched_writes;
    uint32_t hinted_pages[2 * ST_MAX_HINTS], hinted_count; /* these are never fast */
    uint8_t pages[M68K_PAGES];
} st_memory_t;

static inline bool st_range_overlaps(st_range_t range, uint32_t address, uint32_t size)
{
    return address < range.end && address + size > range.start;
}

static inline bool st_memory_is_unwritten(const st_memory_t *memory, uint32_t address)
{
    return memory->unwritten[address / 8] >> address % 8 & 1;
}

/* All zero, and all counted as written. */
void st_memory_reset(st_memory_t *memory, uint32_t size);
void st_memory_resize(st_memory_t *memory, uint32_t size);
void st_memory_watch(st_memory_t *memory, st_range_t reads, st_range_t writes);
/* Makes the pages of a variable slow for good. */
void st_memory_hint(st_memory_t *memory, st_range_t variable);

/* These take addresses below `size`. Writing gives whether it changed anything. */
bool st_memory_write(st_memory_t *memory, uint32_t address, uint8_t value);
void st_memory_clear(st_memory_t *memory, st_range_t range);
/* Counts a range as unwritten. Its ends are multiples of 8. */
void st_memory_forget(st_memory_t *memory, st_range_t range);
/* Gives each unwritten byte of such a range a value that depends only on the seed and its address,
   and is 0 for a seed of 0. They stay unwritten. */
void st_memory_scramble(st_memory_t *memory, st_range_t range, uint64_t seed);
/* A block of the store, to be written. */
uint8_t *st_memory_store(st_memory_t *memory, unsigned index);

/* A snapshot now holds this block as it is, or has just put it back. */
void st_memory_settle(st_memory_t *memory, unsigned block);

#endif
