/* The fast renderer for AVX2. A vector holds one byte for each of a line's 32 tiles: first a bit
   plane, and then one of their eight pixels. Only these functions are compiled for AVX2, so the
   program still runs on any x86-64. */
#include "models/sega/vdp_internal.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define AVX2_INLINE static inline __attribute__((target("avx2"), always_inline))

/* For each pixel of a tile row, its bit in a plane. */
#define PIXEL_BITS 0x0102040810204080
#define FLIPPED_PIXEL_BITS ((long long)0x8040201008040201)

enum { MARGIN = 32, TILE_WIDTH = 8 };

/* The tiles of a line. Vectors of a byte a tile hold the even pairs of tiles in their low half and
   the odd pairs in their high half, which is the order that store_pixels() undoes. */
typedef struct {
    __m256i attributes;              /* The high bytes of the entries. */
    uint16_t addresses[VDP_COLUMNS]; /* Of their pattern rows, in the name table's order. */
} tiles_t;

/* The unscrolled row twice, side by side, so that any scroll is a window on it. Sprites blend with
   the margins, but nothing from there reaches the screen. */
typedef struct {
    _Alignas(32) uint8_t bytes[MARGIN + 2 * VDP_WIDTH + MARGIN];
} two_rows_t;

AVX2_INLINE __m256i load(const void *bytes)
{
    return _mm256_loadu_si256(bytes);
}

AVX2_INLINE uint64_t top_bits(__m256i low, __m256i high)
{
    return (uint32_t)_mm256_movemask_epi8(low) | (uint64_t)_mm256_movemask_epi8(high) << 32;
}

AVX2_INLINE __m256i is_clear(__m256i bytes, __m256i bits)
{
    return _mm256_cmpeq_epi8(_mm256_and_si256(bytes, bits), _mm256_setzero_si256());
}

static AVX2 vdp_scan_t scan(const uint8_t y_bytes[VDP_SPRITES], uint8_t above, int height)
{
    const __m256i low = load(y_bytes), high = load(y_bytes + 32);
    const __m256i line = _mm256_set1_epi8((char)above);
    const __m256i beyond_height = _mm256_set1_epi8((char)-height);
    const __m256i terminator = _mm256_set1_epi8((char)SPRITE_TERMINATOR);
    return (vdp_scan_t){
        .on_line = top_bits(is_clear(_mm256_sub_epi8(line, low), beyond_height),
                            is_clear(_mm256_sub_epi8(line, high), beyond_height)),
        .terminators =
            top_bits(_mm256_cmpeq_epi8(low, terminator), _mm256_cmpeq_epi8(high, terminator)),
    };
}

AVX2_INLINE __m256i broadcast_pattern(const uint8_t *planes)
{
    int pattern;
    memcpy(&pattern, planes, sizeof pattern);
    return _mm256_set1_epi32(pattern);
}

/* Eight tiles' rows, with the four bytes of each plane together in each half. It loads and blends,
   because the gather instruction is slower on many processors. */
AVX2_INLINE __m256i fetch_patterns(const uint8_t *vram, const uint16_t addresses[8])
{
#define ROW(tile) broadcast_pattern(vram + addresses[tile])
    __m256i low = _mm256_blend_epi32(_mm256_blend_epi32(ROW(0), ROW(1), 0x02),
                                     _mm256_blend_epi32(ROW(4), ROW(5), 0x08), 0x0C);
    __m256i high = _mm256_blend_epi32(_mm256_blend_epi32(ROW(2), ROW(3), 0x20),
                                      _mm256_blend_epi32(ROW(6), ROW(7), 0x80), 0xC0);
#undef ROW
    const long long first = 0x0D0905010C080400, second = 0x0F0B07030E0A0602;
    return _mm256_shuffle_epi8(_mm256_blend_epi32(low, high, 0xF0),
                               _mm256_set_epi64x(second, first, second, first));
}

/* A set of 64 blocks is two sets of 32, and a shift by 32 or more gives 0. */
AVX2_INLINE void add_blocks(__m256i sets[2], __m256i numbers)
{
    const __m256i one = _mm256_set1_epi32(1);
    sets[0] = _mm256_or_si256(sets[0], _mm256_sllv_epi32(one, numbers));
    sets[1] = _mm256_or_si256(
        sets[1], _mm256_sllv_epi32(one, _mm256_xor_si256(numbers, _mm256_set1_epi32(32))));
}

