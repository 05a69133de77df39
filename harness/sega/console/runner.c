#include "harness/sega/console/runner.h"

#include <string.h>

#include "harness/base/hash.h"
#include "harness/base/memory.h"
#include "harness/sega/view.h"
#include "models/common/util.h"

runner_t runner_start(workbench_t *bench, int side, const setup_t *setup, const buttons_t *buttons,
                      int frames)
{
    return (runner_t){.bench = bench,
                      .side = side,
                      .setup = setup,
                      .buttons = buttons,
                      .frames = frames,
                      .r = setup->contents.r};
}

void runner_console(const runner_t *runner, console_t *console)
{
    if (runner->segment)
        snapshot_restore(&runner->segment->end, runner->setup, runner->r, console);
    else
        setup_power_on(runner->setup, console);
}

/* Stands in for a snapshot's hash before the first frame. */
static uint64_t power_on_hash(const setup_t *setup)
{
    if (setup->quirks & QUIRK_BIT(QUIRK_BOOT_REGISTERS))
        return setup->r_series;
    return hash_more((uint64_t)setup->contents.sp << 8 | setup->r_series, setup->contents.registers,
                     sizeof setup->contents.registers);
}

/* Reads the console's records of the frame just run, and clears them. */
static frame_record_t take_record(console_t *console, canvas_t *canvas, int last_height)
{
    const vdp_frame_t *frame = &canvas->frame;
    vdp_t *vdp = &console->vdp;
    z80_t *cpu = &console->cpu;
    bool redrawn = frame->lines_drawn > 0 || frame->height != last_height;
    if (redrawn)
        canvas->hash = hash_bytes(frame->pixels, (size_t)frame->height * VDP_WIDTH);
    frame_record_t record = {
        .picture = canvas->hash,
        .sound = console->sound_digest,
        .events = vdp->events,
        .consulted = vdp->quirks.consulted,
        .mode_changes = {vdp->mode_changes[0], vdp->mode_changes[1]},
        .signs = (uint8_t)console->signs,
        .flags_read = console->flags_read,
        .video_uses = vdp->unwritten.used,
        .boot_used = cpu->boot_used,
        .r = cpu->r_touched ? z80_r(cpu) : 0,
        .touched_r = cpu->r_touched,
        .alive = console->pads_read || console->video_digest || console->sound_digest,
        .redrawn = redrawn,
    };
    console->video_digest = console->sound_digest = vdp->events = 0;
    vdp->quirks.consulted = vdp->mode_changes[0] = vdp->mode_changes[1] = 0;
    console->signs = 0;
    console->flags_read = vdp->unwritten.used = cpu->boot_used = 0;
    console->pads_read = cpu->r_touched = false;
    return record;
}

static void keep_reads(segment_t *segment, const runner_t *runner, const cell_set_t *read)
{
    size_t count = 0;
    for (size_t i = 0; i < sizeof read->bits; i++)
        count += read->bits[i] ? (size_t)__builtin_popcount(read->bits[i]) : 0;
    segment->reads = allocate(count, sizeof *segment->reads);
    for (uint32_t cell = 0; segment->read_count < count; cell++)
        if (cell_set_has(read, cell))
            segment->reads[segment->read_count++] = (cell_read_t){
                (uint16_t)cell, setup_cell(runner->setup, cell), runner->bench->readers[cell]};
}

/* Empties the map as it goes. */
static void keep_edges(segment_t *segment, uint8_t *map)
{
    uint16_t edges[EDGE_COUNT];
    size_t count = 0;
    for (uint8_t *hit = map; (hit = memchr(hit, 1, (size_t)(map + EDGE_COUNT - hit))); *hit = 0)
        edges[count++] = (uint16_t)(hit - map);
    segment->edges = memcpy(allocate(count, sizeof *edges), edges, count * sizeof *edges);
    segment->edge_count = count;
}

