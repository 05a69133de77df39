#include "harness/atari/computer/ghost.h"

#include <assert.h>
#include <stdlib.h>

#include "harness/atari/computer/cell_damage.h"

enum {
    /* Of a patch's lines and those around it, so many must be wrong, and differ from the line
       above. Plain colour proves nothing: any patch of sky is like any other. */
    LINES_AROUND = 4,
    LEAST_WRONG_LINES = 7,
    LEAST_CHANGES = 4,
    MOST_LINES = 96, /* that the largest ghost reaches from any of its patches */

    /* In frames. */
    LEAD_IN = 24, /* watched before a patch left the screen */
    SHORT_HISTORY = 1024,
    LONG_HISTORY = 4096,
    SPRITE_TEST = 12,  /* a sprite is drawn again within these */
    LEAST_STAY = 32,   /* for a ghost that scrolls away by itself */
    UNTOUCHED = 48,    /* after these a sprite may pass over it */
    LONGEST_STAY = 400 /* an animation shows another picture within these */
};

typedef struct {
    player_t player;
    computer_machine_t *machine;
    int frame, stride;
    suspects_t suspects;
} inquiry_t;

static uint32_t address_near(const inquiry_t *inquiry, const suspect_t *suspect, int columns,
                             int lines)
{
    return suspect->address + (uint32_t)(lines * inquiry->stride + columns * GROUP_BYTES);
}

static bool right_was_seen(const inquiry_t *inquiry, const cell_log_t *log,
                           const suspect_t *suspect)
{
    planar_t right[PATCH_LINES];
    for (int i = 0; i < PATCH_LINES; i++)
        right[i] = cell_study(log, address_near(inquiry, suspect, 0, i)).right;
    bool seen = false;
    for (int i = 0; i < PLACE_LOOKS; i++)
        seen |= suspect->other_looks[i] == scenery_look(right);
    return seen;
}

/* Across the buffer a fold moves tiles by one line, as nothing else does. Down a ring it keeps them
   whole, and they repeat, so that needs all the evidence. */
static bool is_folded(const cell_finding_t *found, const cell_event_t *shown, bool seen)
{
    if (!found->source)
        return found->overhang_from && seen;
    if (found->source->column == shown->column)
        return seen && found->was_filled && found->was_repeated;
    return seen || found->was_filled;
}

/* With `folded` the fold must be proved; without, only that the right scenery was drawn over. Gives
   one of the patch's own lines that shows it, or -1. */
static int wrong_line(const inquiry_t *inquiry, const cell_log_t *log, const suspect_t *suspect,
                      bool folded)
{
    const bool seen = right_was_seen(inquiry, log, suspect);
    int wrong = 0, changes = 0, own = -1;
    planar_t above = 0;
    for (int line = -LINES_AROUND; line < PATCH_LINES + LINES_AROUND; line++) {
        const uint32_t address = address_near(inquiry, suspect, 0, line);
        const cell_finding_t found = cell_study(log, address);
        if (!found.damage || !(found.fill || (seen && found.had_right)))
            continue;
        const cell_t *cell = cell_log_at(log, address);
        if (folded && !is_folded(&found, &cell->events[cell->count - 1], seen))
            continue;
        changes += wrong++ > 0 && found.damage->pixels != above;
        above = found.damage->pixels;
        own = own < 0 && line >= 0 && line < PATCH_LINES ? line : own;
    }
    return wrong >= LEAST_WRONG_LINES && changes >= LEAST_CHANGES ? own : -1;
}

/* Of the cells within so many columns and lines of a suspect. */
static cell_log_t open_log(const inquiry_t *inquiry, int columns, int lines)
{
    const suspects_t *suspects = &inquiry->suspects;
    const int align = (int)(suspects->items->address % GROUP_BYTES);
    const int top = (int)inquiry->machine->st->memory.size - GROUP_BYTES + align;
    const int reach = (lines + PATCH_LINES) * inquiry->stride;
    int start = top, end = 0;
    for (const suspect_t *it = suspects->items; it < suspects->items + suspects->count; it++) {
        const int address = (int)it->address / GROUP_BYTES * GROUP_BYTES + align;
        start = MIN(start, MAX(address - reach, align));
        end = MAX(end, MIN(address + reach, top));
    }
    cell_log_t log = cell_log_open(inquiry->machine, (st_range_t){(uint32_t)start, (uint32_t)end});
    for (const suspect_t *it = suspects->items; it < suspects->items + suspects->count; it++)
        for (int line = -lines; line < PATCH_LINES + lines; line++)
            for (int column = -columns; column <= columns; column++) {
                cell_t *cell = cell_log_at(&log, address_near(inquiry, it, column, line));
                if (cell)
                    cell->is_wanted = true;
            }
    return log;
}

static void seek(const inquiry_t *inquiry, int frames)
{
    player_t player = inquiry->player;
    player_seek(&player, frames);
}

static cell_log_t log_history(const inquiry_t *inquiry, int first, int columns, int lines)
{
    first = MAX(first, 0) / SEGMENT_FRAMES * SEGMENT_FRAMES;
    seek(inquiry, first);
    cell_log_t log = open_log(inquiry, columns, lines);
    cell_log_play(&log, inquiry->player.controls + first, inquiry->frame - first);
    return log;
}