/* Gives the VRAM blocks that hold their patterns. */
AVX2_INLINE uint64_t find_tiles(const uint8_t *vram, const vdp_line_t *line, tiles_t *tiles)
{
    const __m256i ramp = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
    __m256i attributes[2], blocks[2] = {0};
#pragma GCC unroll 2
    for (int first = 0; first < VDP_COLUMNS; first += 16) {
        __m256i on_screen = _mm256_and_si256(
            _mm256_add_epi16(ramp, _mm256_set1_epi16((short)(first + line->scroll / 8))),
            _mm256_set1_epi16(VDP_COLUMNS - 1));
        __m256i locked =
            _mm256_cmpgt_epi16(on_screen, _mm256_set1_epi16(VDP_FIRST_LOCKED_COLUMN - 1));
        __m256i entries = _mm256_blendv_epi8(load(vram + line->name_row[0] + 2 * first),
                                             load(vram + line->name_row[1] + 2 * first), locked);
        __m256i rows = _mm256_blendv_epi8(_mm256_set1_epi16(line->tile_row[0]),
                                          _mm256_set1_epi16(line->tile_row[1]), locked);
        __m256i flipped = _mm256_srai_epi16(_mm256_slli_epi16(entries, 5), 15); /* NAME_FLIP_Y */
        rows = _mm256_xor_si256(rows, _mm256_and_si256(flipped, _mm256_set1_epi16(7)));
        __m256i numbers = _mm256_and_si256(entries, _mm256_set1_epi16(NAME_TILE));
        __m256i addresses =
            _mm256_or_si256(_mm256_slli_epi16(numbers, 5), _mm256_slli_epi16(rows, 2));
        _mm256_storeu_si256((void *)&tiles->addresses[first], addresses);
        attributes[first / 16] = _mm256_permutevar8x32_epi32(
            _mm256_srli_epi16(entries, 8), _mm256_setr_epi32(0, 2, 4, 6, 1, 3, 5, 7));
        add_blocks(blocks, _mm256_srli_epi32(addresses, 24));
        add_blocks(blocks, _mm256_srli_epi32(_mm256_slli_epi32(addresses, 16), 24));
    }
    tiles->attributes = _mm256_packus_epi16(attributes[0], attributes[1]);
    /* Otherwise the compiler picks each address out of a register, which is slower than a load. */
    __asm__("" : "+m"(tiles->addresses));
    __m256i four = _mm256_or_si256(_mm256_unpacklo_epi32(blocks[0], blocks[1]),
                                   _mm256_unpackhi_epi32(blocks[0], blocks[1]));
    __m128i two = _mm_or_si128(_mm256_castsi256_si128(four), _mm256_extracti128_si256(four, 1));
    return (uint64_t)(_mm_cvtsi128_si64(two) | _mm_extract_epi64(two, 1));
}

/* $FF for each tile that has this bit in its entry. */
AVX2_INLINE __m256i tiles_with(const tiles_t *tiles, int bit)
{
    const __m256i bits = _mm256_set1_epi8((char)(bit >> 8));
    return _mm256_cmpeq_epi8(_mm256_and_si256(tiles->attributes, bits), bits);
}

/* Exchanges the bits of `low` that lie `distance` above the mask with those of `high` under it. */
AVX2_INLINE void exchange(__m256i *low, __m256i *high, int distance, __m256i mask)
{
    __m256i change =
        _mm256_and_si256(_mm256_xor_si256(_mm256_srli_epi16(*low, distance), *high), mask);
    *high = _mm256_xor_si256(*high, change);
    *low = _mm256_xor_si256(*low, _mm256_slli_epi16(change, distance));
}

/* Gives pixel x of every tile, from 0 to 15, in columns[x]. */
AVX2_INLINE void decode_tiles(const uint8_t *vram, const tiles_t *tiles,
                              __m256i columns[TILE_WIDTH])
{
    __m256i rows[4];
#pragma GCC unroll 4
    for (int i = 0; i < 4; i++)
        rows[i] = fetch_patterns(vram, &tiles->addresses[8 * i]);
    const __m256i low[2] = {_mm256_unpacklo_epi32(rows[0], rows[1]),
                            _mm256_unpacklo_epi32(rows[2], rows[3])};
    const __m256i high[2] = {_mm256_unpackhi_epi32(rows[0], rows[1]),
                             _mm256_unpackhi_epi32(rows[2], rows[3])};
    __m256i planes[4] = {
        _mm256_unpacklo_epi64(low[0], low[1]), _mm256_unpackhi_epi64(low[0], low[1]),
        _mm256_unpacklo_epi64(high[0], high[1]), _mm256_unpackhi_epi64(high[0], high[1])};

    /* This transposes each four bits by four planes, so each byte ends with two whole pixels. */
    exchange(&planes[0], &planes[1], 1, _mm256_set1_epi8(0x55));
    exchange(&planes[2], &planes[3], 1, _mm256_set1_epi8(0x55));
    exchange(&planes[0], &planes[2], 2, _mm256_set1_epi8(0x33));
    exchange(&planes[1], &planes[3], 2, _mm256_set1_epi8(0x33));
#pragma GCC unroll 4
    for (int bit = 0; bit < 4; bit++) {
        columns[7 - bit] = _mm256_and_si256(planes[bit], _mm256_set1_epi8(15));
        columns[3 - bit] =
            _mm256_and_si256(_mm256_srli_epi16(planes[bit], 4), _mm256_set1_epi8(15));
    }
    const __m256i flipped = tiles_with(tiles, NAME_FLIP_X);
    if (!_mm256_movemask_epi8(flipped))
        return;
#pragma GCC unroll 4
    for (int x = 0; x < TILE_WIDTH / 2; x++)
        exchange(&columns[x], &columns[TILE_WIDTH - 1 - x], 0, flipped);
}

