/* Makes and mutates scenes. Both use the same small edits, which aim at edges of the screen and at
   what the scene already holds, and know nothing of the switches. */
#include <string.h>

#include "harness/sega/scene/input.h"
#include "harness/sega/scene/layout.h"
#include "models/common/util.h"

/* More frames cost time and show little that is new. */
enum { MOST_FRAMES = 4 };

typedef struct {
    scene_t *scene;
    const scene_t *donor;
    rng_t *rng;
    int lines;
} editor_t;

#define PICK(rng, array) ((array)[rng_below(rng, COUNT_OF(array))])

static uint8_t any_byte(rng_t *rng)
{
    return (uint8_t)rng_next(rng);
}

static uint8_t one_bit(rng_t *rng)
{
    return (uint8_t)(1 << rng_below(rng, 8));
}

static uint8_t pattern_byte(rng_t *rng)
{
    switch (rng_below(rng, 4)) {
    case 0:
        return one_bit(rng);
    case 1:
        return any_byte(rng);
    default:
        return 0xFF;
    }
}

/* Null if there is none. */
static void *some_item(const editor_t *editor, list_id_t list)
{
    size_t count = list_length(editor->scene, list);
    return count ? list_item(editor->scene, list, rng_below(editor->rng, (uint32_t)count)) : NULL;
}

static int near(rng_t *rng, int value, int reach)
{
    return value + rng_between(rng, -reach, reach);
}

static uint8_t pick_x(rng_t *rng)
{
    return (uint8_t)(rng_one_in(rng, 2) ? near(rng, 0, 16) : any_byte(rng));
}

static int edge_line(rng_t *rng)
{
    static const int edges[] = {0, 0, 16, VDP_HEIGHT, VDP_HEIGHT, 224, 240};
    return PICK(rng, edges);
}

static uint8_t pick_y(rng_t *rng)
{
    if (rng_one_in(rng, 40))
        return SPRITE_TERMINATOR;
    if (!rng_one_in(rng, 3))
        return (uint8_t)rng_below(rng, VDP_HEIGHT);
    int edge = edge_line(rng);
    return (uint8_t)(edge - rng_between(rng, 0, 17));
}

static int pick_line(const editor_t *editor)
{
    rng_t *rng = editor->rng;
    const scene_sprite_t *sprite = some_item(editor, LIST_SPRITES);
    int line = (int)rng_below(rng, editor->lines);
    if (sprite && rng_one_in(rng, 3))
        line = (sprite->y + rng_between(rng, 0, 10)) & 255;
    else if (rng_one_in(rng, 3))
        line = near(rng, edge_line(rng), 2);
    return (line + editor->lines) % editor->lines;
}

static int pick_register(rng_t *rng)
{
    static const int often[] = {REG_MODE0, REG_MODE0,    REG_MODE0,   REG_MODE1,
                                REG_MODE1, REG_SCROLL_X, REG_SCROLL_Y};
    return rng_one_in(rng, 3) ? (int)rng_below(rng, VDP_REGISTERS) : PICK(rng, often);
}

/* Mode registers change a bit at a time, since most of their values show nothing. */
static uint8_t pick_register_value(const editor_t *editor, int number)
{
    bool is_mode = number == REG_MODE0 || number == REG_MODE1;
    if (rng_one_in(editor->rng, is_mode ? 16 : 2))
        return any_byte(editor->rng);
    return editor->scene->regs[number] ^ one_bit(editor->rng);
}

/* The registers at the start or, half of the time, as the operations leave them. */
static void pick_layout(const editor_t *editor, uint8_t regs[VDP_REGISTERS])
{
    const scene_t *scene = editor->scene;
    memcpy(regs, scene->regs, VDP_REGISTERS);
    for (int i = 0, count = rng_one_in(editor->rng, 2) ? scene->op_count : 0; i < count; i++) {
        uint8_t value;
        int number = scene_op_register(&scene->ops[i], &value);
        if (number >= 0)
            regs[number] = value;
    }
}

