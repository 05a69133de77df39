/* Scenes in case files. A key that is left out takes its default. */
#include "harness/sega/scene/input.h"
#include "harness/sega/scene/layout.h"

static json_t *member_to_json(const member_t *member, const void *item)
{
    if (member->count > 1)
        return json_of_bytes((const uint8_t *)item + member->offset, member->count);
    unsigned value = member_get(member, item, 0);
    return member->is_bits ? json_of_hex(value, 2 * member->size) : json_integer(value);
}

static json_t *item_to_json(const member_t *member, const void *item)
{
    json_t *object = json_object();
    for (; member->key; member++)
        json_object_set_new(object, member->key, member_to_json(member, item));
    return object;
}

static const char *address_key(scene_op_kind_t kind)
{
    return kind == OP_SET_REGISTER ? "register"
           : kind == OP_SET_CRAM   ? "entry"
           : kind == OP_COMMAND    ? "word"
                                   : "address";
}

static json_t *op_to_json(const scene_op_t *op)
{
    const scene_op_info_t *info = &scene_op_table[op->kind];
    json_t *object = json_pack("{s:i, s:i, s:i, s:s}", "frame", op->frame + 1, "line", op->line,
                               "cycle", op->cycle, "do", info->name);
    if (info->address_mask)
        json_object_set_new(object, address_key(op->kind),
                            info->address_mask > 0xFF ? json_of_hex(op->address, 4)
                                                      : json_integer(op->address));
    if (info->takes_value)
        json_object_set_new(object, "value", json_of_hex(op->value, 2));
    if (op->hurried)
        json_object_set_new(object, "hurried", json_true());
    return object;
}

json_t *scene_to_json(const target_t *target, const void *input)
{
    (void)target;
    json_t *object = item_to_json(scene_members, input);
    for (list_id_t list = 0; list < LIST_COUNT; list++) {
        json_t *items = json_array();
        for (size_t i = 0; i < list_length(input, list); i++) {
            const void *item = list_item(input, list, i);
            json_array_append_new(items, list == LIST_OPS
                                             ? op_to_json(item)
                                             : item_to_json(scene_lists[list].members, item));
        }
        json_object_set_new(object, scene_lists[list].key, items);
    }
    return object;
}

static void read_byte_array(fields_t *fields, const member_t *member, void *item)
{
    if (!field_value(fields, member->key))
        return;
    uint8_t *bytes = (uint8_t *)item + member->offset;
    size_t size = field_bytes(fields, member->key, bytes, member->count);
    if (size != member->count)
        field_refuse(fields, member->key, "has %zu byte%s; give all %d", size, text_plural(size),
                     member->count);
    for (size_t i = 0; i < size; i++)
        if (bytes[i] > member->high)
            field_refuse(fields, member->key, "byte %zu, %02X, is out of range; give 00 to %02X", i,
                         bytes[i], member->high);
}

static void read_item(fields_t *fields, const member_t *member, void *item)
{
    for (; member->key; member++) {
        if (member->count > 1) {
            read_byte_array(fields, member, item);
        } else {
            int usual = (int)member_get(member, item, 0);
            member_set(member, item, 0,
                       field_int(fields, member->key, member->low, member->high, usual));
        }
    }
}

static int required_int(fields_t *fields, const char *key, int high)
{
    field_require(fields, key);
    return field_int(fields, key, 0, high, 0);
}

static void read_op(fields_t *fields, int frames, int lines, scene_op_t *op)
{
    const char *names[OP_KINDS + 1] = {0};
    for (int kind = 0; kind < OP_KINDS; kind++)
        names[kind] = scene_op_table[kind].name;
    op->frame = (uint8_t)(field_int(fields, "frame", 1, frames, 1) - 1);
    op->line = (uint16_t)field_int(fields, "line", 0, lines - 1, 0);
    op->cycle = (uint8_t)field_int(fields, "cycle", SCENE_FIRST_CYCLE, SCENE_LAST_CYCLE, op->cycle);
    field_require(fields, "do");
    op->kind = (uint8_t)field_choice(fields, "do", names, 0);

    const scene_op_info_t *info = &scene_op_table[op->kind];
    if (info->address_mask)
        op->address = (uint16_t)required_int(fields, address_key(op->kind), info->address_mask);
    if (info->takes_value)
        op->value = (uint8_t)required_int(fields, "value", 0xFF);
    op->hurried = field_flag(fields, "hurried", false);
}

void scene_from_json(const target_t *target, fields_t *fields, void *input)
{
    scene_t *scene = input;
    *scene = scene_default;
    read_item(fields, scene_members, scene);
    for (list_id_t list = 0; list < LIST_COUNT; list++) {
        const list_t *layout = &scene_lists[list];
        size_t count = field_count(fields, layout->key, layout->capacity);
        for (size_t i = 0; i < count; i++) {
            list_append(scene, list, layout->usual);
            fields_t item = field_item(fields, layout->key, i);
            if (list == LIST_OPS)
                read_op(&item, scene->frames, scene_target_lines(target), &scene->ops[i]);
            else
                read_item(&item, layout->members, list_item(scene, list, i));
            fields_close(&item);
        }
    }
    scene_normalise(scene, scene_target_lines(target));
}
