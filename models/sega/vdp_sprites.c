/* Scans the sprite table for a line, and fetches the rows of the first eight sprites on it. */
#include "models/sega/vdp_internal.h"

#include "models/common/util.h"

enum { NARROW_ZOOMED_SPRITES = 4, SPRITE_SHIFT = 8 };

typedef struct {
    uint64_t on_line; /* Bit n stands for sprite n. */
    bool zoomed;
} selection_t;

static int tile_height(const vdp_t *vdp)
{
    return vdp->regs[REG_MODE1] & MODE1_TALL_SPRITES ? 16 : 8;
}

static uint64_t scan_table(vdp_t *vdp, int y, int height)
{
    int table = vdp_sprite_table(vdp->regs);
    vdp_scan_t scan = vdp_kernels(vdp)->scan(&vdp->vram[table], (uint8_t)(y - 1), height);
    uint64_t terminators = vdp->height == VDP_HEIGHT ? scan.terminators : 0;

    uint8_t use = vdp_display_on(vdp) ? UNWRITTEN_SPRITE : UNWRITTEN_BLANK_SCAN;
    if (vdp_watches(vdp, use))
        vdp_note_use(vdp, use, table, terminators ? __builtin_ctzll(terminators) + 1 : VDP_SPRITES);

    uint64_t before_first_terminator = (terminators - 1) & ~terminators;
    return scan.on_line & before_first_terminator;
}

static bool zoom_bit_set(const vdp_t *vdp)
{
    return vdp->regs[REG_MODE1] & MODE1_ZOOM;
}

static selection_t find_sprites(vdp_t *vdp, int y)
{
    if (zoom_bit_set(vdp)) {
        uint64_t zoomed = scan_table(vdp, y, 2 * tile_height(vdp));
        if (!zoomed || vdp_has(vdp, QUIRK_SPRITE_ZOOM))
            return (selection_t){zoomed, true};
    }
    return (selection_t){scan_table(vdp, y, tile_height(vdp)), false};
}

/* 0 if there is none. */
static int ninth_of(uint64_t sprites)
{
    for (int kept = 0; sprites && kept < VDP_SPRITES_PER_LINE; kept++)
        sprites &= sprites - 1;
    return sprites ? __builtin_ctzll(sprites) : 0;
}

/* A 16-line sprite's rows run on into the next tile. */
uint16_t vdp_sprite_row_address(vdp_t *vdp, int tile, int row)
{
    int masked = tile & ((vdp->regs[REG_SPRITE_TILES] & 3) << 6 | 0x3F);
    if (masked != tile && vdp_has(vdp, QUIRK_ADDRESS_MASKS))
        tile = masked;
    return (uint16_t)(vdp_sprite_tiles(vdp->regs) + tile * VDP_TILE_SIZE + row * TILE_ROW_SIZE);
}

static vdp_sprite_t fetch_sprite(vdp_t *vdp, int number, int y, bool zoomed)
{
    int table = vdp_sprite_table(vdp->regs);
    int pair = table + 2 * number;
    if ((vdp->regs[REG_SPRITE_TABLE] & 1) || !vdp_has(vdp, QUIRK_ADDRESS_MASKS))
        pair += SPRITE_TABLE_PAIRS;

    int row = ((y - 1 - vdp->vram[table + number]) & 255) >> zoomed;
    int tile = vdp->vram[pair + 1] & (tile_height(vdp) == 16 ? 0xFE : 0xFF);
    int pattern = vdp_sprite_row_address(vdp, tile, row);
    if (vdp_watches(vdp, UNWRITTEN_SPRITE)) {
        vdp_note_use(vdp, UNWRITTEN_SPRITE, pair, 2);
        vdp_note_use(vdp, UNWRITTEN_SPRITE, pattern, TILE_ROW_SIZE);
    }

    int shift = vdp->regs[REG_MODE0] & MODE0_SHIFT_SPRITES ? SPRITE_SHIFT : 0;
    vdp_sprite_t sprite = {.x = (int16_t)(vdp->vram[pair] - shift), .width = zoomed ? 16 : 8};
    memcpy(sprite.planes, &vdp->vram[pattern], sizeof sprite.planes);
    return sprite;
}

int vdp_select_sprites(vdp_t *vdp, int y, vdp_line_t *line)
{
    selection_t found = find_sprites(vdp, y);
    uint64_t rest = found.on_line;
    int count = 0;
    for (; rest && count < VDP_SPRITES_PER_LINE; rest &= rest - 1)
        line->sprites[count++] = fetch_sprite(vdp, __builtin_ctzll(rest), y, found.zoomed);
    line->sprite_count = count;

    if (count > 0 && found.zoomed && vdp_has(vdp, QUIRK_ZOOM_WIDTH_LIMIT))
        for (int i = 0; i < count; i++)
            if (i >= count - NARROW_ZOOMED_SPRITES)
                line->sprites[i].width = 8;
    return rest ? __builtin_ctzll(rest) : 0;
}

int vdp_lines_without_sprites(const vdp_t *vdp, int y)
{
    const uint8_t *y_bytes = &vdp->vram[vdp_sprite_table(vdp->regs)];
    int height = tile_height(vdp) << zoom_bit_set(vdp), lines = 256;
    for (int number = 0; number < VDP_SPRITES; number++) {
        if (y_bytes[number] == SPRITE_TERMINATOR && vdp->height == VDP_HEIGHT)
            break;
        int row = (y - 1 - y_bytes[number]) & 255;
        if (row < height)
            return 0;
        lines = MIN(lines, 256 - row);
    }
    return lines;
}

static bool overflow_can_rise(const vdp_t *vdp)
{
    return !(vdp->status & (STATUS_FRAME | STATUS_OVERFLOW));
}

void vdp_raise_overflow(vdp_t *vdp, int ninth)
{
    if (overflow_can_rise(vdp)) {
        vdp->status |= STATUS_OVERFLOW;
        vdp->ninth = (uint8_t)ninth;
    }
}

void vdp_scan_with_display_off(vdp_t *vdp)
{
    if (!overflow_can_rise(vdp))
        return;
    int greatest_height = tile_height(vdp) << zoom_bit_set(vdp);
    if (!ninth_of(scan_table(vdp, vdp->line, greatest_height)) ||
        !vdp_has(vdp, QUIRK_OVERFLOW_DISPLAY_OFF))
        return;
    int ninth = ninth_of(find_sprites(vdp, vdp->line).on_line);
    if (ninth)
        vdp_raise_overflow(vdp, ninth);
}
