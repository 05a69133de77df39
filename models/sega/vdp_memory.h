/* Moves one byte into or out of the video chip's memories, and keeps the records of them. */
#ifndef MODELS_SEGA_VDP_MEMORY_H
#define MODELS_SEGA_VDP_MEMORY_H

#include "models/sega/vdp_internal.h"

static inline uint32_t vdp_byte_bit(int address)
{
    return (uint32_t)1 << address % VDP_TILE_SIZE;
}

static inline bool vdp_is_unwritten(const vdp_t *vdp, int address)
{
    return vdp->unwritten.vram[address / VDP_TILE_SIZE] & vdp_byte_bit(address);
}

static inline void vdp_load_buffer(vdp_t *vdp, int address)
{
    vdp->buffer = vdp->buffer_or_written = vdp->vram[address];
    vdp->unwritten.in_buffer = vdp_is_unwritten(vdp, address);
    if (vdp->unwritten.in_buffer)
        vdp->unwritten.used |= vdp->unwritten.watch & UNWRITTEN_FETCH;
}

static inline void vdp_put_vram(vdp_t *vdp, int address, uint8_t value)
{
    vdp->unwritten.vram[address / VDP_TILE_SIZE] &= ~vdp_byte_bit(address);
    if (vdp->vram[address] == value)
        return;
    vdp->vram[address] = value;
    vdp->written_blocks |= vdp_block_bit(address);
    int row = address / NAME_ROW_SIZE;
    vdp->unwritten.clean_rows[row / 64] &= ~((uint64_t)1 << row % 64);
    vdp->unwritten.coloured_rows = 0;
}

static inline void vdp_put_cram(vdp_t *vdp, int entry, uint8_t value)
{
    vdp->cram[entry] = value & 0x3F;
    vdp->unwritten.cram &= ~((uint32_t)1 << entry);
}

/* The rest is Mode 4's: at the address, which then moves on. */

static inline bool vdp_writes_cram(vdp_t *vdp)
{
    return vdp->code == CODE_CRAM || (vdp->code == CODE_REGISTER && vdp_has(vdp, QUIRK_CODE2_CRAM));
}

static inline void vdp_advance_address(vdp_t *vdp)
{
    vdp->address = (vdp->address + 1U + vdp->mode5.step) % VDP_VRAM_SIZE;
}

static inline void vdp_store(vdp_t *vdp, uint8_t value)
{
    if (vdp_writes_cram(vdp))
        vdp_put_cram(vdp, vdp->address % VDP_CRAM_SIZE, value);
    else
        vdp_put_vram(vdp, vdp->address, value);
    vdp_advance_address(vdp);
}

static inline void vdp_fetch(vdp_t *vdp)
{
    vdp_load_buffer(vdp, vdp->address);
    vdp_advance_address(vdp);
}

#endif
