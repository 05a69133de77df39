/* The sprite line buffer, and the collision flag that comes from it.

   The Genesis paints a line's sprites into a buffer of 256 cells, and painting on an occupied cell
   raises the flag. Displaying a cell empties it. So two groups of cells outlive their line: those
   under the mask, and those painted on line 192, neither of which is displayed. A Master System
   behaves as if the buffer always started empty and had no cells under the mask. */
#include "models/sega/vdp_internal.h"

#include "models/common/util.h"

enum {
    PAINTING_DOT = 9,     /* The Genesis's flag rises here, */
    FIRST_PIXEL_DOT = 35, /* and a Master System's here plus x. */
    MASKED_PIXELS = (1 << VDP_MASK_WIDTH) - 1,
    BLANKED_LINES = 19, /* Between the bottom border and the top one. */
};

static bool is_empty(const vdp_pixel_set_t *set)
{
    return !(set->words[0] | set->words[1] | set->words[2] | set->words[3]);
}

static bool any_masked_leftover(const vdp_t *vdp)
{
    return vdp_load64(vdp->leftovers.masked) != 0;
}

static void empty_masked_cells(vdp_t *vdp)
{
    memset(vdp->leftovers.masked, 0, sizeof vdp->leftovers.masked);
}

static void empty_line_192_cells(vdp_t *vdp)
{
    memset(vdp->leftovers.line_192, 0, sizeof vdp->leftovers.line_192);
    vdp->leftovers.any_on_line_192 = false;
}

static bool reaches_masked_column(const vdp_line_t *line)
{
    for (unsigned i = 0; i < line->sprite_count; i++)
        if (line->sprites[i].x < VDP_MASK_WIDTH)
            return true;
    return false;
}

static void paint_masked_cells(vdp_t *vdp, const vdp_line_t *line, uint8_t *cells)
{
    if (!reaches_masked_column(line))
        return;
    vdp_pixel_set_t hits = {0};
    vdp_paint_sprites(line, cells, VDP_MASK_WIDTH, &hits);
    vdp->overlaps.masked_hits = (uint8_t)hits.words[0];
}

/* Sets aside the overlaps under the mask, which count only on some machines. */
static void finish_painting(vdp_t *vdp)
{
    vdp_overlaps_t *overlaps = &vdp->overlaps;
    if (vdp_masked(vdp)) {
        overlaps->masked_pairs = overlaps->pixels.words[0] & MASKED_PIXELS;
        overlaps->pixels.words[0] &= ~(uint64_t)MASKED_PIXELS;
    }
    overlaps->any = overlaps->masked_hits || overlaps->masked_pairs || !is_empty(&overlaps->pixels);
}

/* Pixels of line 192 that lie under the mask stay there like any others. */
static void keep_masked_part_of_line_192(vdp_t *vdp)
{
    vdp_leftovers_t *leftovers = &vdp->leftovers;
    for (int x = 0; x < VDP_MASK_WIDTH; x++)
        if (leftovers->line_192[x] && !leftovers->masked[x] &&
            vdp_has(vdp, QUIRK_LINE_192_COLLISION))
            leftovers->masked[x] = leftovers->line_192[x];
}

/* Moves the leftovers that this line displays into `cells`. False if there are none. */
static bool take_displayed_leftovers(vdp_t *vdp, uint8_t cells[VDP_WIDTH])
{
    vdp_leftovers_t *leftovers = &vdp->leftovers;
    bool unmasking = any_masked_leftover(vdp) && !vdp_masked(vdp);
    if (!unmasking && !leftovers->any_on_line_192)
        return false;

    memset(cells, 0, VDP_WIDTH);
    bool from_line_192 = leftovers->any_on_line_192 && vdp_has(vdp, QUIRK_LINE_192_COLLISION);
    if (from_line_192) {
        int first = vdp_masked(vdp) ? VDP_MASK_WIDTH : 0;
        memcpy(cells + first, leftovers->line_192 + first, VDP_WIDTH - first);
        if (vdp_masked(vdp))
            keep_masked_part_of_line_192(vdp);
    }
    bool from_mask = unmasking && vdp_has(vdp, QUIRK_MASK_COLLISION);
    for (int x = 0; from_mask && x < VDP_MASK_WIDTH; x++)
        if (leftovers->masked[x])
            cells[x] = leftovers->masked[x];

    empty_line_192_cells(vdp);
    if (unmasking)
        empty_masked_cells(vdp);
    return from_line_192 || from_mask;
}

bool vdp_buffer_picture_line(vdp_t *vdp, const vdp_line_t *line, uint8_t cells[VDP_WIDTH])
{
    bool shows_leftovers = take_displayed_leftovers(vdp, cells);
    if (line->sprite_count == 0)
        return shows_leftovers;
    if (shows_leftovers)
        vdp_paint_sprites(line, cells, VDP_WIDTH, &vdp->overlaps.pixels);
    else
        vdp_kernels(vdp)->find_overlaps(line, &vdp->overlaps.pixels);
    if (vdp_masked(vdp))
        paint_masked_cells(vdp, line, vdp->leftovers.masked);
    finish_painting(vdp);
    return shows_leftovers;
}

