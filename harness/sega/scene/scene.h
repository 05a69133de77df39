/* A scene: what a game could ask of the video chip, without the game. */
#ifndef HARNESS_SEGA_SCENE_SCENE_H
#define HARNESS_SEGA_SCENE_SCENE_H

#include "models/sega/vdp.h"

enum {
    SCENE_MAX_FRAMES = 100,
    SCENE_MAX_TILES = 64,
    SCENE_MAX_PATCHES = 32,
    SCENE_MAX_OPERATIONS = 96,
    SCENE_NAME_ROWS = 32,

    /* A line as a Z80 could spend it: up to seven accesses at a pace that every chip keeps up with,
       and then a status read, when all of the line's flags have risen. */
    SCENE_FIRST_CYCLE = 14,
    SCENE_LAST_CYCLE = 182,
    SCENE_STATUS_CYCLE = 210,
    SCENE_ACCESS_CYCLES = 28,
    SCENE_HURRIED_CYCLES = 16,
};

/* With a colour, its tile is filled in too: that colour wherever both `rows` and `columns` have a
   bit (the top bit is the first), and twice over for an 8x16 sprite. With colour 0 it shows
   whatever VRAM holds. */
typedef struct {
    uint8_t x, y, tile; /* as in the sprite table */
    uint8_t colour, rows, columns;
} scene_sprite_t;

/* Any 32 bytes of VRAM. */
typedef struct {
    uint16_t number;
    uint8_t bytes[VDP_TILE_SIZE];
} scene_tile_t;

/* A rectangle of the name table, all one entry. It wraps at the edges. */
typedef struct {
    uint8_t column, row, width, height;
    uint16_t entry;
} scene_patch_t;

typedef enum {
    OP_READ_STATUS,
    OP_READ_V_COUNTER,
    OP_READ_DATA,
    OP_WRITE_DATA,     /* value */
    OP_WRITE_CONTROL,  /* value: half a command */
    OP_COMMAND,        /* address: both control bytes, the first in the low half */
    OP_SET_REGISTER,   /* address: its number, of the six bits that a command has room for; value */
    OP_SET_CRAM,       /* address, value */
    OP_SET_VRAM,       /* address, value */
    OP_READ_INTERRUPT, /* whether the Z80 would take one now */
    OP_KINDS
} scene_op_kind_t;

/* It starts when it says, or else as soon after as the operations before it leave room. */
typedef struct {
    uint16_t line, address;
    uint8_t frame; /* from 0 here, from 1 in files */
    uint8_t cycle, kind, value;
    bool hurried; /* at the pace of OUTI */
} scene_op_t;

/* VRAM is filled in this order: noise, patches, tiles, sprites. Tables go where the starting
   registers put them, in the 192-line mode. */
typedef struct {
    uint8_t frames;
    uint8_t regs[VDP_REGISTERS];
    uint8_t cram[VDP_CRAM_SIZE];
    uint16_t noise; /* the seed of random VRAM; 0 for zeros */
    uint8_t patch_count, tile_count, sprite_count, op_count;
    scene_patch_t patches[SCENE_MAX_PATCHES];
    scene_tile_t tiles[SCENE_MAX_TILES];
    scene_sprite_t sprites[VDP_SPRITES];
    scene_op_t ops[SCENE_MAX_OPERATIONS];
} scene_t;

typedef struct {
    const char *name;
    uint16_t address_mask; /* 0 if it takes no address */
    bool takes_value;
} scene_op_info_t;

extern const scene_op_info_t scene_op_table[OP_KINDS];

/* What shrinking heads for, and what a case file may leave out: one frame of a blank Mode 4 screen,
   and a solid sprite in the middle of it. */
extern const scene_t scene_default;
extern const scene_sprite_t scene_default_sprite;

/* The register that an operation writes on some machine, and the value; or -1. */
int scene_op_register(const scene_op_t *op, uint8_t *value);

/* Brings every field into range, clears those that mean nothing, and sorts the operations. */
void scene_normalise(scene_t *scene, int lines_per_frame);

#endif