static uint16_t pick_address(const editor_t *editor)
{
    const scene_t *scene = editor->scene;
    rng_t *rng = editor->rng;
    const scene_sprite_t *sprite = some_item(editor, LIST_SPRITES);
    const scene_tile_t *tile = some_item(editor, LIST_TILES);
    int number = sprite ? (int)(sprite - scene->sprites) : 0;
    uint8_t regs[VDP_REGISTERS];
    pick_layout(editor, regs);
    int within_tile = (int)rng_below(rng, VDP_TILE_SIZE);
    switch (rng_below(rng, 7)) {
    case 0:
        return (uint16_t)(vdp_sprite_table(regs) + number);
    case 1:
        return (uint16_t)(vdp_sprite_table(regs) + SPRITE_TABLE_PAIRS + 2 * number +
                          within_tile % 2);
    case 2:
        return (uint16_t)(vdp_sprite_tiles(regs) + (sprite ? sprite->tile * VDP_TILE_SIZE : 0) +
                          within_tile);
    case 3:
        return (uint16_t)((tile ? tile->number * VDP_TILE_SIZE : 0) + within_tile);
    case 4:
        return (uint16_t)(vdp_name_table(regs, VDP_HEIGHT) + rng_below(rng, 28 * NAME_ROW_SIZE));
    case 5:
        return (uint16_t)(near(rng, 0, 2) & (VDP_VRAM_SIZE - 1));
    default:
        return (uint16_t)rng_below(rng, VDP_VRAM_SIZE);
    }
}

static void change_register(editor_t *editor)
{
    int number = pick_register(editor->rng);
    editor->scene->regs[number] = pick_register_value(editor, number);
}

static void change_colour(editor_t *editor)
{
    uint32_t entry = rng_below(editor->rng, VDP_CRAM_SIZE);
    editor->scene->cram[entry] = any_byte(editor->rng);
}

static void change_noise(editor_t *editor)
{
    editor->scene->noise = rng_one_in(editor->rng, 3) ? 0 : (uint16_t)rng_next(editor->rng);
}

static void change_frames(editor_t *editor)
{
    editor->scene->frames = (uint8_t)rng_between(editor->rng, 1, MOST_FRAMES);
}

static scene_sprite_t make_sprite(const editor_t *editor)
{
    rng_t *rng = editor->rng;
    const scene_sprite_t *neighbour = rng_one_in(rng, 2) ? some_item(editor, LIST_SPRITES) : NULL;
    scene_sprite_t sprite;
    sprite.x = neighbour ? (uint8_t)near(rng, neighbour->x, 9) : pick_x(rng);
    sprite.y = neighbour ? (uint8_t)near(rng, neighbour->y, 8) : pick_y(rng);
    sprite.tile = any_byte(rng);
    bool shows_vram = rng_one_in(rng, editor->scene->noise ? 2 : 16);
    sprite.colour = shows_vram ? 0 : (uint8_t)rng_between(rng, 1, 15);
    sprite.rows = pattern_byte(rng);
    sprite.columns = pattern_byte(rng);
    return sprite;
}

static void add_sprite(editor_t *editor)
{
    scene_sprite_t sprite = make_sprite(editor);
    list_append(editor->scene, LIST_SPRITES, &sprite);
}

/* About as many as a line can hold. */
static void add_sprite_row(editor_t *editor)
{
    uint8_t y = pick_y(editor->rng);
    for (int count = rng_between(editor->rng, 4, 10); count > 0; count--) {
        scene_sprite_t sprite = make_sprite(editor);
        sprite.y = (uint8_t)near(editor->rng, y, 1);
        list_append(editor->scene, LIST_SPRITES, &sprite);
    }
}

static void move_sprite(editor_t *editor)
{
    scene_sprite_t *sprite = some_item(editor, LIST_SPRITES);
    scene_sprite_t place = make_sprite(editor);
    if (sprite && rng_one_in(editor->rng, 2))
        sprite->x = place.x;
    else if (sprite)
        sprite->y = place.y;
}

/* A new tile, and a part of the screen that shows it. */
static void add_scenery(editor_t *editor)
{
    rng_t *rng = editor->rng;
    scene_tile_t tile = {.number = (uint16_t)rng_below(rng, VDP_TILES)};
    rng_fill(rng, tile.bytes, sizeof tile.bytes);
    if (rng_one_in(rng, 2))
        for (size_t i = 0; i < sizeof tile.bytes; i++)
            tile.bytes[i] &= one_bit(rng);
    list_append(editor->scene, LIST_TILES, &tile);

    scene_patch_t patch = *(const scene_patch_t *)scene_lists[LIST_PATCHES].usual;
    patch.entry = (uint16_t)(tile.number | (rng_next(rng) & ~(uint64_t)NAME_TILE));
    if (!rng_one_in(rng, 3)) {
        patch.column = any_byte(rng);
        patch.row = any_byte(rng);
        patch.width = any_byte(rng);
        patch.height = any_byte(rng);
    }
    list_append(editor->scene, LIST_PATCHES, &patch);
}

