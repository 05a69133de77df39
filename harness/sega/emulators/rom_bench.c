#include "harness/sega/emulators/rom_bench.h"

#include <string.h>

#include "harness/base/memory.h"
#include "harness/sega/emulators/rom_presses.h"
#include "harness/sega/view.h"
#include "models/common/util.h"

enum { STOLEN_CYCLES = 37, OTHER_R = 0x55 };

/* Most cores begin a frame with the blanking that ends ours. */
static const int press_delays[PRESS_DELAYS] = {1, 0, 2, -1};

void bench_forget(bench_t *bench)
{
    for (size_t i = 0; i < PRESS_DELAYS; i++) {
        free(bench->theirs[i]);
        bench->theirs[i] = NULL;
    }
    free(bench->buttons);
}

static void power_on(bench_t *bench, switches_t flipped)
{
    const sega_pair_t *pair = &bench->core.pair;
    console_power_on(&bench->console, bench->game.file.cartridge, pair->quirks[0] ^ flipped,
                     pair->pal, &bench->contents);
}

static bool shows_unknown_gap(bench_t *bench)
{
    const quirk_set_t gap =
        core_unknown_quirks(bench->core.pair.machines[0]) & QUIRK_BIT(QUIRK_GAP_PATTERN);
    power_on(bench, 0);
    for (int i = 0; gap && i < bench->input.frames; i++) {
        console_hold_buttons(&bench->console, bench->buttons[i]);
        console_run_frame(&bench->console, &bench->canvas, NULL);
        if (bench->console.vdp.quirks.consulted & gap)
            return true;
    }
    return false;
}

void bench_load(bench_t *bench, const rom_input_t *input)
{
    if (bench->loaded &&
        memcmp((const void *)&bench->input, (const void *)input, sizeof *input) == 0)
        return;
    bench_forget(bench);
    memcpy(&bench->input, input, sizeof *input);
    bench->loaded = true;
    bench->failed = false;
    bench->buttons = rom_input_buttons(input);
    rom_presses_contents(input, &bench->contents);
    bench->hides_left_column = bench->core.process.geometry.crops_mask || shows_unknown_gap(bench);
}

static void play_frame(bench_t *bench, int index, const console_probe_t *probe)
{
    console_hold_buttons(&bench->console,
                         index < 0 || index >= bench->input.frames ? 0 : bench->buttons[index]);
    console_run_frame(&bench->console, &bench->canvas, probe);
    core_picture_from_vdp(&bench->core.process.geometry, &bench->canvas, &bench->picture);
    if (bench->hides_left_column)
        core_picture_hide_left_column(&bench->picture);
}

static void play_to_blanking(bench_t *bench)
{
    console_trace_t trace;
    do
        console_step(&bench->console, &bench->canvas, NULL, &trace);
    while (bench->console.vdp.line != VDP_HEIGHT);
}

footage_t bench_film_ours(bench_t *bench, switches_t flipped, jolt_t jolt, uint8_t *features)
{
    console_t *console = &bench->console;
    footage_t footage = {.frames = allocate(bench->input.frames, sizeof(frame_record_t))};
    const console_probe_t probe = {.edges = features, .edge_mask = EDGE_COUNT - 1};
    power_on(bench, flipped);
    if (jolt.cycles_and_r)
        z80_set_r(&console->cpu, OTHER_R);
    for (int i = 0; i < bench->input.frames; i++) {
        console->cpu.cycle += jolt.cycles_and_r ? STOLEN_CYCLES : 0;
        if (jolt.presses_at_blanking)
            play_to_blanking(bench);
        play_frame(bench, i - jolt.press_delay, &probe);
        footage.frames[i].picture = core_picture_hash(&bench->picture);
        footage.count += !console->vdp.events;
    }
    footage.consulted = console->vdp.quirks.consulted;
    return footage;
}

static bool run_core(target_t *target, size_t delay, int first_picture, int picture_count)
{
    bench_t *bench = target->state;
    const int frames = bench->input.frames;
    buttons_t *buttons = allocate(frames, sizeof *buttons);
    for (int i = MAX(press_delays[delay], 0); i < frames + MIN(press_delays[delay], 0); i++)
        buttons[i] = bench->buttons[i - press_delays[delay]];
    uint8_t ram[CONSOLE_RAM_SIZE];
    rom_presses_first_ram(&bench->game, &bench->input, ram);
    const core_request_t request = {bench->game.file.image,
                                    bench->game.file.size,
                                    ram,
                                    buttons,
                                    {.frames = frames,
                                     .first_picture = first_picture,
                                     .picture_count = picture_count,
                                     .hides_left_column = bench->hides_left_column}};
    bool ran = core_process_run(&bench->core.process, &request, &target->failure);
    free(buttons);
    return ran;
}

const frame_record_t *bench_film_theirs(target_t *target, size_t delay)
{
    bench_t *bench = target->state;
    const core_process_t *process = &bench->core.process;
    if (bench->theirs[delay])
        return bench->theirs[delay];
    frame_record_t *frames = bench->theirs[delay] = allocate(bench->input.frames, sizeof *frames);
    bool ran = run_core(target, delay, 0, 0);
    for (int i = 0; ran && i < process->outcome.frames_done; i++)
        frames[i].picture = process->job->hashes[i];
    bench->failed = !ran || core_side_failed(&bench->core, NULL);
    return frames;
}

static picture_t their_picture(target_t *target, size_t delay, int frame, int *first_kept)
{
    static const core_picture_t black = {.height = VDP_HEIGHT};
    core_process_t *process = &((bench_t *)target->state)->core.process;
    if (*first_kept == 0 || frame >= *first_kept + CORE_MAX_PICTURES) {
        *first_kept = frame;
        run_core(target, delay, frame, CORE_MAX_PICTURES);
    }
    bool exists = !problem_is_set(&target->failure) && frame <= process->outcome.frames_done;
    const core_picture_t *picture =
        exists ? core_process_picture(process, frame - *first_kept) : &black;
    return sega_picture(picture->pixels[0], picture->height);
}

void bench_show(target_t *target, switches_t flipped, size_t delay, viewer_t *viewer)
{
    bench_t *bench = target->state;
    int first_kept = 0;
    power_on(bench, flipped);
    for (int frame = 1; frame <= bench->input.frames; frame++) {
        play_frame(bench, frame - 1, NULL);
        const uint64_t hashes[2] = {core_picture_hash(&bench->picture),
                                    bench->theirs[delay][frame - 1].picture};
        bool wanted = frame >= viewer->first_picture && frame <= viewer->last_picture;
        picture_t pictures[2] = {{0}};
        if (wanted) {
            pictures[0] = sega_picture(bench->picture.pixels[0], bench->picture.height);
            pictures[1] = their_picture(target, delay, frame, &first_kept);
        }
        viewer->show(viewer, frame, hashes, wanted ? pictures : NULL);
        picture_free(&pictures[0]);
        picture_free(&pictures[1]);
    }
}
