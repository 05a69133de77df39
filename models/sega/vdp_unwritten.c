/* Notices when video memory that was never written is put to use. */
#include "models/sega/vdp_internal.h"

#include "models/common/util.h"

void vdp_note_use(vdp_t *vdp, uint8_t use, int address, int size)
{
    for (int end = address + size; address < end;) {
        int first = address % VDP_TILE_SIZE;
        int count = MIN(VDP_TILE_SIZE - first, end - address);
        uint64_t bytes = (((uint64_t)1 << count) - 1) << first;
        if (vdp->unwritten.vram[address / VDP_TILE_SIZE] & bytes)
            vdp->unwritten.used |= use;
        address += count;
    }
}

/* Whole tiles are judged, so that the verdict holds for all eight lines of the row. */
static bool row_is_clean(const vdp_t *vdp, const vdp_line_t *line, int row)
{
    const uint32_t *unwritten = vdp->unwritten.vram;
    uint32_t any = unwritten[row / VDP_TILE_SIZE] | unwritten[row / VDP_TILE_SIZE + 1];
    for (int column = 0; column < VDP_COLUMNS; column++) {
        uint16_t entry = vdp_name_entry(vdp->vram, row, column);
        any |= unwritten[entry & line->tile_mask[0]] | unwritten[entry & line->tile_mask[1]];
    }
    return !any;
}

static bool masks_tiles(const vdp_line_t *line)
{
    return (line->tile_mask[0] & line->tile_mask[1]) != NAME_TILE;
}

static void note_background(vdp_t *vdp, const vdp_line_t *line)
{
    bool masking = masks_tiles(line);
    for (int part = 0; part < 2; part++) {
        unsigned row = line->name_row[part] / NAME_ROW_SIZE;
        uint64_t *clean = &vdp->unwritten.clean_rows[row / 64], bit = (uint64_t)1 << row % 64;
        if (!masking && *clean & bit)
            continue;
        if (!row_is_clean(vdp, line, line->name_row[part]))
            vdp->unwritten.used |= UNWRITTEN_BACKGROUND;
        else if (!masking)
            *clean |= bit;
    }
}

/* Bit n: colour n of the palette that a name table entry chooses was never written. */
static unsigned unwritten_colours(const vdp_t *vdp, uint16_t entry)
{
    return (uint16_t)(vdp->unwritten.cram >> (entry & NAME_PALETTE ? VDP_SPRITE_PALETTE : 0));
}

/* Whether any of 64 pixels has one of these colours. Pixel n is bit n of each plane. */
static bool planes_use(const uint64_t planes[TILE_ROW_SIZE], unsigned colours)
{
    const uint64_t a = planes[0], b = planes[1], c = planes[2], d = planes[3];
    const uint64_t low[4] = {~a & ~b, a & ~b, ~a & b, a & b};
    const uint64_t high[4] = {~c & ~d, c & ~d, ~c & d, c & d};
    uint64_t found = 0;
    for (; colours; colours &= colours - 1) {
        const unsigned colour = __builtin_ctz(colours);
        found |= low[colour % 4] & high[colour / 4];
    }
    return found;
}

/* Colour 0 always counts as used. */
static bool pattern_uses(const uint8_t planes[TILE_ROW_SIZE], unsigned colours)
{
    return planes_use((const uint64_t[]){planes[0], planes[1], planes[2], planes[3]}, colours);
}

static bool tile_uses(const uint8_t *tile, unsigned colours)
{
    uint64_t planes[TILE_ROW_SIZE] = {0};
#pragma GCC unroll 4
    for (int pair = 0; pair < 4; pair++) {
        const uint64_t two_rows = vdp_load64(tile + 2 * TILE_ROW_SIZE * pair);
#pragma GCC unroll 4
        for (int plane = 0; plane < TILE_ROW_SIZE; plane++)
            planes[plane] |= (two_rows >> 8 * plane & UINT64_C(0xFF000000FF)) << 8 * pair;
    }
    return planes_use(planes, colours);
}

/* Whether the row's tiles use only written entries, on all eight of their lines. */
static bool row_is_coloured(vdp_t *vdp, int address)
{
    enum { ROWS = 32 };
    vdp_unwritten_t *unwritten = &vdp->unwritten;
    const unsigned row = (unsigned)address / NAME_ROW_SIZE;
    if (row / ROWS != unwritten->coloured_table) {
        unwritten->coloured_table = (uint8_t)(row / ROWS);
        unwritten->coloured_rows = 0;
    }
    if (unwritten->coloured_rows >> row % ROWS & 1)
        return true;
    for (int column = 0, last = -1; column < VDP_COLUMNS; column++) {
        const uint16_t entry = vdp_name_entry(vdp->vram, address, column);
        const unsigned colours = unwritten_colours(vdp, entry);
        if (entry != last && colours &&
            tile_uses(&vdp->vram[(entry & NAME_TILE) * VDP_TILE_SIZE], colours))
            return false;
        last = entry;
    }
    unwritten->coloured_rows |= (uint32_t)1 << row % ROWS;
    return true;
}

/* False is sure. True may be for a pixel that is hidden, or on another line of its tile. */
static bool may_show_unwritten_colour(vdp_t *vdp, const vdp_line_t *line)
{
    if (line->mask_width && vdp->unwritten.cram >> line->backdrop & 1)
        return true;
    if (!line->mask_width && line->scroll % 8 &&
        pattern_uses(line->gap_planes, unwritten_colours(vdp, line->gap_entry)))
        return true;
    const unsigned opaque_colours = unwritten_colours(vdp, NAME_PALETTE) & ~1U;
    for (unsigned i = 0; opaque_colours && i < line->sprite_count; i++)
        if (pattern_uses(line->sprites[i].planes, opaque_colours))
            return true;
    return masks_tiles(line) || !row_is_coloured(vdp, line->name_row[0]) ||
           !row_is_coloured(vdp, line->name_row[1]);
}

/* Draws the line again in a palette that is black except for the unwritten entries. */
static void note_colours(vdp_t *vdp, const vdp_line_t *line, const uint8_t *cells)
{
    vdp_line_t probe = *line;
    for (int entry = 0; entry < VDP_CRAM_SIZE; entry++)
        probe.cram[entry] = vdp->unwritten.cram >> entry & 1;
    uint8_t pixels[VDP_WIDTH];
    if (cells)
        vdp_draw_cells(vdp->vram, &probe, cells, pixels);
    else
        vdp_kernels(vdp)->draw(vdp->vram, &probe, pixels);
    if (memchr(pixels, 1, sizeof pixels))
        vdp->unwritten.used |= UNWRITTEN_COLOUR;
}

void vdp_note_picture_uses(vdp_t *vdp, const vdp_line_t *line, const uint8_t *cells)
{
    if (vdp_watches(vdp, UNWRITTEN_BACKGROUND))
        note_background(vdp, line);
    if (vdp_watches(vdp, UNWRITTEN_COLOUR) && vdp->unwritten.cram &&
        (cells || may_show_unwritten_colour(vdp, line)))
        note_colours(vdp, line, cells);
}