AVX2_INLINE void store_twice(two_rows_t *rows, int vector, __m256i pixels)
{
    _mm256_store_si256((void *)(rows->bytes + MARGIN + 32 * vector), pixels);
    _mm256_store_si256((void *)(rows->bytes + MARGIN + 32 * vector + VDP_WIDTH), pixels);
}

AVX2_INLINE void store_pixels(const __m256i columns[TILE_WIDTH], two_rows_t *rows)
{
#pragma GCC unroll 2
    for (int half = 0; half < 2; half++) {
        __m256i twos[4];
#pragma GCC unroll 4
        for (int i = 0; i < 4; i++)
            twos[i] = half ? _mm256_unpackhi_epi8(columns[2 * i], columns[2 * i + 1])
                           : _mm256_unpacklo_epi8(columns[2 * i], columns[2 * i + 1]);
        const __m256i left[2] = {_mm256_unpacklo_epi16(twos[0], twos[1]),
                                 _mm256_unpackhi_epi16(twos[0], twos[1])};
        const __m256i right[2] = {_mm256_unpacklo_epi16(twos[2], twos[3]),
                                  _mm256_unpackhi_epi16(twos[2], twos[3])};
#pragma GCC unroll 2
        for (int i = 0; i < 2; i++) {
            store_twice(rows, 4 * half + 2 * i, _mm256_unpacklo_epi32(left[i], right[i]));
            store_twice(rows, 4 * half + 2 * i + 1, _mm256_unpackhi_epi32(left[i], right[i]));
        }
    }
}

AVX2_INLINE __m128i palette_of(const vdp_line_t *line, bool second)
{
    return _mm_loadu_si128((const void *)&line->cram[second ? VDP_SPRITE_PALETTE : 0]);
}

AVX2_INLINE void store_colours(const vdp_line_t *line, const tiles_t *tiles,
                               const __m256i columns[TILE_WIDTH], two_rows_t *rows)
{
    const __m256i first = _mm256_broadcastsi128_si256(palette_of(line, false));
    const __m256i second = _mm256_broadcastsi128_si256(palette_of(line, true));
    const __m256i takes_second = tiles_with(tiles, NAME_PALETTE);
    __m256i colours[TILE_WIDTH];
#pragma GCC unroll 8
    for (int x = 0; x < TILE_WIDTH; x++)
        colours[x] = _mm256_shuffle_epi8(first, columns[x]);
    if (_mm256_movemask_epi8(takes_second)) {
#pragma GCC unroll 8
        for (int x = 0; x < TILE_WIDTH; x++)
            colours[x] = _mm256_blendv_epi8(colours[x], _mm256_shuffle_epi8(second, columns[x]),
                                            takes_second);
    }
    store_pixels(colours, rows);
}

/* $FF where the background is in front of the sprites. */
AVX2_INLINE void store_cover(const tiles_t *tiles, const __m256i columns[TILE_WIDTH],
                             two_rows_t *rows)
{
    const __m256i in_front = tiles_with(tiles, NAME_PRIORITY);
    __m256i cover[TILE_WIDTH];
#pragma GCC unroll 8
    for (int x = 0; x < TILE_WIDTH; x++)
        cover[x] =
            _mm256_and_si256(_mm256_cmpgt_epi8(columns[x], _mm256_setzero_si256()), in_front);
    store_pixels(cover, rows);
}

