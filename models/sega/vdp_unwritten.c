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

static void note_background(vdp_t *vdp, const vdp_line_t *line)
{
    bool masking = (line->tile_mask[0] & line->tile_mask[1]) != NAME_TILE;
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
    if (vdp_watches(vdp, UNWRITTEN_COLOUR) && vdp->unwritten.cram)
        note_colours(vdp, line, cells);
}
