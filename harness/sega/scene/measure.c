/* How large a scene is, and what a shrunk one makes use of. */
#include <stdlib.h>

#include "harness/base/hash.h"
#include "harness/sega/scene/input.h"
#include "harness/sega/scene/layout.h"
#include "harness/sega/scene/port_uses.h"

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

static port_use_set_t port_uses_of(const target_t *target, const scene_t *scene)
{
    script_t script;
    script_from_scene(&script, scene, scene_target_is_pal(target));
    return script_port_uses(&script).done;
}

/* A slip in the ports or in a raster effect can end in any symptom, and needs other things only to
   make it seen. The mode registers hold too much to be one group each. */
bool scene_trigger(const target_t *target, const void *input, char *name, size_t size)
{
    port_use_set_t done = port_uses_of(target, input);
    if (done & ((1u << PORT_USE_REGISTER) - 1)) {
        text_format(name, size, "%s", port_use_name(__builtin_ctz(done)));
        return true;
    }
    for (int number = REG_MODE1 + 1; number < VDP_REGISTERS; number++) {
        if (done >> (PORT_USE_REGISTER + number) & 1) {
            text_format(name, size, "register-%d", number);
            return true;
        }
    }
    return false;
}

/* A bit for each edge of the picture that a sprite crosses. */
static uint32_t edges_crossed(const scene_t *scene)
{
    int left = scene->regs[REG_MODE0] & (MODE0_MASK | MODE0_SHIFT_SPRITES) ? 8 : 0;
    uint32_t edges = 0;
    for (const scene_sprite_t *it = scene->sprites; it < scene->sprites + scene->sprite_count; it++)
        edges |= (it->x < left) | (it->x > VDP_WIDTH - 8) << 1 |
                 (it->y >= VDP_HEIGHT - 8 && it->y < SPRITE_TERMINATOR) << 2 |
                 (it->y > SPRITE_TERMINATOR && it->y < 0xFF) << 3;
    return edges;
}

/* With operations, the still part of a scene is mostly there to show what they did. */
uint64_t scene_signature(const target_t *target, const void *input)
{
    const scene_t *scene = input;
    enum { MODE_BITS, PORT_USES, OTHER_REGISTERS, ATTRIBUTES, SPRITES, EDGES, TRAITS };
    uint32_t traits[TRAITS] = {
        [PORT_USES] = port_uses_of(target, scene), [EDGES] = edges_crossed(scene)};
    traits[SPRITES] =
        scene->sprite_count < VDP_SPRITES_PER_LINE ? scene->sprite_count > 0 : scene->sprite_count;
    for (int number = 0; number < VDP_REGISTERS; number++) {
        uint32_t changed = scene->regs[number] ^ scene_default.regs[number];
        if (number <= REG_MODE1)
            traits[MODE_BITS] |= changed << 8 * number;
        else if (changed)
            traits[OTHER_REGISTERS] |= 1u << number;
    }
    for (int i = 0; i < scene->patch_count; i++)
        traits[ATTRIBUTES] |= scene->patches[i].entry & ~NAME_TILE;
    return hash_bytes(traits, (traits[PORT_USES] ? OTHER_REGISTERS : TRAITS) * sizeof *traits);
}
