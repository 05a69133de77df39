#include "harness/sega/scene/script.h"

#include <string.h>

#include "models/common/rng.h"
#include "models/common/util.h"

/* Unused sprites sit below even a 240-line picture, where there is no terminator. */
enum { PARKED_Y = 0xEF };

/* The cycles, beyond those of a port access, that a Z80 needs to let an interrupt in and return. */
enum { BEFORE_INTERRUPT = 28, AFTER_INTERRUPT = 56 };

static void put_patch(script_t *script, const scene_patch_t *patch)
{
    int table = vdp_name_table(script->regs, VDP_HEIGHT);
    for (int row = patch->row; row < patch->row + patch->height; row++) {
        for (int column = patch->column; column < patch->column + patch->width; column++) {
            int address = table + row % SCENE_NAME_ROWS * NAME_ROW_SIZE + column % VDP_COLUMNS * 2;
            script->vram[address] = (uint8_t)patch->entry;
            script->vram[address + 1] = (uint8_t)(patch->entry >> 8);
        }
    }
}

static void put_sprite_pattern(script_t *script, const scene_sprite_t *sprite)
{
    bool tall = script->regs[REG_MODE1] & MODE1_TALL_SPRITES;
    int tile = tall ? sprite->tile & 0xFE : sprite->tile;
    uint8_t *bytes = &script->vram[vdp_sprite_tiles(script->regs) + tile * VDP_TILE_SIZE];
    for (int row = 0; row < (tall ? 16 : 8); row++) {
        uint8_t pixels = sprite->rows << row % 8 & 0x80 ? sprite->columns : 0;
        for (int plane = 0; plane < TILE_ROW_SIZE; plane++)
            *bytes++ = sprite->colour >> plane & 1 ? pixels : 0;
    }
}

static void put_sprite_table(script_t *script, const scene_t *scene)
{
    uint8_t *table = &script->vram[vdp_sprite_table(script->regs)];
    memset(table, PARKED_Y, VDP_SPRITES);
    for (int i = 0; i < scene->sprite_count; i++) {
        table[i] = scene->sprites[i].y;
        table[SPRITE_TABLE_PAIRS + 2 * i] = scene->sprites[i].x;
        table[SPRITE_TABLE_PAIRS + 2 * i + 1] = scene->sprites[i].tile;
    }
    if (scene->sprite_count < VDP_SPRITES)
        table[scene->sprite_count] = SPRITE_TERMINATOR;
}

static void fill_vram(script_t *script, const scene_t *scene)
{
    if (scene->noise)
        rng_fill(&(rng_t){scene->noise}, script->vram, sizeof script->vram);
    else
        memset(script->vram, 0, sizeof script->vram);
    for (int i = 0; i < scene->patch_count; i++)
        put_patch(script, &scene->patches[i]);
    for (int i = 0; i < scene->tile_count; i++)
        memcpy(&script->vram[scene->tiles[i].number * VDP_TILE_SIZE], scene->tiles[i].bytes,
               VDP_TILE_SIZE);
    for (int i = 0; i < scene->sprite_count; i++)
        if (scene->sprites[i].colour)
            put_sprite_pattern(script, &scene->sprites[i]);
    put_sprite_table(script, scene);
}

static int put_command(access_t *accesses, int code, int address)
{
    accesses[0] = (access_t){.kind = ACCESS_WRITE_CONTROL, .value = (uint8_t)address};
    accesses[1] =
        (access_t){.kind = ACCESS_WRITE_CONTROL, .value = (uint8_t)(code << 6 | address >> 8)};
    return 2;
}

/* Gives how many accesses the operation takes. */
static int expand(const scene_op_t *op, access_t accesses[3])
{
    static const uint8_t single_kinds[] = {
        [OP_READ_STATUS] = ACCESS_READ_STATUS,     [OP_READ_V_COUNTER] = ACCESS_READ_V_COUNTER,
        [OP_READ_DATA] = ACCESS_READ_DATA,         [OP_WRITE_DATA] = ACCESS_WRITE_DATA,
        [OP_WRITE_CONTROL] = ACCESS_WRITE_CONTROL, [OP_READ_INTERRUPT] = ACCESS_READ_INTERRUPT,
    };
    switch (op->kind) {
    case OP_COMMAND:
        return put_command(accesses, 0, op->address);
    case OP_SET_REGISTER:
        return put_command(accesses, CODE_REGISTER, op->address << 8 | op->value);
    case OP_SET_CRAM:
    case OP_SET_VRAM:
        put_command(accesses, op->kind == OP_SET_CRAM ? CODE_CRAM : CODE_WRITE, op->address);
        accesses[2] = (access_t){.kind = ACCESS_WRITE_DATA, .value = op->value};
        return 3;
    default:
        accesses[0] = (access_t){.kind = single_kinds[op->kind], .value = op->value};
        return 1;
    }
}

/* An operation stays within one line, so that the line's status read cannot split its command. */
static void schedule(script_t *script, const scene_t *scene)
{
    const int lines = script_lines_per_frame(script);
    int line = -1, last_cycle = 0; /* of the latest access; lines count through all frames */
    script->access_count = 0;
    for (const scene_op_t *op = scene->ops; op < scene->ops + scene->op_count; op++) {
        access_t *accesses = &script->accesses[script->access_count];
        int count = expand(op, accesses);
        int pace = op->hurried ? SCENE_HURRIED_CYCLES : SCENE_ACCESS_CYCLES;
        int wanted_line = op->frame * lines + op->line;
        int before = op->kind == OP_READ_INTERRUPT ? BEFORE_INTERRUPT : 0;
        int after = op->kind == OP_READ_INTERRUPT ? AFTER_INTERRUPT : 0;
        int cycle = wanted_line < line ? 0 : MAX(op->cycle, SCENE_FIRST_CYCLE + before);
        if (wanted_line <= line)
            cycle = MAX(cycle, last_cycle + pace + before);
        line = MAX(line, wanted_line);
        if (cycle + (count - 1) * pace + after > SCENE_LAST_CYCLE) {
            line++;
            cycle = SCENE_FIRST_CYCLE + before;
        }
        if (line / lines >= script->frames)
            return;
        for (int i = 0; i < count; i++) {
            last_cycle = cycle + i * pace;
            accesses[i].frame = (uint8_t)(line / lines);
            accesses[i].line = (uint16_t)(line % lines);
            accesses[i].cycle = (uint8_t)last_cycle;
        }
        last_cycle += after;
        script->access_count += count;
    }
}

void script_from_scene(script_t *script, const scene_t *scene, bool pal)
{
    script->pal = pal;
    script->frames = scene->frames;
    memcpy(script->regs, scene->regs, sizeof script->regs);
    memcpy(script->cram, scene->cram, sizeof script->cram);
    fill_vram(script, scene);
    schedule(script, scene);
}
