/* The fast renderer for AVX2: 32 pixels at a time, straight from the bit planes. Only these
   functions are compiled for it, so the program still runs on any x86-64. */
#include "models/sega/vdp_internal.h"

#ifdef __x86_64__
#include <immintrin.h>

#define AVX2 __attribute__((target("avx2")))
#define AVX2_INLINE static inline __attribute__((target("avx2"), always_inline))

/* For each pixel of a tile row, its bit in a plane. */
#define PIXEL_BITS 0x0102040810204080
#define FLIPPED_PIXEL_BITS ((long long)0x8040201008040201)

enum {
    /* Beside a pixel's CRAM index: no sprite, or no further sprite, shows here. */
    COVERED = -0x80,
    MARGIN = 32,
};

/* The tiles of a line, in the name table's order. */
typedef struct {
    uint16_t entries[VDP_COLUMNS];
    uint16_t addresses[VDP_COLUMNS]; /* Of their pattern rows. */
} tiles_t;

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

/* Each 8 bytes of `patterns` start with four planes; `bits` picks each pixel's bit from them. */
AVX2_INLINE __m256i decode(__m256i patterns, __m256i bits)
{
    const long long second = 0x0808080808080808;
    const __m256i plane_0 = _mm256_set_epi64x(second, 0, second, 0);
    __m256i colours = _mm256_set1_epi8(15);
#pragma GCC unroll 4
    for (int plane = 0; plane < TILE_ROW_SIZE; plane++) {
        __m256i which = _mm256_add_epi8(plane_0, _mm256_set1_epi8((char)plane));
        __m256i clear = is_clear(_mm256_shuffle_epi8(patterns, which), bits);
        colours = _mm256_xor_si256(colours,
                                   _mm256_and_si256(clear, _mm256_set1_epi8((char)(1 << plane))));
    }
    return colours;
}

/* Four tile rows as CRAM indices, with COVERED. `entries` holds their four name table entries. */
AVX2_INLINE __m256i decode_tiles(__m256i patterns, uint64_t entries)
{
    const long long every_byte = 0x0101010101010101;
    const __m256i high_bytes =
        _mm256_set_epi64x(7 * every_byte, 5 * every_byte, 3 * every_byte, every_byte);
    __m256i attributes = _mm256_shuffle_epi8(_mm256_set1_epi64x((long long)entries), high_bytes);

    /* The shifts bring NAME_FLIP_X and NAME_PRIORITY to the top bit, NAME_PALETTE to bit 4. */
    __m256i bits =
        _mm256_blendv_epi8(_mm256_set1_epi64x(PIXEL_BITS), _mm256_set1_epi64x(FLIPPED_PIXEL_BITS),
                           _mm256_slli_epi16(attributes, 6));
    __m256i colours = decode(patterns, bits);
    __m256i opaque = _mm256_add_epi8(colours, _mm256_set1_epi8(0x7F));
    __m256i covered = _mm256_and_si256(_mm256_and_si256(_mm256_slli_epi16(attributes, 3), opaque),
                                       _mm256_set1_epi8(COVERED));
    __m256i palette =
        _mm256_and_si256(_mm256_slli_epi16(attributes, 1), _mm256_set1_epi8(VDP_SPRITE_PALETTE));
    return _mm256_or_si256(colours, _mm256_or_si256(covered, palette));
}

AVX2_INLINE __m256i broadcast_pattern(const uint8_t *planes)
{
    int pattern;
    memcpy(&pattern, planes, sizeof pattern);
    return _mm256_set1_epi32(pattern);
}

/* Loads and blends, because the gather instruction is slower on many processors. */
AVX2_INLINE __m256i fetch_patterns(const uint8_t *vram, const uint16_t addresses[4])
{
    __m256i first = _mm256_blend_epi32(broadcast_pattern(vram + addresses[0]),
                                       broadcast_pattern(vram + addresses[1]), 0x0C);
    __m256i second = _mm256_blend_epi32(broadcast_pattern(vram + addresses[2]),
                                        broadcast_pattern(vram + addresses[3]), 0xC0);
    return _mm256_blend_epi32(first, second, 0xF0);
}

AVX2_INLINE void find_tiles(const uint8_t *vram, const vdp_line_t *line, tiles_t *tiles)
{
    const __m256i ramp = _mm256_setr_epi16(0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15);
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
        _mm256_storeu_si256((void *)&tiles->entries[first], entries);
        _mm256_storeu_si256(
            (void *)&tiles->addresses[first],
            _mm256_or_si256(_mm256_slli_epi16(numbers, 5), _mm256_slli_epi16(rows, 2)));
    }
}

