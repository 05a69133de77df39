#include "harness/source/source_map.h"

#include <string.h>

#include "harness/base/memory.h"
#include "models/common/util.h"

/* An array is full when its count is a power of two. */
static void *with_room(void *items, size_t count, size_t size)
{
    return count & (count - 1) ? items : reallocate(items, MAX(2 * count, 1), size);
}

void source_map_add_name(source_map_t *map, uint32_t address, const char *text, name_rank_t rank)
{
    char *copy = text && *text && strlen(text) <= SOURCE_MAX_NAME ? text_new("%s", text) : NULL;
    if (copy)
        text_make_safe(copy);
    map->names = with_room(map->names, map->name_count, sizeof *map->names);
    map->names[map->name_count] =
        (source_name_t){address, (uint32_t)map->name_count, copy, copy ? rank : NAME_END};
    map->name_count++;
    if (rank != NAME_CONSTANT)
        source_map_add_line(map, address, 0, 0);
}

void source_map_add_end(source_map_t *map, uint32_t address)
{
    source_map_add_name(map, address, NULL, NAME_END);
}

uint32_t source_map_file(source_map_t *map, const char *path)
{
    if (!map->file_numbers)
        map->file_numbers = json_object();
    const json_t *known = json_object_get(map->file_numbers, path);
    if (known)
        return (uint32_t)json_integer_value(known);
    json_object_set_new_nocheck(map->file_numbers, path, json_integer((json_int_t)map->file_count));
    map->files = with_room(map->files, map->file_count, sizeof *map->files);
    char *copy = text_new("%s", path);
    for (char *slash = copy; (slash = strchr(slash, '\\'));) /* built on Windows */
        *slash = '/';
    map->files[map->file_count] = (source_file_t){.path = copy};
    return (uint32_t)map->file_count++;
}

void source_map_add_line(source_map_t *map, uint32_t address, uint32_t file, int number)
{
    map->lines = with_room(map->lines, map->line_count, sizeof *map->lines);
    map->lines[map->line_count++] = (source_line_t){address, file, MAX(number, 0)};
}

bool source_map_is_full(const source_map_t *map)
{
    return MAX(map->name_count, map->line_count) + map->file_count > SOURCE_MAP_MAX_ENTRIES;
}

/* In both orders, the entry that counts comes last among those of its address. */
static int compare_names(const void *left, const void *right)
{
    const source_name_t *a = left, *b = right;
    if (a->address != b->address)
        return ORDER_OF(a->address, b->address);
    return a->rank != b->rank ? ORDER_OF(a->rank, b->rank) : ORDER_OF(b->order, a->order);
}

static int compare_lines(const void *left, const void *right)
{
    const source_line_t *a = left, *b = right;
    if (a->address != b->address)
        return ORDER_OF(a->address, b->address);
    return a->number != b->number ? ORDER_OF(a->number, b->number) : ORDER_OF(a->file, b->file);
}

void source_map_finish(source_map_t *map)
{
    if (!source_map_has_lines(map))
        map->line_count = 0;
    if (map->name_count > 0)
        qsort(map->names, map->name_count, sizeof *map->names, compare_names);
    if (map->line_count > 0)
        qsort(map->lines, map->line_count, sizeof *map->lines, compare_lines);
    json_decref(map->file_numbers);
    map->file_numbers = NULL;
}

void source_map_free(source_map_t *map)
{
    for (size_t i = 0; i < map->name_count; i++)
        free(map->names[i].text);
    for (size_t i = 0; i < map->file_count; i++)
        free(map->files[i].path);
    json_decref(map->file_numbers);
    free(map->names);
    free(map->lines);
    free(map->files);
    free(map->folder);
    *map = (source_map_t){0};
}

bool source_map_has_names(const source_map_t *map)
{
    for (size_t i = 0; i < map->name_count; i++)
        if (map->names[i].text)
            return true;
    return false;
}

bool source_map_has_lines(const source_map_t *map)
{
    for (size_t i = 0; i < map->line_count; i++)
        if (map->lines[i].number > 0)
            return true;
    return false;
}

/* Of sorted entries that begin with their address: the last at or before this one; or null. */
static const void *last_up_to(const void *items, size_t count, size_t size, uint32_t address)
{
    size_t low = 0;
    for (size_t high = count; low < high;) {
        const size_t middle = low + (high - low) / 2;
        uint32_t found;
        memcpy(&found, (const char *)items + middle * size, sizeof found);
        if (found <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low ? (const char *)items + (low - 1) * size : NULL;
}

const source_name_t *source_map_name(const source_map_t *map, uint32_t address)
{
    const source_name_t *name = last_up_to(map->names, map->name_count, sizeof *name, address);
    return name && name->text ? name : NULL;
}

const source_line_t *source_map_line(const source_map_t *map, uint32_t address)
{
    const source_line_t *line = last_up_to(map->lines, map->line_count, sizeof *line, address);
    return line && line->number > 0 ? line : NULL;
}

const source_name_t *source_map_find(const source_map_t *map, const char *text, size_t length)
{
    const source_name_t *found = NULL;
    for (size_t i = 0; i < map->name_count; i++) {
        const source_name_t *name = &map->names[i];
        if (name->text && strncmp(name->text, text, length) == 0 && !name->text[length] &&
            (!found || name->order < found->order))
            found = name;
    }
    return found;
}
