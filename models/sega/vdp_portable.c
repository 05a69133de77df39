/* The fast renderer for any processor: eight pixels at a time, a byte each in a 64-bit word. */
#include "models/sega/vdp_internal.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "a word's low byte is its left pixel");

#define EVERY_BYTE(value) (UINT64_C(0x0101010101010101) * (value))

enum {
    /* Beside a pixel's CRAM index: no sprite, or no further sprite, shows here. */
    COVERED = 0x80,
    /* Room for the gap and shifted sprites on the left, and for zoomed sprites on the right. */
    LEFT_MARGIN = 8,
    RIGHT_MARGIN = 16,
};

/* Bit n is the top bit of byte n. */
static uint64_t gather_top_bits(uint64_t bytes)
{
    return (bytes & EVERY_BYTE(0x80)) * UINT64_C(0x0002040810204081) >> 56;
}

/* The top bit of each byte that is zero. */
static uint64_t zero_bytes(uint64_t bytes)
{
    return ~(((bytes & EVERY_BYTE(0x7F)) + EVERY_BYTE(0x7F)) | bytes) & EVERY_BYTE(0x80);
}

static vdp_scan_t scan(const uint8_t y_bytes[VDP_SPRITES], uint8_t above, int height)
{
    /* Heights are powers of two, so a row is within one if its higher bits are zero. */
    const uint64_t beyond_height = EVERY_BYTE(256 - height), top = EVERY_BYTE(0x80);
    const uint64_t line = EVERY_BYTE(above);
    vdp_scan_t found = {0};
    for (int first = 0; first < VDP_SPRITES; first += 8) {
        uint64_t y = vdp_load64(y_bytes + first);
        uint64_t rows = ((line | top) - (y & ~top)) ^ ((line ^ ~y) & top);
        found.on_line |= gather_top_bits(zero_bytes(rows & beyond_height)) << first;
        found.terminators |= gather_top_bits(zero_bytes(y ^ EVERY_BYTE(SPRITE_TERMINATOR)))
                             << first;
    }
    return found;
}

/* Byte n is pixel n of the plane, 0 or 1. */
static uint64_t spread(uint8_t plane)
{
    return (plane * UINT64_C(0x8040201008040201) >> 7) & EVERY_BYTE(1);
}

/* Bit n is set if the sprite's pixel n is opaque. */
static uint64_t opaque_bits(const vdp_sprite_t *sprite)
{
    const uint8_t *planes = sprite->planes;
    uint64_t bits = gather_top_bits(spread(planes[0] | planes[1] | planes[2] | planes[3]) << 7);
    if (sprite->width == 8)
        return bits;
    bits = (bits | bits << 4) & 0x0F0F;
    bits = (bits | bits << 2) & 0x3333;
    bits = (bits | bits << 1) & 0x5555;
    return bits * 3;
}

/* Most sprites on a line stand apart or side by side. */
static bool any_two_meet(const vdp_line_t *line)
{
    bool meet = false;
    for (const vdp_sprite_t *one = line->sprites + 1; one < line->sprites + line->sprite_count;
         one++)
        for (const vdp_sprite_t *other = line->sprites; other < one; other++)
            meet |= (one->x < other->x + other->width) & (other->x < one->x + one->width);
    return meet;
}

void vdp_find_overlaps_by_bits(const vdp_line_t *line, vdp_pixel_set_t *overlaps)
{
    if (line->sprite_count < 2 || (line->sprite_count <= 4 && !any_two_meet(line)))
        return;
    /* With a spare word on each side for what is off the screen. */
    uint64_t occupied[6] = {0}, hits[6] = {0};
    for (unsigned i = 0; i < line->sprite_count; i++) {
        uint64_t bits = opaque_bits(&line->sprites[i]);
        unsigned position = line->sprites[i].x + 64, word = position / 64, shift = position % 64;
        uint64_t low = bits << shift, high = bits >> 1 >> (63 - shift);
        hits[word] |= occupied[word] & low;
        hits[word + 1] |= occupied[word + 1] & high;
        occupied[word] |= low;
        occupied[word + 1] |= high;
    }
    for (int word = 0; word < VDP_WIDTH / 64; word++)
        overlaps->words[word] |= hits[word + 1];
}