/* One row of one pattern, from 0 to 15. `bits` picks each pixel's bit from a plane. */
AVX2_INLINE __m128i decode_row(const uint8_t planes[TILE_ROW_SIZE], __m128i bits)
{
    __m128i colours = _mm_setzero_si128();
#pragma GCC unroll 4
    for (int plane = TILE_ROW_SIZE - 1; plane >= 0; plane--) {
        __m128i set = _mm_cmpeq_epi8(_mm_and_si128(_mm_set1_epi8((char)planes[plane]), bits), bits);
        colours = _mm_sub_epi8(_mm_add_epi8(colours, colours), set);
    }
    return colours;
}

/* `cover` may be null. */
AVX2_INLINE void draw_gap(const vdp_line_t *line, uint8_t *pixels, uint8_t *cover)
{
    const int x = line->scroll % TILE_WIDTH - TILE_WIDTH;
    const __m128i colours = decode_row(
        line->gap_planes,
        _mm_set1_epi64x(line->gap_entry & NAME_FLIP_X ? FLIPPED_PIXEL_BITS : PIXEL_BITS));
    _mm_storel_epi64((void *)(pixels + x),
                     _mm_shuffle_epi8(palette_of(line, line->gap_entry & NAME_PALETTE), colours));
    if (cover)
        _mm_storel_epi64((void *)(cover + x), line->gap_entry & NAME_PRIORITY
                                                  ? _mm_cmpgt_epi8(colours, _mm_setzero_si128())
                                                  : _mm_setzero_si128());
}

AVX2_INLINE void draw_sprite_part(const vdp_line_t *line, const vdp_sprite_t *sprite,
                                  long long bits, int x, uint8_t *pixels, const uint8_t *cover)
{
    const __m128i colours = decode_row(sprite->planes, _mm_set1_epi64x(bits));
    __m128i hidden = _mm_cmpeq_epi8(colours, _mm_setzero_si128());
    if (cover)
        hidden = _mm_or_si128(hidden, _mm_loadl_epi64((const void *)(cover + x)));
    _mm_storel_epi64((void *)(pixels + x),
                     _mm_blendv_epi8(_mm_shuffle_epi8(palette_of(line, true), colours),
                                     _mm_loadl_epi64((const void *)(pixels + x)), hidden));
}

/* From the last, so that the first ends in front. */
AVX2_INLINE void draw_sprites(const vdp_line_t *line, uint8_t *pixels, const uint8_t *cover)
{
    for (const vdp_sprite_t *sprite = line->sprites + line->sprite_count; sprite > line->sprites;) {
        sprite--;
        if (sprite->width == TILE_WIDTH) {
            draw_sprite_part(line, sprite, PIXEL_BITS, sprite->x, pixels, cover);
            continue;
        }
        draw_sprite_part(line, sprite, 0x1010202040408080, sprite->x, pixels, cover);
        draw_sprite_part(line, sprite, 0x0101020204040808, sprite->x + TILE_WIDTH, pixels, cover);
    }
}

static AVX2 uint64_t draw(const uint8_t *vram, const vdp_line_t *line, uint8_t pixels[VDP_WIDTH])
{
    /* An SMS1 that takes a row's planes from two tiles is too rare to tune for. */
    if ((line->tile_mask[0] & line->tile_mask[1]) != NAME_TILE)
        return vdp_portable_kernels.draw(vram, line, pixels);

    tiles_t tiles;
    __m256i columns[TILE_WIDTH];
    two_rows_t colours, covers;
    const uint64_t blocks = find_tiles(vram, line, &tiles);
    const int left = MARGIN + VDP_WIDTH - line->scroll;
    decode_tiles(vram, &tiles, columns);
    store_colours(line, &tiles, columns, &colours);

    uint8_t *cover = NULL;
    if (line->sprite_count && (_mm256_movemask_epi8(tiles_with(&tiles, NAME_PRIORITY)) ||
                               line->gap_entry & NAME_PRIORITY)) {
        store_cover(&tiles, columns, &covers);
        cover = covers.bytes + left;
    }
    if (line->scroll % TILE_WIDTH && !line->mask_width)
        draw_gap(line, colours.bytes + left, cover);
    draw_sprites(line, colours.bytes + left, cover);
#pragma GCC unroll 8
    for (int x = 0; x < VDP_WIDTH; x += 32)
        _mm256_storeu_si256((void *)(pixels + x), load(colours.bytes + left + x));
    if (line->mask_width)
        memset(pixels, line->cram[line->backdrop], VDP_MASK_WIDTH);
    return blocks | vdp_block_bit(line->name_row[0]) | vdp_block_bit(line->name_row[1]);
}

const vdp_kernels_t vdp_avx2_kernels = {scan, vdp_find_overlaps_by_bits, draw};
#endif