/* Draws the unscrolled row twice, side by side, so that any scroll is a window on it. */
AVX2_INLINE uint64_t draw_tiles(const uint8_t *vram, const tiles_t *tiles, uint8_t *two_rows)
{
    __m256i blocks = _mm256_setzero_si256();
    for (int first = 0; first < VDP_COLUMNS; first += 4) {
        const uint16_t *addresses = &tiles->addresses[first];
        __m256i indices =
            decode_tiles(fetch_patterns(vram, addresses), vdp_load64(&tiles->entries[first]));
        _mm256_storeu_si256((void *)(two_rows + 8 * first), indices);
        _mm256_storeu_si256((void *)(two_rows + 8 * first + VDP_WIDTH), indices);

        __m256i wide = _mm256_cvtepu16_epi64(_mm_loadl_epi64((const void *)addresses));
        blocks = _mm256_or_si256(
            blocks, _mm256_sllv_epi64(_mm256_set1_epi64x(1), _mm256_srli_epi64(wide, 8)));
    }
    __m128i pair =
        _mm_or_si128(_mm256_castsi256_si128(blocks), _mm256_extracti128_si256(blocks, 1));
    return (uint64_t)(_mm_cvtsi128_si64(pair) | _mm_extract_epi64(pair, 1));
}

AVX2_INLINE void draw_gap(const vdp_line_t *line, uint8_t *indices)
{
    __m256i tile = decode_tiles(broadcast_pattern(line->gap_planes), line->gap_entry);
    _mm_storel_epi64((void *)(indices + line->scroll % 8 - 8), _mm256_castsi256_si128(tile));
}

AVX2_INLINE void draw_sprite(const vdp_sprite_t *sprite, uint8_t *indices)
{
    __m256i bits = sprite->width == 8
                       ? _mm256_set_epi64x(0, 0, 0, PIXEL_BITS)
                       : _mm256_set_epi64x(0, 0, 0x0101020204040808, 0x1010202040408080);
    __m128i colours = _mm256_castsi256_si128(decode(broadcast_pattern(sprite->planes), bits));
    __m128i behind = _mm_loadu_si128((const void *)(indices + sprite->x));
    __m128i hidden = _mm_or_si128(behind, _mm_cmpeq_epi8(colours, _mm_setzero_si128()));
    __m128i shown = _mm_or_si128(colours, _mm_set1_epi8(COVERED | VDP_SPRITE_PALETTE));
    _mm_storeu_si128((void *)(indices + sprite->x), _mm_blendv_epi8(shown, behind, hidden));
}

AVX2_INLINE void look_up_colours(const vdp_line_t *line, const uint8_t *indices, uint8_t *pixels)
{
    const __m256i first = _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)line->cram));
    const __m256i second =
        _mm256_broadcastsi128_si256(_mm_loadu_si128((const void *)&line->cram[VDP_SPRITE_PALETTE]));
#pragma GCC unroll 8
    for (int x = 0; x < VDP_WIDTH; x += 32) {
        __m256i index = _mm256_and_si256(load(indices + x), _mm256_set1_epi8(VDP_CRAM_SIZE - 1));
        __m256i colours =
            _mm256_blendv_epi8(_mm256_shuffle_epi8(first, index),
                               _mm256_shuffle_epi8(second, index), _mm256_slli_epi16(index, 3));
        _mm256_storeu_si256((void *)(pixels + x), colours);
    }
}

static AVX2 uint64_t draw(const uint8_t *vram, const vdp_line_t *line, uint8_t pixels[VDP_WIDTH])
{
    /* An SMS1 that takes a row's planes from two tiles is too rare to tune for. */
    if ((line->tile_mask[0] & line->tile_mask[1]) != NAME_TILE)
        return vdp_portable_kernels.draw(vram, line, pixels);

    tiles_t tiles;
    find_tiles(vram, line, &tiles);
    /* Sprites blend with the margins, but nothing from there reaches the screen. */
    _Alignas(32) uint8_t padded[MARGIN + 2 * VDP_WIDTH + MARGIN];
    uint64_t blocks = draw_tiles(vram, &tiles, padded + MARGIN);
    uint8_t *indices = padded + MARGIN + VDP_WIDTH - line->scroll;

    if (line->scroll % 8 && !line->mask_width)
        draw_gap(line, indices);
    for (unsigned i = 0; i < line->sprite_count; i++)
        draw_sprite(&line->sprites[i], indices);
    look_up_colours(line, indices, pixels);
    if (line->mask_width)
        memset(pixels, line->cram[line->backdrop], VDP_MASK_WIDTH);
    return blocks | vdp_block_bit(line->name_row[0]) | vdp_block_bit(line->name_row[1]);
}

const vdp_kernels_t vdp_avx2_kernels = {scan, vdp_find_overlaps_by_bits, draw};
#endif
