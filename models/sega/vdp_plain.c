/* The reference renderer: one pixel at a time, written to be read. */
#include "models/sega/vdp_internal.h"

typedef struct {
    uint8_t index; /* Into CRAM. */
    bool covers_sprites;
} background_pixel_t;

static vdp_scan_t scan(const uint8_t y_bytes[VDP_SPRITES], uint8_t above, int height)
{
    vdp_scan_t found = {0};
    for (int number = 0; number < VDP_SPRITES; number++) {
        uint8_t row = (uint8_t)(above - y_bytes[number]);
        if (row < height)
            found.on_line |= (uint64_t)1 << number;
        if (y_bytes[number] == SPRITE_TERMINATOR)
            found.terminators |= (uint64_t)1 << number;
    }
    return found;
}

/* Pixel 0 is the leftmost. */
static uint8_t pattern_colour(const uint8_t planes[TILE_ROW_SIZE], int pixel)
{
    int colour = 0;
    for (int plane = 0; plane < TILE_ROW_SIZE; plane++)
        colour |= (planes[plane] >> (7 - pixel) & 1) << plane;
    return (uint8_t)colour;
}

void vdp_paint_sprites(const vdp_line_t *line, uint8_t *cells, int width, vdp_pixel_set_t *hits)
{
    for (unsigned i = 0; i < line->sprite_count; i++) {
        const vdp_sprite_t *sprite = &line->sprites[i];
        for (int offset = 0; offset < sprite->width; offset++) {
            int x = sprite->x + offset;
            if (x < 0 || x >= width)
                continue;
            uint8_t colour =
                pattern_colour(sprite->planes, sprite->width > 8 ? offset / 2 : offset);
            if (colour && cells[x])
                hits->words[x / 64] |= (uint64_t)1 << x % 64;
            else if (colour)
                cells[x] = colour;
        }
    }
}

static void find_overlaps(const vdp_line_t *line, vdp_pixel_set_t *overlaps)
{
    uint8_t cells[VDP_WIDTH] = {0};
    vdp_paint_sprites(line, cells, VDP_WIDTH, overlaps);
}

static background_pixel_t tile_pixel(uint16_t entry, const uint8_t planes[TILE_ROW_SIZE], int pixel)
{
    uint8_t colour = pattern_colour(planes, entry & NAME_FLIP_X ? 7 - pixel : pixel);
    return (background_pixel_t){
        .index = entry & NAME_PALETTE ? VDP_SPRITE_PALETTE + colour : colour,
        .covers_sprites = (entry & NAME_PRIORITY) && colour != 0,
    };
}

static background_pixel_t background_pixel(const uint8_t *vram, const vdp_line_t *line, int x)
{
    int fine = line->scroll % 8, coarse = line->scroll / 8;
    if (x < fine)
        return tile_pixel(line->gap_entry, line->gap_planes, 8 - fine + x);

    int column = (x - fine) / 8;
    int part = column >= VDP_FIRST_LOCKED_COLUMN;
    uint16_t entry = vdp_name_entry(vram, line->name_row[part], column - coarse);
    int row = entry & NAME_FLIP_Y ? 7 - line->tile_row[part] : line->tile_row[part];

    uint8_t planes[TILE_ROW_SIZE];
    for (int plane = 0; plane < TILE_ROW_SIZE; plane++) {
        int tile = entry & line->tile_mask[plane / 2];
        planes[plane] = vram[tile * VDP_TILE_SIZE + row * TILE_ROW_SIZE + plane];
    }
    return tile_pixel(entry, planes, (x - fine) % 8);
}

static uint8_t pixel_index(const uint8_t *vram, const vdp_line_t *line, uint8_t cell, int x)
{
    if (x < line->mask_width)
        return line->backdrop;
    background_pixel_t background = background_pixel(vram, line, x);
    return cell && !background.covers_sprites ? VDP_SPRITE_PALETTE + cell : background.index;
}

void vdp_draw_cells(const uint8_t *vram, const vdp_line_t *line, const uint8_t cells[VDP_WIDTH],
                    uint8_t pixels[VDP_WIDTH])
{
    for (int x = 0; x < VDP_WIDTH; x++)
        pixels[x] = line->cram[pixel_index(vram, line, cells[x], x)];
}

static uint64_t draw(const uint8_t *vram, const vdp_line_t *line, uint8_t pixels[VDP_WIDTH])
{
    uint8_t cells[VDP_WIDTH] = {0};
    vdp_pixel_set_t overlaps = {0};
    vdp_paint_sprites(line, cells, VDP_WIDTH, &overlaps);
    vdp_draw_cells(vram, line, cells, pixels);
    return 0;
}

const vdp_kernels_t vdp_plain_kernels = {scan, find_overlaps, draw};