/* Often straight after another operation, since the ports remember. */
static void time_op(const editor_t *editor, scene_op_t *op)
{
    rng_t *rng = editor->rng;
    const scene_op_t *leader = rng_one_in(rng, 2) ? some_item(editor, LIST_OPS) : NULL;
    op->frame = leader ? leader->frame : (uint8_t)rng_below(rng, editor->scene->frames);
    op->line = leader ? leader->line : (uint16_t)pick_line(editor);
    op->cycle =
        leader ? leader->cycle : (uint8_t)rng_between(rng, SCENE_FIRST_CYCLE, SCENE_LAST_CYCLE);
    op->hurried = rng_one_in(rng, 8);
}

static void add_op(editor_t *editor)
{
    rng_t *rng = editor->rng;
    scene_op_t op = {0};
    op.kind = rng_one_in(rng, 4) ? OP_SET_REGISTER : (uint8_t)rng_below(rng, OP_READ_INTERRUPT);
    op.value = any_byte(rng);
    op.address = pick_address(editor);
    if (op.kind == OP_COMMAND) {
        op.address |= (uint16_t)(rng_below(rng, 4) << 14);
    } else if (op.kind == OP_SET_REGISTER) {
        int number = pick_register(rng);
        op.value = pick_register_value(editor, number);
        op.address = (uint16_t)(rng_one_in(rng, 6) ? number ^ one_bit(rng) : number);
    }
    time_op(editor, &op);
    list_append(editor->scene, LIST_OPS, &op);
}

/* A register changed for a while, as a raster effect does. */
static void add_split(editor_t *editor)
{
    int number = pick_register(editor->rng);
    scene_op_t op = {.kind = OP_SET_REGISTER, .address = (uint16_t)number};
    op.value = pick_register_value(editor, number);
    time_op(editor, &op);
    list_append(editor->scene, LIST_OPS, &op);
    op.value = editor->scene->regs[number];
    time_op(editor, &op);
    list_append(editor->scene, LIST_OPS, &op);
}

/* An address and a run of data, in or out, as a game's copy loop gives them. */
static void add_transfer(editor_t *editor)
{
    rng_t *rng = editor->rng;
    scene_op_t op = {.kind = OP_COMMAND, .address = pick_address(editor)};
    op.address |= (uint16_t)(rng_below(rng, 4) << 14);
    time_op(editor, &op);
    op.hurried = rng_one_in(rng, 2);
    list_append(editor->scene, LIST_OPS, &op);
    op.kind = op.address >> 14 == CODE_READ ? OP_READ_DATA : OP_WRITE_DATA;
    for (int count = rng_between(rng, 1, 4); count > 0; count--) {
        op.value = any_byte(rng);
        list_append(editor->scene, LIST_OPS, &op);
    }
}

/* An interrupt turned on or off on a line that raises its flag, and then looked at. */
static void add_interrupt_switch(editor_t *editor)
{
    rng_t *rng = editor->rng;
    uint8_t *regs = editor->scene->regs;
    bool of_lines = rng_one_in(rng, 2);
    int number = of_lines ? REG_MODE0 : REG_MODE1;
    uint8_t bit = of_lines ? MODE0_LINE_IRQ : MODE1_FRAME_IRQ;
    scene_op_t op = {.kind = OP_SET_REGISTER, .address = (uint16_t)number, .line = VDP_HEIGHT + 1};
    if (of_lines) {
        regs[REG_LINE_COUNTER] = (uint8_t)rng_below(rng, 1u << rng_below(rng, 8));
        op.line = regs[REG_LINE_COUNTER];
    }
    regs[number] ^= rng_one_in(rng, 3) ? bit : 0;
    op.value = regs[number] ^ bit;
    op.frame = (uint8_t)rng_below(rng, editor->scene->frames);
    op.cycle =
        (uint8_t)rng_between(rng, SCENE_FIRST_CYCLE, SCENE_FIRST_CYCLE + SCENE_ACCESS_CYCLES);
    list_append(editor->scene, LIST_OPS, &op);
    op.kind = OP_READ_INTERRUPT;
    list_append(editor->scene, LIST_OPS, &op);
}

