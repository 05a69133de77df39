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
                features[((cell * COUNTER_LIMIT + value) * 0x9E3779B1U >> 16) % COUNTER_FEATURES] =
                    1;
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
