#include "harness/game/progress.h"

#include <string.h>

#include "harness/base/memory.h"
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
static bool note_counters(progress_t *progress, const segment_t *segment, uint8_t *features)
{
    const uint8_t *ram = segment->end.ram;
    bool climbed = false;
    for (uint32_t first = 0; first < WATCHED_RAM_SIZE; first += BLOCK) {
        if (!any_settled_higher(progress, ram, first))
            continue;
        for (uint32_t cell = first; cell < first + BLOCK; cell++) {
            uint8_t value = ram[cell];
            if (value != progress->last[cell] || value <= progress->highest[cell])
                continue;
            if (value == progress->highest[cell] + 1 && value < COUNTER_LIMIT) {
                note_climb(progress, segment, cell, features);
                climbed = true;
            }
            progress->highest[cell] = value;
        }
    }
    memcpy(progress->last, ram, sizeof progress->last);
    progress->last_held = segment->held;
    return climbed;
}

bool progress_note(progress_t *progress, const segment_t *segment, uint8_t *features)
{
    for (size_t i = 0; i < segment->edge_count; i++)
        features[segment->edges[i]] = 1;
    for (size_t i = 0; i < segment->read_count; i++)
        features[FIRST_READ_FEATURE + segment->reads[i].cell % READ_FEATURES] = 1;
    return segment->end.ram && note_counters(progress, segment, features);
}

static bool takes_new_branch(const segment_t *segment, const uint8_t *features)
{
    for (size_t i = 0; i < segment->edge_count; i++)
        if (!features[segment->edges[i]])
            return true;
    return false;
}

static size_t counters_among(const feature_list_t *new_features, const uint8_t *features)
{
    size_t count = 0;
    for (size_t i = 0; i < new_features->count; i++)
        count +=
            new_features->items[i] >= FIRST_COUNTER_FEATURE && features[new_features->items[i]];
    return count;
}

int *progress_milestones(player_t player, const feature_list_t *new_features, int *count)
{
    progress_t *progress = allocate(1, sizeof *progress);
    uint8_t *features = allocate(FEATURE_COUNT, 1);
    if (new_features) {
        memset(features, 1, EDGE_COUNT);
        for (size_t i = 0; i < new_features->count; i++)
            features[new_features->items[i]] = 0;
    }
    int *milestones = allocate((size_t)player.frames / SEGMENT_FRAMES + 2, sizeof *milestones);
    *count = 0;
    for (size_t counters = 0; player.played < player.frames;) {
        int start = player.played;
        player_advance(&player, NULL);
        bool branched = takes_new_branch(player.segment, features);
        bool climbed = progress_note(progress, player.segment, features);
        if (climbed && new_features) {
            size_t before = counters;
            counters = counters_among(new_features, features);
            climbed = counters > before;
        }
        /* A climb is seen only once the counter has stayed, a segment later. */
        if (climbed && (*count == 0 || milestones[*count - 1] != start))
            milestones[(*count)++] = start;
        if (branched)
            milestones[(*count)++] = player.played;
    }
    free(features);
    free(progress);
    return milestones;
}
