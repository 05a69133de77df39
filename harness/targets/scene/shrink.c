/* How large a scene is, and the ways to make it smaller. */
#include "harness/core/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "harness/base/hash.h"
#include "harness/targets/scene/input.h"
#include "harness/targets/scene/layout.h"
#include "harness/targets/sega/view.h"
#include "models/common/util.h"

/* For one number: its default, then each bit or each of ever smaller steps towards it. */
enum { TRIES_PER_NUMBER = 17, SPRITE_SHIFT = 8 };

static void measure_item(measure_t *size, const member_t *member, const void *item,
                         const void *usual)
{
    for (; member->key; member++) {
        for (size_t i = 0; i < member->count; i++) {
            int value = (int)member_get(member, item, i), plain = (int)member_get(member, usual, i);
            size->bytes += value != plain;
            size->values +=
                member->is_bits ? __builtin_popcount(value ^ plain) : abs(value - plain);
        }
    }
}

measure_t scene_measure(const target_t *target, const void *input)
{
    (void)target;
    const scene_t *scene = input;
    measure_t size = {scene->frames, scene->op_count, scene->sprite_count,
                      (scene->noise ? VDP_VRAM_SIZE : 0) + scene->patch_count + scene->tile_count,
                      0};
    measure_item(&size, scene_members, scene, &scene_default);
    for (list_id_t list = 0; list < LIST_COUNT; list++)
        for (size_t i = 0; i < list_length(scene, list); i++)
            measure_item(&size, scene_lists[list].members, list_item(scene, list, i),
                         scene_lists[list].usual);
    return size;
}

/* The register that an operation writes on some machine, or -1. */
static int written_register(const scene_op_t *op, uint8_t *value)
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

uint64_t scene_signature(const target_t *target, const void *input)
{
    (void)target;
    const scene_t *scene = input;
    enum { MODE_BITS, OTHER_REGISTERS, OP_KINDS_USED, ATTRIBUTES, SPRITES, TRAITS };
    uint32_t traits[TRAITS] = {[SPRITES] = scene->sprite_count};
    for (int number = 0; number < VDP_REGISTERS; number++) {
        uint32_t changed = scene->regs[number] ^ scene_default.regs[number];
        if (number <= REG_MODE1)
            traits[MODE_BITS] |= changed << 8 * number;
        else if (changed)
            traits[OTHER_REGISTERS] |= 1u << number;
    }
    for (int i = 0; i < scene->op_count; i++) {
        uint8_t value;
        int number = written_register(&scene->ops[i], &value);
        traits[OP_KINDS_USED] |= 1u << (number < 0 ? scene->ops[i].kind : OP_KINDS + number);
    }
    for (int i = 0; i < scene->patch_count; i++)
        traits[ATTRIBUTES] |= scene->patches[i].entry & ~NAME_TILE;
    return hash_bytes(traits, sizeof traits);
}

static offer_t made(const target_t *target, scene_t *scene)
{
    scene_normalise(scene, scene_target_lines(target));
    return OFFER_MADE;
}

/* Cuts frames from the end, and then merges each frame into the one before. */
static offer_t drop_frames(const target_t *target, const verdict_t *verdict, size_t step,
                           void *input)
{
    (void)verdict;
    scene_t *scene = input;
    size_t choices = scene->frames - 1u;
    if (step >= 2 * choices)
        return OFFER_EXHAUSTED;
    if (step < choices) {
        scene->frames = (uint8_t)(step + 1);
        while (scene->op_count > 0 && scene->ops[scene->op_count - 1].frame >= scene->frames)
            scene->op_count--;
        return OFFER_MADE;
    }
    for (int i = 0; i < scene->op_count; i++)
        scene->ops[i].frame =
            (uint8_t)(scene->ops[i].frame - (scene->ops[i].frame > step - choices));
    scene->frames--;
    return made(target, scene);
}

static offer_t drop_span(scene_t *scene, list_id_t list, size_t step)
{
    size_t first, length;
    if (!shrink_span(list_length(scene, list), step, &first, &length))
        return OFFER_EXHAUSTED;
    list_remove(scene, list, first, length);
    return OFFER_MADE;
}

#define DROP_PASS(name, list)                                                                      \
    static offer_t name(const target_t *target, const verdict_t *verdict, size_t step,             \
                        void *input)                                                               \
    {                                                                                              \
        (void)target, (void)verdict;                                                               \
        return drop_span(input, list, step);                                                       \
    }
DROP_PASS(drop_ops, LIST_OPS)
DROP_PASS(drop_sprites, LIST_SPRITES)
DROP_PASS(drop_patches, LIST_PATCHES)
DROP_PASS(drop_tiles, LIST_TILES)

