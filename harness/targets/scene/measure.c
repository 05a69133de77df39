/* How large a scene is, and what a shrunk one makes use of. */
#include <stdlib.h>

#include "harness/base/hash.h"
#include "harness/targets/scene/input.h"
#include "harness/targets/scene/layout.h"

/* A wrong bit outweighs any distance, so that a mode bit is cleared even if sprites must move away
   from the middle for it. */
enum { BIT_WEIGHT = 1 << 16 };

/* High bits weigh a little less, to settle which bit stays when any one would do. */
static uint64_t weight_of_bits(unsigned bits)
{
    uint64_t weight = 0;
    for (; bits; bits &= bits - 1)
        weight += BIT_WEIGHT - __builtin_ctz(bits);
    return weight;
}

static void measure_item(measure_t *size, const member_t *member, const void *item,
                         const void *usual)
{
    for (; member->key; member++) {
        for (size_t i = 0; i < member->count; i++) {
            int value = (int)member_get(member, item, i), plain = (int)member_get(member, usual, i);
            size->bytes += value != plain;
            size->values +=
                member->is_bits ? weight_of_bits(value ^ plain) : (uint64_t)abs(value - plain);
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
        int number = scene_op_register(&scene->ops[i], &value);
        traits[OP_KINDS_USED] |= 1u << (number < 0 ? scene->ops[i].kind : OP_KINDS + number);
    }
    for (int i = 0; i < scene->patch_count; i++)
        traits[ATTRIBUTES] |= scene->patches[i].entry & ~NAME_TILE;
    return hash_bytes(traits, sizeof traits);
}
