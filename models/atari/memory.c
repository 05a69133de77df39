#include "models/atari/memory.h"

#include <stddef.h>
#include <string.h>

#include "models/common/rng.h"

enum {
    FIRST_UNWRITTEN_BLOCK = offsetof(st_memory_t, unwritten) / ST_BLOCK_SIZE,
    FIRST_STORE_BLOCK = offsetof(st_memory_t, store) / ST_BLOCK_SIZE,
};

static void mark_page(st_memory_t *memory, uint32_t address)
{
    static const uint8_t none[M68K_PAGE_SIZE / 8];
    address -= address % M68K_PAGE_SIZE;
    uint8_t flags = 0;
    if (address >= ST_PROTECTED_RAM && address < memory->size &&
        memcmp(memory->unwritten + address / 8, none, sizeof none) == 0) {
        if (!st_range_overlaps(memory->watched_reads, address, M68K_PAGE_SIZE))
            flags |= ST_PAGE_FAST_READ;
        if (memory->changed[address / ST_BLOCK_SIZE] &&
            !st_range_overlaps(memory->watched_writes, address, M68K_PAGE_SIZE))
            flags |= ST_PAGE_FAST_WRITE;
    }
    for (uint32_t i = 0; i < memory->hinted_count; i++)
        flags = memory->hinted_pages[i] == address / M68K_PAGE_SIZE ? 0 : flags;
    memory->pages[address / M68K_PAGE_SIZE] = flags;
}

static void mark_pages(st_memory_t *memory, uint32_t start, uint32_t size)
{
    for (uint32_t address = start; address < start + size; address += M68K_PAGE_SIZE)
        mark_page(memory, address);
}

void st_memory_watch(st_memory_t *memory, st_range_t reads, st_range_t writes)
{
    memory->watched_reads = reads;
    memory->watched_writes = writes;
    mark_pages(memory, 0, memory->size);
}

void st_memory_hint(st_memory_t *memory, st_range_t variable)
{
    memory->hinted_pages[memory->hinted_count++] = variable.start / M68K_PAGE_SIZE;
    memory->hinted_pages[memory->hinted_count++] = (variable.end - 1) / M68K_PAGE_SIZE;
    mark_pages(memory, 0, memory->size);
}

void st_memory_resize(st_memory_t *memory, uint32_t size)
{
    memory->size = size;
    mark_pages(memory, 0, ST_MAX_RAM);
}

void st_memory_reset(st_memory_t *memory, uint32_t size)
{
    memset(memory, 0, sizeof *memory);
    memset(memory->changed, true, sizeof memory->changed);
    st_memory_resize(memory, size);
}

static void set_unwritten(st_memory_t *memory, uint32_t address, uint8_t bits)
{
    memory->unwritten[address / 8] = bits;
    memory->changed[FIRST_UNWRITTEN_BLOCK + address / 8 / ST_BLOCK_SIZE] = true;
}

bool st_memory_write(st_memory_t *memory, uint32_t address, uint8_t value)
{
    bool differs = memory->ram[address] != value;
    memory->ram[address] = value;
    if (!memory->changed[address / ST_BLOCK_SIZE]) {
        memory->changed[address / ST_BLOCK_SIZE] = true;
        mark_pages(memory, address - address % ST_BLOCK_SIZE, ST_BLOCK_SIZE);
    }
    if (!st_memory_is_unwritten(memory, address))
        return differs;
    set_unwritten(memory, address, (uint8_t)(memory->unwritten[address / 8] ^ 1 << address % 8));
    if (!memory->unwritten[address / 8])
        mark_page(memory, address);
    return true;
}

void st_memory_clear(st_memory_t *memory, st_range_t range)
{
    for (uint32_t address = range.start; address < range.end;) {
        if (address % ST_BLOCK_SIZE || range.end - address < ST_BLOCK_SIZE) {
            st_memory_write(memory, address++, 0);
            continue;
        }
        memset(memory->ram + address, 0, ST_BLOCK_SIZE);
        memset(memory->unwritten + address / 8, 0, ST_BLOCK_SIZE / 8);
        memory->changed[address / ST_BLOCK_SIZE] = true;
        set_unwritten(memory, address, 0);
        mark_pages(memory, address, ST_BLOCK_SIZE);
        address += ST_BLOCK_SIZE;
    }
}

void st_memory_forget(st_memory_t *memory, st_range_t range)
{
    for (uint32_t address = range.start; address < range.end; address += 8) {
        set_unwritten(memory, address, 0xFF);
        memory->pages[address / M68K_PAGE_SIZE] = 0;
    }
}

void st_memory_scramble(st_memory_t *memory, st_range_t range, uint64_t seed)
{
    for (uint32_t address = range.start; address < range.end; address += 8) {
        if (!memory->unwritten[address / 8])
            continue;
        rng_t rng = rng_stream(seed, address);
        uint64_t junk = seed ? rng_next(&rng) : 0;
        for (uint32_t i = 0; i < 8; i++)
            if (st_memory_is_unwritten(memory, address + i))
                memory->ram[address + i] = (uint8_t)(junk >> 8 * i);
        memory->changed[address / ST_BLOCK_SIZE] = true;
    }
    mark_pages(memory, 0, memory->size);
}

uint8_t *st_memory_store(st_memory_t *memory, unsigned index)
{
    memory->changed[FIRST_STORE_BLOCK + index] = true;
    return memory->store[index];
}

void st_memory_settle(st_memory_t *memory, unsigned block)
{
    memory->changed[block] = false;
    if (block < FIRST_UNWRITTEN_BLOCK)
        mark_pages(memory, block * ST_BLOCK_SIZE, ST_BLOCK_SIZE);
    else if (block < FIRST_STORE_BLOCK)
        mark_pages(memory, (block - FIRST_UNWRITTEN_BLOCK) * ST_BLOCK_SIZE * 8, ST_BLOCK_SIZE * 8);
}
