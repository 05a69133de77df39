#include "harness/atari/computer/scenery.h"

#include <stdlib.h>

enum {
    CHANGES = 1, /* in a look */
    SETTLED = 2,
    MOST_STEPS_UNSEEN = 4,     /* while the other buffers have their turns */
    FIRST_HIDDEN_FRAMES = 256, /* for memory that has never been shown */
};

typedef struct {
    st_scenery_t *scenery;
    const st_camera_t *camera;
    int number;
    suspects_t *suspects;
} seeing_t;

uint32_t scenery_look(const planar_t lines[PATCH_LINES])
{
    uint64_t hash = 0;
    for (int i = 0; i < PATCH_LINES; i++) {
        hash = (hash ^ lines[i]) * UINT64_C(0x9E3779B97F4A7C15);
        hash ^= hash >> 32;
    }
    return ((uint32_t)hash | 2) & ~(uint32_t)CHANGES;
}

static void mark_changed(st_scenery_t *scenery, const void *item, size_t size)
{
    const size_t offset = (size_t)((const uint8_t *)item - (const uint8_t *)scenery);
    scenery->changed[offset / ST_BLOCK_SIZE] = true;
    scenery->changed[(offset + size - 1) / ST_BLOCK_SIZE] = true;
}

/* Never 0. */
static uint32_t place_number(uint32_t scene, int column, int row)
{
    return (scene % 255 + 1) << 24 | ((uint32_t)column & 0xFFF) << 12 | ((uint32_t)row & 0xFFF);
}

/* It may hold another place. */
static scenery_place_t *slot_of(st_scenery_t *scenery, uint32_t place)
{
    return &scenery->places[(place >> 12 & 255) * 64 + (place & 63)];
}

static void remember(st_scenery_t *scenery, uint32_t place, uint32_t look)
{
    scenery_place_t *slot = slot_of(scenery, place);
    if (slot->place != place)
        *slot = (scenery_place_t){.place = place};
    uint32_t *kept = slot->looks;
    while (kept < slot->looks + PLACE_LOOKS - 1 && *kept && (*kept ^ look) > CHANGES)
        kept++;
    const uint32_t wanted = (*kept ^ look) > CHANGES ? look : *kept | look;
    if (*kept != wanted)
        mark_changed(scenery, slot, sizeof *slot);
    *kept = wanted;
}

static bool has_shown(st_scenery_t *scenery, uint32_t place, uint32_t look)
{
    const scenery_place_t *slot = slot_of(scenery, place);
    bool shown = false;
    for (int i = 0; i < PLACE_LOOKS; i++)
        shown |= (slot->looks[i] ^ look) <= CHANGES;
    return shown && slot->place == place;
}

/* Fills in the suspect's other looks. */
static bool is_suspicious(st_scenery_t *scenery, const scenery_patch_t *patch, suspect_t *suspect)
{
    const scenery_place_t *slot = slot_of(scenery, patch->place);
    bool conflicts = false;
    for (int i = 0; i < PLACE_LOOKS && slot->place == patch->place; i++) {
        const uint32_t look = slot->looks[i] & ~(uint32_t)CHANGES;
        if (slot->looks[i] == (patch->look | CHANGES))
            return false;
        suspect->other_looks[i] = look == patch->look ? 0 : look;
        conflicts |= suspect->other_looks[i] != 0;
    }
    return conflicts || (patch->earlier_place >> 24 == patch->place >> 24 &&
                         has_shown(scenery, patch->earlier_place, patch->look));
}

static void update(const seeing_t *seeing, scenery_patch_t *patch, uint32_t place, uint32_t look,
                   bool is_inner)
{
    const uint16_t steps = (uint16_t)(seeing->camera->step - patch->step);
    const bool stayed = patch->place == place && steps <= MOST_STEPS_UNSEEN;
    const uint8_t positions = patch->positions;
    if (!stayed) {
        patch->hidden_since =
            patch->place ? patch->frame : (uint16_t)MAX(seeing->number - FIRST_HIDDEN_FRAMES, 0);
    }
    if (patch->place == place && patch->look == look) {
        patch->positions = (uint8_t)MIN(positions + (steps > 0), SETTLED);
        if (positions < SETTLED && patch->positions == SETTLED)
            remember(seeing->scenery, place, look | (patch->came_as_is ? 0 : CHANGES));
    } else {
        patch->came_as_is = !(stayed && is_inner && patch->is_inner);
        if (!patch->came_as_is && positions == SETTLED)
            remember(seeing->scenery, place, patch->look | CHANGES);
        patch->earlier_place = patch->place == place ? patch->earlier_place : patch->place;
        patch->positions = 1;
        patch->was_suspected = false;
    }
    patch->place = place;
    patch->look = look;
    patch->is_inner = is_inner;
    patch->step = (uint16_t)seeing->camera->step;
    patch->frame = (uint16_t)seeing->number;
    mark_changed(seeing->scenery, patch, sizeof *patch);
}

