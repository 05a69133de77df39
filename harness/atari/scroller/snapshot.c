#include "harness/atari/scroller/snapshot.h"

#include "harness/base/memory.h"

scroll_snapshot_t *scroll_snapshot(target_t *target, const scroll_play_t *play, int side, int frame)
{
    scroll_runner_t *runner = scroll_ready(target)->runner;
    const side_t *taken = &runner->sides[side];
    fill_st_ram(taken->ram, ST_RAM_SIZE, play->ram);
    scroll_runner_seek(runner, play, 1u << side, frame);
    if (!taken->is_running)
        return NULL;
    scroll_snapshot_t *snapshot = allocate(1, sizeof *snapshot);
    memcpy(snapshot->ram, taken->ram, ST_RAM_SIZE);
    snapshot->machine = *taken->machine;
    screen_capture(&snapshot->seen, taken->machine->lines, taken->ram);
    snapshot->expected = snapshot->seen;
    if (scroll_runner_find_errors(runner, side, &(errors_t){0}) || runner->bench->base.name)
        reference_draw(&snapshot->expected, &taken->view, taken->machine->lines, taken->ram);
    return snapshot;
}