/* The screen's column that shows an address; -1 if its buffer is not displayed. */
static int column_of(const computer_machine_t *machine, uint32_t address, int stride)
{
    const st_camera_t *camera = &machine->history.camera;
    for (int y = camera->top; y < camera->bottom; y++) {
        const uint32_t offset = address - machine->frame.lines[y].shifter.address;
        if (offset < (uint32_t)stride)
            return (int)offset / GROUP_BYTES;
    }
    return -1;
}

/* Whether a write since the last look shows that the patch is alive. */
static bool is_redrawn(const inquiry_t *inquiry, cell_log_t *log, const suspect_t *suspect,
                       const st_writer_t *culprit, int stayed)
{
    bool redrawn = false;
    for (int line = 0; line < PATCH_LINES; line++) {
        const cell_t *cell = cell_log_at(log, address_near(inquiry, suspect, 0, line));
        for (int i = 0; cell && i < cell->count; i++) {
            const cell_event_t *event = &cell->events[i];
            const bool changes = event->is_write && event->pixels != event->before;
            redrawn |= changes &&
                       (stayed <= UNTOUCHED || (i == 0 && same_callers(&event->writer, culprit)));
        }
    }
    return redrawn;
}

/* Forgets the showings, and all but the first write. */
static void thin_log(cell_log_t *log)
{
    for (uint32_t at = log->range.start; at < log->range.end; at += GROUP_BYTES) {
        cell_t *cell = cell_log_at(log, at);
        int i = 0;
        while (i < cell->count &&
               (!cell->events[i].is_write || cell->events[i].pixels == cell->events[i].before))
            i++;
        if (i < cell->count)
            cell->events[0] = cell->events[i];
        cell->count = i < cell->count;
    }
}

/* Lets go of the controls for so many frames, and keeps the suspects that stay as they are. The
   machine is at the inquiry's frame. */
static void keep_those_that_stay(inquiry_t *inquiry, int frames, const st_writer_t *culprits)
{
    suspects_t *suspects = &inquiry->suspects;
    cell_log_t log = open_log(inquiry, 0, 0);
    enum { WATCHED, STAYS, GOES } fates[MOST_SUSPECTS] = {WATCHED};
    int last_shown[MOST_SUSPECTS] = {0};
    for (int stayed = 1, watched = suspects->count; stayed <= frames && watched > 0; stayed++) {
        cell_log_play(&log, &(controls_t){0}, 1);
        thin_log(&log);
        for (int i = 0; i < suspects->count; i++) {
            const suspect_t *suspect = &suspects->items[i];
            const int column = column_of(inquiry->machine, suspect->address, inquiry->stride);
            last_shown[i] = column >= 0 ? stayed : last_shown[i];
            if (fates[i] != WATCHED)
                continue;
            if (column == 0 || column >= SCREEN_GROUPS - 1 ||
                stayed - last_shown[i] > 3 * LONGEST_TICK)
                fates[i] = last_shown[i] >= LEAST_STAY ? STAYS : GOES;
            else if (is_redrawn(inquiry, &log, suspect, &culprits[i], stayed))
                fates[i] = GOES;
            watched -= fates[i] != WATCHED;
        }
    }
    cell_log_close(&log);
    int kept = 0;
    for (int i = 0; i < suspects->count; i++)
        if (fates[i] != GOES)
            suspects->items[kept++] = suspects->items[i];
    suspects->count = kept;
}

/* Gives the writer of each that it keeps. */
static void keep_those_drawn_over(inquiry_t *inquiry, st_writer_t *culprits)
{
    suspects_t *suspects = &inquiry->suspects;
    int first = inquiry->frame, kept = 0;
    for (int i = 0; i < suspects->count; i++)
        first = MIN(first, suspects->items[i].hidden_since - LEAD_IN);
    cell_log_t log =
        log_history(inquiry, MAX(first, inquiry->frame - SHORT_HISTORY), 0, LINES_AROUND);
    for (int i = 0; i < suspects->count; i++) {
        const suspect_t suspect = suspects->items[i];
        const int line = wrong_line(inquiry, &log, &suspect, false);
        const cell_event_t *damage =
            line < 0 ? NULL : cell_study(&log, address_near(inquiry, &suspect, 0, line)).damage;
        if (!damage)
            continue;
        culprits[kept] = damage->writer;
        suspects->items[kept++] = suspect;
    }
    suspects->count = kept;
    cell_log_close(&log);
}

