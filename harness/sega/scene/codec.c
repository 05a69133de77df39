/* Scenes as the bytes that fuzzers keep. Each number is stored XORed with its default, so missing
   bytes give the blank scene. */
#include "harness/sega/scene/input.h"
#include "harness/sega/scene/layout.h"

static void encode_item(writer_t *writer, const member_t *member, const void *item,
                        const void *usual)
{
    for (; member->key; member++) {
        for (size_t i = 0; i < member->count; i++) {
            unsigned stored = member_get(member, item, i) ^ member_get(member, usual, i);
            if (member->size == 1)
                write_u8(writer, stored);
            else
                write_u16(writer, stored);
        }
    }
}

static void decode_item(reader_t *reader, const member_t *member, void *item, const void *usual)
{
    for (; member->key; member++) {
        for (size_t i = 0; i < member->count; i++) {
            unsigned stored = member->size == 1 ? read_u8(reader) : read_u16(reader);
            member_set(member, item, i, stored ^ member_get(member, usual, i));
        }
    }
}

void scene_encode(const target_t *target, const void *input, writer_t *writer)
{
    (void)target;
    encode_item(writer, scene_members, input, &scene_default);
    for (list_id_t list = 0; list < LIST_COUNT; list++) {
        const list_t *layout = &scene_lists[list];
        write_u8(writer, (unsigned)list_length(input, list));
        for (size_t i = 0; i < list_length(input, list); i++)
            encode_item(writer, layout->members, list_item(input, list, i), layout->usual);
    }
}

void scene_decode(const target_t *target, reader_t *reader, void *input)
{
    scene_t *scene = input;
    *scene = scene_default;
    decode_item(reader, scene_members, scene, &scene_default);
    for (list_id_t list = 0; list < LIST_COUNT; list++) {
        const list_t *layout = &scene_lists[list];
        size_t count = read_u8(reader) % (layout->capacity + 1);
        for (size_t i = 0; i < count; i++) {
            list_append(scene, list, layout->usual);
            decode_item(reader, layout->members, list_item(scene, list, i), layout->usual);
        }
    }
    scene_normalise(scene, scene_target_lines(target));
}

const input_format_t scene_input = {SCENE_INPUT(scene_generate)};
