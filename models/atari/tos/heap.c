/* GEMDOS's memory: a sorted list of the blocks in use, and the first gap that fits. */
#include <string.h>

#include "models/atari/tos/internal.h"

/* The gap before a block, or after the last. */
static st_range_t gap(computer_t *st, uint32_t index)
{
    const tos_t *tos = &st->tos;
    return (st_range_t){
        index ? tos->blocks[index - 1].start + tos->blocks[index - 1].size : TOS_FREE_RAM,
        index < tos->block_count ? tos->blocks[index].start : st->memory.size - SCREEN_ROOM};
}

static uint32_t rounded(uint32_t size)
{
    return (size + 1) & ~1u;
}

uint32_t tos_largest_block(computer_t *st)
{
    uint32_t largest = 0;
    for (uint32_t i = 0; i <= st->tos.block_count; i++)
        largest = MAX(largest, gap(st, i).end - gap(st, i).start);
    return largest;
}

uint32_t tos_allocate(computer_t *st, uint32_t size, uint32_t owner)
{
    tos_t *tos = &st->tos;
    if (tos->block_count == TOS_MAX_BLOCKS) {
        computer_lacks(st, "more than %d blocks from Malloc", TOS_MAX_BLOCKS);
        return 0;
    }
    for (uint32_t i = 0; size && i <= tos->block_count; i++) {
        st_range_t room = gap(st, i);
        if (size > room.end - room.start)
            continue;
        memmove(&tos->blocks[i + 1], &tos->blocks[i],
                (tos->block_count++ - i) * sizeof *tos->blocks);
        tos->blocks[i] = (tos_block_t){room.start, rounded(size), owner};
        return room.start;
    }
    return 0;
}

static void remove_block(tos_t *tos, tos_block_t *block)
{
    memmove(block, block + 1, (size_t)(tos->blocks + --tos->block_count - block) * sizeof *block);
}

tos_block_t *tos_find_block(computer_t *st, uint32_t start)
{
    for (uint32_t i = 0; i < st->tos.block_count; i++)
        if (st->tos.blocks[i].start == start)
            return &st->tos.blocks[i];
    return NULL;
}

void tos_release_blocks(computer_t *st, uint32_t owner, bool stay_resident)
{
    tos_t *tos = &st->tos;
    for (uint32_t i = tos->block_count; i-- > 0;) {
        if (tos->blocks[i].owner == owner && stay_resident)
            tos->blocks[i].owner = 0;
        else if (tos->blocks[i].owner == owner)
            remove_block(tos, &tos->blocks[i]);
    }
}

/* Mxalloc's mode of 1 asks for a TT's other RAM. */
int64_t tos_malloc(computer_t *st, const int32_t *arguments)
{
    if ((arguments[1] & 3) == 1)
        return 0;
    return arguments[0] == -1 ? tos_largest_block(st)
                              : tos_allocate(st, (uint32_t)arguments[0], tos_basepage(st));
}

int64_t tos_mfree(computer_t *st, const int32_t *arguments)
{
    return tos_mshrink(st, (int32_t[]){0, arguments[0], 0});
}

int64_t tos_mshrink(computer_t *st, const int32_t *arguments)
{
    tos_block_t *block = tos_find_block(st, (uint32_t)arguments[1]);
    uint32_t size = (uint32_t)arguments[2];
    if (!block)
        return TOS_BAD_BLOCK;
    if (size > block->size)
        return TOS_CANNOT_GROW;
    block->size = rounded(size);
    if (!size)
        remove_block(&st->tos, block);
    return 0;
}
