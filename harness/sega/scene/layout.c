#include "harness/sega/scene/layout.h"

#include <string.h>

#include "models/common/util.h"

/* clang-format off */
#define NUMBER(type, name, low, high) \
    {#name, offsetof(type, name), sizeof(((type *)0)->name), 1, low, high, false}
#define BITS(type, name, high) \
    {#name, offsetof(type, name), sizeof(((type *)0)->name), 1, 0, high, true}
#define BYTES(key, type, name, high) \
    {key, offsetof(type, name), 1, sizeof(((type *)0)->name), 0, high, true}
#define LIST(key, members, usual, name, count) \
    {key, members, usual, offsetof(scene_t, name), sizeof(((scene_t *)0)->name[0]), \
     offsetof(scene_t, count), COUNT_OF(((scene_t *)0)->name)}
/* clang-format on */

const member_t scene_members[] = {
    NUMBER(scene_t, frames, 1, SCENE_MAX_FRAMES),
    BYTES("registers", scene_t, regs, 0xFF),
    BYTES("cram", scene_t, cram, 0x3F),
    NUMBER(scene_t, noise, 0, UINT16_MAX),
    {0},
};

static const member_t patch_members[] = {
    NUMBER(scene_patch_t, column, 0, VDP_COLUMNS - 1),
    NUMBER(scene_patch_t, row, 0, SCENE_NAME_ROWS - 1),
    NUMBER(scene_patch_t, width, 1, VDP_COLUMNS),
    NUMBER(scene_patch_t, height, 1, SCENE_NAME_ROWS),
    BITS(scene_patch_t, entry, UINT16_MAX),
    {0},
};

static const member_t tile_members[] = {
    NUMBER(scene_tile_t, number, 0, VDP_TILES - 1),
    BYTES("bytes", scene_tile_t, bytes, 0xFF),
    {0},
};

static const member_t sprite_members[] = {
    NUMBER(scene_sprite_t, x, 0, 255),
    NUMBER(scene_sprite_t, y, 0, 255),
    NUMBER(scene_sprite_t, tile, 0, 255),
    NUMBER(scene_sprite_t, colour, 0, 15),
    BITS(scene_sprite_t, rows, 0xFF),
    BITS(scene_sprite_t, columns, 0xFF),
    {0},
};

static const member_t op_members[] = {
    NUMBER(scene_op_t, frame, 0, SCENE_MAX_FRAMES - 1),
    NUMBER(scene_op_t, line, 0, VDP_LINES_PAL - 1),
    NUMBER(scene_op_t, cycle, SCENE_FIRST_CYCLE, SCENE_LAST_CYCLE),
    NUMBER(scene_op_t, kind, 0, OP_KINDS - 1),
    BITS(scene_op_t, address, UINT16_MAX),
    BITS(scene_op_t, value, 0xFF),
    NUMBER(scene_op_t, hurried, 0, 1),
    {0},
};

static const scene_patch_t whole_table = {.width = VDP_COLUMNS, .height = SCENE_NAME_ROWS};
static const scene_tile_t empty_tile;
static const scene_op_t first_op = {.cycle = SCENE_FIRST_CYCLE};

const list_t scene_lists[LIST_COUNT] = {
    [LIST_PATCHES] = LIST("name_table", patch_members, &whole_table, patches, patch_count),
    [LIST_TILES] = LIST("tiles", tile_members, &empty_tile, tiles, tile_count),
    [LIST_SPRITES] = LIST("sprites", sprite_members, &scene_default_sprite, sprites, sprite_count),
    [LIST_OPS] = LIST("operations", op_members, &first_op, ops, op_count),
};

unsigned member_get(const member_t *member, const void *item, size_t element)
{
    const uint8_t *at = (const uint8_t *)item + member->offset + element;
    return member->size == 1 ? *at : *(const uint16_t *)at;
}

/* Values wrap into the member's range, so any number will do. */
void member_set(const member_t *member, void *item, size_t element, unsigned value)
{
    if (value < member->low || value > member->high)
        value = member->low + (value - member->low) % (member->high - member->low + 1u);
    uint8_t *at = (uint8_t *)item + member->offset + element;
    if (member->size == 1)
        *at = (uint8_t)value;
    else
        *(uint16_t *)at = (uint16_t)value;
}

static uint8_t *count_of(const scene_t *scene, list_id_t list)
{
    return (uint8_t *)scene + scene_lists[list].count_offset;
}

size_t list_length(const scene_t *scene, list_id_t list)
{
    return *count_of(scene, list);
}

void *list_item(const scene_t *scene, list_id_t list, size_t index)
{
    return (char *)scene + scene_lists[list].offset + index * scene_lists[list].item_size;
}

void list_append(scene_t *scene, list_id_t list, const void *item)
{
    uint8_t *count = count_of(scene, list);
    if (*count < scene_lists[list].capacity)
        memcpy(list_item(scene, list, (*count)++), item, scene_lists[list].item_size);
}

void list_remove(scene_t *scene, list_id_t list, size_t first, size_t length)
{
    uint8_t *count = count_of(scene, list);
    memmove(list_item(scene, list, first), list_item(scene, list, first + length),
            (*count - first - length) * scene_lists[list].item_size);
    *count = (uint8_t)(*count - length);
}

static size_t slots_per_item(const member_t *member)
{
    size_t count = 0;
    for (; member->key; member++)
        count += member->count;
    return count;
}

size_t scene_slot_count(const scene_t *scene)
{
    size_t count = slots_per_item(scene_members);
    for (list_id_t list = 0; list < LIST_COUNT; list++)
        count += list_length(scene, list) * slots_per_item(scene_lists[list].members);
    return count;
}

static slot_t slot_of_item(const member_t *member, void *item, const void *usual, size_t index)
{
    for (; index >= member->count; member++)
        index -= member->count;
    return (slot_t){member, item, index, member_get(member, item, index),
                    member_get(member, usual, index)};
}

slot_t scene_slot(const scene_t *scene, size_t index)
{
    for (list_id_t list = 0; list < LIST_COUNT; list++) {
        const list_t *layout = &scene_lists[list];
        size_t each = slots_per_item(layout->members);
        for (size_t item = 0; item < list_length(scene, list); item++, index -= each)
            if (index < each)
                return slot_of_item(layout->members, list_item(scene, list, item), layout->usual,
                                    index);
    }
    return slot_of_item(scene_members, (void *)scene, &scene_default, index);
}
