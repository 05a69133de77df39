#include "harness/atari/computer/cell_log.h"

#include "harness/base/memory.h"

enum { LONGEST_WRITE = 2 /* frames */ };

cell_log_t cell_log_open(computer_machine_t *machine, st_range_t range)
{
    return (cell_log_t){machine, range,
                        allocate((range.end - range.start) / GROUP_BYTES + 1, sizeof(cell_t))};
}

void cell_log_close(cell_log_t *log)
{
    for (uint32_t i = 0; i < (log->range.end - log->range.start) / GROUP_BYTES; i++)
        free(log->cells[i].events);
    free(log->cells);
    computer_machine_watch(log->machine, NULL);
}

cell_t *cell_log_at(const cell_log_t *log, uint32_t address)
{
    const uint32_t offset = address - log->range.start;
    return offset < log->range.end - log->range.start && offset % GROUP_BYTES == 0
               ? &log->cells[offset / GROUP_BYTES]
               : NULL;
}

static cell_event_t *last_event(const cell_t *cell)
{
    return cell->count ? &cell->events[cell->count - 1] : NULL;
}

static cell_event_t *add_event(cell_t *cell, cell_event_t event)
{
    if (!cell->events || cell->count == cell->capacity) {
        cell->capacity = 2 * cell->capacity + 8;
        cell->events = reallocate(cell->events, (size_t)cell->capacity, sizeof event);
    }
    cell->events[cell->count++] = event;
    return last_event(cell);
}

/* The processor may have left the routine that began a blit, or that called TOS. */
static st_writer_t writer_of(const computer_machine_t *machine, const st_access_t *access)
{
    const m68k_t *cpu = &machine->st->cpu;
    st_writer_t writer = {
        machine->history.frames + 1, access->agent, access->site.pc, {access->site.caller}};
    uint32_t level = 0;
    while (level < M68K_CALLS && m68k_return_address(cpu, level) != access->site.caller)
        level++;
    for (uint32_t i = 1; i < WRITER_CALLERS; i++)
        writer.callers[i] = m68k_return_address(cpu, level + i);
    return writer;
}

static void note_write(void *context, const st_access_t *access)
{
    cell_log_t *log = context;
    const uint32_t offset = (access->address - log->range.start) % GROUP_BYTES;
    cell_t *cell = cell_log_at(log, access->address - offset);
    if (!cell || !cell->is_wanted)
        return;
    const st_writer_t writer = writer_of(log->machine, access);
    const uint8_t bytes = (uint8_t)(((1 << access->size) - 1) << offset);
    cell_event_t *event = last_event(cell);
    if (!event || !event->is_write || event->written & bytes ||
        writer.frame - event->writer.frame > LONGEST_WRITE) {
        const planar_t now = planar_load(log->machine->st->memory.ram + access->address - offset);
        event = add_event(cell, (cell_event_t){.is_write = true, .pixels = now, .before = now});
    }
    const unsigned shift = 8 * (GROUP_BYTES - offset - access->size);
    const planar_t mask = (planar_t)(access->size == 1 ? 0xFF : 0xFFFF) << shift;
    event->pixels = (event->pixels & ~mask) | ((planar_t)access->value << shift & mask);
    event->written |= bytes;
    event->writer = writer;
}

static void note_showing(cell_t *cell, cell_event_t showing)
{
    const cell_event_t *last = last_event(cell);
    if (!last || last->is_write || last->scene != showing.scene || last->column != showing.column ||
        last->y != showing.y || last->is_at_edge != showing.is_at_edge)
        add_event(cell, showing);
}

static bool is_at_edge(const st_camera_t *camera, int column, int y)
{
    return column == 0 || column >= SCREEN_GROUPS - 1 || y < camera->top + EDGE_LINES ||
           y >= camera->bottom - EDGE_LINES;
}

static void note_showings(cell_log_t *log)
{
    const computer_machine_t *machine = log->machine;
    const st_camera_t *camera = &machine->history.camera;
    for (int y = camera->top; camera->is_placed && y < camera->bottom; y++) {
        const st_line_t *line = &machine->frame.lines[y];
        if (!st_range_overlaps(log->range, line->shifter.address, ST_LINE_BYTES) ||
            !camera_moves_line(camera, line))
            continue;
        for (int column = 0; column < SCREEN_GROUPS + (camera->fine > 0); column++) {
            cell_t *cell = cell_log_at(log, line->shifter.address + (uint32_t)column * GROUP_BYTES);
            if (cell && cell->is_wanted)
                note_showing(cell, (cell_event_t){.pixels = st_line_group(line, column),
                                                  .scene = camera->scene,
                                                  .column = camera->column + column,
                                                  .y = camera->y + y,
                                                  .is_at_edge = is_at_edge(camera, column, y),
                                                  .first_frame = machine->history.frames});
        }
    }
}

void cell_log_play(cell_log_t *log, const controls_t *controls, int count)
{
    if (log->machine->st->hooks.context != log)
        computer_machine_watch(
            log->machine, &(st_hooks_t){.context = log, .write = note_write, .writes = log->range});
    for (int i = 0; i < count; i++) {
        computer_machine_run(log->machine, controls[i], NULL);
        note_showings(log);
    }
}