static uint64_t decode(const uint8_t *low_planes, const uint8_t *high_planes)
{
    return spread(low_planes[0]) | spread(low_planes[1]) << 1 | spread(high_planes[2]) << 2 |
           spread(high_planes[3]) << 3;
}

/* COVERED in each byte whose colour is not 0. */
static uint64_t opaque_bytes(uint64_t colours)
{
    return (colours + EVERY_BYTE(0x7F)) & EVERY_BYTE(COVERED);
}

static void put_tile(uint8_t *indices, uint16_t entry, uint64_t colours)
{
    if (entry & NAME_FLIP_X)
        colours = __builtin_bswap64(colours);
    if (entry & NAME_PRIORITY)
        colours |= opaque_bytes(colours);
    if (entry & NAME_PALETTE)
        colours |= EVERY_BYTE(VDP_SPRITE_PALETTE);
    memcpy(indices, &colours, sizeof colours);
}

static uint64_t draw_background(const uint8_t *vram, const vdp_line_t *line, uint8_t *indices)
{
    uint64_t blocks = vdp_block_bit(line->name_row[0]) | vdp_block_bit(line->name_row[1]);
    indices += line->scroll % 8;
    put_tile(indices - 8, line->gap_entry, decode(line->gap_planes, line->gap_planes));
    for (int column = 0; column < VDP_COLUMNS; column++) {
        int part = column >= VDP_FIRST_LOCKED_COLUMN;
        uint16_t entry = vdp_name_entry(vram, line->name_row[part], column - line->scroll / 8);
        int offset = (line->tile_row[part] ^ (entry & NAME_FLIP_Y ? 7 : 0)) * TILE_ROW_SIZE;
        int low = (entry & line->tile_mask[0]) * VDP_TILE_SIZE + offset;
        int high = (entry & line->tile_mask[1]) * VDP_TILE_SIZE + offset;
        blocks |= vdp_block_bit(low) | vdp_block_bit(high);
        put_tile(indices + 8 * column, entry, decode(vram + low, vram + high));
    }
    return blocks;
}

static void put_sprite(uint8_t *indices, uint64_t colours)
{
    uint64_t behind = vdp_load64(indices);
    uint64_t shown = ((opaque_bytes(colours) & ~behind) >> 7) * 0xFF;
    uint64_t mixed =
        (behind & ~shown) | ((colours | EVERY_BYTE(COVERED | VDP_SPRITE_PALETTE)) & shown);
    memcpy(indices, &mixed, sizeof mixed);
}

static uint64_t double_pixels(uint32_t four)
{
    uint64_t pixels = four;
    pixels = (pixels | pixels << 16) & UINT64_C(0x0000FFFF0000FFFF);
    pixels = (pixels | pixels << 8) & UINT64_C(0x00FF00FF00FF00FF);
    return pixels | pixels << 8;
}

static void draw_sprite(const vdp_sprite_t *sprite, uint8_t *indices)
{
    uint64_t colours = decode(sprite->planes, sprite->planes);
    if (sprite->width == 8) {
        put_sprite(indices + sprite->x, colours);
    } else {
        put_sprite(indices + sprite->x, double_pixels((uint32_t)colours));
        put_sprite(indices + sprite->x + 8, double_pixels((uint32_t)(colours >> 32)));
    }
}

static uint64_t draw(const uint8_t *vram, const vdp_line_t *line, uint8_t pixels[VDP_WIDTH])
{
    uint8_t padded[LEFT_MARGIN + VDP_WIDTH + RIGHT_MARGIN] = {0};
    uint8_t *indices = padded + LEFT_MARGIN;
    uint64_t blocks = draw_background(vram, line, indices);
    for (unsigned i = 0; i < line->sprite_count; i++)
        draw_sprite(&line->sprites[i], indices);
    if (line->mask_width)
        memset(indices, line->backdrop, VDP_MASK_WIDTH);
#pragma GCC unroll 8
    for (int x = 0; x < VDP_WIDTH; x++)
        pixels[x] = line->cram[indices[x] % VDP_CRAM_SIZE];
    return blocks;
}

const vdp_kernels_t vdp_portable_kernels = {scan, vdp_find_overlaps_by_bits, draw};
