#include "harness/sega/scene/scene.h"

#include "models/common/util.h"

const scene_op_info_t scene_op_table[OP_KINDS] = {
    [OP_READ_STATUS] = {"read-status", 0, false},
    [OP_READ_V_COUNTER] = {"read-v-counter", 0, false},
    [OP_READ_DATA] = {"read-data", 0, false},
    [OP_WRITE_DATA] = {"write-data", 0, true},
    [OP_WRITE_CONTROL] = {"write-control", 0, true},
    [OP_COMMAND] = {"command", 0xFFFF, false},
    [OP_SET_REGISTER] = {"set-register", 0x3F, true},
    [OP_SET_CRAM] = {"set-cram", VDP_CRAM_SIZE - 1, true},
    [OP_SET_VRAM] = {"set-vram", VDP_VRAM_SIZE - 1, true},
    [OP_READ_INTERRUPT] = {"read-interrupt", 0, false},
};

/* The colours are all different, so a wrong palette index cannot hide. */
const scene_t scene_default = {
    .frames = 1,
    .regs = {0x06, 0xC0, 0xFF, 0xFF, 0xFF, 0xFF, 0xFB, 0x00, 0x00, 0x00, 0xFF},
    .cram = {0x20, 0x08, 0x02, 0x28, 0x22, 0x0A, 0x2A, 0x01, 0x04, 0x10, 0x05,
             0x11, 0x14, 0x06, 0x19, 0x25, 0x15, 0x0F, 0x03, 0x0C, 0x3C, 0x33,
             0x3F, 0x0B, 0x2E, 0x3A, 0x2B, 0x1D, 0x37, 0x38, 0x1F, 0x30},
};

const scene_sprite_t scene_default_sprite = {
    .x = 124, .y = 91, .tile = 2, .colour = 1, .rows = 0xFF, .columns = 0xFF};

int scene_op_register(const scene_op_t *op, uint8_t *value)
{
    int number = VDP_REGISTERS;
    if (op->kind == OP_SET_REGISTER) {
        number = op->address & 15;
        *value = op->value;
    } else if (op->kind == OP_COMMAND && op->address >> 14 == CODE_REGISTER) {
        number = op->address >> 8 & 15;
        *value = (uint8_t)op->address;
    }
    return number < VDP_REGISTERS ? number : -1;
}

static uint8_t wrap_size(uint8_t size, unsigned limit)
{
    return (uint8_t)((size + limit - 1) % limit + 1);
}

static void normalise_patch(scene_patch_t *patch)
{
    patch->column %= VDP_COLUMNS;
    patch->row %= SCENE_NAME_ROWS;
    patch->width = wrap_size(patch->width, VDP_COLUMNS);
    patch->height = wrap_size(patch->height, SCENE_NAME_ROWS);
}

static void normalise_sprite(scene_sprite_t *sprite)
{
    sprite->colour &= 15;
    if (sprite->colour == 0) {
        sprite->rows = scene_default_sprite.rows;
        sprite->columns = scene_default_sprite.columns;
    }
}

static void normalise_op(scene_op_t *op, int frames, int lines_per_frame)
{
    op->frame = (uint8_t)(op->frame % frames);
    op->line = (uint16_t)(op->line % lines_per_frame);
    op->cycle = CLAMP(op->cycle, SCENE_FIRST_CYCLE, SCENE_LAST_CYCLE);
    op->kind %= OP_KINDS;
    op->address &= scene_op_table[op->kind].address_mask;
    if (!scene_op_table[op->kind].takes_value)
        op->value = 0;
}

static uint32_t time_of(const scene_op_t *op)
{
    return (uint32_t)op->frame << 20 | (uint32_t)op->line << 8 | op->cycle;
}

/* By insertion, because operations with the same time must keep their order. */
static void sort_ops(scene_t *scene)
{
    for (int i = 1; i < scene->op_count; i++) {
        scene_op_t op = scene->ops[i];
        int place = i;
        for (; place > 0 && time_of(&scene->ops[place - 1]) > time_of(&op); place--)
            scene->ops[place] = scene->ops[place - 1];
        scene->ops[place] = op;
    }
}

void scene_normalise(scene_t *scene, int lines_per_frame)
{
    scene->frames = wrap_size(scene->frames, SCENE_MAX_FRAMES);
    for (int i = 0; i < VDP_CRAM_SIZE; i++)
        scene->cram[i] &= 0x3F;
    for (int i = 0; i < scene->patch_count; i++)
        normalise_patch(&scene->patches[i]);
    for (int i = 0; i < scene->tile_count; i++)
        scene->tiles[i].number %= VDP_TILES;
    for (int i = 0; i < scene->sprite_count; i++)
        normalise_sprite(&scene->sprites[i]);
    for (int i = 0; i < scene->op_count; i++)
        normalise_op(&scene->ops[i], scene->frames, lines_per_frame);
    sort_ops(scene);
}
