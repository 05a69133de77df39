/* The ways to make a scene smaller. */
#include "harness/core/shrink.h"

#include <stdlib.h>
#include <string.h>

#include "harness/sega/scene/input.h"
#include "harness/sega/scene/layout.h"
#include "harness/sega/view.h"
#include "models/common/util.h"

enum { MOST_BITS = 16 };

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
    int number = scene_op_register(op, &value);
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
    scene_machine_t machine = {&scene_model_chip,
                               sega_machine_quirks((sega_machine_t){.model = MACHINE_SMS2}),
                               renderer_best()};
    scene_player_t player;
    scene_player_start(&player, &script, &machine);
    scene_player_run_to(&player, CLAMP(verdict->frame, 1, scene->frames),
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

/* Clears a mode bit that moves or stretches sprites, and moves them to make up for it. */
static offer_t plain_sprites(const target_t *target, const verdict_t *verdict, size_t step,
                             void *input)
{
    (void)target, (void)verdict;
    static const struct {
        int reg, bit, across, down;
    } changes[] = {
        {REG_MODE0, MODE0_SHIFT_SPRITES, -8, 0},
        {REG_MODE1, MODE1_TALL_SPRITES, 0, 8},
        {REG_MODE1, MODE1_ZOOM, 0, 8},
    };
    scene_t *scene = input;
    if (step >= COUNT_OF(changes))
        return OFFER_EXHAUSTED;
    if (!(scene->regs[changes[step].reg] & changes[step].bit))
        return OFFER_SKIPPED;
    scene->regs[changes[step].reg] &= (uint8_t)~changes[step].bit;
    for (scene_sprite_t *sprite = scene->sprites; sprite < scene->sprites + scene->sprite_count;
         sprite++) {
        sprite->x = (uint8_t)MAX(sprite->x + changes[step].across, 0);
        sprite->y = (uint8_t)(sprite->y + changes[step].down);
    }
    return OFFER_MADE;
}

/* One operation alone, at the start of the verdict's line. */
static offer_t isolate_op(const target_t *target, const verdict_t *verdict, size_t step,
                          void *input)
{
    scene_t *scene = input;
    if (step >= scene->op_count)
        return OFFER_EXHAUSTED;
    scene->ops[0] = scene->ops[step];
    scene->ops[0].line = (uint16_t)MAX(verdict->line, 0);
    scene->ops[0].cycle = SCENE_FIRST_CYCLE;
    scene->op_count = 1;
    return made(target, scene);
}

/* The operations on a blank scene. What they did may have shown only on its scenery, so each digit
   of the step also gives one of them a value that is likely to show by itself. */
static offer_t bare_ops(const target_t *target, const verdict_t *verdict, size_t step, void *input)
{
    (void)verdict;
    enum { MOST_OPS = 3 };
    static const uint8_t values[] = {0x00, 0x80, 0x10, 0x01};
    scene_t *scene = input, bare = scene_default;
    if (scene->op_count == 0 || scene->op_count > MOST_OPS)
        return OFFER_EXHAUSTED;
    for (int i = 0; i < scene->op_count; i++, step /= COUNT_OF(values)) {
        scene_op_t op = scene->ops[i];
        if (op.kind == OP_COMMAND && op.address >> 14 == CODE_REGISTER) {
            op.kind = OP_SET_REGISTER;
            op.address >>= 8;
        }
        op.value = values[step % COUNT_OF(values)];
        list_append(&bare, LIST_OPS, &op);
    }
    *scene = bare;
    return step > 0 ? OFFER_EXHAUSTED : made(target, scene);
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

/* Try 0 is the default. Then each wrong bit is put right, and then each single bit is the only
   wrong one. */
static unsigned simpler_bits(const slot_t *slot, size_t try)
{
    unsigned wrong = slot->value ^ slot->usual;
    if (try == 0 || wrong == 0)
        return slot->usual;
    if (try <= MOST_BITS)
        return slot->value ^ (wrong & 1u << (try - 1));
    unsigned value = slot->usual ^ 1u << (2 * (size_t)MOST_BITS - try);
    return value <= slot->member->high ? value : slot->value;
}

/* Try 0 is the default, and then come ever smaller steps towards it. */
static unsigned simpler_quantity(const slot_t *slot, size_t try)
{
    int distance = (int)slot->usual - (int)slot->value;
    bool repeats = try > MOST_BITS || (try > 0 && abs(distance) <= 1 << (try - 1));
    return repeats ? slot->value : slot->value + part_of_distance(distance, try);
}

static offer_t simplify_number(const target_t *target, const verdict_t *verdict, size_t step,
                               void *input)
{
    (void)verdict;
    enum { TRIES = 1 + 2 * MOST_BITS };
    if (step / TRIES >= scene_slot_count(input))
        return OFFER_EXHAUSTED;
    slot_t slot = scene_slot(input, step / TRIES);
    unsigned value = slot.member->is_bits ? simpler_bits(&slot, step % TRIES)
                                          : simpler_quantity(&slot, step % TRIES);
    if (value == slot.value)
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
    {"plain-sprites", plain_sprites},
    {"isolate", isolate_op},
    {"bare", bare_ops},
    {"move", move_together},
    {"early", start_ops_early},
    {"numbers", simplify_number},
    {"order", swap_sprites},
    {0},
};
