#include "harness/game/progress.h"

#include <string.h>

#include "models/common/util.h"

enum { COUNTER_LIMIT = 32, BLOCK = 64 };

static bool any_settled_higher(const progress_t *progress, const uint8_t *ram, uint32_t first)
{
    const uint8_t *now = ram + first, *last = progress->last + first;
    const uint8_t *highest = progress->highest + first;
    uint8_t any = 0;
    for (int i = 0; i < BLOCK; i++)
        any |= (now[i] == last[i]) & (now[i] > highest[i]);
    return any;
}

static void set_feature(uint8_t *features, uint32_t key)
{
    features[FIRST_COUNTER_FEATURE + (key * 0x9E3779B1U >> 16) % COUNTER_FEATURES] = 1;
}

/* A room that is reached with a key is not the room without it, so a climb also counts together
   with each recent one that still stands. And one that a lone tap made, as in a menu, is not one
   that came amid other presses, which may have left the menu. */
static void note_climb(progress_t *progress, const segment_t *segment, uint32_t cell,
                       uint8_t *features)
{
    const uint8_t *ram = segment->end.ram;
    const uint32_t key = cell * COUNTER_LIMIT + ram[cell];
    set_feature(features, key);
    if (__builtin_popcountll(progress->last_held) == 1 && !segment->held)
        set_feature(features, ~key);
    uint16_t standing[RECENT_COUNTERS] = {(uint16_t)cell};
    int count = 1;
    for (int i = 0; i < progress->recent_count && count < RECENT_COUNTERS; i++) {
        uint16_t other = progress->recent[i];
        if (other == cell || ram[other] != progress->highest[other])
            continue;
        standing[count++] = other;
        set_feature(features, key + (other + 1u) * WATCHED_RAM_SIZE * COUNTER_LIMIT);
    }
    memcpy(progress->recent, standing, sizeof standing);
    progress->recent_count = count;
}

/* Clocks, positions and random numbers do not go up by one and then stay. */
static void note_counters(progress_t *progress, const segment_t *segment, uint8_t *features)
{
    const uint8_t *ram = segment->end.ram;
    for (uint32_t first = 0; first < WATCHED_RAM_SIZE; first += BLOCK) {
        if (!any_settled_higher(progress, ram, first))
            continue;
        for (uint32_t cell = first; cell < first + BLOCK; cell++) {
            uint8_t value = ram[cell];
            if (value != progress->last[cell] || value <= progress->highest[cell])
                continue;
            if (value == progress->highest[cell] + 1 && value < COUNTER_LIMIT)
                note_climb(progress, segment, cell, features);
            progress->highest[cell] = value;
        }
    }
    memcpy(progress->last, ram, sizeof progress->last);
    progress->last_held = segment->held;
}

void progress_note(progress_t *progress, const segment_t *segment, uint8_t *features)
{
    for (size_t i = 0; i < segment->edge_count; i++)
        features[segment->edges[i]] = 1;
    for (size_t i = 0; i < segment->read_count; i++)
        features[FIRST_READ_FEATURE + segment->reads[i].cell % READ_FEATURES] = 1;
    if (segment->end.ram)
        note_counters(progress, segment, features);
}