static void see_patch(const seeing_t *seeing, const st_line_t *first, int column, int line,
                      uint32_t place, uint32_t index)
{
    const st_camera_t *camera = seeing->camera;
    planar_t lines[PATCH_LINES];
    int changes = 0;
    for (int i = 0; i < PATCH_LINES; i++) {
        lines[i] = st_line_group(first + i, column);
        changes += i > 0 && lines[i] != lines[i - 1];
    }
    const uint32_t address = first->shifter.address + (uint32_t)column * GROUP_BYTES;
    scenery_patch_t *patch = &seeing->scenery->patches[MIN(index, SCENERY_PATCHES - 1)];
    const bool is_inner = column >= EDGE_COLUMNS && column < SCREEN_GROUPS - EDGE_COLUMNS &&
                          line >= camera->top + EDGE_LINES &&
                          line + PATCH_LINES <= camera->bottom - EDGE_LINES;
    update(seeing, patch, place, scenery_look(lines), is_inner);

    suspects_t *suspects = seeing->suspects;
    if (patch->positions < SETTLED || !is_inner || !patch->came_as_is || patch->was_suspected ||
        changes < 2 || suspects->count == MOST_SUSPECTS)
        return;
    suspect_t suspect = {address, column, line, .hidden_since = patch->hidden_since};
    patch->was_suspected = is_suspicious(seeing->scenery, patch, &suspect);
    if (patch->was_suspected)
        suspects->items[suspects->count++] = suspect;
}

static bool starts_patch(const st_camera_t *camera, const st_line_t *first)
{
    for (int i = 0; i < PATCH_LINES; i++)
        if (!camera_moves_line(camera, first + i) ||
            first[i].shifter.address != first->shifter.address + (uint32_t)(i * camera->stride))
            return false;
    return true;
}

static int floor_divide(int number, int divisor)
{
    return number / divisor - (number % divisor < 0);
}

void scenery_see(st_scenery_t *scenery, const st_camera_t *camera, const st_frame_t *frame,
                 int number, suspects_t *suspects)
{
    const seeing_t seeing = {scenery, camera, number, suspects};
    suspects->count = 0;
    if (!camera->is_placed || !camera->is_new || camera->stride % GROUP_BYTES ||
        camera->stride < SCREEN_LINE_BYTES)
        return;
    /* A column that lies a stride further on is one line further down in memory. Patches follow
       the memory, so that one that a fold has moved is still one patch. */
    const uint32_t groups = (uint32_t)camera->stride / GROUP_BYTES;
    int laps[SCREEN_GROUPS];
    for (int column = 0; column < SCREEN_GROUPS; column++)
        laps[column] = floor_divide(camera->column + column, (int)groups);
    for (int line = camera->top; line + PATCH_LINES <= camera->bottom; line++) {
        const int y = camera->y + line;
        if (((y + laps[0]) % PATCH_LINES && (y + laps[SCREEN_GROUPS - 1]) % PATCH_LINES) ||
            !starts_patch(camera, &frame->lines[line]))
            continue;
        /* Memory is taken as rows of a stride each, and four of those have one row of patches. */
        const uint32_t cell = frame->lines[line].shifter.address / GROUP_BYTES;
        uint32_t row = cell / groups, across = cell % groups;
        for (int column = 0; column < SCREEN_GROUPS; column++) {
            if ((y + laps[column]) % PATCH_LINES == 0)
                see_patch(&seeing, &frame->lines[line], column, line,
                          place_number(camera->scene, camera->column + column,
                                       (y + laps[column]) / PATCH_LINES),
                          row / PATCH_LINES * groups + across);
            row += ++across == groups;
            across = across == groups ? 0 : across;
        }
    }
}
