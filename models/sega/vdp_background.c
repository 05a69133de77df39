/* Decides which name table rows and tile rows make a line's background. */
#include "models/sega/vdp_internal.h"

enum { LOCKED_TOP_LINES = 16, SCROLL_HEIGHT = 224 };

static int source_line(const vdp_t *vdp, int y, bool locked)
{
    unsigned line = y + (locked ? 0 : vdp->scroll_y);
    return (int)(vdp->height == VDP_HEIGHT ? line % SCROLL_HEIGHT : line % 256);
}

static uint16_t name_row_address(vdp_t *vdp, int source)
{
    enum { MASKED_BIT = 0x400 };
    int address = vdp_name_table(vdp->regs, vdp->height) + (source >> 3) * NAME_ROW_SIZE;
    if (!(vdp->regs[REG_NAME_TABLE] & 1) && (address & MASKED_BIT) &&
        vdp_has(vdp, QUIRK_ADDRESS_MASKS))
        address &= ~MASKED_BIT;
    return (uint16_t)address;
}

static uint8_t scroll_x(const vdp_t *vdp, int y)
{
    bool locked = (vdp->regs[REG_MODE0] & MODE0_LOCK_TOP) && y < LOCKED_TOP_LINES;
    return locked ? 0 : vdp->regs[REG_SCROLL_X];
}

static bool right_columns_locked(const vdp_t *vdp)
{
    return vdp->regs[REG_MODE0] & MODE0_LOCK_RIGHT;
}

static void plan_tile_masks(vdp_t *vdp, vdp_line_t *line)
{
    int low = vdp->regs[REG_LOW_PLANE_MASK] << 1 | 1;
    int high = (vdp->regs[REG_HIGH_PLANE_MASK] & 7) << 6 | 0x3F;
    bool masking = (low & high) != NAME_TILE && vdp_has(vdp, QUIRK_ADDRESS_MASKS);
    line->tile_mask[0] = (uint16_t)(masking ? low : NAME_TILE);
    line->tile_mask[1] = (uint16_t)(masking ? high : NAME_TILE);
}

static uint8_t fetch_for_gap(vdp_t *vdp, int address)
{
    if (vdp_watches(vdp, UNWRITTEN_BACKGROUND))
        vdp_note_use(vdp, UNWRITTEN_BACKGROUND, address, 1);
    return vdp->vram[address];
}

/* The byte that the chip last held where a name table entry's high byte goes. */
static uint8_t gap_attributes(vdp_t *vdp, const vdp_line_t *line)
{
    int above = (vdp->line - 1) & 255;
    if (!vdp_has(vdp, QUIRK_GAP_SPRITE_ATTRIBUTES)) {
        int row = name_row_address(vdp, source_line(vdp, above, right_columns_locked(vdp)));
        int column = VDP_COLUMNS - 1 - (scroll_x(vdp, above) >> 3);
        return fetch_for_gap(vdp, row + 2 * column + 1);
    }
    if (line->sprite_count > 0)
        return line->sprites[line->sprite_count - 1].planes[1];
    return fetch_for_gap(vdp, vdp_sprite_row_address(vdp, 0, above & 7) + 1);
}

static void plan_gap(vdp_t *vdp, vdp_line_t *line)
{
    if ((line->scroll & 7) == 0 || vdp_masked(vdp) || !vdp_has(vdp, QUIRK_GAP_PATTERN))
        return;
    int pattern = vdp_sprite_table(vdp->regs) + GAP_PATTERN_OFFSET;
    for (int plane = 0; plane < TILE_ROW_SIZE; plane++)
        line->gap_planes[plane] = fetch_for_gap(vdp, pattern + plane);
    /* Priority has never been seen in a Genesis's gap. */
    int bits = NAME_FLIP_X | NAME_PALETTE;
    if (vdp_has(vdp, QUIRK_GAP_SPRITE_ATTRIBUTES))
        bits |= NAME_PRIORITY;
    line->gap_entry = (uint16_t)(gap_attributes(vdp, line) << 8 & bits);
}

void vdp_plan_background(vdp_t *vdp, vdp_line_t *line)
{
    int source = source_line(vdp, vdp->line, false);
    line->name_row[0] = line->name_row[1] = name_row_address(vdp, source);
    line->tile_row[0] = line->tile_row[1] = source & 7;
    if (right_columns_locked(vdp)) {
        source = source_line(vdp, vdp->line, true);
        line->name_row[1] = name_row_address(vdp, source);
        line->tile_row[1] = source & 7;
    }
    line->scroll = scroll_x(vdp, vdp->line);
    plan_tile_masks(vdp, line);
    plan_gap(vdp, line);
}

void vdp_plan_next_background(vdp_t *vdp, vdp_line_t *line)
{
    bool has_gap = (line->scroll & 7) && !vdp_masked(vdp);
    if (line->tile_row[0] == 7 || line->tile_row[1] == 7 || has_gap ||
        vdp->line == LOCKED_TOP_LINES) {
        vdp_plan_background(vdp, line);
        return;
    }
    line->tile_row[0]++;
    line->tile_row[1]++;
}