static void move_op(editor_t *editor)
{
    scene_op_t *op = some_item(editor, LIST_OPS);
    if (op)
        time_op(editor, op);
}

static void remove_items(editor_t *editor)
{
    list_id_t list = rng_below(editor->rng, LIST_COUNT);
    uint32_t count = (uint32_t)list_length(editor->scene, list);
    if (count == 0)
        return;
    uint32_t first = rng_below(editor->rng, count);
    uint32_t length = rng_one_in(editor->rng, 2) ? 1 : 1 + rng_below(editor->rng, count - first);
    list_remove(editor->scene, list, first, length);
}

static void nudge_number(editor_t *editor)
{
    rng_t *rng = editor->rng;
    slot_t slot =
        scene_slot(editor->scene, rng_below(rng, (uint32_t)scene_slot_count(editor->scene)));
    unsigned value = slot.member->is_bits ? slot.value ^ 1u << rng_below(rng, 8 * slot.member->size)
                                          : (unsigned)near(rng, (int)slot.value, 4);
    uint8_t frames = editor->scene->frames;
    member_set(slot.member, slot.item, slot.element, rng_one_in(rng, 4) ? slot.usual : value);
    editor->scene->frames = frames;
}

static void borrow(editor_t *editor)
{
    const scene_t *donor = editor->donor;
    if (!donor)
        return;
    list_id_t list = rng_below(editor->rng, LIST_COUNT + 1);
    if (list == LIST_COUNT) {
        int number = pick_register(editor->rng);
        editor->scene->regs[number] = donor->regs[number];
        return;
    }
    uint32_t count = (uint32_t)list_length(donor, list);
    uint32_t first = count ? rng_below(editor->rng, count) : 0;
    for (uint32_t i = first; i < MIN(count, first + 10); i++)
        list_append(editor->scene, list, list_item(donor, list, i));
}

typedef void (*edit_t)(editor_t *editor);

static void repeat(editor_t *editor, edit_t edit, int most)
{
    for (int count = rng_between(editor->rng, 0, most); count > 0; count--)
        edit(editor);
}

/* A busy scene meets more conditions, but in it one flag or mode hides another; so most are sparse,
   and each leaves out some kinds of thing altogether. */
void scene_generate(const target_t *target, rng_t *rng, uint64_t index, void *input)
{
    (void)index;
    editor_t editor = {input, NULL, rng, scene_target_lines(target)};
    *editor.scene = scene_default;
    static const int scales[] = {1, 1, 1, 1, 2, 2, 4, 12};
    int scale = PICK(rng, scales);

    if (rng_one_in(rng, 3))
        change_frames(&editor);
    if (scale > 4 || rng_one_in(rng, 4))
        change_noise(&editor);
    repeat(&editor, change_register, 3 + scale);
    repeat(&editor, change_colour, scale / 2);
    if (rng_one_in(rng, 2))
        repeat(&editor, add_scenery, 2 * scale);
    repeat(&editor, add_sprite, 4 * scale);
    if (rng_one_in(rng, 5))
        add_sprite_row(&editor);
    if (rng_one_in(rng, 4))
        repeat(&editor, add_split, scale);
    if (rng_one_in(rng, 6))
        repeat(&editor, add_transfer, scale);
    if (rng_one_in(rng, 2))
        repeat(&editor, add_op, 4 * scale);
    if (rng_one_in(rng, 10))
        add_interrupt_switch(&editor);
    scene_normalise(editor.scene, editor.lines);
}

void scene_mutate(const target_t *target, rng_t *rng, const void *donor, void *input)
{
    static const edit_t edits[] = {
        change_register, change_register, change_register, change_colour,  change_noise,
        change_frames,   add_sprite,      add_sprite,      add_sprite_row, move_sprite,
        move_sprite,     add_scenery,     add_op,          add_op,         add_op,
        add_split,       move_op,         remove_items,    remove_items,   remove_items,
        nudge_number,    nudge_number,    nudge_number,    borrow,         add_transfer,
    };
    /* A corpus drifts to busy scenes, which take several times as long to explain. So most runs,
       though not most of the time, go to fresh ones. */
    if (!rng_one_in(rng, 4)) {
        scene_generate(target, rng, 0, input);
        return;
    }
    editor_t editor = {input, donor, rng, scene_target_lines(target)};
    for (int count = 1 << rng_below(rng, 3); count > 0; count--)
        PICK(rng, edits)(&editor);
    scene_normalise(editor.scene, editor.lines);
}
