#include "harness/sega/emulators/core_machine.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/view.h"

enum { GATE_RUNS = 10, SHRINK_LIMIT = 40, STOLEN_CYCLES = 37, OTHER_R = 0x55 };

bool core_rom_open(target_t *target, size_t size, fields_t *settings, problem_t *problem)
{
    bool opened = rom_open(target, size, settings, problem);
    game_of(target)->clean_power_on = true;
    target->gate_runs = GATE_RUNS;
    target->shrink_limit = SHRINK_LIMIT;
    return opened;
}

static void power_on_console(const rom_t *rom, const play_t *play, quirk_set_t quirks,
                             console_t *console)
{
    console_contents_t *contents = allocate(2, sizeof *contents);
    console_clean_contents(&contents[0]);
    play_contents(play, &contents[1]);
    memcpy(contents[0].ram, contents[1].ram, sizeof contents->ram);
    console_power_on(console, rom->file.cartridge, quirks, rom->pair.pal, contents);
    free(contents);
}

static void power_on_core(machine_t *machine, const setup_t *setup)
{
    core_machine_t *core = (core_machine_t *)machine;
    console_t *console = allocate(1, sizeof *console);
    power_on_console(core->rom, setup->play, core->rom->pair.quirks[0], console);
    memcpy(core->ram, console->cells, sizeof core->ram);
    free(console);
    for (int i = 0; i < setup->frames; i++)
        core->buttons[i] = (buttons_t)setup->controls[i];
    core->request.plan.frames = setup->frames;
    core->request.plan.picture_count = core->played = 0;
    core->has_run = false;
}

static void run_core_frame(machine_t *machine, const frame_job_t *job)
{
    core_machine_t *core = (core_machine_t *)machine;
    core_process_t *process = core->process;
    core_plan_t *plan = &core->request.plan;
    const int frame = ++core->played;
    if (job->picture &&
        (!plan->picture_count || frame >= plan->first_picture + plan->picture_count)) {
        plan->first_picture = frame;
        plan->picture_count = CORE_MAX_PICTURES;
        core->has_run = false;
    }
    if (!core->has_run && (job->record || job->picture) && !problem_is_set(core->failure)) {
        core_process_run(process, &core->request, core->failure);
        core->has_run = true;
    }
    const bool broken = problem_is_set(core->failure),
               shown = !broken && frame <= process->outcome.frames_done;
    if (job->picture) {
        static const core_picture_t black = {.height = VDP_HEIGHT};
        const core_picture_t *kept =
            shown ? core_process_picture(process, frame - plan->first_picture) : &black;
        *job->picture = sega_picture(kept->pixels[0], kept->height);
    }
    if (job->record && shown)
        job->record->picture =
            (plan->hashes_frames ? process->job->frame_hashes : process->job->hashes)[frame - 1];
    if (job->record && (!shown || (frame == plan->frames && process->ending != CORE_FINISHED)))
        job->record->stop = broken                         ? STOP_BROKEN
                            : process->ending == CORE_HUNG ? STOP_HUNG
                                                           : STOP_CRASHED;
}

void core_machine_open(core_machine_t *core, target_t *target, core_process_t *process)
{
    static const machine_kind_t kind = {power_on_core, .run_frame = run_core_frame};
    core->rom = target->state;
    core->machine = (machine_t){
        &kind, .identity = hash_more(target->hash, process->path, strlen(process->path))};
    core->process = process;
    core->failure = &target->failure;
    core->request = (core_request_t){core->rom->file.image, core->rom->file.size, core->ram,
                                     .buttons = core->buttons};
}

static void power_on_framed(machine_t *machine, const setup_t *setup)
{
    framed_console_t *framed = (framed_console_t *)machine;
    power_on_console(framed->core->rom, setup->play, setup->switches, &framed->console);
    if (framed->perturbation.cycles_and_r)
        z80_set_r(&framed->console.cpu, OTHER_R);
}

static void run_framed_frame(machine_t *machine, const frame_job_t *job)
{
    framed_console_t *framed = (framed_console_t *)machine;
    console_t *console = &framed->console;
    console->cpu.cycle += framed->perturbation.cycles_and_r ? STOLEN_CYCLES : 0;
    for (bool waits = framed->perturbation.presses_at_blanking; waits;
         waits = console->vdp.line != VDP_HEIGHT)
        console_step(console, &framed->canvas, NULL, &(console_trace_t){0});
    console_hold_buttons(console, (buttons_t)job->controls);
    console_run_frame(console, &framed->canvas,
                      &(console_probe_t){.edges = job->edges, .edge_mask = EDGE_COUNT - 1});
    core_picture_from_vdp(&framed->core->process->geometry, &framed->canvas, &framed->picture);
    if (framed->core->request.plan.hides_left_column)
        core_picture_hide_left_column(&framed->picture);
    if (job->picture)
        *job->picture = sega_picture(framed->picture.pixels[0], framed->picture.height);
    if (job->record)
        *job->record = (frame_record_t){core_picture_hash(&framed->picture),
                                        .consulted = console->vdp.quirks.consulted,
                                        .own = {console->vdp.events != 0}};
}

void framed_console_open(framed_console_t *framed, const core_machine_t *core)
{
    static const machine_kind_t kind = {power_on_framed, .run_frame = run_framed_frame};
    framed->machine = (machine_t){&kind, .program_size = core->rom->file.size};
    framed->core = core;
}