static segment_t *run_segment(const runner_t *runner, int length, picture_t *pictures)
{
    workbench_t *bench = runner->bench;
    console_t *console = &bench->console;
    canvas_t *canvas = &bench->canvases[runner->side];
    cell_set_t read = {0};
    const console_probe_t probe = {.unwritten_reads = &read,
                                   .first_readers = bench->readers,
                                   .edges = bench->edges,
                                   .edge_mask = EDGE_COUNT - 1};
    segment_t *segment = allocate(1, sizeof *segment);
    runner_console(runner, console);
    /* This switch is consulted when the cartridge is turned off, and acts for as long as it is. */
    if (console->memory_control != MEMORY_CONTROL_RUNNING)
        has_quirk(&console->vdp.quirks, QUIRK_MEMORY_CONTROL);

    for (int i = 0; i < length; i++) {
        int last_height = canvas->frame.height;
        setup_begin_frame(runner->setup, runner->played + i, console);
        console_hold_buttons(console, runner->buttons[runner->played + i]);
        segment->buttons |= console->buttons;
        console_run_frame(console, &canvas->frame, &probe);
        segment->frames[i] = take_record(console, canvas, last_height);
        segment->quirks.consulted |= segment->frames[i].consulted;
        segment->video_uses |= segment->frames[i].video_uses;
        segment->touched_r |= segment->frames[i].touched_r;
        if (pictures)
            pictures[i] = sega_picture(canvas->frame.pixels[0], canvas->frame.height);
    }
    segment->quirks.enabled = runner->setup->quirks;
    segment->video_hash = runner->setup->video_hash;
    /* R stands in for the noise on an undriven bus. */
    segment->touched_r |= (segment->quirks.consulted & segment->quirks.enabled &
                           QUIRK_BIT(QUIRK_INTERRUPT_BUS_BYTE)) != 0;
    segment->first_r = runner->r;
    segment->last_r = z80_r(&console->cpu);
    keep_reads(segment, runner, &read);
    keep_edges(segment, bench->edges);
    segment->end = snapshot_take(console);
    return segment;
}

int runner_advance(runner_t *runner, picture_t pictures[SEGMENT_FRAMES])
{
    int length = MIN(SEGMENT_FRAMES, runner->frames - runner->played);
    uint64_t key =
        hash_more(runner->segment ? runner->segment->end.hash : power_on_hash(runner->setup),
                  runner->buttons + runner->played, (size_t)length * sizeof(buttons_t));
    const bool *idle = runner->setup->idle_frames;
    if (idle && memchr(idle + runner->played, true, (size_t)length))
        key = hash_more(key ^ runner->setup->idling, idle + runner->played, (size_t)length);
    segment_cache_t *cache = &runner->bench->cache;
    const segment_t *found = pictures ? NULL : segment_find(cache, key, runner->setup, runner->r);
    runner->ran = !found;
    if (!found) {
        segment_t *segment = run_segment(runner, length, pictures);
        segment->key = key;
        segment_add(cache, segment);
        found = segment;
    }
    runner->segment = found;
    runner->r = segment_last_r(found, runner->r);
    runner->played += length;
    return length;
}

void runner_resume_from(runner_t *runner, console_t *console)
{
    segment_t *segment = allocate(1, sizeof *segment);
    runner->r = z80_r(&console->cpu);
    segment->end = snapshot_take(console);
    segment->key = ~segment->end.hash; /* the cache owns it, and nothing asks for this key */
    segment_add(&runner->bench->cache, segment);
    runner->segment = segment;
}

void runner_seek(runner_t *runner, int frames, console_t *console)
{
    while (runner->played + SEGMENT_FRAMES <= frames)
        runner_advance(runner, NULL);
    runner_console(runner, console);
    for (int played = runner->played; played < frames; played++) {
        setup_begin_frame(runner->setup, played, console);
        console_hold_buttons(console, runner->buttons[played]);
        console_run_frame(console, NULL, NULL);
    }
}

cell_reads_t *runner_collect_reads(runner_t runner, cell_reads_t *reads)
{
    if (!reads)
        reads = allocate(1, sizeof *reads);
    while (runner.played < runner.frames) {
        int start = runner.played;
        runner_advance(&runner, NULL);
        for (size_t i = 0; i < runner.segment->read_count; i++) {
            const cell_read_t *read = &runner.segment->reads[i];
            if (cell_set_has(&reads->set, read->cell))
                continue;
            cell_set_add(&reads->set, read->cell);
            reads->cells[reads->count++] = read->cell;
            reads->readers[read->cell] = read->reader;
            reads->segment_starts[read->cell] = (uint16_t)start;
        }
    }
    return reads;
}
