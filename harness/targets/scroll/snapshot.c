#include "harness/targets/scroll/snapshot.h"

#include "harness/base/memory.h"

st_snapshot_t *scroll_snapshot(target_t *target, const play_t *play, int side, int frame)
{
    rig_t *rig = scroll_ready(target)->rig;
    const side_t *taken = &rig->sides[side];
    fill_st_ram(taken->ram, ST_RAM_SIZE, play->ram);
    rig_seek(rig, play, 1u << side, frame);
    if (!taken->is_running)
        return NULL;
    st_snapshot_t *snapshot = allocate(1, sizeof *snapshot);
    memcpy(snapshot->ram, taken->ram, ST_RAM_SIZE);
    snapshot->machine = *taken->machine;
    screen_capture(&snapshot->seen, taken->machine->lines, taken->ram);
    snapshot->expected = snapshot->seen;
    if (rig_find_errors(rig, side, &(errors_t){0}) || rig->bench->base.name)
        reference_draw(&snapshot->expected, &taken->view, taken->machine->lines, taken->ram);
    return snapshot;
}
