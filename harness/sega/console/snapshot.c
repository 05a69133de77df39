#include "harness/sega/console/snapshot.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"

enum { BLOCK = 32 };

/* Most games have no cartridge RAM, and it is half of the struct. */
static const size_t head_size = offsetof(console_t, cells) + CONSOLE_CARTRIDGE_CELLS;
static const size_t tail_start = offsetof(console_t, cells) + CONSOLE_CELLS;

/* The watch comes last, and stays empty while it is off. */
static size_t tail_size(const console_t *console)
{
    return (console->watch.on ? sizeof *console : offsetof(console_t, watch)) - tail_start;
}

/* Copies the bytes of a block that the mask names. A null source is zeros. */
static void overlay(uint8_t *block, const uint8_t *source, uint32_t mask)
{
    static const uint8_t zeros[BLOCK];
    if (!source)
        source = zeros;
    if (mask == UINT32_MAX)
        memcpy(block, source, BLOCK);
    for (; mask && mask != UINT32_MAX; mask &= mask - 1)
        block[__builtin_ctz(mask)] = source[__builtin_ctz(mask)];
}

static uint32_t unwritten_cells(const console_t *console, uint32_t first)
{
    const uint8_t *bits = console->written.bits + first / 8;
    return ~(bits[0] | (uint32_t)bits[1] << 8 | (uint32_t)bits[2] << 16 | (uint32_t)bits[3] << 24);
}

static void overlay_unwritten(console_t *console, console_contents_t *contents, uint32_t cells)
{
    vdp_t *vdp = &console->vdp;
    for (uint32_t cell = 0; cell < cells; cell += BLOCK)
        overlay(console->cells + cell, contents ? (uint8_t *)contents + cell : NULL,
                unwritten_cells(console, cell));
    for (int at = 0; at < VDP_VRAM_SIZE; at += BLOCK)
        overlay(vdp->vram + at, contents ? contents->vram + at : NULL,
                vdp->unwritten.vram[at / BLOCK]);
    overlay(vdp->cram, contents ? contents->cram : NULL, vdp->unwritten.cram);
}

static bool wrote_cartridge_ram(const console_t *console)
{
    for (int cell = CONSOLE_CARTRIDGE_CELLS; cell < CONSOLE_CELLS; cell += Z80_PAGE_SIZE)
        if (console->written_in_page[cell / Z80_PAGE_SIZE])
            return true;
    return false;
}

static void forget_setup(console_t *console)
{
    memset(&console->cartridge, 0, sizeof console->cartridge);
    memset(console->sign_places, 0, sizeof console->sign_places);
    z80_set_r(&console->cpu, 0);
    vdp_t *vdp = &console->vdp;
    vdp->quirks = (quirks_t){0};
    vdp->renderer = RENDERER_PLAIN;
    vdp->written_blocks = 0;
    vdp_forget_clean_rows(vdp);
}

/* The console's bytes come after a word that says whether cartridge RAM is among them. */
snapshot_t snapshot_take(console_t *console)
{
    const uint8_t r = z80_r(&console->cpu);
    const bool whole = wrote_cartridge_ram(console);
    forget_setup(console);
    overlay_unwritten(console, NULL, whole ? CONSOLE_CELLS : CONSOLE_RAM_SIZE);
    const size_t head = whole ? tail_start : head_size, size = head + tail_size(console);
    uint64_t *state = allocated(malloc(sizeof *state + size));
    *state = whole;
    uint8_t *bytes = memcpy(state + 1, console, head);
    memcpy(bytes + head, (uint8_t *)console + tail_start, size - head);
    return (snapshot_t){state, hash_bytes(bytes, size), bytes + offsetof(console_t, cells), r,
                        size};
}

void snapshot_restore(const snapshot_t *snapshot, const setup_t *setup, console_t *console)
{
    const uint64_t *state = snapshot->state;
    const size_t head = *state ? tail_start : head_size;
    memcpy(console, state + 1, head);
    const size_t tail = snapshot->size - head;
    memcpy((uint8_t *)console + tail_start, (const uint8_t *)(state + 1) + head, tail);
    memset((uint8_t *)console + tail_start + tail, 0, sizeof *console - tail_start - tail);
    overlay_unwritten(console, setup->contents, CONSOLE_CELLS);
    console->cartridge = setup_machine(setup)->cartridge;
    console->vdp.quirks.enabled = setup->switches;
    console->vdp.renderer = setup_machine(setup)->renderer;
    z80_set_r(&console->cpu, snapshot->counter);
}
