#include "harness/atari/computer/opening.h"

#include "harness/atari/computer/freeze.h"
#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/game/segment.h"

enum {
    FIRST_STAGE = 4 * SEGMENT_FRAMES, /* each lasts a segment longer than the one before */
    LEAST_MOTION = ST_FRAMES_A_SECOND,
    DEMO_BUSY_ONE_IN = 8, /* frames */
};

static void play_until(computer_machine_t *machine, controls_t held, int frames, uint8_t *edges)
{
    while (machine->history.frames < frames && !machine->history.stopped_at)
        computer_machine_run(machine, held, edges);
}

/* For a program that nothing steers. `busy` is how many of the last stage's frames were. */
static bool is_all_there_is(computer_machine_t *machine, const tryout_t *tryout, int busy,
                            int frames)
{
    const bool has_moved = machine->history.moving_frames >= LEAST_MOTION;
    if (machine->history.stopped_at || tryout->quits_at_any_key)
        return has_moved;
    if (busy * DEMO_BUSY_ONE_IN >= frames)
        return true;
    const loop_kind_t loop = freeze_examine(machine).kind;
    return (loop == LOOP_RESTS || loop == LOOP_HALTS) && !machine->history.file_missed_at;
}

opening_t opening_find(computer_machine_t *machine)
{
    opening_t opening = {0};
    uint8_t *edges = allocate(EDGE_COUNT, 1);
    uint64_t code_tried = 0;
    int length = 0, busy_before = 0;
    computer_machine_restart(machine);
    for (int stage = 0; stage < OPENING_STAGES && !machine->history.stopped_at; stage++) {
        if (opening.tryout.answer_count > 0) {
            const press_t press = {(uint16_t)(opening.frames + 1), TRYOUT_PRESS_FRAMES,
                                   opening.tryout.answers[0]};
            opening.presses[opening.press_count++] = press;
            play_until(machine, press.held, opening.frames + press.length, edges);
        }
        length = FIRST_STAGE + stage * SEGMENT_FRAMES;
        opening.frames += length;
        busy_before = machine->history.busy_frames;
        play_until(machine, 0, opening.frames, edges);
        /* While the same code runs, it would give the same answers. */
        const uint64_t code = hash_bytes(edges, EDGE_COUNT);
        if (code == code_tried) {
            opening.tryout.answer_count = 0;
            continue;
        }
        code_tried = code;
        opening.tryout = tryout_make(machine, edges);
        if (opening.tryout.steering != NOT_STEERED)
            break;
    }
    free(edges);
    opening.gets_past = opening.tryout.steering != NOT_STEERED ||
                        is_all_there_is(machine, &opening.tryout,
                                        machine->history.busy_frames - busy_before, length);
    return opening;
}
