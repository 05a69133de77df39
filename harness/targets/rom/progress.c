#include "harness/targets/rom/progress.h"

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
    features[(key * 0x9E3779B1U >> 16) % COUNTER_FEATURES] = 1;
}

/* A room that is reached with a key is not the room without it, so a climb also counts together
   with each recent one that still stands. */
static void note_climb(progress_t *progress, const uint8_t *ram, uint32_t cell, uint8_t *features)
{
    const uint32_t key = cell * COUNTER_LIMIT + ram[cell];
    set_feature(features, key);
    uint16_t standing[RECENT_COUNTERS] = {(uint16_t)cell};
    int count = 1;
    for (int i = 0; i < progress->recent_count && count < RECENT_COUNTERS; i++) {
        uint16_t other = progress->recent[i];
        if (other == cell || ram[other] != progress->highest[other])
            continue;
        standing[count++] = other;
        set_feature(features, key + (other + 1u) * CONSOLE_RAM_SIZE * COUNTER_LIMIT);
    }
    memcpy(progress->recent, standing, sizeof standing);
    progress->recent_count = count;
}

/* Clocks, positions and random numbers do not go up by one and then stay. */
bool progress_note(progress_t *progress, const stretch_t *stretch, uint8_t *features)
{
    const uint8_t *ram = snapshot_ram(&stretch->end);
    bool climbed = false;
    for (uint32_t first = 0; first < CONSOLE_RAM_SIZE; first += BLOCK) {
        if (!any_settled_higher(progress, ram, first))
            continue;
        for (uint32_t cell = first; cell < first + BLOCK; cell++) {
            uint8_t value = ram[cell];
            if (value != progress->last[cell] || value <= progress->highest[cell])
                continue;
            if (value == progress->highest[cell] + 1 && value < COUNTER_LIMIT) {
                note_climb(progress, ram, cell, features);
                climbed = true;
            }
            progress->highest[cell] = value;
        }
    }
    memcpy(progress->last, ram, sizeof progress->last);
    return climbed;
}

int progress_milestone(runner_t runner, int back)
{
    struct {
        progress_t progress;
        uint8_t counters[COUNTER_FEATURES], edges[EDGE_COUNT];
    } *seen = allocate(1, sizeof *seen);
    int *milestones = allocate((size_t)runner.frames / STRETCH_FRAMES + 1, 2 * sizeof *milestones);
    int count = 0;
    while (runner.played < runner.frames) {
        int start = runner.played;
        runner_advance(&runner, NULL);
        if (progress_note(&seen->progress, runner.stretch, seen->counters))
            milestones[count++] = start;
        bool novel = false;
        for (size_t i = 0; i < runner.stretch->edge_count; i++) {
            novel |= !seen->edges[runner.stretch->edges[i]];
            seen->edges[runner.stretch->edges[i]] = 1;
        }
        if (novel)
            milestones[count++] = runner.played;
    }
    int frame = milestones[MAX(count - 1 - back, 0)];
    free(milestones);
    free(seen);
    return frame;
}