/* Finds the cells that the drawing spoilt, as columns and lines of the screen. */
static rect_t outline(const inquiry_t *inquiry, const cell_log_t *log, const suspect_t *suspect,
                      int line, const st_writer_t *drawing, mending_t *mending)
{
    const uint32_t start = address_near(inquiry, suspect, 0, line);
    const int x = suspect->column, y = suspect->line + line, stride = inquiry->stride;
    const int first_x = x - cell_count_drawn(log, start, -GROUP_BYTES, x, drawing);
    const int last_x = x + cell_count_drawn(log, start, GROUP_BYTES, SCREEN_GROUPS - x, drawing);
    const int first_y = y - cell_count_drawn(log, start, -stride, y, drawing);
    const int last_y = y + cell_count_drawn(log, start, stride, TWINBEAM_HEIGHT - 1 - y, drawing);
    int left = x, right = x, top = y, bottom = y;
    for (int row = first_y; row <= last_y; row++)
        for (int column = first_x; column <= last_x; column++) {
            const uint32_t address = address_near(inquiry, suspect, column - x, row - y + line);
            const cell_t *cell = cell_log_at(log, address);
            const cell_event_t *event = cell_spoilt_by(cell, drawing);
            if (!event || event->before == cell->events[cell->count - 1].pixels)
                continue;
            left = MIN(left, column);
            right = MAX(right, column);
            top = MIN(top, row);
            bottom = MAX(bottom, row);
            if (!mending)
                continue;
            mending->cells[mending->count].address = address;
            mending->cells[mending->count].wrong = cell->events[cell->count - 1].pixels;
            mending->cells[mending->count++].right = event->before;
        }
    return (rect_t){left, top, right + 1 - left, bottom + 1 - top};
}

void ghost_mend(const mending_t *mending, st_frame_t *frame)
{
    for (st_line_t *line = frame->lines; line < frame->lines + TWINBEAM_HEIGHT; line++)
        for (int i = 0; i < mending->count; i++) {
            const uint32_t offset = mending->cells[i].address - line->shifter.address;
            if (offset <= SCREEN_LINE_BYTES &&
                planar_load(line->bytes + offset) == mending->cells[i].wrong)
                planar_store(line->bytes + offset, mending->cells[i].right);
        }
}

static ghost_t describe(const inquiry_t *inquiry, const cell_log_t *log, const suspect_t *suspect,
                        int line, mending_t *mending)
{
    const st_camera_t *camera = &inquiry->machine->history.camera;
    const cell_finding_t found = cell_study(log, address_near(inquiry, suspect, 0, line));
    assert(found.damage && (found.source || found.overhang_from));
    const rect_t cells = outline(inquiry, log, suspect, line, &found.damage->writer, mending);
    /* What lies a stride further on is one line up. */
    const int stride = inquiry->stride / GROUP_BYTES;
    const int column = camera->column + suspect->column, y = camera->y + suspect->line + line;
    const int way = found.source ? 0 : found.overhang_from->column > column ? 1 : -1;
    const int columns = found.source ? found.source->column - column : way * stride;
    const int lines = found.source ? found.source->y - y : -way;
    return (ghost_t){
        .frame = inquiry->frame,
        .area = {16 * cells.x - camera->fine, cells.y, 16 * cells.width, cells.height},
        .camera_x = camera_x(camera),
        .camera_y = camera->y,
        .is_overhang = !found.source,
        .source_x = 16 * (camera->column + cells.x + columns),
        .source_y = camera->y + cells.y + lines,
        .right_was_seen = right_was_seen(inquiry, log, suspect),
        .address = address_near(inquiry, suspect, 0, line),
        .damage = found.damage->writer,
        .fill = found.fill ? found.fill->writer : (st_writer_t){0},
    };
}

static bool prove_fold(inquiry_t *inquiry, ghost_t *ghost, mending_t *mending)
{
    cell_log_t log = log_history(inquiry, inquiry->frame - LONG_HISTORY, MOST_COLUMNS,
                                 mending ? MOST_LINES : LINES_AROUND);
    int line = -1;
    for (int i = 0; i < inquiry->suspects.count && line < 0; i++) {
        const suspect_t *suspect = &inquiry->suspects.items[i];
        line = wrong_line(inquiry, &log, suspect, true);
        if (line >= 0)
            *ghost = describe(inquiry, &log, suspect, line, mending);
    }
    cell_log_close(&log);
    return line >= 0;
}

/* The cheapest tests come first. */
bool ghost_find(player_t player, int frame, ghost_t *ghost, mending_t *mending)
{
    inquiry_t inquiry = {player, computer_machine_of(player.setup), .frame = frame};
    machine_t *machine = player.setup->machine;
    int played = (frame - 1) / SEGMENT_FRAMES * SEGMENT_FRAMES;
    for (seek(&inquiry, played); played < frame; played++)
        machine->kind->run_frame(
            machine, &(frame_job_t){player.controls[played], .record = &(frame_record_t){0}});
    inquiry.suspects = inquiry.machine->suspects;
    inquiry.stride = inquiry.machine->history.camera.stride;

    st_writer_t culprits[MOST_SUSPECTS] = {{0}};
    if (inquiry.suspects.count > 0)
        keep_those_that_stay(&inquiry, SPRITE_TEST, culprits);
    if (inquiry.suspects.count > 0)
        keep_those_drawn_over(&inquiry, culprits);
    if (inquiry.suspects.count > 0)
        keep_those_that_stay(&inquiry, LONGEST_STAY, culprits);
    return inquiry.suspects.count > 0 && prove_fold(&inquiry, ghost, mending);
}
