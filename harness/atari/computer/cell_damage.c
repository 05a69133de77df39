#include "harness/atari/computer/cell_damage.h"

#include <stdlib.h>

/* Places that are nearer can share memory only if the camera was lost. */
enum { FOLD_COLUMNS = 16, FOLD_LINES = 128 };

static bool same_place(const cell_event_t *a, const cell_event_t *b)
{
    return a->scene == b->scene && a->column == b->column && a->y == b->y;
}

static bool is_a_fold_apart(const cell_event_t *a, const cell_event_t *b)
{
    const int columns = abs(a->column - b->column), lines = abs(a->y - b->y);
    return a->scene == b->scene &&
           (columns == 0 ? lines >= FOLD_LINES : columns >= FOLD_COLUMNS && lines == 1);
}

static bool same_drawing(const st_writer_t *a, const st_writer_t *b)
{
    return same_callers(a, b) && abs(a->frame - b->frame) <= 1;
}

/* Whether a routine has written the cell between two showings for one other place. One that draws
   sprites has, and one that draws entering scenery has not. */
static bool draws_in_view(const cell_t *cell, const st_writer_t *writer)
{
    const cell_event_t *shown = &cell->events[cell->count - 1], *last = NULL;
    bool has_written = false;
    for (const cell_event_t *it = cell->events; it < shown; it++) {
        if (it->is_write) {
            has_written |= same_callers(&it->writer, writer);
            continue;
        }
        if (has_written && last && same_place(last, it) && !same_place(it, shown))
            return true;
        last = it;
        has_written = false;
    }
    return false;
}

/* Looks back from the last showing to where the cell last showed another place, and gives the
   number of events up to there. */
static int find_damage(const cell_t *cell, cell_finding_t *found)
{
    const cell_event_t *shown = &cell->events[cell->count - 1], *damage = NULL;
    bool knows_right = false;
    int count = cell->count;
    for (; count > 0; count--) {
        const cell_event_t *event = &cell->events[count - 1];
        if (!event->is_write && !same_place(event, shown)) {
            if (event->is_at_edge)
                continue;
            break;
        }
        if (!damage) {
            if (event->is_write && event->pixels != event->before) {
                damage = event;
                found->right = event->before;
            }
        } else if (event->is_write && same_callers(&event->writer, &damage->writer)) {
            found->was_repeated |= event->pixels == shown->pixels;
            found->had_right |= event->pixels == found->right;
        } else if (event->pixels == shown->pixels) {
            /* The place had these pixels before, so they were only put back; unless this is the
               clear part of a sprite, drawn before the cell changed places. */
            if (!event->is_write || event->before != event->pixels || !knows_right ||
                !draws_in_view(cell, &event->writer))
                return 0;
        } else if (!knows_right || (!found->fill && event->pixels == found->right)) {
            knows_right = found->had_right = true;
            found->right = event->pixels;
            found->fill = event->is_write ? event : NULL;
        }
    }
    if (damage && damage->pixels == shown->pixels)
        found->damage = damage;
    return count;
}

/* Pixels belong to a place if they were displayed for it, or written between two of its showings,
   as the background of a sprite that hides them is. */
static void find_source(const cell_t *cell, int earlier_events, cell_finding_t *found)
{
    const cell_event_t *shown = &cell->events[cell->count - 1], *last = NULL;
    bool was_written = false;
    for (const cell_event_t *it = cell->events; it < cell->events + earlier_events; it++) {
        const bool is_alike = it->pixels == shown->pixels;
        if (it->is_write) {
            const bool by_culprit = same_callers(&it->writer, &found->damage->writer);
            was_written |= is_alike;
            found->was_filled |= is_alike && !by_culprit && found->fill &&
                                 it->writer.callers[0] == found->fill->writer.callers[0];
            found->was_repeated |= is_alike && by_culprit;
            continue;
        }
        if (is_a_fold_apart(it, shown) && !it->is_at_edge &&
            (is_alike || (was_written && last && same_place(last, it))))
            found->source = it;
        last = it;
        was_written = false;
    }
}

/* The event of a cell that is part of this drawing; or null. */
static const cell_event_t *part_of(const cell_t *cell, const st_writer_t *drawing)
{
    for (int i = cell ? cell->count - 1 : -1; i >= 0; i--)
        if (cell->events[i].is_write && same_drawing(&cell->events[i].writer, drawing))
            return &cell->events[i];
    return NULL;
}

/* A drawing that is narrower than the screen, and is next displayed a fold away. */
static const cell_event_t *find_overhang(const cell_log_t *log, uint32_t address,
                                         const cell_event_t *damage, const cell_event_t *shown)
{
    const cell_event_t *from = NULL;
    int width = 1;
    for (int way = -GROUP_BYTES; way <= GROUP_BYTES; way += 2 * GROUP_BYTES)
        for (uint32_t at = address + (uint32_t)way;; at += (uint32_t)way) {
            const cell_t *cell = cell_log_at(log, at);
            const cell_event_t *event = part_of(cell, &damage->writer);
            if (!event)
                break;
            if (++width > MOST_COLUMNS)
                return NULL;
            while (event < cell->events + cell->count - 1 && event->is_write)
                event++;
            if (!event->is_write && event->first_frame <= damage->writer.frame + LONGEST_TICK &&
                event->scene == shown->scene && abs(event->column - shown->column) >= FOLD_COLUMNS)
                from = event;
        }
    return from;
}

cell_finding_t cell_study(const cell_log_t *log, uint32_t address)
{
    cell_finding_t found = {0};
    const cell_t *cell = cell_log_at(log, address);
    if (!cell || cell->count == 0 || cell->events[cell->count - 1].is_write)
        return found;
    const cell_event_t *shown = &cell->events[cell->count - 1];
    const int earlier_events = find_damage(cell, &found);
    if (!found.damage)
        return (cell_finding_t){.right = shown->pixels};
    find_source(cell, earlier_events, &found);
    found.overhang_from = find_overhang(log, address, found.damage, shown);
    return found;
}

const cell_event_t *cell_spoilt_by(const cell_t *cell, const st_writer_t *drawing)
{
    const cell_event_t *last = part_of(cell, drawing), *first = last;
    if (!last || cell->events[cell->count - 1].is_write ||
        cell->events[cell->count - 1].pixels != last->pixels)
        return NULL;
    while (first > cell->events && first[-1].is_write && same_drawing(&first[-1].writer, drawing))
        first--;
    return first;
}

int cell_count_drawn(const cell_log_t *log, uint32_t address, int step, int most,
                     const st_writer_t *drawing)
{
    int count = 0;
    while (count < most && part_of(cell_log_at(log, address += (uint32_t)step), drawing))
        count++;
    return count;
}
