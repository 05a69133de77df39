#include "models/atari/planar.h"

planar_t planar_fetch(const uint8_t *ram, uint32_t address)
{
    uint8_t bytes[GROUP_BYTES] = {0};
    if (address < ST_RAM_SIZE)
        memcpy(bytes, ram + address, MIN(ST_RAM_SIZE - address, (uint32_t)GROUP_BYTES));
    return planar_load(bytes);
}

static planar_t shifted_group(const uint8_t *line, int group, int shift)
{
    const uint8_t *left = line + group * GROUP_BYTES;
    return planar_join(planar_load(left), planar_load(left + GROUP_BYTES), shift);
}

#ifdef __x86_64__
#include <immintrin.h>

__attribute__((target("avx2"))) static inline __m256i shifted_words(const uint8_t *groups,
                                                                    int shift)
{
    const __m256i swap = _mm256_set_epi64x(0x0E0F0C0D0A0B0809, 0x0607040502030001,
                                           0x0E0F0C0D0A0B0809, 0x0607040502030001);
    __m256i left = _mm256_shuffle_epi8(_mm256_loadu_si256((const void *)groups), swap);
    __m256i right =
        _mm256_shuffle_epi8(_mm256_loadu_si256((const void *)(groups + GROUP_BYTES)), swap);
    return _mm256_or_si256(_mm256_sll_epi16(left, _mm_cvtsi32_si128(shift)),
                           _mm256_srl_epi16(right, _mm_cvtsi32_si128(16 - shift)));
}

/* Four groups at a time. */
__attribute__((target("avx2"))) static uint32_t compare_avx2(const uint8_t *a, int a_shift,
                                                             const uint8_t *b, int b_shift)
{
    uint32_t alike = 0;
#pragma GCC unroll 5
    for (int group = 0; group < SCREEN_GROUPS; group += 4) {
        __m256i equal = _mm256_cmpeq_epi64(shifted_words(a + group * GROUP_BYTES, a_shift),
                                           shifted_words(b + group * GROUP_BYTES, b_shift));
        alike |= (uint32_t)_mm256_movemask_pd(_mm256_castsi256_pd(equal)) << group;
    }
    return alike ^ ((1u << SCREEN_GROUPS) - 1);
}
#endif

uint32_t planar_compare_lines(const void *a, int a_shift, const void *b, int b_shift,
                              renderer_t renderer)
{
#ifdef __x86_64__
    if (renderer == RENDERER_AVX2)
        return compare_avx2(a, a_shift, b, b_shift);
#endif
    (void)renderer;
    if (a_shift == b_shift && memcmp(a, b, SCREEN_LINE_BYTES + GROUP_BYTES) == 0)
        return 0;
    uint32_t unlike = 0;
    for (int group = 0; group < SCREEN_GROUPS; group++)
        if (shifted_group(a, group, a_shift) != shifted_group(b, group, b_shift))
            unlike |= 1u << group;
    return unlike;
}