/* Starts with what an operation would have set. */
static offer_t hoist_op(const target_t *target, const verdict_t *verdict, size_t step, void *input)
{
    (void)verdict;
    scene_t *scene = input;
    if (step >= scene->op_count)
        return OFFER_EXHAUSTED;
    const scene_op_t *op = &scene->ops[step];
    uint8_t value;
    int number = written_register(op, &value);
    if (number >= 0) {
        scene->regs[number] = value;
    } else if (op->kind == OP_SET_CRAM) {
        scene->cram[op->address] = op->value;
    } else if (op->kind == OP_SET_VRAM) {
        scene_tile_t tile = {.number = op->address / VDP_TILE_SIZE};
        tile.bytes[op->address % VDP_TILE_SIZE] = op->value;
        list_append(scene, LIST_TILES, &tile);
    } else {
        return OFFER_SKIPPED;
    }
    list_remove(scene, LIST_OPS, step, 1);
    return made(target, scene);
}

static offer_t restore_defaults(const target_t *target, const verdict_t *verdict, size_t step,
                                void *input)
{
    (void)target, (void)verdict;
    scene_t *scene = input;
    if (step == 0) {
        scene->noise = 0;
    } else if (step == 1) {
        memcpy(scene->cram, scene_default.cram, sizeof scene->cram);
    } else if (step == 2) {
        memcpy(scene->regs, scene_default.regs, sizeof scene->regs);
    } else if (step == 3) {
        for (int i = 0; i < scene->sprite_count; i++) {
            scene_sprite_t solid = scene_default_sprite;
            solid.x = scene->sprites[i].x;
            solid.y = scene->sprites[i].y;
            scene->sprites[i] = solid;
        }
    } else {
        return OFFER_EXHAUSTED;
    }
    return OFFER_MADE;
}

/* The chip as the verdict's line starts, on a Master System 2. */
static void play_to_verdict(const target_t *target, const verdict_t *verdict, const scene_t *scene,
                            vdp_t *vdp)
{
    script_t script;
    script_from_scene(&script, scene, scene_target_is_pal(target));
    scene_machine_t machine = {
        &scene_model_chip, machine_quirks((machine_t){.model = MACHINE_SMS2}), vdp_best_renderer()};
    player_t player;
    player_start(&player, &script, &machine);
    player_run_to(&player, CLAMP(verdict->frame, 1, scene->frames),
                  CLAMP(verdict->line, 0, scene_target_lines(target) - 1));
    *vdp = player.vdp;
}

/* A still picture of the moment that matters: its registers, and solid sprites where that line has
   any, first one at a time and then all together. It leaves behind however they came to be there.
 */
static offer_t freeze(const target_t *target, const verdict_t *verdict, size_t step, void *input)
{
    if (step > VDP_SPRITES_PER_LINE)
        return OFFER_EXHAUSTED;
    scene_t *scene = input;
    vdp_t vdp;
    play_to_verdict(target, verdict, scene, &vdp);
    *scene = scene_default;
    memcpy(scene->regs, vdp.regs, sizeof scene->regs);

    const uint8_t *table = &vdp.vram[vdp_sprite_table(vdp.regs)];
    size_t seen = 0;
    for (int number = 0; number < VDP_SPRITES; number++) {
        rect_t area = sega_sprite_area(&vdp, number, true);
        if (vdp.line < area.y || vdp.line >= area.y + area.height)
            continue;
        scene_sprite_t sprite = scene_default_sprite;
        sprite.x = table[SPRITE_TABLE_PAIRS + 2 * number];
        sprite.y = table[number];
        if (seen++ == step || step == VDP_SPRITES_PER_LINE)
            list_append(scene, LIST_SPRITES, &sprite);
    }
    return step < seen || step == VDP_SPRITES_PER_LINE ? OFFER_MADE : OFFER_SKIPPED;
}

static void copy_tile(scene_t *scene, const vdp_t *vdp, int number)
{
    scene_tile_t tile = {.number = (uint16_t)number};
    memcpy(tile.bytes, &vdp->vram[number * VDP_TILE_SIZE], sizeof tile.bytes);
    list_append(scene, LIST_TILES, &tile);
}

/* Spells out the noise that the sprites and one cell of the verdict's line show, and clears the
   rest. The cell first fills the screen, and then keeps only its own place. */
static offer_t spell_out_noise(const target_t *target, const verdict_t *verdict, size_t step,
                               void *input)
{
    scene_t *scene = input;
    if (!scene->noise || step >= 2 * (size_t)VDP_COLUMNS)
        return OFFER_EXHAUSTED;
    vdp_t vdp;
    play_to_verdict(target, verdict, scene, &vdp);
    scene->noise = 0;
    for (int i = 0; i < scene->sprite_count; i++) {
        int tile = vdp_sprite_tiles(vdp.regs) / VDP_TILE_SIZE + scene->sprites[i].tile;
        if (scene->sprites[i].colour == 0)
            copy_tile(scene, &vdp, tile);
        if (scene->sprites[i].colour == 0 && (vdp.regs[REG_MODE1] & MODE1_TALL_SPRITES))
            copy_tile(scene, &vdp, tile ^ 1);
    }

    int column = (int)(step % VDP_COLUMNS), row = (vdp.line + vdp.scroll_y) % 224 / 8;
    scene_patch_t cell = {(uint8_t)column, (uint8_t)row, 1, 1, 0};
    if (step < VDP_COLUMNS)
        cell = *(const scene_patch_t *)scene_lists[LIST_PATCHES].usual;
    cell.entry = vdp_name_entry(vdp.vram,
                                vdp_name_table(vdp.regs, VDP_HEIGHT) + row * NAME_ROW_SIZE, column);
    list_append(scene, LIST_PATCHES, &cell);
    copy_tile(scene, &vdp, cell.entry & NAME_TILE);
    return made(target, scene);
}

