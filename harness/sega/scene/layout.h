/* A scene's fields as tables, which the codec, the case file, the mutator and the shrinker walk. */
#ifndef HARNESS_SEGA_SCENE_LAYOUT_H
#define HARNESS_SEGA_SCENE_LAYOUT_H

#include "harness/sega/scene/scene.h"

/* One number of an item, or an array of bytes. */
typedef struct {
    const char *key;
    size_t offset;
    uint8_t size, count;
    uint16_t low, high;
    bool is_bits; /* not a quantity: written in hexadecimal, and simplified bit by bit */
} member_t;

typedef struct {
    const char *key;
    const member_t *members; /* ends with a null key */
    const void *usual;       /* an item with every member at its default */
    size_t offset, item_size, count_offset, capacity;
} list_t;

typedef enum { LIST_PATCHES, LIST_TILES, LIST_SPRITES, LIST_OPS, LIST_COUNT } list_id_t;

/* The members of scene_t itself, apart from its lists. */
extern const member_t scene_members[];
extern const list_t scene_lists[LIST_COUNT];

unsigned member_get(const member_t *member, const void *item, size_t element);
void member_set(const member_t *member, void *item, size_t element, unsigned value);

size_t list_length(const scene_t *scene, list_id_t list);
void *list_item(const scene_t *scene, list_id_t list, size_t index);
/* Appends a copy of the item, unless the list is full. */
void list_append(scene_t *scene, list_id_t list, const void *item);
void list_remove(scene_t *scene, list_id_t list, size_t first, size_t length);

/* One number of one scene. */
typedef struct {
    const member_t *member;
    void *item;
    size_t element;
    unsigned value, usual;
} slot_t;

size_t scene_slot_count(const scene_t *scene);
slot_t scene_slot(const scene_t *scene, size_t index);

#endif
