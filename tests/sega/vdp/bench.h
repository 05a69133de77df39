/* A video chip on the bench, driven through its ports. */
#ifndef TESTS_SEGA_VDP_BENCH_H
#define TESTS_SEGA_VDP_BENCH_H

#include <string.h>

#include "models/sega/vdp.h"
#include "tests/unit.h"

enum {
    NAME_TABLE = 0x3800,
    SPRITE_TABLE = 0x3F00,
    SOLID_TILE = 2,
    MODE0_USUAL = MODE0_MODE4 | MODE0_M2,
    LINE_END = VDP_CYCLES_PER_LINE - 1,
};

static vdp_t vdp;
static vdp_frame_t frame;

static inline void command(int code, int address)
{
    vdp_write_control(&vdp, (uint8_t)address, 0);
    vdp_write_control(&vdp, (uint8_t)(code << 6 | address >> 8), 0);
}

static inline void set_register(int number, int value)
{
    command(CODE_REGISTER, number << 8 | value);
}

/* Display on, no sprites, one solid tile of colour 1, and CRAM entry n holding colour n. */
static inline void set_up(const char *name, bool pal)
{
    static const uint8_t regs[] = {MODE0_USUAL, MODE1_DISPLAY, 0xFF, 0xFF, 0xFF, 0xFF, 0xFB};
    sega_machine_t machine;
    assert_null(sega_machine_parse(name, &machine));
    vdp_reset(&vdp, sega_machine_quirks(machine), pal);
    memcpy(vdp.regs, regs, sizeof regs);
    for (int entry = 0; entry < VDP_CRAM_SIZE; entry++)
        vdp.cram[entry] = (uint8_t)entry;
    for (int row = 0; row < 8; row++)
        vdp.vram[SOLID_TILE * VDP_TILE_SIZE + row * TILE_ROW_SIZE] = 0xFF;
    vdp.vram[SPRITE_TABLE] = SPRITE_TERMINATOR;
}

/* A solid sprite, which ends the table. */
static inline void put_sprite(int number, int x, int first_line)
{
    vdp.vram[SPRITE_TABLE + number] = (uint8_t)(first_line - 1);
    vdp.vram[SPRITE_TABLE + number + 1] = SPRITE_TERMINATOR;
    vdp.vram[SPRITE_TABLE + SPRITE_TABLE_PAIRS + 2 * number] = (uint8_t)x;
    vdp.vram[SPRITE_TABLE + SPRITE_TABLE_PAIRS + 2 * number + 1] = SOLID_TILE;
}

/* To the next start of that line. */
static inline void run_to(int line)
{
    do
        vdp_start_line(&vdp, &frame);
    while (vdp.line != line);
}

static inline bool flag_at(int cycle, int flag)
{
    return vdp_read_status(&vdp, cycle) & flag;
}

#endif