/* Clears the sprite shift bit, but keeps the sprites where they were. */
static offer_t unshift(const target_t *target, const verdict_t *verdict, size_t step, void *input)
{
    (void)target, (void)verdict;
    scene_t *scene = input;
    if (step > 0 || !(scene->regs[REG_MODE0] & MODE0_SHIFT_SPRITES))
        return OFFER_EXHAUSTED;
    scene->regs[REG_MODE0] &= (uint8_t)~MODE0_SHIFT_SPRITES;
    for (int i = 0; i < scene->sprite_count; i++)
        scene->sprites[i].x = (uint8_t)MAX(scene->sprites[i].x - SPRITE_SHIFT, 0);
    return OFFER_MADE;
}

/* The whole distance, then half of it and so on, rounded away from zero. */
static int part_of_distance(int distance, size_t halvings)
{
    int part = (abs(distance) + (1 << halvings) - 1) >> halvings;
    return distance < 0 ? -part : part;
}

/* Moves all sprites at once, so that they stay in touch: across, down, and down with the
   operations. */
static offer_t move_together(const target_t *target, const verdict_t *verdict, size_t step,
                             void *input)
{
    (void)verdict;
    enum { ACROSS, DOWN, DOWN_WITH_OPS, WAYS, HALVINGS = 8 };
    scene_t *scene = input;
    size_t way = step / HALVINGS;
    if (way >= WAYS || scene->sprite_count == 0)
        return OFFER_EXHAUSTED;
    const scene_sprite_t *first = &scene->sprites[0], *goal = &scene_default_sprite;
    int by =
        part_of_distance(way == ACROSS ? goal->x - first->x : goal->y - first->y, step % HALVINGS);
    for (int i = 0; i < scene->sprite_count; i++) {
        uint8_t *position = way == ACROSS ? &scene->sprites[i].x : &scene->sprites[i].y;
        *position = (uint8_t)(*position + by);
    }
    for (int i = 0; way == DOWN_WITH_OPS && i < scene->op_count; i++)
        scene->ops[i].line = (scene->ops[i].line + by) & 255;
    return made(target, scene);
}

/* Moves the first operations to the scene's start, in their order. */
static offer_t start_ops_early(const target_t *target, const verdict_t *verdict, size_t step,
                               void *input)
{
    (void)target, (void)verdict;
    scene_t *scene = input;
    if (step >= scene->op_count)
        return OFFER_EXHAUSTED;
    for (size_t i = 0; i < scene->op_count - step; i++) {
        scene->ops[i].frame = 0;
        scene->ops[i].line = 0;
        scene->ops[i].cycle = SCENE_FIRST_CYCLE;
    }
    return OFFER_MADE;
}

static offer_t simplify_number(const target_t *target, const verdict_t *verdict, size_t step,
                               void *input)
{
    (void)verdict;
    size_t index = step / TRIES_PER_NUMBER, try = step % TRIES_PER_NUMBER;
    if (index >= scene_slot_count(input))
        return OFFER_EXHAUSTED;
    slot_t slot = scene_slot(input, index);
    int distance = (int)slot.usual - (int)slot.value;
    unsigned value = slot.usual;
    if (try > 0 && slot.member->is_bits)
        value = slot.value ^ ((slot.value ^ slot.usual) & 1u << (try - 1));
    else if (try > 0)
        value = slot.value + part_of_distance(distance, try);

    bool repeats = try > 0 && !slot.member->is_bits && abs(distance) <= 1 << (try - 1);
    if (value == slot.value || repeats)
        return OFFER_SKIPPED;
    member_set(slot.member, slot.item, slot.element, value);
    return made(target, input);
}

static offer_t swap_sprites(const target_t *target, const verdict_t *verdict, size_t step,
                            void *input)
{
    (void)target, (void)verdict;
    scene_t *scene = input;
    if (step + 1 >= scene->sprite_count)
        return OFFER_EXHAUSTED;
    scene_sprite_t first = scene->sprites[step];
    scene->sprites[step] = scene->sprites[step + 1];
    scene->sprites[step + 1] = first;
    return OFFER_MADE;
}

const shrink_pass_t scene_passes[] = {
    {"freeze", freeze},
    {"frames", drop_frames},
    {"operations", drop_ops},
    {"defaults", restore_defaults},
    {"sprites", drop_sprites},
    {"name-table", drop_patches},
    {"tiles", drop_tiles},
    {"hoist", hoist_op},
    {"noise", spell_out_noise},
    {"unshift", unshift},
    {"move", move_together},
    {"early", start_ops_early},
    {"numbers", simplify_number},
    {"order", swap_sprites},
    {0},
};