static bool any_opaque(const vdp_line_t *line)
{
    for (unsigned i = 0; i < line->sprite_count; i++) {
        const uint8_t *planes = line->sprites[i].planes;
        if (planes[0] | planes[1] | planes[2] | planes[3])
            return true;
    }
    return false;
}

static void paint_line_192(vdp_t *vdp)
{
    vdp_line_t line;
    vdp_select_sprites(vdp, vdp->line, &line);
    if (!any_opaque(&line))
        return;
    vdp_paint_sprites(&line, vdp->leftovers.line_192, VDP_WIDTH, &vdp->overlaps.pixels);
    vdp->leftovers.any_on_line_192 = true;

    /* On a copy, because the two kinds of leftover belong to different switches. */
    uint8_t masked[VDP_MASK_WIDTH];
    memcpy(masked, vdp->leftovers.masked, sizeof masked);
    paint_masked_cells(vdp, &line, masked);
    finish_painting(vdp);
    vdp->overlaps.on_line_192 = vdp->overlaps.any;
}

/* Line -1 is output, which empties cells, but is not seen. */
static void output_line_above_picture(vdp_t *vdp)
{
    if (!vdp_masked(vdp))
        empty_masked_cells(vdp);
    if (!vdp->leftovers.any_on_line_192)
        return;
    if (vdp_masked(vdp))
        keep_masked_part_of_line_192(vdp);
    empty_line_192_cells(vdp);
}

static int top_border_lines(const vdp_t *vdp)
{
    int both_borders = vdp_lines_per_frame(vdp) - BLANKED_LINES - vdp->height;
    return (both_borders + (vdp->pal ? 6 : 3)) / 2;
}

/* The switch is asked first, although it seldom matters: no machine is known to have it, and the
   alternative is to fetch every parked sprite in every frame. */
static void collide_in_top_border(vdp_t *vdp, int y)
{
    if (!vdp_has(vdp, QUIRK_TOP_BORDER_COLLISION))
        return;
    vdp_line_t line;
    vdp_select_sprites(vdp, y, &line);
    vdp_kernels(vdp)->find_overlaps(&line, &vdp->overlaps.pixels);
    finish_painting(vdp);
}

void vdp_buffer_border_line(vdp_t *vdp)
{
    int y = vdp->line - vdp_lines_per_frame(vdp);
    if (vdp->line == VDP_HEIGHT)
        paint_line_192(vdp);
    else if (y >= -top_border_lines(vdp))
        collide_in_top_border(vdp, y);
    if (y == -1)
        output_line_above_picture(vdp);
}

int vdp_idle_border_lines(const vdp_t *vdp)
{
    int y = vdp->line - vdp_lines_per_frame(vdp), first_of_top = -top_border_lines(vdp);
    if (y < first_of_top)
        return first_of_top - y - 1;
    bool collides = vdp->quirks.enabled & QUIRK_BIT(QUIRK_TOP_BORDER_COLLISION);
    return collides ? 0 : MAX(-y - 2, 0);
}

/* Reduces the overlaps to those that this machine sees. */
static void apply_switches(vdp_t *vdp)
{
    vdp_overlaps_t *overlaps = &vdp->overlaps;
    vdp_pixel_set_t pixels = {0};
    if (!overlaps->on_line_192 || vdp_has(vdp, QUIRK_LINE_192_COLLISION)) {
        pixels = overlaps->pixels;
        if (overlaps->masked_hits && vdp_has(vdp, QUIRK_MASK_COLLISION))
            pixels.words[0] |= overlaps->masked_hits;
        else if (overlaps->masked_pairs && vdp_has(vdp, QUIRK_MASK_OVERLAP))
            pixels.words[0] |= overlaps->masked_pairs;
    }
    memset(overlaps, 0, sizeof *overlaps);
    overlaps->pixels = pixels;
}

/* Removes the positions below `limit` from the set, and tells whether there were any. */
static bool take_below(vdp_pixel_set_t *set, int limit)
{
    uint64_t taken = 0;
    for (int i = 0; i < (int)COUNT_OF(set->words); i++) {
        int bits = CLAMP(limit - 64 * i, 0, 64);
        uint64_t below = bits == 64 ? UINT64_MAX : ((uint64_t)1 << bits) - 1;
        taken |= set->words[i] & below;
        set->words[i] &= ~below;
    }
    return taken;
}

void vdp_settle_overlaps(vdp_t *vdp, int dot)
{
    vdp_overlaps_t *overlaps = &vdp->overlaps;
    if (dot < PAINTING_DOT)
        return;
    int pixels_passed = dot - FIRST_PIXEL_DOT + 1;
    bool rises_anyway = (vdp->status & STATUS_COLLISION) ||
                        (!overlaps->on_line_192 && !is_empty(&overlaps->pixels));
    if (pixels_passed >= VDP_WIDTH && rises_anyway) {
        vdp->status |= STATUS_COLLISION;
        memset(overlaps, 0, sizeof *overlaps);
        return;
    }

    apply_switches(vdp);
    bool rises = take_below(&overlaps->pixels, pixels_passed);
    if (!is_empty(&overlaps->pixels) && vdp_has(vdp, QUIRK_COLLISION_TIMING))
        rises = take_below(&overlaps->pixels, VDP_WIDTH);
    if (rises)
        vdp->status |= STATUS_COLLISION;
    overlaps->any = !is_empty(&overlaps->pixels);
}
